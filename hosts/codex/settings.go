package codex

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A configFile is one config.toml.
type configFile struct {
	Model resolver.Model
	// Agents has a table for each role, among plain settings.
	Agents   map[string]any
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}

	path string
}

func readConfig(s host.Surroundings, dir string) configFile {
	var config configFile
	path := filepath.Join(dir, "config.toml")
	_ = decodeTOML(string(s.ReadFile(path)), &config) // a config that Codex cannot read says nothing
	config.path = path
	return config
}

// settingsRules have what a spawn gets when its role says nothing.
type settingsRules struct {
	host.NoRules
	subagentModel, sessionModel resolver.Sourced[resolver.Model]
	subagentLevel               resolver.Sourced[resolver.Effort]
	hooks                       resolver.Sourced[bool]
}

func (r settingsRules) Model(spawn host.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	switch {
	case spawn.Model != "":
		return chosen
	case spawn.SessionModel != "":
		return r.subagentModel
	}
	return cmp.Or(r.subagentModel, r.sessionModel)
}

// systemDir is the administrator's folder.
const systemDir = "/etc/codex"

func readSettings(s host.Surroundings) host.Settings {
	var settings host.Settings
	users := readConfig(s, s.GlobalDir)
	projects := host.StartOf(s)
	if _, found := host.RepositoryOf(s); found {
		projects = host.UpToTheRepository(s)
	}
	layers := append(
		host.LayersIn(projects, localDir),
		host.Layer{Dir: s.GlobalDir},
		host.Layer{Dir: systemDir, IsForeign: true},
	)
	var rules settingsRules
	for i := range layers {
		layer, config := &layers[i], users
		if layer.Project != "" && !users.trusts(s, layer.Project, runtime.GOOS == "windows") {
			layer.Distrust = fmt.Sprintf(
				"%s: does not trust %s, so Codex loads none of its agents; start codex there once and trust it",
				users.path,
				layer.Project,
			)
			settings.Distrust = layer.Distrust
			continue
		}
		if layer.Dir != s.GlobalDir {
			config = readConfig(s, layer.Dir)
		}
		layer.Definitions = config.roles(s)
		rules.fillFrom(config)
	}
	if rules.hooks.IsSet() && !rules.hooks.Value {
		settings.ExtensionsOff = rules.hooks.Source.String() + " is false"
	}
	settings.Layers = layers
	settings.Rules = rules
	settings.Fallback = rules.fallback
	return settings
}

// fillFrom takes the keys that no stronger file has.
func (r *settingsRules) fillFrom(config configFile) {
	const modelKey, levelKey = "default_subagent_model", "default_subagent_reasoning_effort"
	if model, _ := config.Agents[modelKey].(string); model != "" {
		r.subagentModel = cmp.Or(r.subagentModel, host.Setting(resolver.Model(model), "agents."+modelKey, config.path))
	}
	if level, _ := config.Agents[levelKey].(string); level != "" {
		r.subagentLevel = cmp.Or(r.subagentLevel, host.Setting(resolver.Effort(level), "agents."+levelKey, config.path))
	}
	if config.Model != "" {
		r.sessionModel = cmp.Or(r.sessionModel, host.Setting(config.Model, "model", config.path))
	}
	if hooks := config.Features.Hooks; hooks != nil {
		r.hooks = cmp.Or(r.hooks, host.Setting(*hooks, "features.hooks", config.path))
	}
}

// fallback takes the default of the subagents' model even for a role that has a model of its own.
func (r settingsRules) fallback(host.Spawn) host.Fallback {
	switch {
	case r.subagentLevel.IsSet():
		return host.Fallback{Level: r.subagentLevel.Value, Source: r.subagentLevel.Source, IsSetting: true}
	case r.subagentModel.IsSet():
		fallback := host.DefaultOfModel(defaultLevel(r.subagentModel.Value))
		fallback.Source = r.subagentModel.Source
		fallback.IsSetting = true
		return fallback
	}
	return host.Fallback{Follows: host.TheSession}
}

// trusts asks, as Codex does, about the folder, its repository and that one's main checkout. The first that has an
// entry decides, and no other parent counts.
func (c configFile) trusts(s host.Surroundings, folder string, foldsCase bool) bool {
	spellings := []string{folder}
	if within, err := filepath.Rel(s.Project, folder); err == nil && s.RealProject != "" {
		spellings = []string{filepath.Join(s.RealProject, within), folder}
	}
	dirs := slices.Clone(spellings)
	for _, project := range spellings {
		if repository, found := host.FindRepository(project, s.ReadFile); found {
			dirs = append(dirs, repository.Root, repository.Main)
		}
	}
	for _, dir := range dirs {
		for key, project := range c.Projects {
			key = strings.TrimPrefix(key, `\\?\`)
			if project.Trust != "" && (key == dir || foldsCase && strings.EqualFold(key, dir)) {
				return project.Trust == "trusted"
			}
		}
	}
	return false
}

func (c configFile) roles(s host.Surroundings) []host.Definition {
	var roles []host.Definition
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		table, isRole := c.Agents[name].(map[string]any)
		if !isRole {
			continue
		}
		role := host.Definition{Path: c.path, Source: resolver.Source{Key: "agents." + name, File: c.path}, Yields: true}
		if named, _ := table["config_file"].(string); named != "" {
			role.Path = host.PathFrom(filepath.Dir(c.path), named)
			role.Source.Key += ".config_file"
			role.Yields = false
			role.File, _ = tomlFile{}.Read(string(s.ReadFile(role.Path)), effortKey) // one that cannot be read sets nothing
		}
		role.File.Name = name
		roles = append(roles, role)
	}
	return roles
}
