package main

import (
	"github.com/spf13/cobra"

	"gsd-install/generator"
)

func (a *app) uninstallCommand() *cobra.Command {
	var place placeFlags
	var how planFlags
	var force bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the files that were installed and that nobody edited",
		Long: `Removes the agent files that gsd-install wrote and nobody has edited, then the
manifest. Edited files, your own agents and backups stay.`,
		Args: noArguments(),
		RunE: func(*cobra.Command, []string) error {
			_, targets, err := a.openTargets(&place, ourManifest)
			if err != nil {
				return err
			}
			plan, err := how.carryOut(generator.Uninstall(a.disk, targets, force))
			if err != nil {
				return err
			}
			return a.report(plan, how)
		},
	}
	place.addHostFlags(cmd)
	cmd.Flags().BoolVar(&force, "force", false, "remove edited files too, after saving each under gsd-install-backups/")
	how.add(cmd)
	a.addOutputFlags(cmd)
	return cmd
}
