package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Fail, as in CI, if install would change anything",
		Long: `Writes nothing, and prints a diff of what install would change. The exit code is
2 if there is anything. Commit the hosts' folders, with their lock files, and
.planning/config.json; a fresh clone then passes with no flags.`,
		Example: "gsd-install check --local",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.check(&flags) },
	}
	flags.templates.add(cmd)
	flags.place.addHostFlags(cmd)
	addMannerFlags(cmd, &flags.options) // check always does both, so a script may pass them
	hideFlags(cmd, "dry-run", "diff")
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) check(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
	if err != nil {
		return err
	}
	checked, err := edit.Check(ws, selection)
	if err != nil {
		return err
	}
	plan := checked.Plan
	// The diff would bury the warning that points to effort-sync under thousands of lines.
	if checked.IsGSDCoresAlone && plan.Drifts() && !a.json {
		a.say(red, "Nothing here was installed by gsd-install.")
		return exitDiffers
	}
	if err := a.report(plan, workspace.WriteOptions{DryRun: true, Diff: true}); err != nil {
		return err
	}
	if plan.Drifts() {
		a.say(red, "Out of step. To write these changes: %s", workspace.CommandLine(a.asInstall()))
		return exitDiffers
	}
	for _, folder := range plan.Folders {
		if folder.ManifestChanges() {
			a.note("%s: the agents are in step, but install would update this record of them", folder.ManifestPath())
		}
	}
	a.say(green, "In step.")
	return nil
}

// asInstall gives the command line of this check with install in its place, which takes the same flags.
func (a *app) asInstall() []string {
	words := a.retyped("check", "install")
	return slices.DeleteFunc(words, func(word string) bool { return word == "--dry-run" || word == "--diff" })
}
