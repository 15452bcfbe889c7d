package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/resolver"
)

const (
	geminiSettingsFile = "settings.json"
	geminiListKey      = "modelConfigs.customOverrides"
	// The two families of models, which take a level and a budget.
	geminiLevelFamily  = "chat-base-3"
	geminiBudgetFamily = "chat-base-2.5"
)

// A geminiOverride is one item of the list.
type geminiOverride struct {
	Match struct {
		Agent string `json:"overrideScope"`
		Model string `json:"model"`
	} `json:"match"`
	ModelConfig struct {
		Generation struct {
			Thinking geminiThinking `json:"thinkingConfig"`
		} `json:"generateContentConfig"`
	} `json:"modelConfig"`
}

type geminiThinking struct {
	Level  string `json:"thinkingLevel,omitempty"`
	Budget int    `json:"thinkingBudget,omitempty"`
}

func (geminiDialect) items(name string, level resolver.Effort) []json.RawMessage {
	item := func(family string, thinking geminiThinking) json.RawMessage {
		var override geminiOverride
		override.Match.Agent = name
		override.Match.Model = family
		override.ModelConfig.Generation.Thinking = thinking
		return encodeJSON(override)
	}
	return []json.RawMessage{
		item(geminiLevelFamily, geminiThinking{Level: strings.ToUpper(string(level))}),
		item(geminiBudgetFamily, geminiThinking{Budget: geminiBudgets()[resolver.Span(minimal, high).Clamp(level)]}),
	}
}

// levels reads a budget only for an agent that has no level. Of several items the last wins.
func (geminiDialect) levels(items []json.RawMessage) map[string]resolver.Effort {
	levels, hasLevel := map[string]resolver.Effort{}, map[string]bool{}
	for _, item := range items {
		var override geminiOverride
		_ = json.Unmarshal(item, &override) // any other item names no agent
		name, thinking := override.Match.Agent, override.ModelConfig.Generation.Thinking
		switch {
		case thinking.Level != "":
			levels[name] = resolver.Effort(strings.ToLower(thinking.Level))
			hasLevel[name] = true
		case thinking.Budget != 0 && !hasLevel[name]:
			levels[name] = geminiLevelOfBudget(thinking.Budget)
		}
	}
	return levels
}

// geminiRules have the one list in force: a project's replaces the user's whole.
type geminiRules struct {
	noRules
	path   string
	levels map[string]resolver.Effort
}

func (r geminiRules) effort(spawn Spawn) resolver.Sourced[resolver.Effort] {
	return setting(r.levels[spawn.Name], geminiListKey, r.path)
}

func (d geminiDialect) readSettings(s Surroundings) Settings {
	read := func(dir string) (path string, items []json.RawMessage) {
		path = filepath.Join(dir, geminiSettingsFile)
		return path, decodeSettings[struct {
			ModelConfigs struct{ CustomOverrides []json.RawMessage }
		}](s.ReadFile(path)).ModelConfigs.CustomOverrides
	}
	var settings Settings
	path, items := read(s.GlobalDir)
	if localPath, localItems := read(filepath.Join(s.Project, geminiDir)); s.Project != "" && localItems != nil {
		if len(items) > 0 {
			settings.Warnings = append(settings.Warnings,
				fmt.Sprintf("%s: in this project its %s replaces the whole list in %s", localPath, geminiListKey, path))
		}
		path = localPath
		items = localItems
	}
	if s.Local {
		settings.Warnings = append(settings.Warnings,
			"Gemini CLI loads a project's agent only once you trust the folder, and accept each new or changed agent")
	}
	settings.rules = geminiRules{path: path, levels: d.levels(items)}
	return settings
}
