package copilot

import (
	"path/filepath"
	"slices"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A settingsFile is one settings.json.
type settingsFile struct {
	Subagents struct {
		Agents map[string]struct {
			EffortLevel resolver.Effort
			Model       resolver.Model
		}
		DisabledSubagents []string
	}
	DisableAllHooks bool

	path string
}

type settingsRules struct{ settingsFile }

func (r settingsRules) Model(spawn host.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	if model := r.Subagents.Agents[spawn.Name].Model; model != "" && !model.IsInherit() {
		return host.Setting(model, "subagents.agents."+spawn.Name+".model", r.path)
	}
	return chosen
}

func (r settingsRules) Effort(spawn host.Spawn) (forced resolver.Sourced[resolver.Effort]) {
	if level := r.Subagents.Agents[spawn.Name].EffortLevel; level != "" && level != resolver.Inherit {
		return host.Setting(level, "subagents.agents."+spawn.Name+".effortLevel", r.path)
	}
	return forced
}

// agentLayers gives the places of agents, the strongest first.
func agentLayers(s host.Surroundings) []host.Layer {
	projects := host.UpToTheRepository(s)
	borrowed := host.LayersIn(projects, claude.Dir)
	for i := range borrowed {
		borrowed[i].IsForeign = true
	}
	return slices.Concat([]host.Layer{{Dir: s.GlobalDir}}, host.LayersIn(projects, localDir), borrowed)
}

// A stateFile is config.json, which Copilot CLI keeps itself.
type stateFile struct {
	TrustedFolders   []string
	InstalledPlugins []struct {
		Name    string
		Dir     string `json:"cache_path"`
		Enabled *bool
	}
}

func readFile(s host.Surroundings, path string) settingsFile {
	file := host.DecodeSettings[settingsFile](s.ReadFile(path))
	file.path = path
	return file
}

func readSettings(s host.Surroundings) host.Settings {
	users := readFile(s, filepath.Join(s.GlobalDir, "settings.json"))
	state := host.DecodeSettings[stateFile](s.ReadFile(filepath.Join(s.GlobalDir, "config.json")))
	var settings host.Settings
	for _, file := range repositoryFiles(s, state) { // in the user's own settings, the key stops no file of hooks
		if file.DisableAllHooks {
			settings.ExtensionsOff = "disableAllHooks in " + file.path + " is true"
		}
	}
	for _, installed := range state.InstalledPlugins {
		if installed.Enabled == nil || *installed.Enabled {
			plugin := claude.ReadPlugin(s, installed.Dir, installed.Name)
			plugin.ByFileName = true
			settings.Plugins = append(settings.Plugins, plugin)
		}
	}
	disabled := map[string]resolver.Source{}
	for _, name := range users.Subagents.DisabledSubagents {
		disabled[name] = resolver.Source{Key: "subagents.disabledSubagents", File: users.path}
	}
	settings.Layers = agentLayers(s)
	settings.Rules = settingsRules{users}
	settings.Fallback = fallback
	settings.Disabled = disabled
	return settings
}

// repositoryFiles gives a project's settings, which count only once it is trusted.
func repositoryFiles(s host.Surroundings, state stateFile) []settingsFile {
	if !slices.ContainsFunc(s.Upward, func(dir string) bool { return slices.Contains(state.TrustedFolders, dir) }) {
		return nil
	}
	root := s.Upward[0]
	if repository, found := host.RepositoryOf(s); found {
		root = repository.Root
	}
	dir := filepath.Join(root, localDir, "copilot")
	return []settingsFile{
		readFile(s, filepath.Join(dir, "settings.local.json")),
		readFile(s, filepath.Join(dir, "settings.json")),
	}
}

func fallback(spawn host.Spawn) host.Fallback {
	if spawn.BuiltIn && spawn.Name == "explore" {
		return host.Fallback{Level: resolver.Low}
	}
	return host.Fallback{Follows: host.TheSession}
}

func inspect(document templates.Document, file *host.File) {
	if off, _ := document.Get("disable-model-invocation"); off == "true" {
		file.Rejection = "disable-model-invocation keeps it from being spawned"
	}
}
