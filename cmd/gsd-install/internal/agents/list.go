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

// An Order is the column by which a list is sorted within each host. Rows that tie are sorted by name.
type Order string

// Orders returns every Order, the default first.
func Orders() []Order { return []Order{"name", "effort", "origin", "model", "state"} }

// A Filter selects and sorts the rows of a list. A row must match one value of each field that is not empty.
type Filter struct {
	Globs   []string
	Origins []inventory.Origin
	// Efforts are compared with the level that is sent. Inherit matches an agent whose level cannot be predicted.
	Efforts []resolver.Effort
	States  []decide.State
	Order   Order
}

// IsEmpty reports whether the filter matches every agent.
func (f Filter) IsEmpty() bool { return len(f.Globs)+len(f.Origins)+len(f.Efforts)+len(f.States) == 0 }

func (f Filter) matches(o Outcome) bool {
	matchesName := len(f.Globs) == 0 || slices.ContainsFunc(f.Globs, o.Matches)
	effort := cmp.Or(o.Effort.Sent, resolver.Inherit)
	return matchesName && allows(f.Origins, o.Origin) && allows(f.Efforts, effort) && allows(f.States, o.State)
}

// allows reports whether the value is among the chosen ones, or none are chosen.
func allows[T comparable](chosen []T, value T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, value)
}

// compare orders two rows by the filter's Order, and then by name. The highest effort comes first.
func (f Filter) compare(a, b *Outcome) int {
	byColumn := 0
	switch f.Order {
	case "effort":
		byColumn = b.Effort.Sent.Rank() - a.Effort.Sent.Rank()
	case "origin":
		byColumn = slices.Index(inventory.Origins(), a.Origin) - slices.Index(inventory.Origins(), b.Origin)
	case "model":
		byColumn = cmp.Compare(a.Model.Sent, b.Model.Sent)
	case "state":
		byColumn = slices.Index(decide.States(), a.State) - slices.Index(decide.States(), b.State)
	}
	return cmp.Or(byColumn, strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
}

// List returns the agents that match the filter, grouped by host. It covers the hosts that the user named, or else
// those that are present. It returns an error only for an invalid glob.
func List(ws *workspace.Workspace, filter Filter) ([]*Outcome, error) {
	var rows []*Outcome
	var specs []resolver.Agent
	for _, h := range ws.Hosts() {
		view := ViewOf(ws, h)
		firstOfHost := len(rows)
		for _, agent := range view.All() {
			specs = append(specs, agent.Spec)
			outcome := view.Outcome(agent)
			if ws.InScope(agent.Target) && filter.matches(outcome) {
				rows = append(rows, &outcome)
			}
		}
		slices.SortStableFunc(rows[firstOfHost:], filter.compare)
		if view.Live.BlockedBy != 0 {
			ws.Warn(h.Title + ": " + WhyLiveIsBlocked(view.Live))
		}
	}
	// With --host, a key that matches nothing here may be meant for an agent of another host.
	if len(ws.Options.Hosts) == 0 {
		ws.Warn(ws.Config.UnmatchedOverrides(specs)...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}
