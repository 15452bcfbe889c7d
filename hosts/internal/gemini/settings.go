package gemini

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/internal/hostdef"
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
	hostdef.NoRules
	path   string
	levels map[string]resolver.Effort
}

func (r settingsRules) Effort(spawn hostdef.Spawn) resolver.Sourced[resolver.Effort] {
	return hostdef.Setting(r.levels[spawn.Name], listKey, r.path)
}

func readSettings(s hostdef.Surroundings) (hostdef.Settings, hostdef.Rules) {
	read := func(dir string) (path string, items []json.RawMessage) {
		path = filepath.Join(dir, settingsFile)
		return path, hostdef.DecodeSettings[struct {
			ModelConfigs struct{ CustomOverrides []json.RawMessage }
		}](s.ReadFile(path)).ModelConfigs.CustomOverrides
	}
	var settings hostdef.Settings
	path, items := read(s.GlobalDir)
	if localPath, localItems := read(filepath.Join(s.Project, localDir)); s.Project != "" && localItems != nil {
		if len(items) > 0 {
			settings.Warnings = append(settings.Warnings,
				fmt.Sprintf("%s: in this project its %s replaces the whole list in %s", localPath, listKey, path))
		}
		path = localPath
		items = localItems
	}
	if s.Local {
		settings.Warnings = append(settings.Warnings,
			"Gemini CLI loads a project's agent only once you trust the folder, and accept each new or changed agent")
	}
	return settings, settingsRules{path: path, levels: effortList{}.Levels(items)}
}
