package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func (r settingsRules) plugins(s host.Surroundings) []host.Plugin {
	if r.safeMode() != "" {
		return nil
	}
	record := host.DecodeSettings[struct {
		Plugins map[string][]struct {
			InstallPath, ProjectPath string
			EntryDeclarations        struct{ Agents json.RawMessage }
		}
	}](s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "installed_plugins.json")))
	var plugins []host.Plugin
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		for _, install := range record.Plugins[id] {
			isHere := install.ProjectPath == "" || slices.Contains(host.UpToTheRepository(s), install.ProjectPath) ||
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
func (r settingsRules) pluginsAmongSkills(s host.Surroundings) []host.Plugin {
	var plugins []host.Plugin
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
func ReadPlugin(s host.Surroundings, dir, name string) host.Plugin {
	manifest := host.DecodeSettings[struct {
		Name   string
		Agents json.RawMessage
	}](s.ReadFile(filepath.Join(dir, pluginManifest)))
	plugin := host.Plugin{Name: cmp.Or(manifest.Name, name), Dir: dir, Agents: placesIn(manifest.Agents)}
	if len(plugin.Agents) == 0 {
		plugin.Agents = []string{host.AgentsFolder}
	}
	return plugin
}

// enablement gives the strongest file's word on a plugin.
func (r settingsRules) enablement(id string) resolver.Sourced[bool] {
	for _, file := range r.files {
		if enabled, speaks := file.EnabledPlugins[id]; speaks {
			return host.Setting(enabled, "enabledPlugins."+id, file.path)
		}
	}
	return resolver.Sourced[bool]{}
}
