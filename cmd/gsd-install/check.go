package main

import (
	"github.com/spf13/cobra"
)

func (a *app) checkCommand() *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Print a diff of what install would do, and exit 2 if there is one",
		Long: `Writes nothing. Prints a unified diff of what install would do, missing and stale
files included. The exit code is 0 in step, 2 on any drift, and 1 on an error.`,
		Example: `  gsd-install check --local --config .planning/config.json`,
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.check(&flags) },
	}
	flags.templates.add(cmd)
	flags.place.addHostFlags(cmd)
	how := planFlags{}
	how.add(cmd) // check always does both, so a script may pass them
	cmd.Flags().Lookup("dry-run").Hidden, cmd.Flags().Lookup("diff").Hidden = true, true
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) check(flags *installFlags) error {
	how := planFlags{dryRun: true, diff: true}
	plan, err := a.planInstall(flags, how)
	if err == nil {
		err = a.report(plan, how)
	}
	switch {
	case err != nil:
		return err
	case drifts(plan):
		a.say(red, "Out of step. Run install, or effort-sync if only efforts changed.")
		return exitDiffers
	}
	for _, folder := range plan.Folders {
		if folder.ManifestChanges() {
			a.note("%s: the agents are in step, but install would update this manifest", folder.ManifestPath())
		}
	}
	a.say(green, "In step.")
	return nil
}
