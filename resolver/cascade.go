package resolver

import "strings"

// An Agent is what resolution needs to know of one. Only Name is required.
type Agent struct {
	Name     string
	FileName string // the name's file-name form

	// What its template says, if anything.
	Template string // the template's path
	Effort   Effort
	Tier     Tier
	Model    Model
}

// InCatalog says that the agent is one of GSD's.
func (c *Config) InCatalog(agent Agent) bool {
	_, ok := c.catalog[agent.Name]
	return ok
}

// Tier gives the agent's routing tier, which may be none.
func (c *Config) Tier(agent Agent) Sourced[Tier] {
	return firstSet(
		c.project.agentTiers.lookup(agent),
		c.home.agentTiers.lookup(agent),
		ifGiven(agent.Tier, Source{Key: "routing_tier", File: agent.Template}),
		ifGiven(c.catalog[agent.Name].tier, Source{Key: "the catalog"}),
		ifGiven(familyTier(agent.Model), Source{Key: "model", File: agent.Template}),
	)
}

func ifGiven[T ~string](value T, source Source) Sourced[T] {
	if value == "" {
		return Sourced[T]{}
	}
	return Sourced[T]{value, source}
}

func familyTier(model Model) Tier {
	for i, family := range modelTiers() {
		if strings.Contains(fold(string(model)), string(family)) {
			return Tiers()[i]
		}
	}
	return ""
}

// A Layer is one step of the effort cascade, and what it says, if anything.
type Layer struct {
	Name   string
	Effort Sourced[Effort]
}

// EffortLayers gives the cascade below --effort, strongest first.
func (c *Config) EffortLayers(agent Agent) []Layer {
	tier := c.Tier(agent).Value
	builtIn := Effort("")
	switch tier {
	case Light:
		builtIn = Low
	case Standard:
		builtIn = High
	case Heavy:
		builtIn = XHigh
	}
	return []Layer{
		{"project agent_overrides", c.project.effort.overrides.lookup(agent)},
		{"home agent_overrides", c.home.effort.overrides.lookup(agent)},
		{"project routing_tier_defaults", c.project.effort.tiers[tier]},
		{"home routing_tier_defaults", c.home.effort.tiers[tier]},
		{"project default", c.project.effort.fallback},
		{"home default", c.home.effort.fallback},
		{"template", ifGiven(agent.Effort, Source{Key: "effort", File: agent.Template})},
		{"built-in tier", ifGiven(builtIn, Source{Key: "built-in tier " + string(tier)})},
		{"built-in default", from(High, "built-in default")},
	}
}

// Effort gives the agent's universal effort: the first layer that says anything.
func (c *Config) Effort(agent Agent) Sourced[Effort] {
	var winner Sourced[Effort]
	for _, layer := range c.EffortLayers(agent) {
		winner = firstSet(winner, layer.Effort)
	}
	return winner
}

// FastMode says whether the user wants fast mode for the agent. Whether a host can give it is another matter.
func (c *Config) FastMode(agent Agent) Sourced[bool] {
	tier := c.Tier(agent).Value
	project, home := &c.project.fastMode, &c.home.fastMode
	return firstSet(
		project.overrides.lookup(agent), home.overrides.lookup(agent),
		project.tiers[tier], home.tiers[tier],
		project.fallback, home.fallback,
		from(false, "built-in default"),
	)
}
