package agents

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

// An Order is how a list is sorted within each host.
type Order string

// Orders gives them all, the default first.
func Orders() []Order { return []Order{"name", "effort", "origin", "model", "state"} }

// A Filter narrows a list. An empty field lets everything through, and Inherit stands for the session's effort.
type Filter struct {
	Globs   []string
	Origins []inventory.Origin
	Efforts []resolver.Effort
	States  []decide.State
	Order   Order
}

// IsEmpty says that the filter lets every agent through.
func (f Filter) IsEmpty() bool { return len(f.Globs)+len(f.Origins)+len(f.Efforts)+len(f.States) == 0 }

func allows[T comparable](chosen []T, value T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, value)
}

func (f Filter) lets(o Outcome) bool {
	fits := len(f.Globs) == 0 || slices.ContainsFunc(f.Globs, o.Matches)
	effort := cmp.Or(o.Effort.Sent, resolver.Inherit)
	return fits && allows(f.Origins, o.Origin) && allows(f.Efforts, effort) && allows(f.States, o.State)
}

func (f Filter) compare(a, b *Outcome) int {
	first := 0
	switch f.Order {
	case "effort":
		first = b.Effort.Sent.Rank() - a.Effort.Sent.Rank()
	case "origin":
		first = slices.Index(inventory.Origins(), a.Origin) - slices.Index(inventory.Origins(), b.Origin)
	case "model":
		first = cmp.Compare(a.Model.Sent, b.Model.Sent)
	case "state":
		first = slices.Index(decide.States(), a.State) - slices.Index(decide.States(), b.State)
	}
	return cmp.Or(first, strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
}

// List gives the inventory of each host that is here, host by host.
func List(ws *workspace.Workspace, filter Filter) ([]*Outcome, error) {
	var rows []*Outcome
	var agents []resolver.Agent
	for _, host := range ws.Hosts() {
		view := ViewOf(ws, host)
		first := len(rows)
		for _, agent := range view.All() {
			agents = append(agents, agent.Spec)
			if o := view.Outcome(agent); ws.InScope(agent.Target) && filter.lets(o) {
				rows = append(rows, &o)
			}
		}
		slices.SortStableFunc(rows[first:], filter.compare)
		if view.Live.BlockedBy != 0 {
			ws.Warn(host.Title + ": " + WhyLiveIsBlocked(view.Live))
		}
	}
	if len(ws.Options.Hosts) == 0 {
		ws.Warn(ws.Config.UnmatchedOverrides(agents)...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}
