package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A settingsKeys has the keys of one settings.json that affect agents.
type settingsKeys struct {
	ModelConfigs struct{ CustomOverrides []json.RawMessage }
	Agents       struct {
		Overrides map[string]struct {
			Enabled     *bool
			ModelConfig struct{ Model resolver.Model }
		}
	}
}

// readSettings reads the user's settings, and then applies the settings of the start folder over them.
func readSettings(s host.Surroundings) host.Settings {
	layers := append(host.LayersIn(host.StartFolders(s), localDir), host.Layer{Dir: s.GlobalDir})
	settings := host.Settings{Plugins: extensions(s)}
	rules := settingsRules{
		path:   filepath.Join(s.GlobalDir, settingsFile),
		models: map[string]resolver.Sourced[resolver.Model]{},
	}
	disabled := map[string]resolver.Source{}
	for _, layer := range slices.Backward(layers) {
		path := filepath.Join(layer.Dir, settingsFile)
		file := host.DecodeSettings[settingsKeys](s.ReadFile(path))
		if items := file.ModelConfigs.CustomOverrides; items != nil {
			if len(rules.levels) > 0 {
				settings.Warnings = append(settings.Warnings,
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
	settings.Layers = layers
	settings.Rules = rules
	settings.Disabled = disabled
	settings.Fallback = func(host.Spawn) host.Fallback { return host.DefaultOfModel(resolver.High) }
	settings.AgentDistrust = func(name, path string) string { return whyNotAcknowledged(s, name, path) }
	return settings
}

const (
	acknowledgmentsFile = "acknowledgments/agents.json"
	extensionManifest   = "gemini-extension.json"
)

// acknowledgments has the hash of each agent file that the user has accepted, by project and then by agent name.
type acknowledgments map[string]map[string]string

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// whyNotAcknowledged returns "" if the user has accepted the project's agent file in its current form. Otherwise it
// returns the reason that Gemini CLI does not load it.
func whyNotAcknowledged(s host.Surroundings, name, path string) string {
	accepted := host.DecodeSettings[acknowledgments](s.ReadFile(filepath.Join(s.GlobalDir, acknowledgmentsFile)))
	project := filepath.Dir(filepath.Dir(filepath.Dir(path))) // the path is PROJECT/.gemini/agents/FILE
	if accepted[project][name] == hashOf(s.ReadFile(path)) {
		return ""
	}
	return "Gemini CLI loads a project's agent only once you trust the folder, and accept each new or changed agent"
}

// extensions returns the user's extensions, which are Gemini CLI's plugins. A manifest needs a name and a version.
func extensions(s host.Surroundings) []host.Plugin {
	var plugins []host.Plugin
	for _, name := range s.ReadDirNames(filepath.Join(s.GlobalDir, "extensions")) {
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

// settingsRules implements host.Rules. Only one list of efforts is in force, because a project's list replaces the
// user's whole list.
type settingsRules struct {
	path   string                                      // of the file that has the list in force
	levels map[string]resolver.Effort                  // by agent name
	models map[string]resolver.Sourced[resolver.Model] // by agent name
}

// Model returns the model that agents.overrides gives the spawn. If Gemini CLI would replace that model, or the spawn's
// own, with a successor, it returns the successor.
func (r settingsRules) Model(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	chosen := r.models[spawn.Name]
	if newer := successor(cmp.Or(chosen.Value, spawn.Model)); newer != "" {
		return host.Setting(newer, "Gemini CLI's move to the model's successor", "")
	}
	return chosen
}

// Effort returns the agent's level in the list. An agent that has no entry runs at high.
func (r settingsRules) Effort(spawn host.Spawn) resolver.Sourced[resolver.Effort] {
	return host.Setting(cmp.Or(r.levels[spawn.Name], resolver.High), listKey, r.path)
}
