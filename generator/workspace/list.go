package workspace

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/resolver"
)

// An Order is how a list is sorted within each host.
type Order string

// Orders gives them all, the default first.
func Orders() []Order { return []Order{"name", "effort", "origin", "model", "state"} }

// A Filter narrows a list. An empty field lets everything through, and Inherit stands for the session's effort.
type Filter struct {
	Globs   []string
	Origins []generator.Origin
	Efforts []resolver.Effort
	States  []State
	Order   Order
}

// IsEmpty says that the filter lets every agent through.
func (f Filter) IsEmpty() bool { return len(f.Globs)+len(f.Origins)+len(f.Efforts)+len(f.States) == 0 }

func allows[T comparable](chosen []T, value T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, value)
}

func (f Filter) lets(o Outcome) bool {
	fits := len(f.Globs) == 0 || slices.ContainsFunc(f.Globs, o.Fits)
	effort := cmp.Or(o.Effort, resolver.Inherit)
	return fits && allows(f.Origins, o.Origin) && allows(f.Efforts, effort) && allows(f.States, o.State)
}

func (f Filter) compare(a, b *Outcome) int {
	first := 0
	switch f.Order {
	case "effort":
		first = b.Effort.Rank() - a.Effort.Rank()
	case "origin":
		first = slices.Index(generator.Origins(), a.Origin) - slices.Index(generator.Origins(), b.Origin)
	case "model":
		first = cmp.Compare(a.Model, b.Model)
	case "state":
		first = slices.Index(States(), a.State) - slices.Index(States(), b.State)
	}
	return cmp.Or(first, strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
}

// List gives the inventory of each host that is here, host by host.
func (w *Workspace) List(filter Filter) ([]*Outcome, error) {
	if w.options.lacksHostOfConfigDir() {
		return nil, errConfigDir
	}
	var rows []*Outcome
	var agents []resolver.Agent
	for _, host := range w.presentHosts() {
		j := w.judgeFor(host)
		first := len(rows)
		for _, agent := range j.All() {
			agents = append(agents, agent.Agent)
			if o := j.outcome(agent); w.isInScope(agent) && filter.lets(o) {
				rows = append(rows, &o)
			}
		}
		slices.SortStableFunc(rows[first:], filter.compare)
		if j.Live.Hindrance != 0 {
			w.warn(host.Title + ": " + obstacleOf(j.Live))
		}
	}
	if len(w.options.Hosts) == 0 {
		w.warn(w.Config.UnmatchedOverrides(agents)...)
	}
	return rows, generator.CheckGlobs("the pattern", filter.Globs)
}
