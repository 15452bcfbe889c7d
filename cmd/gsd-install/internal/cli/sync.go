package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
)

type syncFlags struct {
	place   placeFlags
	options workspace.WriteOptions
	include []string
	check   bool
}

func (a *app) syncCommand() *cobra.Command {
	var flags syncFlags
	cmd := &cobra.Command{
		Use:   "effort-sync",
		Short: "Update the agents after you edit the config by hand",
		Long: `Gives each agent's file the effort and the model that the config gives, and
keeps every other byte, your edits included. It covers what gsd-install and
gsd-core installed, and the hand-written agents that set or --include has named.`,
		Example: "gsd-install effort-sync --dry-run --diff",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.sync(&flags) },
	}
	addIncludeFlag(cmd, &flags.include)
	cmd.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 2 if a sync would change something")
	flags.place.addHostFlags(cmd)
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sync(flags *syncFlags) error {
	flags.options.DryRun = flags.options.DryRun || flags.check
	ws, err := a.open(&flags.place)
	if err != nil {
		return err
	}
	plan, err := edit.Sync(ws, flags.include, flags.options)
	if err != nil {
		return err
	}
	return cmp.Or(a.report(plan, flags.options), differsIf(flags.check && plan.Drifts()))
}
