package claude

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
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

// A settingsFile has the keys of one settings file that affect agents.
type settingsFile struct {
	Env             map[string]json.RawMessage
	Model           resolver.Model
	AvailableModels []resolver.Model
	ModelOverrides  map[resolver.Model]resolver.Model
	EffortLevel     resolver.Effort
	Cap             resolver.Effort `json:"maxEffortLevel"`
	ModelSettings   map[resolver.Model]struct {
		EffortLevel resolver.Effort
		Cap         resolver.Effort `json:"maxEffortLevel"`
	}
	Permissions          struct{ Deny []string }
	DisableAllHooks      *bool
	EnabledPlugins       map[string]bool
	SkillOverrides       map[string]string
	DisableBundledSkills *bool

	// These keys count only in an administrator's file.
	Locked                  resolver.Effort `json:"lockedEffortLevel"`
	Sandbox                 json.RawMessage
	AllowManagedHooksOnly   bool
	StrictKnownMarketplaces json.RawMessage
	PluginOnly              json.RawMessage `json:"strictPluginOnlyCustomization"`

	settingsLocation `json:"-"`
}

// allowsOnlyPlugins reports whether this is an administrator's file that allows a kind of customization, such as
// "agents" or "hooks", only from approved plugins. The setting is either true or a list of kinds.
func (f settingsFile) allowsOnlyPlugins(kind string) bool {
	coversKind := func(item gjson.Result) bool { return item.Type == gjson.True || item.Str == kind }
	return f.owner == administrator && slices.ContainsFunc(gjson.ParseBytes(f.PluginOnly).Array(), coversKind)
}

// blocksUserExtensions reports whether this is an administrator's file that keeps the user's own extensions from
// loading.
func (f settingsFile) blocksUserExtensions() bool {
	if f.owner != administrator {
		return false
	}
	return f.AllowManagedHooksOnly || f.StrictKnownMarketplaces != nil ||
		f.allowsOnlyPlugins("skills") || f.allowsOnlyPlugins("hooks")
}

// deniedAgents returns the names of the agents that the file's permissions deny.
func (f settingsFile) deniedAgents() []string {
	var names []string
	for _, rule := range f.Permissions.Deny {
		tool, name, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
		if tool == "Agent" || tool == "Task" {
			names = append(names, name)
		}
	}
	return names
}

// settingsRules implements host.Rules from the settings files and the environment.
type settingsRules struct {
	files    []settingsFile // the strongest first
	getenv   func(string) string
	provider resolver.Sourced[provider]
	region   resolver.Sourced[string]
	ownNames map[resolver.Model]resolver.Model
}

// readRules reads the settings files. Claude Code ignores a whole file that is not strict JSON or has a value of the
// wrong type, so such a file only adds a warning.
func readRules(s host.Surroundings) (rules settingsRules, warnings []string) {
	rules.getenv = s.Getenv
	for _, location := range settingsLocations(s) {
		file := settingsFile{settingsLocation: location}
		content := text.TrimBOMBytes(s.ReadFile(location.path))
		if len(bytes.TrimSpace(content)) == 0 {
			continue
		}
		if json.Unmarshal(content, &file) != nil {
			warnings = append(warnings, location.path+": Claude Code ignores this whole file, because it has a comment, "+
				"a trailing comma or a value of the wrong type; fix it")
			continue
		}
		rules.files = append(rules.files, file)
	}
	state := settingsFile{settingsLocation: settingsLocation{stateFile(s), user}}
	state.Env = host.DecodeSettings[map[string]json.RawMessage](
		[]byte(gjson.GetBytes(s.ReadFile(state.path), "env").Raw),
	)
	rules.files = append(rules.files, state)
	rules.provider = rules.findProvider()
	rules.region = rules.findRegion(s)
	return rules, warnings
}

func readSettings(s host.Surroundings) host.Settings {
	rules, warnings := readRules(s)
	unprovable := rules.unmeasuredProvider()
	if pushed, applies := rules.pushedSettings(s); applies {
		rules.files = slices.Insert(rules.files, 0, pushed)
		unprovable = pushed.path + " has settings from your organization, which Claude Code applies only with a login"
	}
	rules.ownNames = rules.findOwnNames()
	plugins := rules.plugins(s)
	return host.Settings{
		Warnings:      append(warnings, rules.warnings()...),
		Plugins:       plugins,
		ExtensionsOff: rules.whyExtensionsOff(),
		Layers:        rules.layers(s, host.AgentsFolder),
		Rules:         rules,
		Fallback:      rules.fallback,
		NewSession:    rules.newSession,
		Disabled:      rules.disabledAgents(),
		BlocksModel:   rules.modelBlockedBy,
		AdjustModels:  rules.adjustModels,
		Unpredictable: rules.whyUnpredictable,
		OwnNames:      rules.ownNames,
		Gateway:       rules.gateway(),
		PaysByUse:     rules.provider.Source,
		Unprovable:    unprovable,
		Skills:        func() []host.Skill { return rules.skills(s, plugins) },
	}
}

// pushedSettings returns Claude Code's copy of the settings that an organization's server has pushed, and reports
// whether they affect agents here. They apply only on Anthropic's own API.
func (r settingsRules) pushedSettings(s host.Surroundings) (settingsFile, bool) {
	if r.provider.Value != direct || r.gateway().IsSet() {
		return settingsFile{}, false
	}
	path := filepath.Join(s.GlobalDir, "remote-settings.json")
	content := s.ReadFile(path)
	if content == nil {
		return settingsFile{}, false
	}
	file := host.DecodeSettings[settingsFile](content)
	maps.DeleteFunc(
		file.Env,
		func(name string, _ json.RawMessage) bool { return !slices.Contains(stagedVariables(), name) },
	)
	if len(file.Env) == 0 {
		file.Env = nil
	}
	if len(file.deniedAgents()) == 0 {
		file.Permissions.Deny = nil
	}
	applies := !reflect.ValueOf(file).IsZero()
	file.settingsLocation = settingsLocation{path, administrator}
	return file, applies
}

// layers returns the result of layersOf, with Distrust set on each layer that safe mode or an administrator turns off.
func (r settingsRules) layers(s host.Surroundings, folder string) []host.Layer {
	layers := layersOf(s, folder)
	if safe := r.safeMode(); safe != "" {
		for i := range layers {
			layers[i].Distrust = safe + ", so Claude Code loads only its own agents"
		}
	}
	for _, file := range r.files {
		for i := range layers {
			if file.allowsOnlyPlugins(folder) && !layers[i].IsForeign {
				layers[i].Distrust = "strictPluginOnlyCustomization in " + file.path + " allows only plugins' agents"
			}
		}
	}
	return layers
}

// disabledAgents returns the setting that turns each agent off, by the agent's name.
func (r settingsRules) disabledAgents() map[string]resolver.Source {
	denied := map[string]resolver.Source{}
	if r.safeMode() != "" {
		denied["statusline-setup"] = r.variable(safeModeVar).Source
	}
	for _, file := range r.files {
		for _, name := range file.deniedAgents() {
			denied[name] = resolver.Source{Key: "permissions.deny", File: file.path}
		}
	}
	return denied
}

// variable returns the value of an environment variable. As in Claude Code, a value under env in a settings file wins
// over the real environment.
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

// whyExtensionsOff returns the reason that Claude Code will not load the live extension, or "" if it will.
func (r settingsRules) whyExtensionsOff() string {
	if ours := r.pluginEnabled(host.ExtensionName + "@skills-dir"); ours.IsSet() && !ours.Value {
		return ours.Source.String() + " is false"
	}
	if safe := r.safeMode(); safe != "" {
		return safe
	}
	for _, file := range r.files {
		if file.blocksUserExtensions() {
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
		break // the strongest file that has the key decides
	}
	return ""
}

// safeMode returns a clause that names the setting which turned safe mode on, or "" if safe mode is off.
func (r settingsRules) safeMode() string {
	if safe := r.variable(safeModeVar); host.IsOn(safe.Value) {
		return safe.Source.String() + " is set"
	}
	return ""
}
