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

// modelTiers returns the three sizes of model that gsd-core names. They are in the same order as Tiers and budgets.
func modelTiers() []Model { return []Model{haiku, sonnet, opus} }

// IsAlias reports whether the model is a name that only Claude Code understands, such as "sonnet" or "opus[1m]".
func (m Model) IsAlias() bool {
	name, _, _ := strings.Cut(fold(string(m)), "[")
	return slices.Contains([]Model{haiku, sonnet, opus, fable, "best", "opusplan"}, Model(name))
}

// IsInherit reports whether the model is "inherit", in any letter case.
func (m Model) IsInherit() bool { return Model(fold(string(m))) == inheritModel }

// The types of gsd-core's model keys: model_profile, models.<phase>, model_policy.provider and model_policy.budget.
type (
	profile  string
	phase    string
	provider string
	budget   string
)

const (
	quality        profile = "quality"
	balanced       profile = "balanced"
	budgetProfile  profile = "budget"
	adaptive       profile = "adaptive"
	inheritProfile profile = "inherit"
)

func profiles() []profile {
	return []profile{quality, balanced, budgetProfile, adaptive, inheritProfile}
}
func budgets() []budget { return []budget{"low", "medium", "high"} }

func phases() []phase {
	return []phase{"planning", "discuss", "research", "execution", "verification", "completion"}
}

func providers() []provider {
	return append(slices.Sorted(maps.Keys(providerPresets())), "generic", "custom")
}

// Profile returns model_profile as the user wrote it, or its default.
func (c *Config) Profile() string { return string(cmp.Or(c.models.profile.Value, balanced)) }

func (c *Config) profile() profile { return profile(fold(c.Profile())) }

// modelTier returns opus, sonnet, haiku or inherit, as models.<phase> or the profile chooses. For an agent that is not
// in the catalog it returns "", unless the profile is inherit.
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
	case budgetProfile:
		return entry.budget
	case adaptive:
		if c.InCatalog(agent) {
			return tierAlias(c.Tier(agent).Value)
		}
		return entry.balanced
	default: // balanced, or a profile that we do not know
		return entry.balanced
	}
}

// BudgetModel returns the model that gsd-core would name for one of its agents under the profile budget. It returns ""
// unless a change to that profile would decide the model, and could only make agents cheaper.
func (c *Config) BudgetModel(agent Agent) Model {
	entry := c.catalog[agent.Name]
	isByProfile := !c.models.phaseModels[entry.phase].IsSet() && !c.modelOverride(agent).IsSet() &&
		!c.models.policy.present
	if profile := c.profile(); !isByProfile || profile != balanced && profile != quality {
		return ""
	}
	return entry.budget
}

// familyTier returns the routing tier that a model's name suggests, or "".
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

// tierAlias returns the model tier that corresponds to a routing tier. It returns sonnet for no tier.
func tierAlias(tier Tier) Model {
	if i := slices.Index(Tiers(), tier); i >= 0 {
		return modelTiers()[i]
	}
	return sonnet
}

func (c *Config) modelOverride(agent Agent) Sourced[Model] {
	return firstSet(c.models.modelOverrides[normalizeAgentKey(agent.Name)], c.models.modelOverrides[agent.FileName])
}

// AgentModel returns the model that effort.agent_models chooses for the agent on a host, if any.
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

// namedModel returns the model that effort.agent_models or model_overrides has for the agent, if any.
func (c *Config) namedModel(agent Agent, host Runtime) Sourced[Model] {
	return firstSet(c.AgentModel(agent, host), c.modelOverride(agent))
}

// A ModelChoice is the model that a query answers with.
type ModelChoice struct {
	Sourced[Model]
	// Tier is the Claude alias that corresponds to the model, or "unknown".
	Tier Model
	// Warning is set if model_policy was ignored, and says why.
	Warning string
}

// Model returns the agent's model on a runtime, before any escalation. A key that names the agent comes first, then
// model_policy, and then the agent's model tier.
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

// aliasedFor replaces a model id with its alias, if it has one and the runtime accepts aliases.
func aliasedFor(runtime Runtime, model Sourced[Model]) Sourced[Model] {
	if runtime == aliasRuntime {
		model.Value = cmp.Or(aliasOf(model.Value), model.Value)
	}
	return model
}

// policyModel returns the model that model_policy chooses for a model tier on a runtime, if any.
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
	chosenBudget := budget(fold(string(cmp.Or(policy.budget.Value, "medium"))))
	return ifNotEmpty(providerPresets()[name][chosenBudget].of(tier), policy.provider.Source)
}

// tierModel returns the model for a model tier when neither an override nor model_policy applies. The result has a
// source and no value if resolve_model_ids says to omit the model.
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
		ifNotEmpty(tier, c.models.phaseModels[c.catalog[agent.Name].phase].Source),
		Sourced[Model]{cmp.Or(tier, c.uncatalogedModel()), Source{Key: "model_profile"}},
	)
	if id := runtimeModels()[aliasRuntime].of(tier); id != "" && style.Value == idsInFull {
		byProfile.Value = id
	}
	return byProfile
}

// uncatalogedModel returns the model that the profile chooses for an agent that is not in the catalog.
func (c *Config) uncatalogedModel() Model {
	switch c.profile() {
	case quality:
		return opus
	case budgetProfile:
		return haiku
	default:
		return sonnet
	}
}

// RuntimeModel returns the model that opus, sonnet or haiku means on a runtime, if any.
func (c *Config) RuntimeModel(runtime Runtime, alias Model) Sourced[Model] {
	return firstSet(
		c.models.profileOverrides[runtimeTier{runtime, alias}],
		ifNotEmpty(runtimeModels()[runtime].of(alias), Source{Kind: Catalog}),
	)
}

// Pins returns the models that gsd-core's keys ask to have written into the agent's file on a host, strongest first.
// The caller uses the first one that the host accepts, unless AgentModel replaces it.
func (c *Config) Pins(agent Agent, host Runtime) []Sourced[Model] {
	tier := c.modelTier(agent)
	if !c.InCatalog(agent) {
		tier = tierAlias(c.Tier(agent).Value)
	}
	pins := []Sourced[Model]{c.modelOverride(agent), c.models.profileOverrides[runtimeTier{host, tier}]}
	return slices.DeleteFunc(pins, func(pin Sourced[Model]) bool { return !pin.IsSet() })
}
