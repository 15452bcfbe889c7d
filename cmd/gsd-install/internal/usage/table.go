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

// A Dimension is something that rows can be told apart by, beside the host.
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

// Dimensions gives them all. The first three are the default.
func Dimensions() []Dimension {
	return []Dimension{ByAgent, ByModel, ByEffort, ByDay, ByProject, BySkill}
}

// A Key tells one row from another. A dimension that was not asked for is empty.
type Key struct {
	Host                                      resolver.Runtime
	Agent, Model, Effort, Day, Project, Skill string
}

// Of gives the key's value in a dimension.
func (k Key) Of(dimension Dimension) string { return *k.field(dimension) }

func (k *Key) field(dimension Dimension) *string {
	return []*string{&k.Agent, &k.Model, &k.Effort, &k.Day, &k.Project, &k.Skill}[slices.Index(Dimensions(), dimension)]
}

// A Row is the sum of some requests.
type Row struct {
	Key
	logs.Tokens
	Spawns, Requests int
	// Wanted is what the policy gives today, for a request that is off it if there is one. It may be empty.
	Wanted    resolver.Effort
	OffPolicy bool
	// WantedModel is the one that the policy gives today, if it gives one.
	WantedModel resolver.Model
	// Cost is nil unless every request has a price. AtLeast is the cost of those that have one.
	Cost    *float64
	AtLeast float64

	spawns map[string]bool
}

// A Verdict is what the policy says of a request's context.
type Verdict struct {
	Project string
	// Wanted is empty for an agent that is left alone, or a model that takes no effort.
	Wanted resolver.Effort
	// WantedModel is the policy's, and IsOffModel says that the request had another.
	WantedModel resolver.Model
	IsOffModel  bool
}

// A Pricer gives a request's cost, or false if it has no price.
type Pricer func(Request) (dollars float64, isPriced bool)

// At prices requests by the book.
func At(book *prices.Book) Pricer {
	return func(r Request) (float64, bool) { return book.Cost(r.Model, r.Tokens, r.billing) }
}

// Tabulate gives the rows, the dearest first.
func Tabulate(requests []Request, by []Dimension, judge func(logs.Context) Verdict, price Pricer) []Row {
	rows := map[Key]*Row{}
	isByDay := slices.Contains(by, ByDay)
	var last *logs.Context
	var verdict Verdict
	var row *Row
	for _, request := range requests {
		// The requests of a spawn come together, and share their context and so their row.
		isLikeTheLast := request.Context == last
		if !isLikeTheLast {
			last = request.Context
			verdict = judge(*last)
		}
		if !isLikeTheLast || isByDay {
			key := keyOf(request, verdict, by)
			if rows[key] == nil {
				rows[key] = &Row{Key: key, Wanted: verdict.Wanted, Cost: new(0.0), spawns: map[string]bool{}}
			}
			row = rows[key]
			row.spawns[request.Spawn] = true
		}
		row.add(request, verdict.Wanted, price)
		row.WantedModel = max(row.WantedModel, verdict.WantedModel)
		row.OffPolicy = row.OffPolicy || verdict.IsOffModel
	}
	sorted := make([]Row, 0, len(rows))
	for _, row := range rows {
		row.Spawns = len(row.spawns)
		row.spawns = nil
		sorted = append(sorted, *row)
	}
	slices.SortFunc(sorted, func(a, b Row) int {
		name := func(k Key) string {
			return strings.Join([]string{string(k.Host), k.Agent, k.Model, k.Effort, k.Day, k.Project, k.Skill}, "\x00")
		}
		return cmp.Or(
			cmp.Compare(b.AtLeast, a.AtLeast),
			cmp.Compare(b.Output, a.Output),
			strings.Compare(name(a.Key), name(b.Key)),
		)
	})
	return sorted
}

func keyOf(request Request, verdict Verdict, by []Dimension) Key {
	key := Key{Host: request.Host}
	for _, dimension := range by {
		switch dimension {
		case ByAgent:
			key.Agent = request.Agent
			if request.Agent == logs.OfSkill(request.Skill) {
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
			key.Project = verdict.Project
		}
	}
	return key
}

func (r *Row) add(request Request, wanted resolver.Effort, price Pricer) {
	r.Requests += int(max(request.billing.Requests, 1))
	r.Add(request.Tokens)
	switch isOff := wanted != "" && wanted != resolver.Inherit && wanted != request.Effort; {
	case isOff && (!r.OffPolicy || wanted < r.Wanted):
		r.OffPolicy = true
		r.Wanted = wanted
	case !r.OffPolicy && wanted != r.Wanted:
		r.Wanted = "" // the row's requests differ in what is wanted of them
	}
	dollars, isPriced := price(request)
	r.AtLeast += dollars
	if isPriced && r.Cost != nil {
		*r.Cost += dollars
	} else {
		r.Cost = nil
	}
}
