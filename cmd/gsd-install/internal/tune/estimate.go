package tune

import (
	"cmp"
	"slices"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/usage"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// Past is what an agent's logged spawns have used.
type Past struct {
	Spawns int
	// Days is the time since the first of them, and at least 1.
	Days     float64
	Requests []host.Usage
}

// pastCosts reads the agent's requests since a time, in the folders that it includes, from the host's logs.
func (r *hostRunner) pastCosts(
	ws *workspace.Workspace, agent string, since time.Time, includes func(dir string) bool,
) (past Past) {
	first := time.Now()
	spawns := map[string]bool{}
	for _, request := range usage.Read(ws.Disk.Fs, []usage.Source{r.meter.logs}, since, func(int, int) {}).Requests {
		if request.Agent == agent && request.UnixMilli >= since.UnixMilli() && includes(request.Dir) {
			if sent := time.UnixMilli(request.UnixMilli); sent.Before(first) {
				first = sent
			}
			spawns[request.Spawn] = true
			past.Requests = append(past.Requests, request.Usage())
		}
	}
	past.Spawns = len(spawns)
	past.Days = max(1, time.Since(first).Hours()/24)
	return past
}

// costPerTrial returns the likely cost of one trial on a model, or on today's if that is empty. It goes by the trials
// so far, or else by the logs. It returns 0 if neither says.
func (t *Tuning) costPerTrial(model resolver.Model) float64 {
	if model == t.Today.Model {
		model = ""
		if tally := t.Earlier().At(t.Today); tally.Valid() > 0 {
			return tally.CostOfEach()
		}
	}
	var total float64
	for _, request := range t.Past.Requests {
		if model != "" {
			request.Model = t.Host.Models.WithoutAlias(model)
		}
		total += t.runner.meter.book.Cost(request.Model, request.Tokens, request.Billing).Dollars
	}
	return total / float64(max(t.Past.Spawns, 1))
}

// An Estimate is what a tuning is likely to cost, in dollars. It is the zero value if nothing says.
type Estimate struct {
	// FirstVerdict is what the trials up to the first possible verdict cost in all, and Whole those of every level.
	FirstVerdict, Whole float64
	// PaysBackOn is the cheapest model to be tried, if that costs less than today's. PaybackDays is how long the agent
	// would take to save Whole on it, at the pace in the logs.
	PaysBackOn  resolver.Model
	PaybackDays float64
	// WorthTrying is a model that would cost under half as much, if none is to be tried that costs less.
	WorthTrying resolver.Model
}

// Estimate returns the likely cost, if each level is decided at its first look and uses as many tokens as today's.
func (t *Tuning) Estimate() (estimate Estimate) {
	pairs := float64(min(MinPairs, t.MostPairs()))
	today := t.costPerTrial(t.Today.Model)
	if today == 0 {
		return estimate
	}
	estimate.Whole = pairs * today
	cheapest := today
	for _, level := range slices.Concat(t.Ladders...) {
		each := cmp.Or(t.costPerTrial(level.Model), today)
		estimate.Whole += pairs * (each + 2*t.costPerJudgment())
		estimate.FirstVerdict = cmp.Or(estimate.FirstVerdict, estimate.Whole)
		if each < cheapest && t.Past.Spawns > 0 && pairs == MinPairs {
			cheapest, estimate.PaysBackOn = each, level.Model
		}
	}
	if estimate.PaysBackOn != "" {
		estimate.PaybackDays = estimate.Whole / ((today - cheapest) * float64(t.Past.Spawns) / t.Past.Days)
	} else if model := t.Host.Savings.Cheapest(); t.IsJudged && len(t.Ladders) == 1 && t.costPerTrial(model) < today/2 {
		estimate.WorthTrying = model
	}
	return estimate
}

// costPerJudgment returns the likely cost of one question to the judge, or 0 if there is none.
func (t *Tuning) costPerJudgment() float64 {
	if !t.IsJudged {
		return 0
	}
	return costOfJudgment(t.runner.meter.book, t.Host.Models.WithoutAlias(t.Judge))
}

// costOfJudgment returns what a question costs on a model. The tokens are assumed.
func costOfJudgment(book *prices.Book, judge resolver.Model) float64 {
	return book.Cost(judge, logs.Tokens{Input: 3000, Output: 500}, logs.Billing{}).Dollars
}

// Advice is how to give the agent a level.
type Advice struct {
	// Commands has the arguments of each command to run.
	Commands [][]string
	// OtherHosts has the titles of the other hosts whose agent of that name would get the effort too.
	OtherHosts []string
	// IsOverruled reports whether the spawning calls name what the commands would change.
	IsOverruled bool
}

// Advise returns how to give the agent a level.
func (t *Tuning) Advise(ws *workspace.Workspace, level Level) (advice Advice) {
	set := []string{"set", t.Agent}
	var others []string
	for _, other := range hosts.All() {
		if _, isFound := agents.Find(ws, other, t.Agent); isFound && other.ID != t.Host.ID {
			others = append(others, other.Title)
		}
	}
	if level.Effort != resolver.Inherit {
		set = append(set, string(level.Effort))
		advice.OtherHosts = others
	}
	if level.Model != t.Today.Model {
		set = append(set, "--model", string(level.Model))
	}
	advice.Commands = [][]string{set}
	namesModel := t.Named.Model != "" && level.Model != t.Today.Model
	if namesModel && t.agent.Origin == inventory.GSDCore && len(others) == 0 {
		// gsd-core's workflows take the model that they name from this key, on every host.
		advice.Commands = append(
			advice.Commands,
			[]string{"config", "set", "model_overrides." + t.Agent, string(level.Model)},
		)
		namesModel = false
	}
	advice.IsOverruled = namesModel || t.Named.Effort != "" && level.Effort != t.Today.Effort
	if t.agent.Ownership() == decide.NotEditable && agents.ViewOf(ws, t.Host).Decider.Live == decide.LiveOff {
		advice.Commands = append(advice.Commands, []string{"live", "on"})
	}
	return advice
}
