package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	extraBodyVar = "CLAUDE_CODE_EXTRA_BODY"
	subagentVar  = "CLAUDE_CODE_SUBAGENT_MODEL"
	safeModeVar  = "CLAUDE_CODE_SAFE_MODE"
	capKey       = "maxEffortLevel"
)

// A settingsFile has the keys of a settings file that bear on agents.
type settingsFile struct {
	Env             map[string]json.RawMessage
	Model           resolver.Model
	AvailableModels []resolver.Model
	EffortLevel     resolver.Effort
	Cap             resolver.Effort `json:"maxEffortLevel"`
	ModelSettings   map[resolver.Model]struct {
		EffortLevel resolver.Effort
		Cap         resolver.Effort `json:"maxEffortLevel"`
	}
	Permissions     struct{ Deny []string }
	DisableAllHooks *bool
	EnabledPlugins  map[string]bool

	// Only an administrator's file has these.
	Locked                  resolver.Effort `json:"lockedEffortLevel"`
	AllowManagedHooksOnly   bool
	StrictKnownMarketplaces json.RawMessage
	PluginOnly              json.RawMessage `json:"strictPluginOnlyCustomization"`

	settingsPlace `json:"-"`
}

// locks says that an administrator allows this kind of thing only from approved plugins.
func (f settingsFile) locks(kind string) bool {
	isIt := func(item gjson.Result) bool { return item.Type == gjson.True || item.Str == kind }
	return f.owner == administrator && slices.ContainsFunc(gjson.ParseBytes(f.PluginOnly).Array(), isIt)
}

// settingsRules have the settings files, the strongest first.
type settingsRules struct {
	files  []settingsFile
	getenv func(string) string
}

func readSettings(s host.Surroundings) host.Settings {
	rules := settingsRules{getenv: s.Getenv}
	var warnings []string
	for _, place := range settingsPlaces(s) {
		file, content := settingsFile{settingsPlace: place}, text.TrimBOMBytes(s.ReadFile(place.path))
		if len(bytes.TrimSpace(content)) == 0 {
			continue
		}
		if json.Unmarshal(content, &file) != nil {
			warnings = append(warnings, place.path+": Claude Code ignores this whole file, because it has a comment, "+
				"a trailing comma or a value of the wrong type; mend it")
			continue
		}
		rules.files = append(rules.files, file)
	}
	state := settingsFile{settingsPlace: settingsPlace{stateFile(s), user}}
	state.Env = host.DecodeSettings[map[string]json.RawMessage](
		[]byte(gjson.GetBytes(s.ReadFile(state.path), "env").Raw),
	)
	rules.files = append(rules.files, state)
	plugins := rules.plugins(s)
	return host.Settings{
		Warnings:      append(warnings, rules.warnings()...),
		Plugins:       plugins,
		ExtensionsOff: rules.modsOff(),
		Layers:        rules.layers(s, host.AgentsFolder),
		Rules:         rules,
		Fallback:      rules.fallback,
		Disabled:      rules.denied(),
		BlocksModel:   rules.modelBar,
		Skills:        func() []host.Skill { return rules.skills(s, plugins) },
	}
}

func (r settingsRules) layers(s host.Surroundings, folder string) []host.Layer {
	layers := layersOf(s, folder)
	if safe := r.safeMode(); safe != "" {
		for i := range layers {
			layers[i].Distrust = safe + ", so Claude Code loads only its own agents"
		}
	}
	for _, file := range r.files {
		for i := range layers {
			if file.locks(folder) && !layers[i].IsForeign {
				layers[i].Distrust = "strictPluginOnlyCustomization in " + file.path + " allows only plugins' agents"
			}
		}
	}
	return layers
}

func (r settingsRules) denied() map[string]resolver.Source {
	denied := map[string]resolver.Source{}
	if r.safeMode() != "" {
		denied["statusline-setup"] = r.variable(safeModeVar).Source
	}
	for _, file := range r.files {
		for _, rule := range file.Permissions.Deny {
			if tool, name, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "("); tool == "Agent" || tool == "Task" {
				denied[name] = resolver.Source{Key: "permissions.deny", File: file.path}
			}
		}
	}
	return denied
}

// variable prefers the settings' env to the environment, as Claude Code does.
func (r settingsRules) variable(name string) resolver.Sourced[string] {
	for _, file := range r.files {
		if value := gjson.ParseBytes(file.Env[name]).String(); value != "" {
			return host.Setting(value, "env."+name, file.path)
		}
	}
	if value := r.getenv(name); value != "" {
		return host.Setting(value, name, "")
	}
	return resolver.Sourced[string]{}
}

// Effort applies, from the weakest: the variable, the cap, an administrator's lock, and the extra body.
func (r settingsRules) Effort(spawn host.Spawn) resolver.Sourced[resolver.Effort] {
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
		return host.Setting(resolver.Effort(level), body.Source.Key+"'s "+Param, body.Source.File)
	}
	return resolver.Sourced[resolver.Effort]{}
}

func (r settingsRules) lock() resolver.Sourced[resolver.Effort] {
	for _, file := range r.files {
		if file.owner == administrator && file.Locked.Rank() >= 0 {
			return host.Setting(file.Locked, "lockedEffortLevel", file.path)
		}
	}
	return resolver.Sourced[resolver.Effort]{}
}

// limit gives the lowest cap of any file. The two local files of a subfolder and its repository count as one.
func (r settingsRules) limit(model resolver.Model) (lowest resolver.Sourced[resolver.Effort]) {
	locals := slices.DeleteFunc(slices.Clone(r.files), func(file settingsFile) bool { return !file.isLocal() })
	for _, file := range r.files {
		asOne := []settingsFile{file}
		if file.isLocal() {
			asOne = locals
		}
		limit := r.capIn(asOne, modelID(cmp.Or(model, "default")))
		if limit.Value.Rank() >= 0 && (!lowest.IsSet() || limit.Value.Rank() < lowest.Value.Rank()) {
			lowest = limit
		}
	}
	return lowest
}

// capIn lets the model's own cap replace the general one.
func (r settingsRules) capIn(files []settingsFile, id resolver.Model) resolver.Sourced[resolver.Effort] {
	var general, own resolver.Sourced[resolver.Effort]
	for _, file := range slices.Backward(files) {
		if file.Cap != "" {
			general = host.Setting(file.Cap, capKey, file.path)
		}
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if level := file.ModelSettings[name].Cap; level != "" && r.means(name, id) {
				own = host.Setting(level, "modelSettings."+string(name)+"."+capKey, file.path)
			}
		}
	}
	return cmp.Or(own, general)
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

func (r settingsRules) modsOff() string {
	if ours := r.enablement(host.ExtensionName + "@skills-dir"); ours.IsSet() && !ours.Value {
		return ours.Source.String() + " is false"
	}
	if safe := r.safeMode(); safe != "" {
		return safe
	}
	for _, file := range r.files {
		isRestricted := file.AllowManagedHooksOnly || file.StrictKnownMarketplaces != nil || file.locks("skills") ||
			file.locks("hooks")
		if file.owner == administrator && isRestricted {
			return file.path + " allows only the administrator's own"
		}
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

// safeMode names the variable that turns it on, or gives "".
func (r settingsRules) safeMode() string {
	if safe := r.variable(safeModeVar); host.IsOn(safe.Value) {
		return safe.Source.String() + " is set"
	}
	return ""
}
