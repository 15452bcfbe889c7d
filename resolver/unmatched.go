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

// UnmatchedOverrides warns of each per-agent key that fits none of the agents and nothing in the catalog.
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

// MatchesEveryOverride says that UnmatchedOverrides has nothing to warn of, without the cost of its hints.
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
	named, fitted := map[string]bool{}, map[string]bool{}
	see := func(spellings ...string) {
		for _, name := range spellings {
			named[name] = true
		}
		for _, pattern := range index.Candidates(spellings...) {
			fitted[pattern] = fitted[pattern] || fitsAny(pattern, spellings)
		}
	}
	for name := range c.catalog {
		see(name)
	}
	for _, agent := range agents {
		see(agent.spellings()...)
	}
	return slices.DeleteFunc(keys, func(key agentKey) bool { return named[key.name] || key.isGlob && fitted[key.name] })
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

func appendAgentKeys[T any](keys []agentKey, values table[string, T], mayGlob bool) []agentKey {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		keys = append(keys, agentKey{name, values[name].Source, mayGlob && glob.HasWildcard(name)})
	}
	return keys
}
