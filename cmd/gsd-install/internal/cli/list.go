package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

type listFlags struct {
	place  placeFlags
	filter agents.Filter
	skills bool
	orders []agents.Order
}

func (a *app) listCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{
		Use:   "list [GLOB...]",
		Short: "Show every agent, and the effort that it will run at",
		Long: `Shows the agents that each host would load in this folder: installed,
hand-written, from a plugin or built in. It needs no setup, and writes nothing.`,
		Example:           "gsd-install list 'review*' --sort effort",
		ValidArgsFunction: a.completeAgents(&flags.place, 0),
		RunE:              func(_ *cobra.Command, globs []string) error { return a.list(&flags, globs) },
	}
	cmd.Flags().BoolVar(&flags.skills, "skills", false, "show skills and slash commands, in place of agents")
	addChoicesFlag(cmd, &flags.filter.Origins, "origin", "only these origins", inventory.Origins())
	addChoicesFlag(cmd, &flags.filter.Efforts, "effort", "only these efforts", resolver.Efforts())
	addChoicesFlag(cmd, &flags.filter.States, "state", "only these states", decide.States())
	addChoicesFlag(cmd, &flags.orders, "sort", "the order", agents.Orders())
	flags.place.addHostFlags(cmd)
	a.addOutputFlags(cmd)
	return cmd
}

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
	ws, err := a.openLeniently(&flags.place)
	if err != nil {
		return err
	}
	flags.filter.Globs = globs
	if len(flags.orders) > 0 {
		flags.filter.Order = flags.orders[len(flags.orders)-1]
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
		a.say(plain, "No agents found. `%s` writes some, and --host shows a host's built-in ones.", ws.Advice("install"))
	default:
		a.say(plain, "No agent fits.")
	}
	return nil
}

func listedOf(outcomes []*agents.Outcome) []listedJSON {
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
	}{listedOf(outcomes), a.allWarnings()})
}

func (a *app) printList(ws *workspace.Workspace, outcomes []*agents.Outcome) {
	for rest := outcomes; len(rest) > 0; {
		host := rest[0].Target.Host
		rows := []row{{bold, []string{"AGENT", "ORIGIN", "MODEL", "EFFORT", "WHY"}}}
		levels := map[resolver.Effort]int{}
		for ; len(rest) > 0 && rest[0].Target.Host.ID == host.ID; rest = rest[1:] {
			rows = append(rows, listRow(rest[0]))
			if rest[0].State != decide.Hidden && (rest[0].Effort.Sent != "" || rest[0].Effort.Follows != "") {
				levels[cmp.Or(rest[0].Effort.Sent, resolver.Effort(rest[0].Effort.Follows))]++
			}

		}
		a.say(bold, "%s", host.Title)
		a.table("  ", a.squeeze(rows, 2, 0, 2, 4))
		a.say(plain, "  %s: %s", counted(len(rows)-1, "agent"), cmp.Or(describeLevels(levels), "none that runs"))
		a.say(plain, "")
	}
	a.printProblems(ws, agents.Problems(ws, outcomes))
	a.say(plain, "To change one: %s", ws.Advice("set", "AGENT", "LEVEL"))
	a.say(plain, "To see why:    %s", ws.Advice("explain", "AGENT"))
}
