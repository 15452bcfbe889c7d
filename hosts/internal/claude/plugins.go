package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

func (r settingsRules) plugins(s hostdef.Surroundings) []hostdef.Plugin {
	if r.safeMode() != "" {
		return nil
	}
	record := hostdef.DecodeSettings[struct {
		Plugins map[string][]struct {
			InstallPath, ProjectPath string
			EntryDeclarations        struct{ Agents json.RawMessage }
		}
	}](s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "installed_plugins.json")))
	var plugins []hostdef.Plugin
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		for _, install := range record.Plugins[id] {
			isHere := install.ProjectPath == "" || slices.Contains(hostdef.UpToTheRepository(s), install.ProjectPath) ||
				install.ProjectPath == s.RealProject
			if isHere && r.enablement(id).Value {
				name, _, _ := strings.Cut(id, "@")
				plugin := ReadPlugin(s, install.InstallPath, name)
				plugin.Agents = append(plugin.Agents, placesIn(install.EntryDeclarations.Agents)...)
				plugin.Local = install.ProjectPath != ""
				plugins = append(plugins, plugin)
				break
			}
		}
	}
	return append(plugins, r.pluginsAmongSkills(s)...)
}

// pluginsAmongSkills gives the folders under the user's skills/ that have a plugin's manifest.
func (r settingsRules) pluginsAmongSkills(s hostdef.Surroundings) []hostdef.Plugin {
	var plugins []hostdef.Plugin
	for _, name := range s.Names(filepath.Join(s.GlobalDir, "skills")) {
		dir := filepath.Join(s.GlobalDir, "skills", name)
		if s.ReadFile(filepath.Join(dir, pluginManifest)) == nil {
			continue
		}
		plugin := ReadPlugin(s, dir, name)
		if word := r.enablement(plugin.Name + "@skills-dir"); !word.IsSet() || word.Value {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

const pluginManifest = ".claude-plugin/plugin.json"

// placesIn reads a manifest's path, or list of paths, within the plugin.
func placesIn(listed json.RawMessage) []string {
	var places []string
	for _, place := range gjson.ParseBytes(listed).Array() {
		if filepath.IsLocal(place.Str) {
			places = append(places, filepath.Clean(place.Str))
		}
	}
	return places
}

// ReadPlugin takes the plugin's name and the places of its agents from its own manifest, if that gives them.
func ReadPlugin(s hostdef.Surroundings, dir, name string) hostdef.Plugin {
	manifest := hostdef.DecodeSettings[struct {
		Name   string
		Agents json.RawMessage
	}](s.ReadFile(filepath.Join(dir, pluginManifest)))
	plugin := hostdef.Plugin{Name: cmp.Or(manifest.Name, name), Dir: dir, Agents: placesIn(manifest.Agents)}
	if len(plugin.Agents) == 0 {
		plugin.Agents = []string{hostdef.AgentsFolder}
	}
	return plugin
}

// enablement gives the strongest file's word on a plugin.
func (r settingsRules) enablement(id string) resolver.Sourced[bool] {
	for _, file := range r.files {
		if enabled, speaks := file.EnabledPlugins[id]; speaks {
			return hostdef.Setting(enabled, "enabledPlugins."+id, file.path)
		}
	}
	return resolver.Sourced[bool]{}
}
