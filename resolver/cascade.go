package resolver

// InCatalog reports whether the agent is one of GSD's agents.
func (c *Config) InCatalog(agent Agent) bool {
	_, ok := c.catalog[agent.Name]
	return ok
}

// Tier returns the agent's routing tier. The config files come first, then the template, then the catalog, and last the
// tier that the template's model suggests. The result is unset if none of them has a tier.
func (c *Config) Tier(agent Agent) Sourced[Tier] {
	return firstSet(
		c.ConfiguredTier(agent),
		ifNotEmpty(agent.Tier, Source{Key: "routing_tier", File: agent.Template}),
		ifNotEmpty(c.catalog[agent.Name].tier, Source{Kind: Catalog}),
		ifNotEmpty(familyTier(agent.Model), Source{Key: "model", File: agent.Template}),
	)
}

// ConfiguredTier is like Tier, but is unset unless a config file has a tier for the agent.
func (c *Config) ConfiguredTier(agent Agent) Sourced[Tier] {
	return firstSet(
		c.personal.agentTiers.lookup(agent),
		c.project.agentTiers.lookup(agent),
		c.home.agentTiers.lookup(agent),
	)
}

// A Layer is one step of the effort cascade. Effort is unset if the step has no level for the agent.
type Layer struct {
	Name   string
	Effort Sourced[Effort]
}

// IsBuiltIn reports whether the layer is a built-in rule, as opposed to a config key or a template.
func (l Layer) IsBuiltIn() bool { return l.Name == builtInTier || l.Name == builtInDefault }

// EffortLayers returns every layer of the cascade below --effort, strongest first. The personal layers are included
// only if the personal file sets something.
func (c *Config) EffortLayers(agent Agent) []Layer {
	tier := c.Tier(agent).Value
	return append(c.configLayers(agent, tier),
		Layer{"template", agent.OwnEffort()},
		Layer{builtInTier, ifNotEmpty(builtInEffort(tier), Source{Kind: BuiltInRule, Tier: tier})},
		Layer{builtInDefault, builtIn(High)},
	)
}

const (
	builtInTier    = "built-in tier"
	builtInDefault = "built-in default"
)

// configLayers returns the layers that come from the config files, strongest first.
func (c *Config) configLayers(agent Agent, tier Tier) []Layer {
	const maxLayers = 12 // with those that EffortLayers appends
	layers := make([]Layer, 0, maxLayers)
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

// OwnEffort returns the effort in the agent's template or own file, if it has one.
func (a Agent) OwnEffort() Sourced[Effort] {
	level := a.Effort
	if level == Ultra {
		level = Max
	}
	return ifNotEmpty(level, Source{Key: "effort", File: a.Template, Kind: OwnEffort})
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

func strongestEffort(layers []Layer) Sourced[Effort] {
	for _, layer := range layers {
		if layer.Effort.IsSet() {
			return layer.Effort
		}
	}
	return Sourced[Effort]{}
}

// Effort returns the level of the first layer that has one. The ceiling has not been applied to it.
func (c *Config) Effort(agent Agent) Sourced[Effort] {
	return strongestEffort(c.EffortLayers(agent))
}

// ConfiguredEffort is like Effort, but leaves out the agent's own effort and the built-in rules. It is unset unless a
// config file has a level for the agent.
func (c *Config) ConfiguredEffort(agent Agent) Sourced[Effort] {
	return strongestEffort(c.configLayers(agent, c.Tier(agent).Value))
}

// SkillEffort is like ConfiguredEffort for a skill, which no key for agents applies to.
func (c *Config) SkillEffort(skill Agent) Sourced[Effort] {
	return firstSet(c.personal.skills.lookup(skill), c.project.skills.lookup(skill), c.home.skills.lookup(skill))
}

// FastMode returns whether the config asks for fast mode for the agent. It does not check that any host supports it.
func (c *Config) FastMode(agent Agent) Sourced[bool] {
	tier := c.Tier(agent).Value
	personal, project, home := &c.personal.fastMode, &c.project.fastMode, &c.home.fastMode
	return firstSet(
		personal.overrides.lookup(agent), personal.tiers[tier], personal.fallback,
		project.overrides.lookup(agent), home.overrides.lookup(agent),
		project.tiers[tier], home.tiers[tier],
		project.fallback, home.fallback,
		builtIn(false),
	)
}

// Names reports whether a key gives the agent a level, or a model on the host, by its name or by a glob.
func (c *Config) Names(agent Agent, host Runtime) bool {
	for _, file := range c.files() {
		if file.effort.overrides.lookup(agent).IsSet() {
			return true
		}
	}
	return c.AgentModel(agent, host).IsSet()
}

// NamesAny reports whether Names is true for any agent that could exist.
func (c *Config) NamesAny() bool {
	for _, file := range c.files() {
		if len(file.effort.overrides.values)+len(file.agentModels) > 0 {
			return true
		}
	}
	return false
}
