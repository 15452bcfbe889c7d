package copilot

import (
	"path/filepath"
	"slices"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// baseURLVar names the server that Copilot CLI uses in place of GitHub's.
const baseURLVar = "COPILOT_PROVIDER_BASE_URL"

// A settingsFile has the keys of one settings.json that affect agents.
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

// settingsRules implements host.Rules from the user's settings.json, whose entries under subagents.agents override an
// agent's file.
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

// agentLayers returns the folders that Copilot CLI loads agents from, the strongest first. The user's folder wins over
// a project's, and a project's .claude folder is read too.
func agentLayers(s host.Surroundings) []host.Layer {
	projects := host.UpToTheRepository(s)
	claudeLayers := host.LayersIn(projects, claude.Dir)
	for i := range claudeLayers {
		claudeLayers[i].IsForeign = true
	}
	return slices.Concat([]host.Layer{{Dir: s.GlobalDir}}, host.LayersIn(projects, localDir), claudeLayers)
}

// A stateFile has the keys that are needed from config.json, in which Copilot CLI keeps its own state.
type stateFile struct {
	TrustedFolders   []string
	InstalledPlugins []struct {
		Name    string
		Dir     string `json:"cache_path"`
		Enabled *bool
	}
}

func readSettingsFile(s host.Surroundings, path string) settingsFile {
	file := host.DecodeSettings[settingsFile](s.ReadFile(path))
	file.path = path
	return file
}

func readSettings(s host.Surroundings) host.Settings {
	userSettings := readSettingsFile(s, filepath.Join(s.GlobalDir, "settings.json"))
	state := host.DecodeSettings[stateFile](s.ReadFile(filepath.Join(s.GlobalDir, "config.json")))
	var settings host.Settings
	// Only a repository's settings matter here. In the user's own settings, disableAllHooks does not stop hook files.
	for _, file := range repositoryFiles(s, state) {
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
	for _, name := range userSettings.Subagents.DisabledSubagents {
		disabled[name] = resolver.Source{Key: "subagents.disabledSubagents", File: userSettings.path}
	}
	settings.Layers = agentLayers(s)
	settings.Rules = settingsRules{userSettings}
	settings.Fallback = fallback
	settings.Disabled = disabled
	if s.Getenv(baseURLVar) != "" {
		settings.Gateway = resolver.Source{Key: baseURLVar}
	}
	return settings
}

// repositoryFiles returns a project's settings files. It returns nil if the user has not trusted the project, because
// Copilot CLI then ignores them.
func repositoryFiles(s host.Surroundings, state stateFile) []settingsFile {
	isTrusted := func(dir string) bool { return slices.Contains(state.TrustedFolders, dir) }
	if !slices.ContainsFunc(s.Upward, isTrusted) {
		return nil
	}
	root := s.Upward[0]
	if repository, found := host.RepositoryOf(s); found {
		root = repository.Root
	}
	dir := filepath.Join(root, localDir, "copilot")
	return []settingsFile{
		readSettingsFile(s, filepath.Join(dir, "settings.local.json")),
		readSettingsFile(s, filepath.Join(dir, "settings.json")),
	}
}

// fallback returns what a spawn runs at if it has no effort: low for the built-in explore, and the session's level for
// any other agent.
func fallback(spawn host.Spawn) host.Fallback {
	if spawn.BuiltIn && spawn.Name == "explore" {
		return host.Fallback{Level: resolver.Low}
	}
	return host.Fallback{Follows: host.TheSession}
}

// inspect marks an agent that the model is not allowed to spawn.
func inspect(document templates.Document, file *host.File) {
	if off, _ := document.Get("disable-model-invocation"); off == "true" {
		file.Rejection = "disable-model-invocation keeps it from being spawned"
	}
}
