package copilot

import (
	"path/filepath"

	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A settingsFile is one settings.json.
type settingsFile struct {
	Subagents struct {
		Agents map[string]struct {
			EffortLevel resolver.Effort
			Model       resolver.Model
		}
	}
	DisableAllHooks bool

	path string
}

type settingsRules struct{ settingsFile }

func (r settingsRules) Model(spawn hostdef.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	if model := r.Subagents.Agents[spawn.Name].Model; model != "" && !model.IsInherit() {
		return hostdef.Setting(model, "subagents.agents."+spawn.Name+".model", r.path)
	}
	return chosen
}

func (r settingsRules) Effort(spawn hostdef.Spawn) (forced resolver.Sourced[resolver.Effort]) {
	if level := r.Subagents.Agents[spawn.Name].EffortLevel; level != "" && level != resolver.Inherit {
		return hostdef.Setting(level, "subagents.agents."+spawn.Name+".effortLevel", r.path)
	}
	return forced
}

func readSettings(s hostdef.Surroundings) (hostdef.Settings, hostdef.Rules) {
	path := filepath.Join(s.GlobalDir, "settings.json")
	file := hostdef.DecodeSettings[settingsFile](s.ReadFile(path))
	file.path = path
	var settings hostdef.Settings
	if file.DisableAllHooks {
		settings.ExtensionsOff = "disableAllHooks in " + path + " is true"
	}
	record := hostdef.DecodeSettings[struct {
		InstalledPlugins []struct {
			Name    string
			Dir     string `json:"cache_path"`
			Enabled *bool
		}
	}](s.ReadFile(filepath.Join(s.GlobalDir, "config.json")))
	for _, installed := range record.InstalledPlugins {
		if installed.Enabled == nil || *installed.Enabled {
			plugin := claude.ReadPlugin(s, installed.Dir, installed.Name)
			plugin.ByFileName = true
			settings.Plugins = append(settings.Plugins, plugin)
		}
	}
	return settings, settingsRules{file}
}
