package resolver

import "encoding/json"

// settings are the valid values of one config file. An invalid value is never stored, so it has the same effect as an
// absent one.
type settings struct {
	path string
	// affectsFiles reports whether the file has a value that can change an installed file.
	affectsFiles bool
	// values has each stored value as JSON, by its valueID.
	values table[string, json.RawMessage]

	effort      cascade[Effort]
	fastMode    cascade[bool]
	ceiling     Sourced[Effort]
	saver       Saver
	agentTiers  byAgent[Tier]
	agentModels map[Runtime]*byAgent[Model]
	skills      byAgent[Effort]
	hostLevels  table[Runtime, Ladder]
	governance  governanceSettings

	runtime          Sourced[Runtime]
	profile          Sourced[profile]
	phaseModels      table[phase, Model]
	modelOverrides   table[string, Model]
	profileOverrides table[runtimeTier, Model]
	idStyle          Sourced[idStyle]
	policy           policySettings
	routing          routingSettings
}

// A cascade has the three ways to set one value in a file: by agent, by tier, and for all other agents.
type cascade[T any] struct {
	overrides byAgent[T]
	tiers     table[Tier, T]
	fallback  Sourced[T]
}

type governanceSettings struct {
	enabled                             Sourced[bool]
	depthEffort                         table[Depth, Effort]
	maxDepth                            Sourced[Depth]
	maxToolIterations, maxRevisionLoops Sourced[int]
}

// policySettings are the values under model_policy.
type policySettings struct {
	present      bool // the file has a model_policy object, even an empty one
	provider     Sourced[provider]
	budget       Sourced[budget]
	byBudget     table[budget, Model]
	runtimeTiers table[runtimeTier, Model]
}

// routingSettings are the values under dynamic_routing.
type routingSettings struct {
	enabled, escalateOnFailure Sourced[bool]
	maxEscalations             Sourced[int]
	tierModels                 table[Tier, Model]
	providers                  Sourced[[]Model]
}

type runtimeTier struct {
	runtime Runtime
	tier    Model
}

// A table is a map that set allocates on first use.
type table[K comparable, T any] map[K]Sourced[T]

func (t *table[K, T]) set(key K, value Sourced[T]) {
	if *t == nil {
		*t = table[K, T]{}
	}
	(*t)[key] = value
}

// modelsOn returns the host's table under effort.agent_models, and creates it if needed.
func (s *settings) modelsOn(host Runtime) *byAgent[Model] {
	if s.agentModels == nil {
		s.agentModels = map[Runtime]*byAgent[Model]{}
	}
	if s.agentModels[host] == nil {
		s.agentModels[host] = &byAgent[Model]{}
	}
	return s.agentModels[host]
}
