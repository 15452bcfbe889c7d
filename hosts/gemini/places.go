package gemini

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A settings file has these keys that bear on agents.
type settings struct {
	ModelConfigs struct{ CustomOverrides []json.RawMessage }
	Agents       struct {
		Overrides map[string]struct {
			Enabled     *bool
			ModelConfig struct{ Model resolver.Model }
		}
	}
}

func readSettings(s host.Surroundings) host.Settings {
	layers := append(host.LayersIn(host.StartOf(s), localDir), host.Layer{Dir: s.GlobalDir})
	found := host.Settings{Plugins: extensions(s)}
	rules := settingsRules{
		path:   filepath.Join(s.GlobalDir, settingsFile),
		models: map[string]resolver.Sourced[resolver.Model]{},
	}
	disabled := map[string]resolver.Source{}
	for _, layer := range slices.Backward(layers) {
		path := filepath.Join(layer.Dir, settingsFile)
		file := host.DecodeSettings[settings](s.ReadFile(path))
		if items := file.ModelConfigs.CustomOverrides; items != nil {
			if len(rules.levels) > 0 {
				found.Warnings = append(found.Warnings,
					fmt.Sprintf("%s: in this project its %s replaces the whole list in %s", path, listKey, rules.path))
			}
			rules.path = path
			rules.levels = effortList{}.Levels(items)
		}
		for name, override := range file.Agents.Overrides {
			key := "agents.overrides." + name
			if override.Enabled != nil && *override.Enabled {
				delete(disabled, name)
			} else if override.Enabled != nil {
				disabled[name] = resolver.Source{Key: key + ".enabled", File: path}
			}
			if model := override.ModelConfig.Model; model != "" {
				rules.models[name] = host.Setting(model, key+".modelConfig.model", path)
			}
		}
	}
	found.Layers = layers
	found.Rules = rules
	found.Disabled = disabled
	found.Fallback = func(host.Spawn) host.Fallback { return host.DefaultOfModel(resolver.High) }
	found.Distrusts = func(name, path string) string { return awaitedWord(s, name, path) }
	return found
}

const (
	acknowledgmentsFile = "acknowledgments/agents.json"
	extensionManifest   = "gemini-extension.json"
)

// acknowledgments has the hash of each agent that the user has accepted, by its project and its name.
type acknowledgments map[string]map[string]string

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func awaitedWord(s host.Surroundings, name, path string) string {
	accepted := host.DecodeSettings[acknowledgments](s.ReadFile(filepath.Join(s.GlobalDir, acknowledgmentsFile)))
	if accepted[filepath.Dir(filepath.Dir(filepath.Dir(path)))][name] == hashOf(s.ReadFile(path)) {
		return ""
	}
	return "Gemini CLI loads a project's agent only once you trust the folder, and accept each new or changed agent"
}

func extensions(s host.Surroundings) []host.Plugin {
	var plugins []host.Plugin
	for _, name := range s.Names(filepath.Join(s.GlobalDir, "extensions")) {
		dir := filepath.Join(s.GlobalDir, "extensions", name)
		manifest := host.DecodeSettings[struct{ Name, Version string }](s.ReadFile(filepath.Join(dir, extensionManifest)))
		if manifest.Name != "" && manifest.Version != "" {
			plugins = append(
				plugins,
				host.Plugin{Name: manifest.Name, Dir: dir, Agents: []string{host.AgentsFolder}, KeepsNames: true},
			)
		}
	}
	return plugins
}

// inspect finds what Gemini CLI's strict schema rejects.
func inspect(document templates.Document, file *host.File) {
	_, header, _ := document.Sections()
	var keys sieve.Object
	if yaml.Unmarshal([]byte(header), &keys) != nil {
		file.Rejection = "its header is not valid YAML"
	}
	known := strings.Fields(
		"kind name description display_name tools mcp_servers model temperature max_turns timeout_mins",
	)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.Contains(known, key) && keys["kind"] != "remote" {
			file.Rejection = fmt.Sprintf("it has the key %.40q", key)
		}
	}
	tools, isList := keys["tools"].([]any)
	if _, hasTools := keys["tools"]; hasTools && !isList {
		file.Rejection = "its tools are not a list"
	}
	for _, tool := range tools {
		// Its own tools have lower-case names of several words, but for two.
		name, _ := tool.(string)
		if !slices.Contains([]string{"*", "glob", "replace"}, name) && !strings.Contains(name, "_") ||
			strings.Contains(name, "__") {
			file.Rejection = fmt.Sprintf("it has no tool named %.40q", name)
		}
	}
}
