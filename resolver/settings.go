package resolver

import (
	"path"
	"strings"
)

// settings are the valid values of one config file. An invalid value is never
// stored, which is what makes it equal to an absent one.
type settings struct {
	path string
	// shapesFiles says that some value here can change an installed file.
	shapesFiles bool

	effort     cascade[Effort]
	fastMode   cascade[bool]
	agentTiers byAgent[Tier]
	hostLevels table[Runtime, Ladder]
	governance governanceSettings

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

// byAgent holds values keyed by an agent's name or a glob.
type byAgent[T any] struct {
	values table[string, T]
	globs  []string
}

func (b *byAgent[T]) set(key string, value Sourced[T]) {
	b.values.set(key, value)
	if isGlob(key) {
		b.globs = append(b.globs, key)
	}
}

// lookup prefers the exact name, then its file-name form, then the longest glob.
// Equal lengths go by the alphabet, so the order of a file's keys never matters.
func (b *byAgent[T]) lookup(agent Agent) Sourced[T] {
	if exact := firstSet(b.values[agent.Name], b.values[agent.FileName]); exact.IsSet() {
		return exact
	}
	best := ""
	for _, glob := range b.globs {
		if (len(glob) > len(best) || len(glob) == len(best) && glob < best) && agent.Matches(glob) {
			best = glob
		}
	}
	if best == "" {
		return Sourced[T]{}
	}
	return b.values[best]
}

func isGlob(key string) bool { return strings.ContainsAny(key, "*?[") }

// Matches says that the glob fits the agent's name or its file-name form.
func (a Agent) Matches(glob string) bool {
	// A name is no path: * must cross the slash of "UI/UX Designer".
	flat := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	byName, _ := path.Match(flat(glob), flat(a.Name))
	byFile, _ := path.Match(glob, a.FileName)
	return byName || byFile
}
