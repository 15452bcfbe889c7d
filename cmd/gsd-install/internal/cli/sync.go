package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/generator/workspace"
)

type syncFlags struct {
	place   placeFlags
	manner  workspace.Manner
	include []string
	check   bool
}

func (a *app) syncCommand() *cobra.Command {
	var flags syncFlags
	cmd := &cobra.Command{
		Use:   "effort-sync",
		Short: "Bring the effort in agent files in line with the config",
		Long: `Sets, replaces or removes the one effort key in each agent, and keeps every other
byte, your edits included. It needs no templates.

It covers what gsd-install and gsd-core installed, and the hand-written agents
that you have adopted. --include adopts more.`,
		Example: `  gsd-install effort-sync
  gsd-install effort-sync --include 'review-*' --dry-run --diff`,
		Args: noArguments(),
		RunE: func(*cobra.Command, []string) error { return a.sync(&flags) },
	}
	addIncludeFlag(cmd, &flags.include)
	cmd.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 2 if a sync would change something")
	flags.place.addHostFlags(cmd)
	flags.place.addWritingFlags(cmd, &flags.manner)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sync(flags *syncFlags) error {
	flags.manner.DryRun = flags.manner.DryRun || flags.check
	ws, err := a.open(&flags.place)
	if err != nil {
		return err
	}
	plan, err := ws.Sync(flags.include, flags.manner)
	if err != nil {
		return err
	}
	return cmp.Or(a.report(plan, flags.manner), differsIf(flags.check && plan.Drifts()))
}
