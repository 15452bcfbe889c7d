package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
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
	flags.location.addHostFlags(cmd)
	addDryRunFlags(cmd, &flags.options) // accepted for scripts, though check always acts as if given both
	hideFlags(cmd, "dry-run", "diff")
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) check(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
	if err != nil {
		return err
	}
	checked, err := edit.Check(ws, selection)
	if err != nil {
		return err
	}
	plan := checked.Plan
	// If only gsd-core has installed here, the diff would have thousands of lines about agents that nobody asked for,
	// and would bury the warning that points to effort-sync.
	if checked.OnlyGSDCoreInstalled && plan.HasDrift() && !a.json {
		a.printf(red, "Nothing here was installed by gsd-install.")
		return exitDiffers
	}
	if !plan.HasDrift() && !a.json {
		// The install has shown these, and they would bury the one line that matters in a CI log.
		plan.Skipped = nil
		for _, folder := range plan.Folders {
			folder.Notes = generator.Notes{}
		}
	}
	if err := a.reportPlan(plan, workspace.WriteOptions{DryRun: true, Diff: true}); err != nil {
		return err
	}
	if plan.HasDrift() {
		fix := a.argsToWrite("install")
		if checked.OnlyAdopted {
			fix = append(a.argsToWrite("effort-sync"), "--no-defaults")
		}
		a.printf(red, "Out of step. To write these changes: %s", workspace.CommandLine(fix))
		return exitDiffers
	}
	for _, folder := range plan.Folders {
		if folder.ManifestChanges() {
			a.note("%s: the agents are in step, but install would update this record of them", folder.ManifestPath())
		}
	}
	a.printf(green, "In step.")
	return nil
}

// argsToWrite returns this command line with another command, which would write what the check found.
func (a *app) argsToWrite(command string) []string {
	args := a.argsReplacing("check", command)
	return slices.DeleteFunc(args, func(arg string) bool { return arg == "--dry-run" || arg == "--diff" })
}
