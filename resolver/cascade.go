package resolver

// InCatalog says that the agent is one of GSD's.
func (c *Config) InCatalog(agent Agent) bool {
	_, ok := c.catalog[agent.Name]
	return ok
}

// Tier gives the agent's routing tier, which may be none.
func (c *Config) Tier(agent Agent) Sourced[Tier] {
	return firstSet(
		c.personal.agentTiers.lookup(agent),
		c.project.agentTiers.lookup(agent),
		c.home.agentTiers.lookup(agent),
		ifGiven(agent.Tier, Source{Key: "routing_tier", File: agent.Template}),
		ifGiven(c.catalog[agent.Name].tier, Source{Key: "the catalog"}),
		ifGiven(familyTier(agent.Model), Source{Key: "model", File: agent.Template}),
	)
}

// A Layer is one step of the effort cascade, and what it says, if anything.
type Layer struct {
	Name   string
	Effort Sourced[Effort]
}

// IsBuiltIn says that the layer is a rule of ours, and nothing that anyone wrote.
func (l Layer) IsBuiltIn() bool { return l.Name == builtInTier || l.Name == builtInDefault }

// EffortLayers gives the cascade below --effort, strongest first. The personal layers are there only if that file is.
func (c *Config) EffortLayers(agent Agent) []Layer {
	tier := c.Tier(agent).Value
	return append(c.configLayers(agent, tier),
		Layer{"template", ownEffort(agent)},
		Layer{builtInTier, ifGiven(builtInEffort(tier), builtInRule(builtInTier+" "+string(tier)))},
		Layer{builtInDefault, ifGiven(High, builtInRule(builtInDefault))},
	)
}

const (
	builtInTier    = "built-in tier"
	builtInDefault = "built-in default"
)

func builtInRule(name string) Source { return Source{Key: name, Kind: BuiltInRule} }

func (c *Config) configLayers(agent Agent, tier Tier) []Layer {
	const most = 12
	layers := make([]Layer, 0, most)
	if len(c.personal.values) > 0 {
		layers = append(layers,
			Layer{"personal agent_overrides", c.personal.effort.overrides.lookup(agent)},
			Layer{"personal routing_tier_defaults", c.personal.effort.tiers[tier]},
			Layer{"personal default", c.personal.effort.fallback},
		)
	}
	return append(layers,
		Layer{"project agent_overrides", c.project.effort.overrides.lookup(agent)},
		Layer{"home agent_overrides", c.home.effort.overrides.lookup(agent)},
		Layer{"project routing_tier_defaults", c.project.effort.tiers[tier]},
		Layer{"home routing_tier_defaults", c.home.effort.tiers[tier]},
		Layer{"project default", c.project.effort.fallback},
		Layer{"home default", c.home.effort.fallback},
	)
}

func ownEffort(agent Agent) Sourced[Effort] {
	return ifGiven(agent.Effort, Source{Key: "effort", File: agent.Template, Kind: OwnEffort})
}

func builtInEffort(tier Tier) Effort {
	switch tier {
	case Light:
		return Low
	case Standard:
		return High
	case Heavy:
		return XHigh
	}
	return ""
}

func strongest(layers []Layer) Sourced[Effort] {
	for _, layer := range layers {
		if layer.Effort.IsSet() {
			return layer.Effort
		}
	}
	return Sourced[Effort]{}
}

// Effort gives the agent's universal effort: the first layer that says anything, within the ceiling.
func (c *Config) Effort(agent Agent) Sourced[Effort] {
	return c.capped(strongest(c.EffortLayers(agent)))
}

// ConfiguredEffort is Effort for someone else's agent, which no built-in rule touches. It is unset unless a config
// file speaks of the agent, or the ceiling lies below the agent's own effort.
func (c *Config) ConfiguredEffort(agent Agent) Sourced[Effort] {
	if configured := strongest(c.configLayers(agent, c.Tier(agent).Value)); configured.IsSet() {
		return c.capped(configured)
	}
	return c.ceilingBelow(agent)
}

// SkillEffort is ConfiguredEffort for a skill, which no key for agents reaches.
func (c *Config) SkillEffort(skill Agent) Sourced[Effort] {
	named := firstSet(c.personal.skills.lookup(skill), c.project.skills.lookup(skill), c.home.skills.lookup(skill))
	if named.IsSet() {
		return c.capped(named)
	}
	return c.ceilingBelow(skill)
}

// ceilingBelow gives the ceiling if the agent's own effort is above it.
func (c *Config) ceilingBelow(agent Agent) Sourced[Effort] {
	if own := ownEffort(agent); c.capped(own) != own {
		return c.Ceiling()
	}
	return Sourced[Effort]{}
}

// Ceiling gives the lowest effort.ceiling of the config files, if any has one.
func (c *Config) Ceiling() Sourced[Effort] {
	var lowest Sourced[Effort]
	for _, file := range c.files() {
		if file.ceiling.IsSet() && (!lowest.IsSet() || file.ceiling.Value.Rank() < lowest.Value.Rank()) {
			lowest = file.ceiling
		}
	}
	return lowest
}

// capped also takes a project's inherit for the user's own ceiling, since the session may be above that.
func (c *Config) capped(effort Sourced[Effort]) Sourced[Effort] {
	ceiling := c.Ceiling()
	escapes := effort.Value == Inherit && effort.Source.File == c.project.path && c.project.path != "" &&
		c.hasUsersCeiling()
	if ceiling.IsSet() && (escapes || effort.Value.Rank() > ceiling.Value.Rank()) {
		return ceiling
	}
	return effort
}

// FastMode says whether the user wants fast mode for the agent. Whether a host can give it is another matter.
func (c *Config) FastMode(agent Agent) Sourced[bool] {
	tier := c.Tier(agent).Value
	personal, project, home := &c.personal.fastMode, &c.project.fastMode, &c.home.fastMode
	return firstSet(
		personal.overrides.lookup(agent), personal.tiers[tier], personal.fallback,
		project.overrides.lookup(agent), home.overrides.lookup(agent),
		project.tiers[tier], home.tiers[tier],
		project.fallback, home.fallback,
		Sourced[bool]{false, builtInRule(builtInDefault)},
	)
}
