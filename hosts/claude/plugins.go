package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// plugins returns the plugins that Claude Code loads in the start folder. It loads none in safe mode.
func (r settingsRules) plugins(s host.Surroundings) []host.Plugin {
	if r.safeMode() != "" {
		return nil
	}
	record := host.DecodeSettings[struct {
		Plugins map[string][]struct {
			InstallPath, ProjectPath string
			EntryDeclarations        *declarations
		}
	}](s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "installed_plugins.json")))
	var plugins []host.Plugin
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		for _, install := range record.Plugins[id] {
			if appliesHere(s, install.ProjectPath) && r.pluginEnabled(id).Value {
				name, _, _ := strings.Cut(id, "@")
				declared := install.EntryDeclarations
				if declared == nil {
					declared = new(host.DecodeSettings[declarations](entryInMarketplace(s, id)))
				}
				plugin := ReadPlugin(s, install.InstallPath, name)
				plugin.Agents = append(plugin.Agents, manifestPaths(declared.Agents)...)
				plugin.Skills = manifestPaths(declared.Skills)
				// Several plugins can share the root of a marketplace, and each then has only the skills that it lists.
				source, _ := declared.RelativeSource.(string)
				plugin.HasOnlyThoseSkills = len(plugin.Skills) > 0 && source != "" && path.Clean(source) == "."
				plugin.Local = install.ProjectPath != ""
				plugins = append(plugins, plugin)
				break
			}
		}
	}
	return append(plugins, r.pluginsInSkillsFolder(s)...)
}

// declarations are what a plugin's entry in its marketplace says of its files.
type declarations struct {
	Agents, Skills json.RawMessage
	// RelativeSource is a path, or an object for a plugin that is kept elsewhere.
	RelativeSource any
}

// entryInMarketplace returns the JSON of a plugin's declarations as its marketplace has them, for a plugin that was
// installed before Claude Code kept a copy of those.
func entryInMarketplace(s host.Surroundings, id string) []byte {
	name, market, _ := strings.Cut(id, "@")
	known := s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "known_marketplaces.json"))
	dir := gjson.GetBytes(known, gjson.Escape(market)+".installLocation").Str
	if dir == "" {
		return nil
	}
	for _, entry := range gjson.GetBytes(s.ReadFile(filepath.Join(dir, marketManifest)), "plugins").Array() {
		if entry.Get("name").Str == name {
			return []byte(entry.Get(`{agents,skills,strict,"relativeSource":source}`).Raw)
		}
	}
	return nil
}

// appliesHere reports whether a plugin that was installed for projectPath applies in the start folder. The path is
// empty for a plugin that was installed for all projects.
func appliesHere(s host.Surroundings, projectPath string) bool {
	return projectPath == "" || projectPath == s.RealProject || slices.Contains(host.UpToTheRepository(s), projectPath)
}

// pluginsInSkillsFolder returns the folders under the user's skills/ that have a plugin manifest. Unlike an installed
// plugin, such a plugin is enabled unless a setting disables it.
func (r settingsRules) pluginsInSkillsFolder(s host.Surroundings) []host.Plugin {
	var plugins []host.Plugin
	for _, name := range s.ReadDirNames(filepath.Join(s.GlobalDir, "skills")) {
		dir := filepath.Join(s.GlobalDir, "skills", name)
		if s.ReadFile(filepath.Join(dir, pluginManifest)) == nil {
			continue
		}
		plugin := ReadPlugin(s, dir, name)
		if enabled := r.pluginEnabled(plugin.Name + "@skills-dir"); !enabled.IsSet() || enabled.Value {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

const (
	pluginManifest = ".claude-plugin/plugin.json"
	marketManifest = ".claude-plugin/marketplace.json"
)

// manifestPaths parses a manifest value that is a path or a list of paths. It skips any path that leads out of the
// plugin.
func manifestPaths(listed json.RawMessage) []string {
	var paths []string
	for _, item := range gjson.ParseBytes(listed).Array() {
		if filepath.IsLocal(item.Str) {
			paths = append(paths, filepath.Clean(item.Str))
		}
	}
	return paths
}

// ReadPlugin returns the plugin in dir. Its name and the paths of its agents come from its manifest, and default to
// name and the agents folder.
func ReadPlugin(s host.Surroundings, dir, name string) host.Plugin {
	manifest := host.DecodeSettings[struct {
		Name   string
		Agents json.RawMessage
	}](s.ReadFile(filepath.Join(dir, pluginManifest)))
	plugin := host.Plugin{Name: cmp.Or(manifest.Name, name), Dir: dir, Agents: manifestPaths(manifest.Agents)}
	if len(plugin.Agents) == 0 && !gjson.ParseBytes(manifest.Agents).IsArray() {
		plugin.Agents = []string{host.AgentsFolder}
	}
	return plugin
}

// pluginEnabled returns the plugin's entry under enabledPlugins in the strongest settings file that has one.
func (r settingsRules) pluginEnabled(id string) resolver.Sourced[bool] {
	for _, file := range r.files {
		if enabled, ok := file.EnabledPlugins[id]; ok {
			return host.Setting(enabled, "enabledPlugins."+id, file.path)
		}
	}
	return resolver.Sourced[bool]{}
}
