package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

type listFlags struct {
	location locationFlags
	filter   agents.Filter
	skills   bool
	orders   []agents.Order
}

func (a *app) listCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "list [GLOB...]",
		Short: "Show every agent, and the effort that it will run at",
		Long: `Shows the agents that each host would load in this folder: installed,
hand-written, from a plugin or built in. It needs no setup, and writes nothing.`,
		Example:           "gsd-install list 'review*' --sort effort",
		ValidArgsFunction: a.completeAgents(&flags.location, unlimited),
		RunE:              func(_ *cobra.Command, globs []string) error { return a.list(&flags, globs) },
	}
	cmd.Flags().BoolVar(&flags.skills, "skills", false, "show skills and slash commands, in place of agents")
	addChoicesFlag(cmd, &flags.filter.Origins, "origin", "only these origins", inventory.Origins())
	addChoicesFlag(cmd, &flags.filter.Efforts, "effort", "only these efforts", resolver.Efforts())
	addChoicesFlag(cmd, &flags.filter.States, "state", "only these states", decide.States())
	addChoicesFlag(cmd, &flags.orders, "sort", "the order", agents.Orders())
	flags.location.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

// A listedJSON is one agent or skill in the JSON output of list.
type listedJSON struct {
	Host        resolver.Runtime `json:"host"`
	Name        string           `json:"name"`
	Origin      inventory.Origin `json:"origin"`
	Scope       workspace.Scope  `json:"scope"`
	Path        nullable         `json:"path"`
	Model       nullable         `json:"model"`
	Effort      nullable         `json:"effort"`
	Follows     nullable         `json:"follows"`
	Wanted      nullable         `json:"wanted"`
	WantedModel nullable         `json:"wanted_model"`
	AtMost      nullable         `json:"at_most"`
	Own         nullable         `json:"own"`
	Source      string           `json:"source"`
	State       decide.State     `json:"state"`
}

func (a *app) list(flags *listFlags, globs []string) error {
	ws, err := a.openLeniently(&flags.location)
	if err != nil {
		return err
	}
	flags.filter.Globs = globs
	if len(flags.orders) > 0 {
		flags.filter.Order = flags.orders[len(flags.orders)-1] // the last --sort wins
	}
	if flags.skills {
		return a.listSkills(ws, flags.filter)
	}
	outcomes, err := agents.List(ws, flags.filter)
	if err != nil {
		return err
	}
	switch {
	case a.json:
		return a.printListJSON(outcomes)
	case len(outcomes) > 0:
		a.printList(ws, outcomes)
	case flags.filter.IsEmpty():
		a.printf(plain, "No agents found. `%s` writes some, and --host shows a host's built-in ones.", ws.Advice("install"))
	default:
		a.printf(plain, "No agent fits.")
	}
	return nil
}

func outcomesAsJSON(outcomes []*agents.Outcome) []listedJSON {
	listed := make([]listedJSON, len(outcomes))
	for i, o := range outcomes {
		listed[i] = listedJSON{
			Host:        o.Target.Host.ID,
			Name:        o.Name,
			Origin:      o.Origin,
			Scope:       workspace.ScopeOf(o.Target),
			Path:        nullable(o.Path),
			Model:       nullable(o.Model.Sent),
			Effort:      nullable(o.Effort.Sent),
			Follows:     nullable(o.Effort.Follows),
			Wanted:      nullable(o.Effort.Wanted.Level),
			WantedModel: nullable(o.Model.Wanted),
			AtMost:      nullable(o.Effort.AtMost),
			Own:         nullable(o.Spec.Effort),
			Source:      o.Reason(),
			State:       o.State,
		}
	}
	return listed
}

func (a *app) printListJSON(outcomes []*agents.Outcome) error {
	return printJSON(a.printer, struct {
		Agents   []listedJSON `json:"agents"`
		Warnings []string     `json:"warnings"`
	}{outcomesAsJSON(outcomes), a.allWarnings()})
}

// printList prints a table for each host, and then the problems. The outcomes must be grouped by host.
func (a *app) printList(ws *workspace.Workspace, outcomes []*agents.Outcome) {
	for start := 0; start < len(outcomes); {
		end := start + 1
		for end < len(outcomes) && outcomes[end].Target.Host.ID == outcomes[start].Target.Host.ID {
			end++
		}
		a.printHostList(ws, outcomes[start:end])
		start = end
	}
	if saver := ws.Config.Saver(); saver.IsOn() {
		a.printf(plain, "%s", describeSaver(saver))
	}
	a.printProblems(ws, append(agents.Problems(ws, outcomes), agents.SaverProblems(ws)...))
	a.printf(plain, "To change one: %s", ws.Advice("set", "AGENT", "LEVEL"))
	a.printf(plain, "To see why:    %s", ws.Advice("explain", "AGENT"))
}

// printHostList prints the table of one host's agents, and how many of them run at each level.
func (a *app) printHostList(ws *workspace.Workspace, outcomes []*agents.Outcome) {
	rows := []row{{bold, []string{"AGENT", "ORIGIN", "MODEL", "EFFORT", "WHY"}}}
	levels := map[resolver.Effort]int{}
	for _, o := range outcomes {
		rows = append(rows, listRow(o))
		level := cmp.Or(o.Effort.Sent, resolver.Effort(o.Effort.Follows))
		if o.State != decide.Hidden && level != "" {
			levels[level]++
		}
	}
	a.printf(bold, "%s", outcomes[0].Target.Host.Title)
	a.printTable("  ", a.fitToTerminal(rows, 2, []int{whyColumn}, modelColumn, nameColumn))
	a.printf(plain, "  %s: %s", pluralize(len(outcomes), "agent"), cmp.Or(describeLevelCounts(levels), "none that runs"))
	session := ws.Snapshot(outcomes[0].Target.Host).Settings.SessionLevel("")
	if levels[resolver.Effort(host.TheSession)] > 0 && session.Value != "" {
		origin := "the model's default"
		if session.Source.Key != "" {
			origin = "set by " + session.Source.String()
		}
		a.printf(plain, "  A new session starts at %s, which is %s.", session.Value, origin)
	}
	a.printf(plain, "")
}
