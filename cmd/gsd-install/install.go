package main

import (
	"github.com/spf13/cobra"

	"gsd-install/generator"
)

// installFlags are what install and check share.
type installFlags struct {
	place     placeFlags
	templates templateFlags
	force     bool
}

func (a *app) installCommand() *cobra.Command {
	var flags installFlags
	var how planFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Write agent files, each with its effort, for each host",
		Long: `Turns templates (Claude Code subagent files) into agent files for each host, each
with the effort that the config gives it. Nine agents are built in.

A file that you wrote or edited is a conflict: it is left alone, the rest goes
ahead, and the exit code is 2.`,
		Example: `  gsd-install install --home demo
  gsd-install install --local --templates ./agents --host claude,codex`,
		Args: noArguments(),
		RunE: func(*cobra.Command, []string) error {
			plan, err := a.planInstall(&flags, how)
			if err != nil {
				return err
			}
			return a.report(plan, how)
		},
	}
	flags.templates.add(cmd)
	flags.place.addHostFlags(cmd)
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace conflicting files, after saving each under gsd-install-backups/")
	how.add(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) planInstall(flags *installFlags, how planFlags) (generator.Plan, error) {
	ws, targets, err := a.openTargets(&flags.place, ourManifest)
	if err != nil {
		return generator.Plan{}, err
	}
	selection, err := flags.templates.selection(ws)
	if err != nil {
		return generator.Plan{}, err
	}
	job, err := generator.Install(a.disk, ws.config, targets, selection, flags.force)
	if err != nil {
		return generator.Plan{}, err
	}
	ws.warnOfCrossedConfig(scopeOf(targets[0]))
	return how.carryOut(job)
}
