package usage

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/glob"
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
	projectOf := func(s spawn) string { return a.policyOf(*s.Context).Project }
	candidates := map[Spender]*candidate{}
	for spender, spawns := range spawnsBySpender(a.requests, PricerFor(a.book)) {
		periods := periodsOf(spawns)
		own := changesOf(spender, spawns, periods, projectOf)
		changes = append(changes, own...)
		if c, isFound := a.candidateFor(spender, spawns, currentSetting(spawns, periods, own)); isFound {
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

func (s Spender) compare(other Spender) int {
	return cmp.Or(cmp.Compare(s.Host, other.Host), strings.Compare(s.Name(), other.Name()))
}

func (s Suggestion) knownSaving() float64 { return *cmp.Or(s.Saving, new(0.0)) }

// currentSetting returns the setting that an agent has moved to, or else the one that most of its spawns had.
func currentSetting(spawns []spawn, periods []period, changes []Change) Setting {
	last := periods[len(periods)-1].setting()
	if len(changes) > 0 && changes[len(changes)-1].After.Setting == last {
		return last
	}
	counts := map[Setting]int{}
	commonest := last
	for _, s := range spawns {
		if counts[s.setting()]++; counts[s.setting()] >= counts[commonest] {
			commonest = s.setting()
		}
	}
	return commonest
}

// A candidate is a spender that still exists, and so can be given a cheaper setting.
type candidate struct {
	Spender
	view    agents.View
	outcome agents.Outcome
	// spawns has all of its spawns, and current the setting that it is taken to have.
	spawns  []spawn
	current Setting
	// asLogged is what its requests on the current model have cost, and offers what they would on others.
	asLogged float64
	offers   []offer
}

// An offer is a model as the user would name it, the model that the name means here, and the cost on that.
type offer struct {
	name, means resolver.Model
	cost        float64
	isUnpriced  bool
}

func (a adviser) candidateFor(spender Spender, spawns []spawn, current Setting) (candidate, bool) {
	h := hosts.ForRuntime(spender.Host)
	c := candidate{Spender: spender, view: agents.ViewOf(a.ws, h), spawns: spawns, current: current}
	name := cmp.Or(spender.Agent, spender.Skill)
	if strings.HasPrefix(name, "-") || glob.HasWildcard(name) {
		return c, false // set would take it for a flag, or for the names of others
	}
	if spender.Skill != "" {
		skills, _ := agents.NamedSkills(a.ws, []string{name}) // there are none if it no longer exists
		at := slices.IndexFunc(skills, func(o *agents.Outcome) bool { return o.Target.Host.ID == h.ID })
		if at >= 0 {
			c.outcome = *skills[at]
		}
		return c, at >= 0
	}
	agent, isFound := agents.Find(a.ws, h, name)
	if !isFound || !agent.Runs() {
		return c, false
	}
	c.outcome = c.view.Outcome(agent)
	c.offers = a.offersFor(c)
	return c, true
}

// offersFor returns the host's models that the agent could be given here.
func (a adviser) offersFor(c candidate) (offers []offer) {
	settings := c.view.Settings
	for _, name := range c.view.Host.Savings.Models {
		spawn := host.Spawn{Name: c.Agent, BuiltIn: c.outcome.Origin == inventory.BuiltIn, Model: name}
		here := settings.HostFor(name)
		isKnown := host.KnowsModel(settings.HostFor(""), name) && here.AcceptsChoice(a.ws.Config, name) &&
			here.Models.Refusal == "" && (settings.Unpredictable == nil || settings.Unpredictable(spawn) == "")
		if !isKnown || settings.ModelBlockedBy(spawn).IsSet() {
			continue
		}
		means := settings.Model(spawn)
		if means.IsAlias() && here.Models.ID != nil {
			means = here.Models.ID(means)
		}
		offers = append(offers, offer{name: name, means: means})
	}
	return offers
}

// reprice fills in the cost of each candidate's offers.
func (a adviser) reprice(candidates map[Spender]*candidate) {
	price := PricerFor(a.book)
	var last *logs.Context
	var c *candidate
	for _, request := range a.requests {
		if request.Context != last {
			last = request.Context
			spender, _ := spenderOf(last)
			if c = candidates[spender]; c != nil && (len(c.offers) == 0 || modelOnHost(*last) != c.current.Model) {
				c = nil
			}
		}
		if c == nil {
			continue
		}
		c.asLogged += price(request).Dollars
		for i := range c.offers {
			cost := a.book.Cost(c.offers[i].means, request.Tokens, request.billing)
			c.offers[i].cost += cost.Dollars
			c.offers[i].isUnpriced = c.offers[i].isUnpriced || !cost.IsPriced
		}
	}
}

// cheaperModel suggests the next model down that saves a quarter or, for an agent that does light work, the cheapest.
func (a adviser) cheaperModel(c *candidate) []Suggestion {
	offers := slices.DeleteFunc(c.offers, func(o offer) bool { return o.isUnpriced || o.cost >= 0.75*c.asLogged })
	if len(offers) == 0 {
		return nil
	}
	h, chosen := c.view.Host, offers[0]
	if c.Agent == h.Savings.Searcher || a.ws.Config.Tier(c.outcome.Spec).Value == resolver.Light {
		chosen = offers[len(offers)-1]
	}
	isCurrent := func(model resolver.Model) bool { return host.IsModel(h, model, c.current.Model) }
	spawns := filter(c.spawns, func(s spawn) bool { return s.setting().Model == c.current.Model })
	model := c.outcome.Model
	suggestion := a.suggestion(c, spawns, Setting{Model: chosen.name})
	suggestion.Cost, suggestion.Saving = c.asLogged, new(c.asLogged-chosen.cost)
	switch isCallers := isMost(spawns, func(s spawn) bool { return s.IsModelNamed }) && !model.ByLive; {
	case isCallers && c.outcome.Origin == inventory.GSDCore && a.ws.IsInAProject():
		// gsd-core's workflows name the model in each call, and take it from this key.
		suggestion.Fix = a.ws.Command("config", "set", "model_overrides."+c.Agent, string(chosen.name), "--local")
		suggestion.NeedsLive = false
	case isCallers, model.Wanted != "" && !model.Wanted.IsInherit() && !isCurrent(model.Wanted) && !isCurrent(model.Sent):
		return nil // no setting of ours beats the call's, and a choice that the logs do not show yet is not overruled
	default:
		suggestion.Fix = a.ws.Command("set", c.Agent, "--model", string(chosen.name))
	}
	return []Suggestion{suggestion}
}

// lowerLevel suggests the next level down, unless the logs show that it costs no less.
func (a adviser) lowerLevel(c *candidate) []Suggestion {
	rank := c.current.Effort.Rank()
	spawns := filter(c.spawns, func(s spawn) bool { return s.setting() == c.current })
	today := cmp.Or(c.outcome.Effort.Wanted.Level, c.outcome.Effort.Sent, c.outcome.Effort.AtMost)
	isLoweredSince := today.Rank() >= 0 && today.Rank() < rank
	if rank <= resolver.Low.Rank() || isLoweredSince || c.outcome.State == decide.Overridden ||
		isMost(spawns, func(s spawn) bool { return s.IsEffortNamed }) {
		return nil
	}
	lower := Setting{resolver.Levels()[rank-1], c.current.Model}
	lower.Effort = c.view.Settings.HostFor(lower.Model).Sent(lower.Effort, lower.Model)
	if lower.Effort.Rank() < 0 || lower.Effort.Rank() >= rank || a.mayRaiseElsewhere(c, lower.Effort) {
		return nil
	}
	suggestion := a.suggestion(c, spawns, Setting{Effort: lower.Effort})
	suggestion.Fix = a.ws.Command("set", c.Agent, string(lower.Effort))
	if c.Skill != "" {
		suggestion.Fix = a.ws.Command("set", "--skill", c.Skill, string(lower.Effort))
	}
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

// mayRaiseElsewhere reports whether another host's agent of that name runs below the level. An agent has one level for
// all hosts.
func (a adviser) mayRaiseElsewhere(c *candidate, level resolver.Effort) bool {
	return c.Agent != "" && slices.ContainsFunc(a.ws.PresentHosts(), func(h *host.Host) bool {
		agent, isFound := agents.Find(a.ws, h, c.Agent)
		if !isFound || h.ID == c.Host {
			return false
		}
		view := agents.ViewOf(a.ws, h)
		effort := view.Outcome(agent).Effort
		if effort.Follows == host.TheSession {
			effort.Sent = view.Settings.SessionLevel("").Value
		}
		return effort.Sent != "" && effort.Sent.Rank() < level.Rank()
	})
}

func (a adviser) suggestion(c *candidate, spawns []spawn, setting Setting) Suggestion {
	hasNoFile := c.Skill != "" || c.outcome.Ownership() == decide.NotEditable
	return Suggestion{
		Spender: c.Spender, Setting: setting, Cost: costOf(spawns), Spawns: len(spawns),
		Days:      max(1, a.now.Sub(time.UnixMilli(spawns[0].unixMilli)).Hours()/24),
		NeedsLive: hasNoFile && c.view.Decider.Live == decide.LiveOff,
	}
}

func isMost(spawns []spawn, holds func(spawn) bool) bool {
	return 2*len(filter(spawns, holds)) > len(spawns)
}
