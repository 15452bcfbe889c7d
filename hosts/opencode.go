package hosts

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

func opencode() *Host {
	dialect := opencodeDialect{name: "opencode"}
	host := dialect.describe("OpenCode")
	host.dialect = opencodeItself{dialect}
	return define(host)
}

// opencodeDialect also serves OpenCode's twins, which differ from it in name.
type opencodeDialect struct {
	basic
	name string
}

func (d opencodeDialect) variable(name string) string { return strings.ToUpper(d.name) + "_" + name }

func (d opencodeDialect) describe(title string) Host {
	carrier := fileKey("variant")
	carrier.NeedsPin = true
	return Host{
		ID:        resolver.Runtime(d.name),
		Title:     title,
		Program:   d.name,
		LocalDir:  "." + d.name,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout: Layout{
			// The host's own order between these two is not fixed, so the one that we do not write counts as the winner.
			Folders:         []string{"agent", AgentsFolder},
			Subfolders:      true,
			LastWins:        true,
			Merges:          true,
			GlobalWinsUnder: []string{d.variable("CONFIG_DIR")},
		},
		BuiltIn:  builtIn("explore", "general"),
		reserved: opencodePrimaries(),
		home: homeFolder{".config/" + d.name, []dirVariable{
			{name: d.variable("CONFIG_DIR")},
			{name: "XDG_CONFIG_HOME", within: d.name},
		}},
		format: markdown{},
		models: opencodeModels(),
	}
}

func opencodePrimaries() []string { return []string{"build", "plan", "compaction", "summary", "title"} }

func (opencodeDialect) suits(model resolver.Model) bool {
	provider, id, _ := strings.Cut(string(model), "/")
	return provider != "" && id != ""
}

func (opencodeDialect) nameOf(file File, withinAgents string) (name, dropped string) {
	return cmp.Or(file.Name, strings.TrimSuffix(withinAgents, ".md")), ""
}

// opencodeItself has the effort argument, which queries give for no twin, as gsd-core gives none.
type opencodeItself struct{ opencodeDialect }

func (opencodeItself) argv(level resolver.Effort) []string {
	return []string{"--variant", string(level)}
}

func (opencodeDialect) fastKey() string { return "speed or serviceTier" }

func (opencodeDialect) hasFastMode(model resolver.Model) bool { return opencodeFastLine(model) != "" }

// opencodeFastLines has the providers that we know, each with the line that turns fast mode on.
func opencodeFastLines() map[string]string {
	return map[string]string{
		"anthropic": "speed: fast\n",
		"openai":    "serviceTier: priority\n",
		"google":    "serviceTier: priority\n",
	}
}

func opencodeFastLine(model resolver.Model) string {
	provider, _, _ := strings.Cut(string(model), "/")
	return opencodeFastLines()[provider]
}

func (opencodeDialect) render(t templates.Template, s Setup) (Text, []string) {
	if t.Format != templates.OpenCodeFormat {
		return renderForOpenCode(t, s, nil)
	}
	header := t.Header(string(s.Pin))
	if s.Fast && !t.Has("speed") && !t.Has("serviceTier") {
		header += opencodeFastLine(s.Model)
	}
	return markdownFile(s, header, t.Body), nil
}

// renderForOpenCode writes no Claude key: tools or color would invalidate the user's whole config. It never writes
// allow, which would override the user's own global deny.
func renderForOpenCode(t templates.Template, s Setup, moreDenied []string) (Text, []string) {
	header := identityLines(t, s) + "mode: subagent\n"
	if s.Fast {
		header += opencodeFastLine(s.Pin)
	}
	if !t.Tools.Limited() {
		return markdownFile(s, header, t.Body), nil
	}
	table := templates.ToolTable()
	var denied []string
	for _, tool := range table {
		if !grantsCapability(t.Tools, table, tool.Can) {
			denied = append(denied, tool.OpenCode[0])
		}
	}
	if denied = append(slices.Compact(denied), moreDenied...); len(denied) > 0 {
		header += "permission:\n  " + strings.Join(denied, ": deny\n  ") + ": deny\n"
	}
	notes := append(narrowingNotes(t.Tools, table), oneEditToolNotes(t.Tools, table)...)
	notes = append(notes, "the tool limit covers only built-in tools; others, such as MCP tools, stay on")
	return markdownFile(s, header, t.Body), notes
}

func (d opencodeDialect) readSettings(s Surroundings) Settings {
	settings := Settings{rules: noRules{}}
	dirs := []string{s.GlobalDir}
	if s.Project != "" {
		dirs = []string{filepath.Join(s.Project, "."+d.name), s.Project, s.GlobalDir}
	}
	for _, dir := range dirs {
		for _, extension := range []string{".jsonc", ".json"} {
			settings.Roles = append(settings.Roles, opencodeRoles(s, filepath.Join(dir, d.name+extension))...)
		}
	}
	if pure := d.variable("PURE"); slices.Contains([]string{"1", "true"}, strings.ToLower(s.Getenv(pure))) {
		settings.ExtensionsOff = pure + " is set"
	}
	return settings
}

func opencodeRoles(s Surroundings, path string) []Role {
	agents := decodeSettings[struct {
		Agent map[string]struct {
			Model   resolver.Model
			Variant string
		}
	}](s.ReadFile(path)).Agent
	var roles []Role
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		if !slices.Contains(opencodePrimaries(), name) {
			source := resolver.Source{Key: "agent." + name, File: path}
			roles = append(roles, Role{name, path, agents[name].Model, agents[name].Variant, false, source})
		}
	}
	return roles
}

func (d opencodeDialect) probe() Probe {
	return Probe{
		Command:       d.probeCommand,
		Spawn:         opencodeSpawn,
		LevelOfBudget: opencodeLevelOfBudget,
		Reaches:       func(model resolver.Model) bool { return model == "" || opencodeFastLine(model) != "" },
		unsafeKeys:    []string{"hooks", "mcpServers", "mcp"},
	}
}

func (d opencodeDialect) probeCommand(run ProbeRun) (args, env []string) {
	type provider struct {
		Options map[string]string `json:"options"`
	}
	providers := map[string]provider{}
	for name := range opencodeFastLines() {
		providers[name] = provider{map[string]string{"baseURL": run.URL + "/v1", "apiKey": DummyKey}}
	}
	config := encodeJSON(map[string]map[string]provider{"provider": providers})
	env = []string{"npm_config_offline=true", d.variable("CONFIG_CONTENT") + "=" + string(config)}
	if !run.Live {
		env = append(env, d.variable("PURE=1"))
	}
	for feature := range strings.FieldsSeq("AUTOUPDATE MODELS_FETCH DEFAULT_PLUGINS LSP_DOWNLOAD SHARE PROJECT_CONFIG") {
		env = append(env, d.variable("DISABLE_"+feature+"=1"))
	}
	return []string{"run", "--model", "anthropic/claude-opus-4-8", "--title", "verify", run.Prompt}, env
}

func opencodeSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{"description": request.ID, "prompt": request.Prompt, "subagent_type": request.Agent}
	return ToolCall{Name: "task", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "task")
}
