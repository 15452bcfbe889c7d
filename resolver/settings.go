package resolver

import "encoding/json"

// settings are the valid values of one config file. An invalid value is never
// stored, which is what makes it equal to an absent one.
type settings struct {
	path string
	// shapesFiles says that some value here can change an installed file.
	shapesFiles bool
	// values has each stored value as JSON, by its valueID.
	values table[string, json.RawMessage]

	effort      cascade[Effort]
	fastMode    cascade[bool]
	ceiling     Sourced[Effort]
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

type policySettings struct {
	present      bool
	provider     Sourced[provider]
	budget       Sourced[budget]
	byBudget     table[budget, Model]
	runtimeTiers table[runtimeTier, Model]
}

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

// A table is a map whose zero value takes entries.
type table[K comparable, T any] map[K]Sourced[T]

func (t *table[K, T]) set(key K, value Sourced[T]) {
	if *t == nil {
		*t = table[K, T]{}
	}
	(*t)[key] = value
}

func (s *settings) modelsOn(host Runtime) *byAgent[Model] {
	if s.agentModels == nil {
		s.agentModels = map[Runtime]*byAgent[Model]{}
	}
	if s.agentModels[host] == nil {
		s.agentModels[host] = &byAgent[Model]{}
	}
	return s.agentModels[host]
}
