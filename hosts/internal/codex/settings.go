package codex

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gsd-install/internal/hostdef"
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

func readConfig(s hostdef.Surroundings, dir string) configFile {
	var config configFile
	path := filepath.Join(dir, "config.toml")
	_ = decodeTOML(string(s.ReadFile(path)), &config) // a config that Codex cannot read says nothing
	config.path = path
	return config
}

// settingsRules have what a spawn gets when its role says nothing.
type settingsRules struct {
	hostdef.NoRules
	subagentModel, sessionModel resolver.Sourced[resolver.Model]
}

func (r settingsRules) Model(spawn hostdef.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	switch {
	case spawn.Model != "":
		return chosen
	case spawn.SessionModel != "":
		return r.subagentModel
	}
	return cmp.Or(r.subagentModel, r.sessionModel)
}

func readSettings(s hostdef.Surroundings) (hostdef.Settings, hostdef.Rules) {
	var settings hostdef.Settings
	var rules settingsRules
	configs := []configFile{readConfig(s, s.GlobalDir)}
	if s.Project != "" && configs[0].trusts(s, runtime.GOOS == "windows") {
		configs = slices.Insert(configs, 0, readConfig(s, filepath.Join(s.Project, localDir)))
	} else if s.Project != "" {
		settings.Distrust = fmt.Sprintf(
			"%s: does not trust %s, so Codex loads none of its agents; start codex there once and trust it",
			configs[0].path, s.Project)
	}
	for _, config := range configs {
		settings.Roles = append(settings.Roles, config.roles(s)...)
		const subagentKey = "default_subagent_model"
		if model, _ := config.Agents[subagentKey].(string); model != "" {
			rules.subagentModel = cmp.Or(
				rules.subagentModel,
				hostdef.Setting(resolver.Model(model), "agents."+subagentKey, config.path),
			)
		}
		if config.Model != "" {
			rules.sessionModel = cmp.Or(rules.sessionModel, hostdef.Setting(config.Model, "model", config.path))
		}
		if hooks := config.Features.Hooks; hooks != nil && !*hooks {
			settings.ExtensionsOff = "features.hooks in " + config.path + " is false"
		}
	}
	return settings, rules
}

// trusts asks, as Codex does, about the folder, its repository and that one's main checkout. The first that has an
// entry decides, and no other parent counts.
func (c configFile) trusts(s hostdef.Surroundings, foldsCase bool) bool {
	spellings := []string{cmp.Or(s.RealProject, s.Project), s.Project}
	dirs := slices.Clone(spellings)
	for _, project := range spellings {
		if repository, found := hostdef.FindRepository(project, s.ReadFile); found {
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

func (c configFile) roles(s hostdef.Surroundings) []hostdef.Role {
	var roles []hostdef.Role
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		table, isRole := c.Agents[name].(map[string]any)
		if !isRole {
			continue
		}
		role := hostdef.Role{Name: name, Path: c.path, Source: resolver.Source{Key: "agents." + name, File: c.path}}
		if named, _ := table["config_file"].(string); named != "" {
			role.Path = hostdef.PathFrom(filepath.Dir(c.path), named)
			role.Source.Key += ".config_file"
			role.Replaces = true
			file, _ := tomlFile{}.Read(string(s.ReadFile(role.Path)), effortKey) // one that cannot be read sets nothing
			role.Model = file.Model
			role.Effort = file.Effort
		}
		roles = append(roles, role)
	}
	return roles
}
