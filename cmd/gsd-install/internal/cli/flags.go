package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// A word is a flag's value that cannot be blank or another flag, as it would be
// after an unset shell variable. A blank --home must never mean the real one.
type word struct {
	value      *string
	name       string
	mayBeBlank bool
}

func (w word) String() string { return *w.value }
func (w word) Type() string   { return w.name }

func (w word) Set(text string) error {
	if strings.HasPrefix(text, "--") || text == "" && !w.mayBeBlank {
		return errors.New("the flag's value is missing")
	}
	*w.value = text
	return nil
}

// choices is a flag's list of words, each one of the valid ones. Repeating the flag adds to it.
type choices[T ~string] struct {
	chosen *[]T
	valid  []T
}

func (c choices[T]) String() string { return strings.Join(resolver.Strings(*c.chosen), ",") }
func (c choices[T]) Type() string   { return "WORDS" }

func (c choices[T]) Set(text string) error {
	for typed := range strings.SplitSeq(text, ",") {
		choice, err := resolver.ParseWord(typed, c.valid)
		if err != nil {
			return err
		}
		*c.chosen = append(*c.chosen, choice)
	}
	return nil
}

func addChoicesFlag[T ~string](cmd *cobra.Command, chosen *[]T, name, usage string, valid []T) {
	cmd.Flags().Var(choices[T]{chosen, valid}, name, usage+": "+strings.Join(resolver.Strings(valid), ", "))
	completeWith(cmd, name, func() []T { return valid })
}

// templateFlags choose templates.
type templateFlags struct {
	generator.Selection
	skipInvalid bool
	flags       *pflag.FlagSet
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

// openWithTemplates is open, and the choice of templates in that workspace.
func (a *app) openWithTemplates(
	place *placeFlags, flags *templateFlags,
) (*workspace.Workspace, generator.Selection, error) {
	selection := flags.Selection
	ws, err := a.open(place)
	if err != nil {
		return nil, selection, err
	}
	if flags.flags.Changed("skip-invalid") {
		selection.SkipInvalid = &flags.skipInvalid
	}
	if a.showsProgress() {
		selection.Git.Progress = a.stderr
	}
	selection.Git.Announce = func(url string) { a.tell("fetching %s", url) }
	selection, err = ws.ResolveSources(selection)
	return ws, selection, err
}

func addMannerFlags(cmd *cobra.Command, options *workspace.WriteOptions) {
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would happen, and write nothing")
	cmd.Flags().BoolVar(&options.Diff, "diff", false, "also print a unified diff of each change")
}

func (a *app) addOutputFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
	cmd.Flags().BoolVarP(&a.quiet, "quiet", "q", false, "print only warnings and errors")
}

func addIncludeFlag(cmd *cobra.Command, include *[]string) {
	cmd.Flags().StringArrayVar(include, "include", nil,
		"also cover hand-written agents whose name or file fits `GLOB`; repeatable")
}

func addBinFlag(cmd *cobra.Command, bins *[]string) {
	cmd.Flags().StringArrayVar(bins, "bin", nil,
		"a host's program, as `HOST=PATH`, in place of the one on PATH; repeatable")
}

func parseBins(ws *workspace.Workspace, bins []string) (workspace.Programs, error) {
	programs := workspace.Programs{}
	for _, bin := range bins {
		name, path, _ := strings.Cut(bin, "=")
		if path == "" {
			return nil, fmt.Errorf("--bin %q is not HOST=PATH, as in %s=./bin/%[2]s", bin, hosts.IDs()[0])
		}
		host, err := hosts.Find(name)
		if err != nil {
			return nil, fmt.Errorf("--bin: %w", err)
		}
		programs[host.ID] = ws.Absolute(path)
	}
	return programs, nil
}

func addSkillFlag(cmd *cobra.Command, isSkill *bool) {
	cmd.Flags().BoolVar(isSkill, "skill", false, "the name is a skill's or a slash command's")
}

func addReplaceFlag(cmd *cobra.Command, force *bool) {
	cmd.Flags().BoolVar(force, "force", false, "replace conflicting files, after saving each under gsd-install-backups/")
}

func hideFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cmd.Flags().Lookup(name).Hidden = true
	}
}

func completeWith[Words ~[]T, T ~string](cmd *cobra.Command, flag string, words func() Words) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = cmd.RegisterFlagCompletionFunc(
		flag,
		func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return resolver.Strings(words()), cobra.ShellCompDirectiveNoFileComp
		},
	)
}

func addPricesFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().Var(word{value: file, name: "FILE"}, "prices", "your own prices, in the form of LiteLLM's price JSON")
}
