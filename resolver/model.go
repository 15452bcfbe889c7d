package resolver

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Model is a model's id, one of Claude's aliases, or "inherit".
type Model string

// inheritModel leaves the choice of model to the host's session.
const inheritModel Model = "inherit"

const (
	haiku  Model = "haiku"
	sonnet Model = "sonnet"
	opus   Model = "opus"
	fable  Model = "fable"
)

// modelTiers lines up with Tiers and budgets.
func modelTiers() []Model { return []Model{haiku, sonnet, opus} }

// IsAlias says that only Claude Code knows what the name means, as with "sonnet" or "opus[1m]".
func (m Model) IsAlias() bool {
	name, _, _ := strings.Cut(fold(string(m)), "[")
	return slices.Contains([]Model{haiku, sonnet, opus, fable, "best", "opusplan"}, Model(name))
}

// IsInherit says that the name is "inherit" in any letter case.
func (m Model) IsInherit() bool { return Model(fold(string(m))) == inheritModel }

type (
	profile  string
	phase    string
	provider string
	budget   string
)

const (
	quality        profile = "quality"
	balanced       profile = "balanced"
	economy        profile = "budget"
	adaptive       profile = "adaptive"
	inheritProfile profile = "inherit"
)

func profiles() []profile { return []profile{quality, balanced, economy, adaptive, inheritProfile} }
func budgets() []budget   { return []budget{"low", "medium", "high"} }

func phases() []phase {
	return []phase{"planning", "discuss", "research", "execution", "verification", "completion"}
}

func providers() []provider {
	return append(slices.Sorted(maps.Keys(providerPresets())), "generic", "custom")
}

// Profile gives model_profile as the user wrote it.
func (c *Config) Profile() string { return string(cmp.Or(c.models.profile.Value, balanced)) }

func (c *Config) profile() profile { return profile(fold(c.Profile())) }

// modelTier gives opus, sonnet, haiku or inherit, or "" for an agent outside the catalog.
func (c *Config) modelTier(agent Agent) Model {
	entry := c.catalog[agent.Name]
	if byPhase := c.models.phaseModels[entry.phase]; byPhase.IsSet() {
		return byPhase.Value
	}
	switch c.profile() {
	case inheritProfile:
		return inheritModel
	case quality:
		return entry.quality
	case economy:
		return entry.budget
	case adaptive:
		if c.InCatalog(agent) {
			return tierAlias(c.Tier(agent).Value)
		}
	case balanced:
	}
	return entry.balanced
}

// familyTier gives the routing tier that a model's name suggests, or none.
func familyTier(model Model) Tier {
	name := fold(string(model))
	for i, family := range modelTiers() {
		if strings.Contains(name, string(family)) {
			return Tiers()[i]
		}
	}
	if strings.Contains(name, string(fable)) || name == "best" {
		return Heavy
	}
	return ""
}

func tierAlias(tier Tier) Model {
	if i := slices.Index(Tiers(), tier); i >= 0 {
		return modelTiers()[i]
	}
	return sonnet
}

func (c *Config) modelOverride(agent Agent) Sourced[Model] {
	return firstSet(c.models.modelOverrides[agentKeyName(agent.Name)], c.models.modelOverrides[agent.FileName])
}

// AgentModel gives the model that effort.agent_models chooses for the agent on a host, if it chooses one.
func (c *Config) AgentModel(agent Agent, host Runtime) Sourced[Model] {
	for _, file := range c.files() {
		if models := file.agentModels[host]; models != nil {
			if model := models.lookup(agent); model.IsSet() {
				return model
			}
		}
	}
	return Sourced[Model]{}
}

// namedModel gives the model of a key that names the agent.
func (c *Config) namedModel(agent Agent, host Runtime) Sourced[Model] {
	return firstSet(c.AgentModel(agent, host), c.modelOverride(agent))
}

// A ModelChoice is the model that a query answers with.
type ModelChoice struct {
	Sourced[Model]
	// Tier is the alias that the choice amounts to, or "unknown".
	Tier Model
	// Warning is set when a model_policy had to be passed over.
	Warning string
}

// Model gives the agent's model on a runtime, before any escalation.
func (c *Config) Model(agent Agent, runtime Runtime) ModelChoice {
	const unknown Model = "unknown"
	if override := c.namedModel(agent, runtime); override.IsSet() {
		return ModelChoice{Sourced: aliasedFor(runtime, override), Tier: cmp.Or(aliasOf(override.Value), unknown)}
	}
	tier := c.modelTier(agent)
	policy := c.policyModel(runtime, tier)
	if !policy.IsSet() {
		return ModelChoice{Sourced: c.tierModel(agent, runtime, tier), Tier: cmp.Or(tier, unknown)}
	}
	if runtime != aliasRuntime || aliasOf(policy.Value) != "" {
		return ModelChoice{Sourced: aliasedFor(runtime, policy), Tier: cmp.Or(aliasOf(policy.Value), unknown)}
	}
	warning := policy.Source.warning(
		"gives %.80q, which has no alias, so the policy is passed over; set runtime, or use an anthropic provider",
		policy.Value,
	)
	return ModelChoice{Sourced: c.tierModel(agent, runtime, tier), Tier: unknown, Warning: warning}
}

func aliasedFor(runtime Runtime, model Sourced[Model]) Sourced[Model] {
	if runtime == aliasRuntime {
		model.Value = cmp.Or(aliasOf(model.Value), model.Value)
	}
	return model
}

func (c *Config) policyModel(runtime Runtime, tier Model) Sourced[Model] {
	policy := &c.models.policy
	rank := slices.Index(modelTiers(), tier)
	if rank < 0 || !policy.present {
		return Sourced[Model]{}
	}
	if direct := policy.runtimeTiers[runtimeTier{runtime, tier}]; direct.IsSet() {
		return direct
	}
	name := provider(fold(string(policy.provider.Value)))
	if name == "generic" || name == "custom" {
		return policy.byBudget[budgets()[rank]]
	}
	spend := budget(fold(string(cmp.Or(policy.budget.Value, "medium"))))
	return ifGiven(providerPresets()[name][spend].of(tier), policy.provider.Source)
}

// tierModel is what a model tier means when neither an override nor a policy speaks.
func (c *Config) tierModel(agent Agent, runtime Runtime, tier Model) Sourced[Model] {
	if own := c.RuntimeModel(runtime, tier); own.IsSet() && runtime != aliasRuntime {
		return own
	}
	style := c.models.idStyle
	if style.Value == idsOmitted && (c.models == c.project || runtime != aliasRuntime) {
		return Sourced[Model]{Source: style.Source}
	}
	if override := c.models.profileOverrides[runtimeTier{runtime, tier}]; override.IsSet() {
		return aliasedFor(runtime, override)
	}
	byProfile := firstSet(
		ifGiven(tier, c.models.phaseModels[c.catalog[agent.Name].phase].Source),
		Sourced[Model]{cmp.Or(tier, c.uncatalogedModel()), Source{Key: "model_profile"}},
	)
	if id := runtimeModels()[aliasRuntime].of(tier); id != "" && style.Value == idsInFull {
		byProfile.Value = id
	}
	return byProfile
}

func (c *Config) uncatalogedModel() Model {
	switch c.profile() {
	case quality:
		return opus
	case economy:
		return haiku
	default:
		return sonnet
	}
}

// RuntimeModel gives the model that stands for opus, sonnet or haiku on a runtime, if one does.
func (c *Config) RuntimeModel(runtime Runtime, alias Model) Sourced[Model] {
	return firstSet(
		c.models.profileOverrides[runtimeTier{runtime, alias}],
		ifGiven(runtimeModels()[runtime].of(alias), Source{Kind: Catalog}),
	)
}

// Pins gives the models that gsd-core's keys ask to have written into the agent's file on a host, strongest first. The
// host takes the first that suits it, and AgentModel is then laid over that.
func (c *Config) Pins(agent Agent, host Runtime) []Sourced[Model] {
	tier := c.modelTier(agent)
	if !c.InCatalog(agent) {
		tier = tierAlias(c.Tier(agent).Value)
	}
	pins := []Sourced[Model]{c.modelOverride(agent), c.models.profileOverrides[runtimeTier{host, tier}]}
	return slices.DeleteFunc(pins, func(pin Sourced[Model]) bool { return !pin.IsSet() })
}
