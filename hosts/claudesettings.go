package hosts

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

	"gsd-install/resolver"
)

const (
	claudeExtraBodyVar = "CLAUDE_CODE_EXTRA_BODY"
	claudeSubagentVar  = "CLAUDE_CODE_SUBAGENT_MODEL"
	claudeCapKey       = "maxEffortLevel"
)

// ManagedGlobs gives the patterns of an administrator's settings files for the host, the strongest last.
func (h *Host) ManagedGlobs() []string {
	if h.ID != resolver.Claude {
		return nil
	}
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	return []string{filepath.Join(dir, "managed-settings.json"), filepath.Join(dir, "managed-settings.d", "*.json")}
}

// A claudeFile is one of Claude Code's settings files.
type claudeFile struct {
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

// claudeRules have the settings files, the strongest first.
type claudeRules struct {
	files  []claudeFile
	getenv func(string) string
}

func (claudeDialect) readSettings(s Surroundings) Settings {
	paths := []string{filepath.Join(s.GlobalDir, "settings.json")}
	if s.Project != "" {
		local := filepath.Join(s.Project, claudeDir)
		paths = append(paths, filepath.Join(local, "settings.json"), filepath.Join(local, "settings.local.json"))
	}
	rules := claudeRules{getenv: s.Getenv}
	for i, path := range slices.Backward(slices.Concat(paths, s.ManagedFiles)) {
		file := decodeSettings[claudeFile](s.ReadFile(path))
		file.path = path
		file.managed = i >= len(paths)
		rules.files = append(rules.files, file)
	}
	return Settings{Warnings: rules.warnings(), Plugins: rules.plugins(s), ExtensionsOff: rules.modsOff(), rules: rules}
}

// variable prefers the settings' env to the environment, as Claude Code does.
func (r claudeRules) variable(name string) resolver.Sourced[string] {
	for _, file := range r.files {
		if value := file.Env[name]; value != "" {
			return setting(value, "env."+name, file.path)
		}
	}
	if value := r.getenv(name); value != "" {
		return setting(value, name, "")
	}
	return resolver.Sourced[string]{}
}

func (r claudeRules) modelVariable(name string) resolver.Sourced[resolver.Model] {
	value := r.variable(name)
	if resolver.Model(value.Value).IsInherit() {
		return resolver.Sourced[resolver.Model]{}
	}
	return resolver.Sourced[resolver.Model]{Value: resolver.Model(value.Value), Source: value.Source}
}

func (r claudeRules) model(spawn Spawn) (chosen resolver.Sourced[resolver.Model]) {
	isUnchosen := spawn.Model == "" && (!spawn.BuiltIn || spawn.Name == "general-purpose" || spawn.Name == "claude")
	if isUnchosen || r.variable(claudeSubagentVar+"_FORCE").IsSet() {
		chosen = r.modelVariable(claudeSubagentVar)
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

func (r claudeRules) sessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.modelVariable("ANTHROPIC_MODEL")
	for _, file := range r.files {
		if !chosen.IsSet() && file.Model != "" {
			chosen = setting(file.Model, "model", file.path)
		}
	}
	return chosen
}

// effort applies, from the weakest: the variable, the cap, an administrator's lock, and the extra body.
func (r claudeRules) effort(spawn Spawn) resolver.Sourced[resolver.Effort] {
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
func (r claudeRules) variableLevel() resolver.Sourced[resolver.Effort] {
	value := r.variable(claudeEffortVar)
	level, err := resolver.ParseWord(value.Value, append(claudeModels().ladder, "auto", "unset"))
	switch {
	case err != nil:
		return resolver.Sourced[resolver.Effort]{}
	case level.Rank() < 0:
		level = ""
	}
	return resolver.Sourced[resolver.Effort]{Value: level, Source: value.Source}
}

func (r claudeRules) extraBodyLevel() resolver.Sourced[resolver.Effort] {
	body := r.variable(claudeExtraBodyVar)
	if level := gjson.Get(body.Value, claudeParam).Str; level != "" {
		return setting(resolver.Effort(level), body.Source.Key+"'s "+claudeParam, body.Source.File)
	}
	return resolver.Sourced[resolver.Effort]{}
}

func (r claudeRules) lock() resolver.Sourced[resolver.Effort] {
	for _, file := range r.files {
		if file.managed && file.Locked.Rank() >= 0 {
			return setting(file.Locked, "lockedEffortLevel", file.path)
		}
	}
	return resolver.Sourced[resolver.Effort]{}
}

// limit gives the lowest cap of any file. Within a file, the model's own cap replaces the general one.
func (r claudeRules) limit(model resolver.Model) (lowest resolver.Sourced[resolver.Effort]) {
	id := claudeID(cmp.Or(model, "default"))
	for _, file := range r.files {
		limit := setting(file.Cap, claudeCapKey, file.path)
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if own := file.ModelSettings[name].Cap; own != "" && claudeID(name) == id {
				limit = setting(own, "modelSettings."+string(name)+"."+claudeCapKey, file.path)
			}
		}
		if limit.Value.Rank() >= 0 && (!lowest.IsSet() || limit.Value.Rank() < lowest.Value.Rank()) {
			lowest = limit
		}
	}
	return lowest
}

func (r claudeRules) warnings() []string {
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
				fmt.Sprintf("%s: %s caps every agent at %q; raise or remove it", file.path, claudeCapKey, file.Cap))
		}
	}
	return warnings
}

// enablement gives the strongest file's word on a plugin.
func (r claudeRules) enablement(id string) resolver.Sourced[bool] {
	for _, file := range r.files {
		if enabled, speaks := file.EnabledPlugins[id]; speaks {
			return setting(enabled, "enabledPlugins."+id, file.path)
		}
	}
	return resolver.Sourced[bool]{}
}

func (r claudeRules) modsOff() string {
	if ours := r.enablement(ExtensionName + "@skills-dir"); ours.IsSet() && !ours.Value {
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

func (r claudeRules) plugins(s Surroundings) []Plugin {
	record := decodeSettings[struct {
		Plugins map[string][]struct{ InstallPath, ProjectPath string }
	}](s.ReadFile(filepath.Join(s.GlobalDir, "plugins", "installed_plugins.json")))
	var plugins []Plugin
	for _, id := range slices.Sorted(maps.Keys(record.Plugins)) {
		for _, install := range record.Plugins[id] {
			isHere := install.ProjectPath == "" || install.ProjectPath == s.Project || install.ProjectPath == s.RealProject
			if isHere && r.enablement(id).Value {
				name, _, _ := strings.Cut(id, "@")
				plugin := readPlugin(s, install.InstallPath, name)
				plugin.Local = install.ProjectPath != ""
				plugins = append(plugins, plugin)
				break
			}
		}
	}
	return plugins
}

// readPlugin takes the plugin's name and the places of its agents from its own manifest, if that gives them.
func readPlugin(s Surroundings, dir, name string) Plugin {
	manifest := decodeSettings[struct {
		Name   string
		Agents json.RawMessage
	}](s.ReadFile(filepath.Join(dir, ".claude-plugin", "plugin.json")))
	plugin := Plugin{Name: cmp.Or(manifest.Name, name), Dir: dir}
	for _, listed := range gjson.ParseBytes(manifest.Agents).Array() {
		if filepath.IsLocal(listed.Str) {
			plugin.Agents = append(plugin.Agents, filepath.Clean(listed.Str))
		}
	}
	if len(plugin.Agents) == 0 {
		plugin.Agents = []string{AgentsFolder}
	}
	return plugin
}
