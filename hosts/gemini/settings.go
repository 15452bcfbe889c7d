package gemini

import (
	"cmp"
	"encoding/json"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	settingsFile = "settings.json"
	listKey      = "modelConfigs.customOverrides"
	// The two families of models, which take a level and a budget.
	levelFamily  = "chat-base-3"
	budgetFamily = "chat-base-2.5"
)

// A listItem is one item of the list.
type listItem struct {
	Match struct {
		Agent string `json:"overrideScope"`
		Model string `json:"model"`
	} `json:"match"`
	ModelConfig struct {
		Generation struct {
			Thinking thinkingConfig `json:"thinkingConfig"`
		} `json:"generateContentConfig"`
	} `json:"modelConfig"`
}

type thinkingConfig struct {
	Level  string `json:"thinkingLevel,omitempty"`
	Budget int    `json:"thinkingBudget,omitempty"`
}

type effortList struct{}

func (effortList) Items(name string, level resolver.Effort) []json.RawMessage {
	item := func(family string, thinking thinkingConfig) json.RawMessage {
		var override listItem
		override.Match.Agent = name
		override.Match.Model = family
		override.ModelConfig.Generation.Thinking = thinking
		return text.JSON(override)
	}
	return []json.RawMessage{
		item(levelFamily, thinkingConfig{Level: strings.ToUpper(string(level))}),
		item(budgetFamily, thinkingConfig{Budget: budgets()[resolver.Span(resolver.Minimal, resolver.High).Clamp(level)]}),
	}
}

// Levels reads a budget only for an agent that has no level. Of several items the last wins.
func (effortList) Levels(items []json.RawMessage) map[string]resolver.Effort {
	levels, hasLevel := map[string]resolver.Effort{}, map[string]bool{}
	for _, item := range items {
		var override listItem
		_ = json.Unmarshal(item, &override) // any other item names no agent
		name, thinking := override.Match.Agent, override.ModelConfig.Generation.Thinking
		switch {
		case thinking.Level != "":
			levels[name] = resolver.Effort(strings.ToLower(thinking.Level))
			hasLevel[name] = true
		case thinking.Budget != 0 && !hasLevel[name]:
			levels[name] = levelOfBudget(thinking.Budget)
		}
	}
	return levels
}

// settingsRules have the one list in force: a project's replaces the user's whole.
type settingsRules struct {
	path   string
	levels map[string]resolver.Effort
	models map[string]resolver.Sourced[resolver.Model]
}

func (r settingsRules) Model(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	chosen := r.models[spawn.Name]
	if newer := successor(cmp.Or(chosen.Value, spawn.Model)); newer != "" {
		return host.Setting(newer, "Gemini CLI's move to the model's successor", "")
	}
	return chosen
}

func (r settingsRules) Effort(spawn host.Spawn) resolver.Sourced[resolver.Effort] {
	return host.Setting(cmp.Or(r.levels[spawn.Name], resolver.High), listKey, r.path)
}
