package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Dimension is a property by which requests can be grouped into rows. Rows are always grouped by host as well.
type Dimension string

// The dimensions.
const (
	ByAgent   Dimension = "agent"
	ByModel   Dimension = "model"
	ByEffort  Dimension = "effort"
	ByDay     Dimension = "day"
	ByProject Dimension = "project"
	BySkill   Dimension = "skill"
)

// Dimensions returns all dimensions. The first three are the default grouping.
func Dimensions() []Dimension {
	return []Dimension{ByAgent, ByModel, ByEffort, ByDay, ByProject, BySkill}
}

// A Key identifies a row. The field of a dimension that was not asked for is empty, except that the row of a forked
// skill has its Skill whenever it has its Agent.
type Key struct {
	Host                                      resolver.Runtime
	Agent, Model, Effort, Day, Project, Skill string
}

// Of returns the key's value in a dimension, which must be one of Dimensions.
func (k Key) Of(dimension Dimension) string {
	switch dimension {
	case ByAgent:
		return k.Agent
	case ByModel:
		return k.Model
	case ByEffort:
		return k.Effort
	case ByDay:
		return k.Day
	case ByProject:
		return k.Project
	case BySkill:
		return k.Skill
	}
	panic("usage: unknown dimension " + string(dimension))
}

// sortName returns a string by which keys sort field by field.
func (k Key) sortName() string {
	return strings.Join([]string{string(k.Host), k.Agent, k.Model, k.Effort, k.Day, k.Project, k.Skill}, "\x00")
}

// A Row is the sum of the requests that share a Key.
type Row struct {
	Key
	logs.Tokens
	Spawns, Requests int
	// Wanted is the level that the policy gives today. If some requests ran at another level, it is the level that is
	// wanted for one of those. It is empty if the policy gives none, or gives the requests different levels.
	Wanted resolver.Effort
	// OffPolicy reports whether any request had an effort or a model other than the one that the policy gives today.
	OffPolicy bool
	// WantedModel is the model that the policy gives today, if any.
	WantedModel resolver.Model
	// Cost is the cost in dollars. It is nil unless every request has a price.
	Cost *float64
	// KnownCost is the cost of the requests that have a price.
	KnownCost float64
	// IsGuess reports whether some of that is at the price of a model's forerunner.
	IsGuess bool

	spawns map[string]bool
}

// A Policy is what the config gives today for the requests of one logs.Context.
type Policy struct {
	// Project is the project whose config applies, or the request's folder if that is in no project.
	Project string
	// Wanted is empty if the config gives the agent no level, or if the model takes no effort.
	Wanted resolver.Effort
	// IsProjectsChoice reports whether one of the project's own configs names the agent's level.
	IsProjectsChoice bool
	// AgentFile is the file that defines the agent there, if any does.
	AgentFile string
	// Saved is the level that the saver may have lowered a request to. It is empty if there is none.
	Saved resolver.Effort
	// WantedModel is empty if the config gives the agent no model.
	WantedModel resolver.Model
	// IsOffModel reports whether the requests went to a model other than WantedModel.
	IsOffModel bool

	// unsent has the levels that the log may name although the host has not sent them.
	unsent []resolver.Effort
}

// mayHaveSaved reports whether a request may have had its level from the saver.
func (p Policy) mayHaveSaved(level resolver.Effort) bool {
	return p.Saved != "" && level == p.Saved && (p.Wanted.Rank() < 0 || p.Saved.Rank() < p.Wanted.Rank())
}

// A Pricer returns a request's cost.
type Pricer func(Request) prices.Cost

// PricerFor returns a Pricer that uses the prices in book.
func PricerFor(book *prices.Book) Pricer {
	var last logs.Context
	var name resolver.Model
	return func(r Request) prices.Cost {
		if r.Model != last.Model || r.Provider != last.Provider {
			last = *r.Context
			name = modelOnHost(last)
		}
		return book.Cost(name, r.Tokens, r.billing)
	}
}

// Tabulate groups the requests into rows by the given dimensions, and returns the rows with the most expensive first.
func Tabulate(requests []Request, by []Dimension, policyOf func(logs.Context) Policy, price Pricer) []Row {
	rows := map[Key]*Row{}
	isByDay := slices.Contains(by, ByDay)
	var lastContext *logs.Context
	var policy Policy
	var row *Row
	for _, request := range requests {
		// Consecutive requests of one spawn share a context, so the policy and the row can usually be reused.
		hasSameContext := request.Context == lastContext
		if !hasSameContext {
			lastContext = request.Context
			policy = policyOf(*lastContext)
		}
		if !hasSameContext || isByDay {
			key := keyOf(request, policy, by)
			if rows[key] == nil {
				rows[key] = &Row{Key: key, Wanted: policy.Wanted, Cost: new(0.0), spawns: map[string]bool{}}
			}
			row = rows[key]
			row.spawns[request.Spawn] = true
		}
		row.add(request, policy, price)
		// If the requests want different models, max picks the same one in any order.
		row.WantedModel = max(row.WantedModel, policy.WantedModel)
		row.OffPolicy = row.OffPolicy || policy.IsOffModel
	}
	sorted := make([]Row, 0, len(rows))
	for _, row := range rows {
		row.Spawns = len(row.spawns)
		row.spawns = nil
		sorted = append(sorted, *row)
	}
	slices.SortFunc(sorted, func(a, b Row) int {
		return cmp.Or(
			cmp.Compare(b.KnownCost, a.KnownCost),
			cmp.Compare(b.Output, a.Output),
			strings.Compare(a.sortName(), b.sortName()),
		)
	})
	return sorted
}

func keyOf(request Request, policy Policy, by []Dimension) Key {
	key := Key{Host: request.Host}
	for _, dimension := range by {
		switch dimension {
		case ByAgent:
			key.Agent = request.Agent
			if request.Agent == logs.SkillAgentName(request.Skill) {
				key.Skill = request.Skill
			}
		case BySkill:
			key.Skill = request.Skill
		case ByModel:
			key.Model = string(request.Model)
		case ByEffort:
			key.Effort = string(request.Effort)
		case ByDay:
			key.Day = time.UnixMilli(request.UnixMilli).Format(time.DateOnly)
		case ByProject:
			key.Project = policy.Project
		}
	}
	return key
}

// add adds a request to the row.
func (r *Row) add(request Request, policy Policy, price Pricer) {
	wanted := policy.Wanted
	r.Requests += int(max(request.billing.Requests, 1))
	r.Add(request.Tokens)
	isOff := wanted != "" && wanted != resolver.Inherit && wanted != request.Effort && !policy.mayHaveSaved(request.Effort)
	switch {
	case isOff && (!r.OffPolicy || wanted < r.Wanted):
		// Of several wanted levels, the first in the alphabet is kept, so that the choice is stable.
		r.OffPolicy = true
		r.Wanted = wanted
	case !r.OffPolicy && wanted != r.Wanted:
		r.Wanted = "" // the policy gives the row's requests different levels
	}
	cost := price(request)
	r.KnownCost += cost.Dollars
	r.IsGuess = r.IsGuess || cost.IsPriced && cost.GuessedFrom != ""
	if cost.IsPriced && r.Cost != nil {
		*r.Cost += cost.Dollars
	} else {
		r.Cost = nil
	}
}
