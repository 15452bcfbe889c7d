package usage

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// A candidate is a spender that still exists, and so can be given a cheaper setting.
type candidate struct {
	Spender
	view    agents.View
	outcome agents.Outcome
	// spawns has all of its spawns, and current the setting that it is taken to have.
	spawns  []spawn
	current Setting
	// since is when it moved to that setting, as a Unix time in milliseconds, or 0 if the logs show no move.
	since int64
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

func (a adviser) candidateFor(spender Spender, spawns []spawn) (candidate, bool) {
	h := hosts.ForRuntime(spender.Host)
	c := candidate{Spender: spender, view: agents.ViewOf(a.ws, h), spawns: spawns}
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
	c.spawns = filter(spawns, func(s spawn) bool { return a.isOf(c, s.Context) })
	// A key in the home config would also reach another project's agent of this name, which may be lower.
	if len(c.spawns) == 0 || len(c.spawns) < len(spawns) && !agent.Target.IsLocal() {
		return c, false
	}
	return c, true
}

// isOf reports whether requests may be the candidate's, and are not those of another file with its name.
func (a adviser) isOf(c candidate, context *logs.Context) bool {
	file := a.policyOf(*context).AgentFile
	return file == "" || context.Dir == "" || file == c.outcome.Path || a.ws.Disk.IsSameFile(file, c.outcome.Path)
}

// offersFor returns the host's models that the agent could be given here.
func (a adviser) offersFor(c candidate) (offers []offer) {
	if c.Skill != "" {
		return nil // a skill takes only a level
	}
	settings := c.view.Settings
	for _, name := range c.view.Host.Savings.Models {
		spawn := host.Spawn{Name: c.Agent, BuiltIn: c.outcome.Origin == inventory.BuiltIn, Model: name}
		here := settings.HostFor(name)
		isKnown := host.KnowsModel(settings.HostFor(""), name) && here.AcceptsChoice(a.ws.Config, name) &&
			here.Models.Refusal == "" && settings.WhyUnpredictable(spawn) == ""
		if !isKnown || settings.ModelBlockedBy(spawn).IsSet() {
			continue
		}
		means := here.Models.WithoutAlias(settings.Model(spawn))
		if region := host.ParseModel(c.current.Model).Region; region != "" && host.ParseModel(means).Region == "" {
			means = resolver.Model(region+".anthropic.") + means // an alias stays in the region, which may cost more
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
			c = candidates[spender]
			if c != nil && (len(c.offers) == 0 || modelOnHost(*last) != c.current.Model || !a.isOf(*c, last)) {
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

// The logs say what an agent ran at. A suggestion must also be below what it would run at today, or it would raise it.

// hasLeftItsModel reports whether the agent would no longer run on the model that the logs have.
func (c *candidate) hasLeftItsModel() bool {
	model := c.outcome.Model
	today := cmp.Or(model.Sent, c.view.Settings.Model(host.Spawn{Name: c.Agent}))
	if today == "" && !model.Wanted.IsInherit() {
		today = model.Wanted // the user has chosen it, though it does not arrive yet
	}
	return today != "" && !host.IsModel(c.view.Host, today, c.current.Model)
}

// levelToday returns the level that an agent would run at in a new session, or "", and reports whether anybody chose
// it.
func levelToday(view agents.View, o agents.Outcome) (level resolver.Effort, isChosen bool) {
	if level = cmp.Or(o.Effort.Wanted.Level, o.Effort.Sent); level.Rank() >= 0 || o.Effort.Follows != host.TheSession {
		return level, true
	}
	session := view.Settings.SessionLevel("")
	if most := o.Effort.AtMost; most != "" && most.Rank() < session.Value.Rank() {
		return most, true
	}
	return session.Value, session.Source.Key != ""
}

// levelToTry returns the level below the one in the logs. It returns "" if there is none, if the agent has been lowered
// since, or if no choice of ours would reach it.
func (c *candidate) levelToTry() resolver.Effort {
	logged := c.current.Effort.Rank()
	today, isChosen := levelToday(c.view, c.outcome)
	isOutOfReach := c.view.Settings.ForcesEffort(host.Spawn{Name: c.Agent, Model: c.outcome.Model.Sent}) ||
		c.outcome.Ownership() == decide.NotEditable && c.view.Host.Live == nil
	if logged <= resolver.Low.Rank() || isOutOfReach || isChosen && today.Rank() >= 0 && today.Rank() < logged {
		return ""
	}
	rank := logged - 1
	if most := c.outcome.Effort.AtMost; most != "" && most.Rank() < logged {
		return ""
	}
	if today.Rank() >= 0 {
		rank = min(rank, today.Rank())
	}
	lower := c.view.Settings.HostFor(c.current.Model).Sent(resolver.Levels()[rank], c.current.Model)
	if lower.Rank() < 0 || lower.Rank() > rank {
		return ""
	}
	return lower
}

// wouldRiseOn reports whether an agent at the level would start higher on a model. One that follows the session takes
// the new model's default, unless live keeps its level.
func (c *candidate) wouldRiseOn(model resolver.Model, level resolver.Effort) bool {
	hasFile := c.outcome.Ownership() != decide.NotEditable
	if !hasFile || c.outcome.File.HasEffort || c.view.Decider.Live == decide.LiveLoads || level.Rank() < 0 {
		return false
	}
	request := c.view.Settings.Request(c.view.Decider.Config, host.Spawn{Name: c.Agent, Model: model})
	return request.Effort.Rank() > level.Rank()
}

// wouldLeaveTheSaver reports whether a level in the agent's file would put it out of the saver's reach, above the
// saver's ceiling.
func (c *candidate) wouldLeaveTheSaver(level resolver.Effort) bool {
	saved := c.view.Decider.SaversLevel(c.outcome.Facts(), "")
	return saved != "" && saved.Rank() < level.Rank() && !c.view.Host.Live.BeatsFiles &&
		c.outcome.Ownership() != decide.NotEditable
}
