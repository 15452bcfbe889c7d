package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

// installFlags are the flags that install, check, add and remove share.
type installFlags struct {
	location  locationFlags
	templates templateFlags
	options   workspace.WriteOptions
	force     bool
}

func (a *app) installCommand() *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Write the agents of your sources for each host",
		Long: `Writes an agent file for each host from each template, which is an agent's file
in any host's format. It uses the sources of last time, or else nine agents that
are built in. A file that you wrote or edited is a conflict: it stays as it is,
the rest goes ahead, and the exit code is 2.`,
		Example: "gsd-install install --update --dry-run --diff",
		Args:    a.rejectNames(&flags.location, fixedCommand("add")),
		RunE:    func(*cobra.Command, []string) error { return a.install(&flags) },
	}
	flags.templates.add(cmd)
	cmd.Flags().BoolVar(&flags.templates.Update, "update", false, "take the newest commit of each repository")
	flags.location.addHostFlags(cmd)
	describeDestinationFlags(cmd)
	addForceFlag(cmd, &flags.force)
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) install(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
	if err != nil {
		return err
	}
	plan, err := edit.Install(ws, selection, flags.force, flags.options)
	if err != nil {
		return err
	}
	options := a.printSourceChanges(ws, plan, flags.options)
	err = a.reportPlan(plan, options)
	a.printInstalledLevels(ws, plan)
	return err
}

// printInstalledLevels prints how many agents have each level on each host. After a first install, it also says how
// many got their level from a built-in default, which a new user would not know.
func (a *app) printInstalledLevels(ws *workspace.Workspace, plan generator.Plan) {
	byDefault := map[string]bool{}
	for _, folder := range plan.Folders {
		levels := map[resolver.Effort]int{}
		for _, step := range folder.Steps {
			isInstalled := step.Action == entry.Create || step.Action == entry.Update ||
				step.Action == entry.Unchanged
			if !step.IsAgent || !isInstalled {
				continue
			}
			levels[cmp.Or(resolver.Effort(step.To), resolver.Inherit)]++
			if step.ByDefault && step.To != "" && folder.IsFirstInstall {
				byDefault[step.Agent] = true
			}
		}
		if len(levels) > 0 {
			a.printf(plain, "Levels on %s: %s", folder.Host.Title, describeLevelCounts(levels))
		}
	}
	if len(byDefault) > 0 {
		count := pluralize(len(byDefault), "agent")
		a.printf(yellow, "%s got a level only from a built-in default. To choose it yourself:", count)
		a.printf(plain, "  %s", ws.Advice("config", "set", "effort.default", "medium"))
	}
}

// printSourceChanges prints what the plan does to each source: whether it is dropped, or which commit it moves to.
// It returns the options with which to print the rest of the plan. Their Diff is off if a source's diff was printed,
// since the files' diffs would only repeat it.
func (a *app) printSourceChanges(
	ws *workspace.Workspace, plan generator.Plan, options workspace.WriteOptions,
) workspace.WriteOptions {
	printAgents := func(label string, names []string) {
		if len(names) > 0 {
			a.printf(plain, "  %s: %s", label, strings.Join(names, ", "))
		}
	}
	rest := options
	for _, change := range plan.SourceChanges {
		if change.IsDropped {
			a.warn(fmt.Sprintf(
				"%s: is no longer a source, since --templates replaces the list; `%s` adds to it, and `%s` takes this back",
				change.Source, ws.Advice("add", "SOURCE"), ws.Advice("undo")))
			continue
		}
		if change.From == change.To {
			a.printf(bold, "%s: stays at %.12s", change.Source, change.To)
			continue
		}
		a.printf(bold, "%s: %.12s -> %.12s", change.Source, change.From, change.To)
		printAgents("came", change.Added)
		printAgents("went", change.Removed)
		printAgents("changed", change.Changed)
		if options.Diff && !a.json {
			diff := change.Diff()
			a.printDiff(diff)
			if diff != "" {
				rest.Diff = false
			}
		}
	}
	return rest
}
