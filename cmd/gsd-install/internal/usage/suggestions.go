package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Suggestion is a cheaper setting that is worth trying. Only one of the setting's fields is set.
type Suggestion struct {
	Spender
	Setting
	// Cost is what the spawns that it is about have cost, and Spawns their number.
	Cost   float64
	Spawns int
	// Saving is how much less they would have cost. For a model, that is the same tokens at its prices. For a level it
	// goes by Seen, and is nil if the logs have no spawn at that level.
	Saving *float64
	Seen   Sample
	// Days is the time since the first of the spawns, and at least 1.
	Days float64
	// Fix is the arguments of the command that takes the suggestion. NeedsLive reports whether `live on` must follow.
	Fix       []string
	NeedsLive bool
	// OtherHosts has the titles of the hosts whose agent of that name would get the level too.
	OtherHosts []string
	// Level is the level that the agent would have on the model, or "".
	Level resolver.Effort
	// TakesNoEffort reports whether the agent would lose its level on the model.
	TakesNoEffort bool
}

// An adviser works out the changes and the suggestions.
type adviser struct {
	ws       *workspace.Workspace
	book     *prices.Book
	requests []Request
	policyOf func(logs.Context) Policy
	now      time.Time
}

// advise returns the changes, the newest first, and the suggestions, the one with the most at stake first.
func (a adviser) advise() (changes []Change, suggestions []Suggestion) {
	policyOf := func(s spawn) Policy { return a.policyOf(*s.Context) }
	candidates := map[Spender]*candidate{}
	bySpender := spawnsBySpender(a.requests, PricerFor(a.book))
	for i, spender := range costliestFirst(bySpender) {
		spawns := bySpender[spender]
		periods := periodsOf(spawns)
		own := changesOf(spender, spawns, periods, policyOf)
		changes = append(changes, own...)
		if i >= maxCandidates {
			continue
		}
		if c, isFound := a.candidateFor(spender, spawns); isFound && a.findCurrent(&c, own) {
			c.offers = a.offersFor(c)
			candidates[spender] = &c
		}
	}
	a.reprice(candidates)
	for _, c := range candidates {
		suggestions = append(suggestions, a.cheaperModel(c)...)
		suggestions = append(suggestions, a.lowerLevel(c)...)
	}
	slices.SortFunc(changes, func(x, y Change) int { return cmp.Or(y.At.Compare(x.At), x.compare(y.Spender)) })
	slices.SortFunc(suggestions, func(x, y Suggestion) int {
		return cmp.Or(cmp.Compare(y.knownSaving(), x.knownSaving()), cmp.Compare(y.Cost, x.Cost), x.compare(y.Spender))
	})
	return changes, suggestions
}

// maxCandidates is how many of the costliest spenders get suggestions. Each has to be looked up on every host.
const maxCandidates = 20

func costliestFirst(bySpender map[Spender][]spawn) []Spender {
	costs := make(map[Spender]float64, len(bySpender))
	for spender, spawns := range bySpender {
		costs[spender] = costOf(spawns)
	}
	return slices.SortedFunc(maps.Keys(costs), func(x, y Spender) int {
		return cmp.Or(cmp.Compare(costs[y], costs[x]), x.compare(y))
	})
}

func (s Spender) compare(other Spender) int {
	return cmp.Or(cmp.Compare(s.Host, other.Host), strings.Compare(s.Name(), other.Name()))
}

func (s Suggestion) knownSaving() float64 { return *cmp.Or(s.Saving, new(0.0)) }

// findCurrent sets the setting that a candidate has moved to, or else the one that most of its spawns had. It returns
// false if the candidate has just been made cheaper, so that this change can show its worth first.
func (a adviser) findCurrent(c *candidate, changes []Change) bool {
	spawns := filter(c.spawns, func(s spawn) bool { return !a.policyOf(*s.Context).mayHaveSaved(s.Effort) })
	if len(spawns) == 0 {
		spawns = c.spawns
	}
	c.current = spawns[len(spawns)-1].setting()
	changes = slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.MayBeSavers })
	if n := len(changes); n > 0 && changes[n-1].After.Setting == c.current {
		last := changes[n-1]
		mayBeRetry := last.After.Effort.Rank() > last.Before.Effort.Rank() && last.After.Model == last.Before.Model
		if isSettled := last.After.Spawns >= FewestSpawns; isSettled || !mayBeRetry {
			c.since = last.At.UnixMilli()
			return isSettled
		}
	}
	counts := map[Setting]int{}
	for _, s := range spawns {
		if counts[s.setting()]++; counts[s.setting()] >= counts[c.current] {
			c.current = s.setting()
		}
	}
	return true
}

// cheaperModel suggests the next model down that saves a quarter or, for an agent that does light work, the cheapest.
func (a adviser) cheaperModel(c *candidate) []Suggestion {
	spawns := filter(c.spawns, func(s spawn) bool { return s.setting().Model == c.current.Model })
	offers := slices.DeleteFunc(c.offers, func(o offer) bool { return o.isUnpriced || o.cost >= 0.75*c.asLogged })
	isCallers := isMost(spawns, func(s spawn) bool { return s.IsModelNamed }) && !c.outcome.Model.ByLive
	if isCallers {
		// No setting of ours beats the call's. gsd-core's workflows take the model that they name from its profile.
		budget := a.ws.Config.BudgetModel(c.outcome.Spec)
		isGSDCores := c.outcome.Origin == inventory.GSDCore && a.ws.IsInAProject()
		offers = slices.DeleteFunc(offers, func(o offer) bool { return !isGSDCores || o.name != budget })
	}
	if len(offers) == 0 || !isCallers && c.hasLeftItsModel() {
		return nil
	}
	chosen := offers[0]
	if c.Agent == c.view.Host.Savings.Searcher || a.ws.Config.Tier(c.outcome.Spec).Value == resolver.Light {
		chosen = offers[len(offers)-1]
	}
	priceOf := func(model resolver.Model) float64 {
		return a.book.Cost(model, logs.Tokens{Output: 1}, logs.Billing{}).Dollars
	}
	isCheaper := func(s spawn) bool { return priceOf(s.setting().Model) < priceOf(chosen.means) }
	isPinned := func(s spawn) bool {
		wanted := a.policyOf(*s.Context).WantedModel
		return wanted != "" && wanted != c.outcome.Model.Wanted
	}
	if !isCallers && (a.isAlsoInUse(c, isCheaper) || isMost(spawns, isPinned)) {
		return nil
	}
	suggestion := a.suggestion(c, spawns, Setting{Model: chosen.name})
	suggestion.Cost, suggestion.Saving = c.asLogged, new(c.asLogged-chosen.cost)
	suggestion.TakesNoEffort = c.current.Effort != "" &&
		c.view.Settings.HostFor(chosen.means).Sent(c.current.Effort, chosen.means) == ""
	if isCallers {
		suggestion.Fix = a.ws.Command("config", "set", "model_profile", "budget", "--local")
		return []Suggestion{suggestion}
	}
	args := []string{c.Agent}
	suggestion.Level = c.current.Effort
	if today, _ := levelToday(c.view, c.outcome); today.Rank() >= 0 && today.Rank() < suggestion.Level.Rank() {
		suggestion.Level = today
	}
	if c.wouldRiseOn(chosen.name, suggestion.Level) {
		if _, mayRaise := a.namesakes(c, suggestion.Level); mayRaise {
			return nil
		}
		args = append(args, string(suggestion.Level))
	}
	args = append(args, "--model", string(chosen.name))
	suggestion.Fix, suggestion.NeedsLive = a.setCommand(c, c.outcome.Model.Source, args...)
	return []Suggestion{suggestion}
}

// lowerLevel suggests the next level down, unless the logs show that it costs no less.
func (a adviser) lowerLevel(c *candidate) []Suggestion {
	spawns := filter(c.spawns, func(s spawn) bool { return s.setting() == c.current })
	lower := Setting{c.levelToTry(), c.current.Model}
	isCallers := isMost(spawns, func(s spawn) bool { return s.IsEffortNamed })
	if lower.Effort == "" || isCallers || c.wouldLeaveTheSaver(lower.Effort) {
		return nil
	}
	others, mayRaise := a.namesakes(c, lower.Effort)
	if mayRaise {
		return nil
	}
	isLower := func(s spawn) bool { return s.Effort.Rank() >= 0 && s.Effort.Rank() < lower.Effort.Rank() }
	isPinned := func(s spawn) bool {
		policy := a.policyOf(*s.Context)
		return policy.IsProjectsChoice && policy.Project != a.ws.Project
	}
	if a.isAlsoInUse(c, isLower) || isMost(spawns, isPinned) {
		return nil
	}
	suggestion := a.suggestion(c, spawns, Setting{Effort: lower.Effort})
	suggestion.OtherHosts = others
	args := []string{c.Agent, string(lower.Effort)}
	if c.Skill != "" {
		args = []string{"--skill", c.Skill, string(lower.Effort)}
	}
	suggestion.Fix, suggestion.NeedsLive = a.setCommand(c, c.outcome.Effort.Source, args...)
	if seen := filter(c.spawns, func(s spawn) bool { return s.setting() == lower }); len(seen) > 0 {
		suggestion.Seen = sampleOf(seen)
	}
	if each := suggestion.Seen.Each; each != nil && sampleOf(spawns).Each != nil {
		suggestion.Saving = new(suggestion.Cost - *each*float64(len(spawns)))
		if *suggestion.Saving <= 0 {
			return nil
		}
	}
	return []Suggestion{suggestion}
}

// isAlsoInUse reports whether some of the candidate's spawns are cheaper than a suggestion, which would then raise
// their like. Those of the saver do not count, and nor do those before a change in the same project.
func (a adviser) isAlsoInUse(c *candidate, isCheaper func(spawn) bool) bool {
	projects := map[string]bool{}
	for _, s := range filter(c.spawns, func(s spawn) bool { return s.setting() == c.current }) {
		projects[a.policyOf(*s.Context).Project] = true
	}
	return slices.ContainsFunc(c.spawns, func(s spawn) bool {
		policy := a.policyOf(*s.Context)
		isOver := s.unixMilli < c.since && projects[policy.Project]
		return isCheaper(s) && !isOver && !policy.mayHaveSaved(s.Effort)
	})
}

// namesakes returns the titles of the other hosts that have an agent of that name, and reports whether the level could
// raise one of those. An agent has one level for all hosts.
func (a adviser) namesakes(c *candidate, level resolver.Effort) (titles []string, mayRaise bool) {
	for _, h := range a.ws.PresentHosts() {
		if agent, isFound := agents.Find(a.ws, h, c.Agent); isFound && h.ID != c.Host {
			view := agents.ViewOf(a.ws, h)
			today, _ := levelToday(view, view.Outcome(agent))
			titles = append(titles, h.Title)
			mayRaise = mayRaise || today.Rank() >= 0 && today.Rank() < level.Rank()
		}
	}
	return titles, mayRaise
}

// setCommand returns the command set with the arguments, and reports whether live must be turned on for it. It names
// the config in which the choice wins over the key in force, and reaches this agent and no other of its name.
func (a adviser) setCommand(c *candidate, inForce resolver.Source, args ...string) (command []string, needsLive bool) {
	files := a.ws.ConfigFiles
	isOwnKey := inForce.Kind == resolver.AgentOverride || inForce.Kind == resolver.AgentModel
	hasFile := c.Skill == "" && c.outcome.Ownership() != decide.NotEditable
	isLocal := hasFile && c.outcome.Target.IsLocal()
	reachesFile := hasFile
	switch {
	case a.ws.Options.ConfigDir != "":
		args = append(args, "--host", string(c.Host), "--config-dir", a.ws.Absolute(a.ws.Options.ConfigDir))
	case files.IsProjectExplicit:
	case isOwnKey && inForce.File == files.Personal.Path:
		args, reachesFile = append(args, "--personal"), false
	case isOwnKey && inForce.File == files.Project.Path, isLocal:
		args, reachesFile = append(args, "--local"), isLocal
	case len(files.Project.Data) > 0:
		args = append(args, "--global")
	}
	return a.ws.Command(append([]string{"set"}, args...)...), !reachesFile && c.view.Decider.Live == decide.LiveOff
}

func (a adviser) suggestion(c *candidate, spawns []spawn, setting Setting) Suggestion {
	days := max(1, a.now.Sub(time.UnixMilli(spawns[0].unixMilli)).Hours()/24)
	return Suggestion{Spender: c.Spender, Setting: setting, Cost: costOf(spawns), Spawns: len(spawns), Days: days}
}

func isMost(spawns []spawn, holds func(spawn) bool) bool {
	return 2*len(filter(spawns, holds)) > len(spawns)
}
