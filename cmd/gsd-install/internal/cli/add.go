package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
)

func (a *app) addCommand() *cobra.Command {
	var flags installFlags
	var listOnly bool
	cmd := &cobra.Command{
		Use:   "add SOURCE [AGENT...]",
		Short: "Install agents from a folder or a repository",
		Long: `Takes the named agents from a source, or all of them, now and later. Nothing
else changes. A source is a folder, a file, owner/repo[/folder] on GitHub, a git
URL or builtin.

To adjust an agent without forking it, add a folder with a file like this. Its
keys replace the agent's, and its text is added to the prompt:

  ---
  extends: python-pro
  tools: Read, Grep
  ---
  Our code runs on Python 3.9.`,
		Example: "gsd-install add wshobson/agents python-pro 'sql-*' --local",
		Args:    argsBetween(1, unlimited, "a source, and any agents' names"),
		RunE: func(_ *cobra.Command, args []string) error {
			flags.templates.Templates = args[:1]
			if listOnly {
				flags.location.writes = nil
				return a.listSourceAgents(&flags)
			}
			return a.add(&flags, args[1:])
		},
	}
	cmd.Flags().BoolVar(&listOnly, "list", false, "show the agents that the source has, and install none")
	flags.templates.addSkipInvalid(cmd)
	addForceFlag(cmd, &flags.force)
	flags.location.addHostFlags(cmd)
	describeDestinationFlags(cmd)
	flags.location.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) add(flags *installFlags, names []string) error {
	ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
	if err != nil {
		return err
	}
	plan, err := edit.Add(ws, selection, names, flags.force, flags.options)
	if err != nil {
		return err
	}
	return a.reportPlan(plan, flags.options)
}

// listSourceAgents runs `add --list`, which prints the agents that a source has.
func (a *app) listSourceAgents(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.location, &flags.templates)
	if err != nil {
		return err
	}
	offered, err := edit.Offered(ws, selection)
	if err != nil {
		return err
	}
	type offerJSON struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Path        string `json:"path"`
	}
	const maxDescription = 70
	offers := []offerJSON{}
	var rows []row
	for _, t := range offered {
		offers = append(offers, offerJSON{t.Name, t.Description, t.Path})
		description := strings.Join(strings.Fields(t.Description), " ")
		rows = append(rows, row{plain, []string{t.Name, fmt.Sprintf("%.*s", maxDescription, description)}})
	}
	if a.json {
		return printJSON(a.printer, map[string][]offerJSON{"agents": offers})
	}
	a.printTable("", rows)
	return nil
}
