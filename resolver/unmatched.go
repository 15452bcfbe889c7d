package resolver

import (
	"fmt"
	"maps"
	"slices"

	"gsd-install/internal/glob"
)

// maxSuggestions bounds the time spent comparing unmatched keys with every agent.
const maxSuggestions = 20

// An agentKey is a config key that names agents.
type agentKey struct {
	name   string
	source Source
	isGlob bool
}

// UnmatchedOverrides returns a warning for each per-agent key that matches neither one of the agents nor an agent in
// the catalog.
func (c *Config) UnmatchedOverrides(agents []Agent) []string {
	unmatched := c.unmatchedKeys(agents)
	if len(unmatched) == 0 {
		return nil
	}
	names := make([]string, len(agents))
	for i, agent := range agents {
		names[i] = agent.Name
	}
	names = append(names, CatalogNames()...)
	warnings := make([]string, len(unmatched))
	for i, key := range unmatched {
		hint := ""
		if i < maxSuggestions {
			hint = suggestAgent(key.name, names)
		}
		warnings[i] = key.source.warning("matches no agent%s", hint)
	}
	return warnings
}

// MatchesEveryOverride reports whether UnmatchedOverrides would return no warnings. It is faster, because it looks for
// no suggestions.
func (c *Config) MatchesEveryOverride(agents []Agent) bool { return len(c.unmatchedKeys(agents)) == 0 }

func (c *Config) unmatchedKeys(agents []Agent) []agentKey {
	keys := c.agentKeys()
	if len(keys) == 0 {
		return nil
	}
	var patterns []string
	for _, key := range keys {
		if key.isGlob {
			patterns = append(patterns, key.name)
		}
	}
	index := glob.NewIndex(patterns)
	knownNames, matchedGlobs := map[string]bool{}, map[string]bool{}
	markMatches := func(names ...string) {
		for _, name := range names {
			knownNames[name] = true
		}
		for _, pattern := range index.Candidates(names...) {
			matchedGlobs[pattern] = matchedGlobs[pattern] || matchesAny(pattern, names)
		}
	}
	for name := range c.catalog {
		markMatches(name)
	}
	for _, agent := range agents {
		markMatches(agent.keyNames()...)
	}
	return slices.DeleteFunc(keys, func(key agentKey) bool {
		return knownNames[key.name] || (key.isGlob && matchedGlobs[key.name])
	})
}

func suggestAgent(name string, names []string) string {
	if hint := Suggest(name, names); hint != "" {
		return hint
	}
	if slices.Contains(names, "gsd-"+name) {
		return fmt.Sprintf("; did you mean %q?", "gsd-"+name)
	}
	return "; the list command shows the agents"
}

func (c *Config) agentKeys() []agentKey {
	var keys []agentKey
	for _, file := range c.files() {
		keys = appendAgentKeys(keys, file.effort.overrides.values, true)
		keys = appendAgentKeys(keys, file.agentTiers.values, true)
		keys = appendAgentKeys(keys, file.fastMode.overrides.values, true)
		keys = appendAgentKeys(keys, file.modelOverrides, false)
		for _, host := range slices.Sorted(maps.Keys(file.agentModels)) {
			keys = appendAgentKeys(keys, file.agentModels[host].values, true)
		}
	}
	return keys
}

func appendAgentKeys[T any](keys []agentKey, values table[string, T], allowsGlobs bool) []agentKey {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		keys = append(keys, agentKey{name, values[name].Source, allowsGlobs && glob.HasWildcard(name)})
	}
	return keys
}
