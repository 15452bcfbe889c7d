package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/resolver"
)

type installFlags struct {
	place     placeFlags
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
		Args:    a.noNames(&flags.place, commandFor("add")),
		RunE:    func(*cobra.Command, []string) error { return a.install(&flags) },
	}
	flags.templates.add(cmd)
	cmd.Flags().BoolVar(&flags.templates.Update, "update", false, "take the newest commit of each repository")
	flags.place.addHostFlags(cmd)
	explainDestination(cmd)
	addReplaceFlag(cmd, &flags.force)
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) install(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
	if err != nil {
		return err
	}
	plan, err := edit.Install(ws, selection, flags.force, flags.options)
	if err != nil {
		return err
	}
	err = a.report(plan, a.printMoves(ws, plan, flags.options))
	a.printInstalledLevels(ws, plan)
	return err
}

// printInstalledLevels also tells a newcomer how much of that nobody chose.
func (a *app) printInstalledLevels(ws *workspace.Workspace, plan generator.Plan) {
	byDefault := map[string]bool{}
	for _, folder := range plan.Folders {
		levels := map[resolver.Effort]int{}
		for _, step := range folder.Steps {
			isThere := step.Action == entry.Create || step.Action == entry.Update ||
				step.Action == entry.Unchanged
			if !step.IsAgent || !isThere {
				continue
			}
			levels[cmp.Or(resolver.Effort(step.To), resolver.Inherit)]++
			if step.ByDefault && step.To != "" && folder.IsFirstInstall {
				byDefault[step.Agent] = true
			}
		}
		if len(levels) > 0 {
			a.say(plain, "Levels on %s: %s", folder.Host.Title, describeLevels(levels))
		}
	}
	if len(byDefault) > 0 {
		a.say(
			yellow,
			"%s got a level only from a built-in default. To choose it yourself:",
			counted(len(byDefault), "agent"),
		)
		a.say(plain, "  %s", ws.Advice("config", "set", "effort.default", "medium"))
	}
}
