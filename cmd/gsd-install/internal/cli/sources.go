package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
)

func (a *app) addCommand() *cobra.Command {
	var flags installFlags
	var lists bool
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
		Args:    takes(1, -1, "a source, and any agents' names"),
		RunE: func(_ *cobra.Command, args []string) error {
			flags.templates.Templates = args[:1]
			if lists {
				flags.place.writes = nil
				return a.listOffered(&flags)
			}
			return a.add(&flags, args[1:])
		},
	}
	cmd.Flags().BoolVar(&lists, "list", false, "show the agents that the source has, and install none")
	flags.templates.addSkipInvalid(cmd)
	addReplaceFlag(cmd, &flags.force)
	flags.place.addHostFlags(cmd)
	explainDestination(cmd)
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) add(flags *installFlags, names []string) error {
	ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
	if err != nil {
		return err
	}
	plan, err := edit.Add(ws, selection, names, flags.force, flags.options)
	if err != nil {
		return err
	}
	return a.report(plan, flags.options)
}

func (a *app) listOffered(flags *installFlags) error {
	ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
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
	const longest = 70
	offers, rows := []offerJSON{}, []row{}
	for _, t := range offered {
		offers = append(offers, offerJSON{t.Name, t.Description, t.Path})
		description := strings.Join(strings.Fields(t.Description), " ")
		rows = append(rows, row{plain, []string{t.Name, fmt.Sprintf("%.*s", longest, description)}})
	}
	if a.json {
		return printJSON(a.printer, map[string][]offerJSON{"agents": offers})
	}
	a.table("", rows)
	return nil
}

func (a *app) removeCommand() *cobra.Command {
	var flags installFlags
	cmd := &cobra.Command{
		Use:   "remove NAME...",
		Short: "Take an agent or a source out of the install",
		Long: `Removes installed agents, by name or glob, or a whole source, and remembers
that. A file that you edited is kept.`,
		Example: "gsd-install remove python-pro",
		Args:    takes(1, -1, "the names of agents or sources"),
		RunE: func(_ *cobra.Command, names []string) error {
			ws, selection, err := a.openWithTemplates(&flags.place, &flags.templates)
			if err != nil {
				return err
			}
			plan, err := edit.Remove(ws, selection, names, flags.options)
			if err != nil {
				return err
			}
			return a.report(plan, flags.options)
		},
	}
	flags.templates.flags = cmd.Flags()
	flags.place.addHostFlags(cmd)
	flags.place.addWritingFlags(cmd, &flags.options)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sourcesCommand() *cobra.Command {
	var place placeFlags
	cmd := &cobra.Command{
		Use:     "sources",
		Short:   "Show where the installed agents come from",
		Example: "gsd-install sources --json",
		Args:    noArguments(),
		RunE:    func(*cobra.Command, []string) error { return a.sources(&place) },
	}
	place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

func (a *app) sources(place *placeFlags) error {
	ws, err := a.locate(place)
	if err != nil {
		return err
	}
	sources, err := edit.Sources(ws)
	if err != nil {
		return err
	}
	type sourceJSON struct {
		Source string   `json:"source"`
		Commit nullable `json:"commit"`
		Agents []string `json:"agents"`
	}
	listed := []sourceJSON{}
	for _, source := range sources {
		listed = append(listed, sourceJSON{source.Name, nullable(source.Commit), source.Agents})
		a.say(bold, "%s", strings.TrimSuffix(fmt.Sprintf("%s at %.12s", source.Name, source.Commit), " at "))
		a.say(
			plain,
			"  %s",
			cmp.Or(strings.Join(source.Agents, ", "), "no agent is installed as it is, but another source may extend one"),
		)
	}
	if a.json {
		return printJSON(a.printer, map[string][]sourceJSON{"sources": listed})
	}
	if len(sources) == 0 {
		a.say(plain, "Nothing is installed here. `%s` takes agents from a source.", ws.Advice("add", "SOURCE"))
	}
	return nil
}

// printMoves says what became of each source, and gives the options for the rest, which then needs no diff.
func (a *app) printMoves(
	ws *workspace.Workspace,
	plan generator.Plan,
	options workspace.WriteOptions,
) workspace.WriteOptions {
	rest := options
	for _, move := range plan.Moves {
		switch {
		case move.IsDropped:
			a.warn(
				fmt.Sprintf(
					"%s: is no longer a source, since --templates replaces the list; `%s` adds to it, and `%s` takes this back",
					move.Source,
					ws.Advice("add", "SOURCE"),
					ws.Advice("undo"),
				),
			)
			continue
		case move.From == move.To:
			a.say(bold, "%s: stays at %.12s", move.Source, move.To)
			continue
		}
		a.say(bold, "%s: %.12s -> %.12s", move.Source, move.From, move.To)
		for i, agents := range [][]string{move.Came, move.Went, move.Changed} {
			if len(agents) > 0 {
				a.say(plain, "  %s: %s", []string{"came", "went", "changed"}[i], strings.Join(agents, ", "))
			}
		}
		if options.Diff && !a.json {
			diff := move.Diff()
			a.printDiff(diff)
			rest.Diff = rest.Diff && diff == ""
		}
	}
	return rest
}
