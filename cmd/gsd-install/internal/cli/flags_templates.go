package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
)

// templateFlags are the flags that choose which templates to install.
type templateFlags struct {
	generator.Selection
	skipInvalid bool
	// flags tells whether --skip-invalid was given at all. If it was not, the remembered choice applies.
	flags *pflag.FlagSet
}

func (f *templateFlags) add(cmd *cobra.Command) {
	f.addSkipInvalid(cmd)
	f.flags.StringArrayVar(&f.Templates, "templates", nil,
		"replace all the sources with this `SOURCE`, as add takes it; repeatable and remembered")
	f.flags.StringArrayVar(&f.Only, "only", nil,
		"take only agent names or template paths that fit `GLOB`; repeatable and remembered, '' clears")
	f.flags.StringArrayVar(&f.Exclude, "exclude", nil,
		"leave out agent names or template paths that fit `GLOB`; repeatable and remembered, '' clears")
}

func (f *templateFlags) addSkipInvalid(cmd *cobra.Command) {
	f.flags = cmd.Flags()
	f.flags.BoolVar(&f.skipInvalid, "skip-invalid", false,
		"go on without the templates that cannot be read; remembered, =false clears")
}

// openWithTemplates is like open, but also returns the selection of templates, with its sources resolved to full paths
// or URLs.
func (a *app) openWithTemplates(
	location *locationFlags, flags *templateFlags,
) (*workspace.Workspace, generator.Selection, error) {
	selection := flags.Selection
	ws, err := a.open(location)
	if err != nil {
		return nil, selection, err
	}
	if flags.flags.Changed("skip-invalid") {
		selection.SkipInvalid = &flags.skipInvalid
	}
	if a.showsProgress() {
		selection.Git.Progress = a.stderr
	}
	selection.Git.Announce = func(url string) { a.logf("fetching %s", url) }
	selection, err = ws.ResolveSources(selection)
	return ws, selection, err
}
