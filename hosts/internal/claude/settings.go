package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

const (
	extraBodyVar = "CLAUDE_CODE_EXTRA_BODY"
	subagentVar  = "CLAUDE_CODE_SUBAGENT_MODEL"
	capKey       = "maxEffortLevel"
)

func managedGlobs() []string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	return []string{filepath.Join(dir, "managed-settings.json"), filepath.Join(dir, "managed-settings.d", "*.json")}
}

// A settingsFile is one of Claude Code's settings files.
type settingsFile struct {
	Env           map[string]string
	Model         resolver.Model
	Cap           resolver.Effort `json:"maxEffortLevel"`
	Locked        resolver.Effort `json:"lockedEffortLevel"`
	ModelSettings map[resolver.Model]struct {
		Cap resolver.Effort `json:"maxEffortLevel"`
	}
	DisableAllHooks *bool
	EnabledPlugins  map[string]bool

	path    string
	managed bool
}

// settingsRules have the settings files, the strongest first.
type settingsRules struct {
	files  []settingsFile
	getenv func(string) string
}

func readSettings(s hostdef.Surroundings) (hostdef.Settings, hostdef.Rules) {
	paths := []string{filepath.Join(s.GlobalDir, "settings.json")}
	if s.Project != "" {
		local := filepath.Join(s.Project, Dir)
		paths = append(paths, filepath.Join(local, "settings.json"), filepath.Join(local, "settings.local.json"))
	}
	rules := settingsRules{getenv: s.Getenv}
	for i, path := range slices.Backward(slices.Concat(paths, s.ManagedFiles)) {
		file := hostdef.DecodeSettings[settingsFile](s.ReadFile(path))
		file.path = path
		file.managed = i >= len(paths)
		rules.files = append(rules.files, file)
	}
	return hostdef.Settings{Warnings: rules.warnings(), Plugins: rules.plugins(s), ExtensionsOff: rules.modsOff()}, rules
}

// variable prefers the settings' env to the environment, as Claude Code does.
func (r settingsRules) variable(name string) resolver.Sourced[string] {
	for _, file := range r.files {
		if value := file.Env[name]; value != "" {
			return hostdef.Setting(value, "env."+name, file.path)
		}
	}
	if value := r.getenv(name); value != "" {
		return hostdef.Setting(value, name, "")
	}
	return resolver.Sourced[string]{}
}

func (r settingsRules) modelVariable(name string) resolver.Sourced[resolver.Model] {
	value := r.variable(name)
	if resolver.Model(value.Value).IsInherit() {
		return resolver.Sourced[resolver.Model]{}
	}
	return resolver.Sourced[resolver.Model]{Value: resolver.Model(value.Value), Source: value.Source}
}

func (r settingsRules) Model(spawn hostdef.Spawn) (chosen resolver.Sourced[resolver.Model]) {
	isUnchosen := spawn.Model == "" && (!spawn.BuiltIn || spawn.Name == "general-purpose" || spawn.Name == "claude")
	if isUnchosen || r.variable(subagentVar+"_FORCE").IsSet() {
		chosen = r.modelVariable(subagentVar)
	}
	if !chosen.IsSet() && (spawn.Model == "" || spawn.Model.IsInherit()) {
		chosen = r.sessionModel()
	}
	if name := cmp.Or(chosen.Value, spawn.Model); name.IsAlias() {
		family, _, _ := strings.Cut(strings.ToUpper(string(name)), "[")
		return cmp.Or(r.modelVariable("ANTHROPIC_DEFAULT_"+family+"_MODEL"), chosen)
	}
	return chosen
}

func (r settingsRules) sessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.modelVariable("ANTHROPIC_MODEL")
	for _, file := range r.files {
		if !chosen.IsSet() && file.Model != "" {
			chosen = hostdef.Setting(file.Model, "model", file.path)
		}
	}
	return chosen
}

// effort applies, from the weakest: the variable, the cap, an administrator's lock, and the extra body.
func (r settingsRules) Effort(spawn hostdef.Spawn) resolver.Sourced[resolver.Effort] {
	forced := r.variableLevel()
	level := spawn.Effort
	if forced.IsSet() {
		level = forced.Value
	}
	if limit := r.limit(spawn.Model); limit.IsSet() && level.Rank() > limit.Value.Rank() {
		forced = limit
	}
	return cmp.Or(r.extraBodyLevel(), r.lock(), forced)
}

// variableLevel is set to no level for auto. A word that Claude Code does not know has no effect.
func (r settingsRules) variableLevel() resolver.Sourced[resolver.Effort] {
	value := r.variable(effortVar)
	level, err := resolver.ParseWord(value.Value, append(Models().Ladder, "auto", "unset"))
	switch {
	case err != nil:
		return resolver.Sourced[resolver.Effort]{}
	case level.Rank() < 0:
		level = ""
	}
	return resolver.Sourced[resolver.Effort]{Value: level, Source: value.Source}
}

func (r settingsRules) extraBodyLevel() resolver.Sourced[resolver.Effort] {
	body := r.variable(extraBodyVar)
	if level := gjson.Get(body.Value, Param).Str; level != "" {
		return hostdef.Setting(resolver.Effort(level), body.Source.Key+"'s "+Param, body.Source.File)
	}
	return resolver.Sourced[resolver.Effort]{}
}

func (r settingsRules) lock() resolver.Sourced[resolver.Effort] {
	for _, file := range r.files {
		if file.managed && file.Locked.Rank() >= 0 {
			return hostdef.Setting(file.Locked, "lockedEffortLevel", file.path)
		}
	}
	return resolver.Sourced[resolver.Effort]{}
}

// limit gives the lowest cap of any file. Within a file, the model's own cap replaces the general one.
func (r settingsRules) limit(model resolver.Model) (lowest resolver.Sourced[resolver.Effort]) {
	id := modelID(cmp.Or(model, "default"))
	for _, file := range r.files {
		limit := hostdef.Setting(file.Cap, capKey, file.path)
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if own := file.ModelSettings[name].Cap; own != "" && modelID(name) == id {
				limit = hostdef.Setting(own, "modelSettings."+string(name)+"."+capKey, file.path)
			}
		}
		if limit.Value.Rank() >= 0 && (!lowest.IsSet() || limit.Value.Rank() < lowest.Value.Rank()) {
			lowest = limit
		}
	}
	return lowest
}

func (r settingsRules) warnings() []string {
	var warnings []string
	for _, forced := range []resolver.Sourced[resolver.Effort]{r.variableLevel(), r.extraBodyLevel(), r.lock()} {
		if forced.IsSet() {
			where := strings.TrimPrefix(forced.Source.File+": "+forced.Source.Key, ": ")
			warnings = append(warnings, fmt.Sprintf("%s is %.40q, which beats every agent's effort on Claude Code; remove it",
				where, cmp.Or(forced.Value, "auto")))
		}
	}
	for _, file := range r.files {
		if file.Cap.Rank() >= 0 && file.Cap != resolver.Max {
			warnings = append(warnings,
				fmt.Sprintf("%s: %s caps every agent at %q; raise or remove it", file.path, capKey, file.Cap))
		}
	}
	return warnings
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

func (r settingsRules) modsOff() string {
	if ours := r.enablement(hostdef.ExtensionName + "@skills-dir"); ours.IsSet() && !ours.Value {
		return ours.Source.String() + " is false"
	}
	for _, file := range r.files {
		if file.DisableAllHooks == nil {
			continue
		}
		if *file.DisableAllHooks {
			return "disableAllHooks in " + file.path + " is true"
		}
		break
	}
	return ""
}

func (r settingsRules) plugins(s hostdef.Surroundings) []hostdef.Plugin {
	record := hostdef.DecodeSettings[struct {
		Plugins map[string][]struct{ InstallPath, ProjectPath string }
	}](s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "installed_plugins.json")))
	var plugins []hostdef.Plugin
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		for _, install := range record.Plugins[id] {
			isHere := install.ProjectPath == "" || install.ProjectPath == s.Project || install.ProjectPath == s.RealProject
			if isHere && r.enablement(id).Value {
				name, _, _ := strings.Cut(id, "@")
				plugin := ReadPlugin(s, install.InstallPath, name)
				plugin.Local = install.ProjectPath != ""
				plugins = append(plugins, plugin)
				break
			}
		}
	}
	return plugins
}

// ReadPlugin takes the plugin's name and the places of its agents from its own manifest, if that gives them.
func ReadPlugin(s hostdef.Surroundings, dir, name string) hostdef.Plugin {
	manifest := hostdef.DecodeSettings[struct {
		Name   string
		Agents json.RawMessage
	}](s.ReadFile(filepath.Join(dir, ".claude-plugin", "plugin.json")))
	plugin := hostdef.Plugin{Name: cmp.Or(manifest.Name, name), Dir: dir}
	for _, listed := range gjson.ParseBytes(manifest.Agents).Array() {
		if filepath.IsLocal(listed.Str) {
			plugin.Agents = append(plugin.Agents, filepath.Clean(listed.Str))
		}
	}
	if len(plugin.Agents) == 0 {
		plugin.Agents = []string{hostdef.AgentsFolder}
	}
	return plugin
}
