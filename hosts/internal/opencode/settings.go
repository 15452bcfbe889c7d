package opencode

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

func (d Twin) readSettings(s hostdef.Surroundings) (hostdef.Settings, hostdef.Rules) {
	var settings hostdef.Settings
	dirs := []string{s.GlobalDir}
	if s.Project != "" {
		dirs = []string{filepath.Join(s.Project, "."+string(d)), s.Project, s.GlobalDir}
	}
	for _, dir := range dirs {
		for _, extension := range []string{".jsonc", ".json"} {
			settings.Roles = append(settings.Roles, rolesIn(s, filepath.Join(dir, string(d)+extension))...)
		}
	}
	if pure := d.variable("PURE"); slices.Contains([]string{"1", "true"}, strings.ToLower(s.Getenv(pure))) {
		settings.ExtensionsOff = pure + " is set"
	}
	return settings, hostdef.NoRules{}
}

func rolesIn(s hostdef.Surroundings, path string) []hostdef.Role {
	agents := hostdef.DecodeSettings[struct {
		Agent map[string]struct {
			Model   resolver.Model
			Variant string
		}
	}](s.ReadFile(path)).Agent
	var roles []hostdef.Role
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		if !slices.Contains(primaries(), name) {
			source := resolver.Source{Key: "agent." + name, File: path}
			roles = append(roles, hostdef.Role{
				Name: name, Path: path, Model: agents[name].Model, Effort: agents[name].Variant, Source: source,
			})
		}
	}
	return roles
}
