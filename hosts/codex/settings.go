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

// A configFile has the keys of one config.toml that affect agents.
type configFile struct {
	Model    resolver.Model
	Effort   resolver.Effort `toml:"model_reasoning_effort"`
	Provider string          `toml:"model_provider"`
	BaseURL  string          `toml:"openai_base_url"`
	Catalog  string          `toml:"model_catalog_json"`
	// ManagedHooksOnly counts only in an administrator's requirements.
	ManagedHooksOnly bool `toml:"allow_managed_hooks_only"`
	// Agents mixes plain settings with one table for each role.
	Agents   map[string]any
	Features struct{ Hooks *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}

	// path is empty for a config that comes from the command line.
	path string
}

// settingIn returns the value of a key of the config, with its source.
func settingIn[T any](config configFile, key string, value T) resolver.Sourced[T] {
	if config.path == "" {
		return resolver.FromFlag(value, "--config "+key)
	}
	return host.Setting(value, key, config.path)
}

// configFiles are the files that Codex reads whatever its arguments are. Each list has the strongest file first.
type configFiles struct{ managed, projects, global []configFile }

// rules returns the settings of a Codex that was started with the arguments.
func (f configFiles) rules(s host.Surroundings, args []string) settingsRules {
	var rules settingsRules
	for _, config := range slices.Concat(f.managed, overridesIn(args), f.projects, profilesIn(s, args), f.global) {
		rules.fillFrom(config)
	}
	rules.catalog = rules.catalogOf(s)
	return rules
}

func readConfig(s host.Surroundings, dir string) configFile {
	return readConfigFile(s, filepath.Join(dir, "config.toml"))
}

func readConfigFile(s host.Surroundings, path string) configFile {
	var config configFile
	if content := s.ReadFile(path); content != nil {
		_ = decodeTOML(string(content), &config) // an unreadable config counts as empty
	}
	config.path = path
	return config
}

// settingsRules implements host.Rules. It has the defaults that apply when a role sets no model or effort.
type settingsRules struct {
	host.NoRules
	subagentModel, sessionModel    resolver.Sourced[resolver.Model]
	subagentLevel, sessionLevel    resolver.Sourced[resolver.Effort]
	hooks                          resolver.Sourced[bool]
	provider, baseURL, catalogFile resolver.Sourced[string]
	catalog                        catalog
}

// Model returns the model of a spawn whose role names none: default_subagent_model, or else the config's model. The
// config's model is not used if Codex has told us the session's real model.
func (r settingsRules) Model(spawn host.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	switch {
	case spawn.Model != "":
		return chosen
	case spawn.SessionModel != "":
		return r.subagentModel
	}
	return cmp.Or(r.subagentModel, r.sessionModel)
}

// systemDir is the folder in which an administrator puts settings and agents for the whole machine.
const systemDir = "/etc/codex"

// readSettings reads the config of each layer. Codex ignores both the config and the agents of a project that the user
// has not trusted.
func readSettings(s host.Surroundings) host.Settings {
	var settings host.Settings
	userConfig := readConfig(s, s.GlobalDir)
	projects := host.StartFolders(s)
	if _, found := host.RepositoryOf(s); found {
		projects = host.UpToTheRepository(s)
	}
	layers := append(
		host.LayersIn(projects, localDir),
		host.Layer{Dir: s.GlobalDir},
		host.Layer{Dir: systemDir, IsForeign: true},
	)
	requirements := readConfigFile(s, filepath.Join(systemDir, "requirements.toml"))
	managed := readConfigFile(s, filepath.Join(systemDir, "managed_config.toml"))
	files := configFiles{managed: []configFile{{Features: requirements.Features, path: requirements.path}, managed}}
	for i := range layers {
		layer := &layers[i]
		if layer.Project != "" && !userConfig.trusts(s, layer.Project, runtime.GOOS == "windows") {
			layer.Distrust = fmt.Sprintf(
				"%s: does not trust %s, so Codex loads none of its agents; start codex there once and trust it",
				userConfig.path,
				layer.Project,
			)
			settings.Distrust = layer.Distrust
			continue
		}
		config := userConfig
		if layer.Dir != s.GlobalDir {
			config = readConfig(s, layer.Dir)
		}
		layer.Definitions = config.roles(s)
		if layer.Project != "" {
			files.projects = append(files.projects, config)
		} else {
			files.global = append(files.global, config)
		}
	}
	if roles := managed.roles(s); len(roles) > 0 {
		layers = slices.Insert(layers, 0, host.Layer{Definitions: roles})
	}
	rules := files.rules(s, s.Args)
	if requirements.ManagedHooksOnly {
		settings.ExtensionsOff = requirements.path + " allows only the administrator's own"
	}
	if rules.hooks.IsSet() && !rules.hooks.Value {
		settings.ExtensionsOff = rules.hooks.Source.String() + " is false"
	}
	settings.Layers = layers
	settings.Rules = rules
	settings.Fallback = rules.fallback
	settings.AdjustModels = rules.adjustModels
	settings.Gateway = rules.gateway()
	settings.NewSession = func(model resolver.Model, args []string) resolver.Sourced[resolver.Effort] {
		session := rules
		if len(args) > 0 {
			session = files.rules(s, args)
		}
		return session.newSession(cmp.Or(resolver.Model(host.FlagValue(args, "--model", "-m")), model))
	}
	return settings
}

// fillFrom copies the settings that are still unset from config. Call it for the strongest file first.
func (r *settingsRules) fillFrom(config configFile) {
	const modelKey, levelKey = "default_subagent_model", "default_subagent_reasoning_effort"
	if model, _ := config.Agents[modelKey].(string); model != "" {
		r.subagentModel = cmp.Or(r.subagentModel, settingIn(config, "agents."+modelKey, resolver.Model(model)))
	}
	if level, _ := config.Agents[levelKey].(string); level != "" {
		r.subagentLevel = cmp.Or(r.subagentLevel, settingIn(config, "agents."+levelKey, resolver.Effort(level)))
	}
	if config.Model != "" {
		r.sessionModel = cmp.Or(r.sessionModel, settingIn(config, "model", config.Model))
	}
	if config.Effort != "" {
		r.sessionLevel = cmp.Or(r.sessionLevel, settingIn(config, effortKey, config.Effort))
	}
	fill := func(setting *resolver.Sourced[string], value, key string) {
		if value != "" && !setting.IsSet() {
			*setting = settingIn(config, key, value)
		}
	}
	fill(&r.provider, config.Provider, "model_provider")
	fill(&r.baseURL, config.BaseURL, "openai_base_url")
	fill(&r.catalogFile, config.Catalog, "model_catalog_json")
	if hooks := config.Features.Hooks; hooks != nil {
		r.hooks = cmp.Or(r.hooks, settingIn(config, "features.hooks", *hooks))
	}
}

// fallback returns what a spawn runs at if its role has no effort. If the call or default_subagent_model names a
// model, Codex uses the default level of that model, even for a role that names another model.
func (r settingsRules) fallback(spawn host.Spawn) host.Fallback {
	switch {
	case r.subagentLevel.IsSet():
		return host.Fallback{Level: r.subagentLevel.Value, Source: r.subagentLevel.Source, IsSetting: true}
	case spawn.CallersModel != "":
		return host.DefaultOfModel(r.catalog.defaultLevel(spawn.CallersModel))
	case r.subagentModel.IsSet():
		fallback := host.DefaultOfModel(r.catalog.defaultLevel(r.subagentModel.Value))
		fallback.Source = r.subagentModel.Source
		fallback.IsSetting = true
		return fallback
	}
	return host.Fallback{Follows: host.TheSession}
}

// newSession returns the level that a session on the model starts at.
func (r settingsRules) newSession(model resolver.Model) resolver.Sourced[resolver.Effort] {
	model = cmp.Or(model, r.sessionModel.Value, Host().UsualModel())
	level := r.sessionLevel
	level.Value = cmp.Or(r.catalog.sentLevel(level.Value, model), level.Value, r.catalog.defaultLevel(model))
	return level
}

// trusts reports whether the config trusts a folder. Like Codex, it looks up the folder, the root of its repository,
// and that repository's main checkout. The first that has an entry decides, and no other parent folder counts. Paths
// with their links resolved are tried first.
func (c configFile) trusts(s host.Surroundings, folder string, ignoreCase bool) bool {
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
			key = strings.TrimPrefix(key, `\\?\`) // the prefix of an extended-length path on Windows
			isSameFolder := key == dir || ignoreCase && strings.EqualFold(key, dir)
			if project.Trust != "" && isSameFolder {
				return project.Trust == "trusted"
			}
		}
	}
	return false
}

// roles returns the agents that the config defines in [agents.NAME] tables.
func (c configFile) roles(s host.Surroundings) []host.Definition {
	var roles []host.Definition
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		table, isRole := c.Agents[name].(map[string]any)
		if !isRole {
			continue
		}
		role := host.Definition{Path: c.path, Source: resolver.Source{Key: "agents." + name, File: c.path}, Yields: true}
		if configPath, _ := table["config_file"].(string); configPath != "" {
			role.Path = host.ResolvePath(filepath.Dir(c.path), configPath)
			role.Source.Key += ".config_file"
			role.Yields = false
			// A file that cannot be read sets nothing.
			role.File, _ = tomlFile{}.Read(string(s.ReadFile(role.Path)), effortKey)
		}
		role.File.Name = name
		roles = append(roles, role)
	}
	return roles
}
