package gemini

import (
	"encoding/json"
	"strings"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	settingsFile = "settings.json"
	listKey      = "modelConfigs.customOverrides"
	// The two model families in Gemini CLI's alias table. Gemini 3 takes a thinking level, and 2.5 a token budget.
	levelFamily  = "chat-base-3"
	budgetFamily = "chat-base-2.5"
)

// A listItem is one item of modelConfigs.customOverrides.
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

// effortList implements host.EffortList.
type effortList struct{}

// Items returns two items for the agent, one for each model family.
func (effortList) Items(name string, level resolver.Effort) []json.RawMessage {
	item := func(family string, thinking thinkingConfig) json.RawMessage {
		var override listItem
		override.Match.Agent = name
		override.Match.Model = family
		override.ModelConfig.Generation.Thinking = thinking
		return text.JSON(override)
	}
	budget := budgets()[resolver.Span(resolver.Minimal, resolver.High).Clamp(level)]
	return []json.RawMessage{
		item(levelFamily, thinkingConfig{Level: strings.ToUpper(string(level))}),
		item(budgetFamily, thinkingConfig{Budget: budget}),
	}
}

// Levels returns each agent's level under the items. The last item for an agent wins, but a budget counts only if no
// item gives that agent a level.
func (effortList) Levels(items []json.RawMessage) map[string]resolver.Effort {
	levels := map[string]resolver.Effort{}
	hasLevel := map[string]bool{}
	for _, item := range items {
		var override listItem
		_ = json.Unmarshal(item, &override) // an item of another shape names no agent
		name := override.Match.Agent
		thinking := override.ModelConfig.Generation.Thinking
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
