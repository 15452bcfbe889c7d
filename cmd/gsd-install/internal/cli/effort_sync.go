package cli

import (
	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
)

type effortSyncFlags struct {
	location locationFlags
	options  workspace.WriteOptions
	sync     generator.SyncOptions
	check    bool
}

func (a *app) effortSyncCommand() *cobra.Command {
	var flags effortSyncFlags
	cmd := &cobra.Command{
		Use:   "effort-sync",
		Short: "Update the agents after you edit the config by hand",
		Long: `Gives each agent's file the effort and the model that the config gives, and
keeps every other byte, your edits included. It covers what gsd-install and
gsd-core installed, and the hand-written agents that the config or --include
names.`,
		Example: "gsd-install effort-sync --dry-run --diff",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.effortSync(&flags) },
	}
	addIncludeFlag(cmd, &flags.sync.Include)
	cmd.Flags().BoolVar(&flags.sync.NoDefaults, "no-defaults", false,
		"give gsd-core's and included agents only what your config sets")
	cmd.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 2 if a sync would change something")
	flags.location.addHostFlags(cmd)
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) effortSync(flags *effortSyncFlags) error {
	if flags.check {
		flags.options.DryRun = true
	}
	ws, err := a.open(&flags.location)
	if err != nil {
		return err
	}
	plan, err := edit.Sync(ws, flags.sync, flags.options)
	if err != nil {
		return err
	}
	if err := a.reportPlan(plan, flags.options); err != nil {
		return err
	}
	return exitDiffersIf(flags.check && plan.HasDrift())
}
