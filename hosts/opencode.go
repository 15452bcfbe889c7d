package hosts

import (
	"path"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const opencodeEffortKey = "variant"

func opencode() *Host {
	return &Host{
		ID: "opencode", Title: "OpenCode", Program: "opencode",
		globalDir: ".config/opencode", LocalDir: ".opencode", Suffix: ".md",
		movers:    []mover{{variable: "OPENCODE_CONFIG_DIR"}, {variable: "XDG_CONFIG_HOME", within: "opencode"}},
		EffortKey: opencodeEffortKey, FastKey: "speed or serviceTier", PromptKey: "body",
		Param: opencodeEffortKey, Propagation: "frontmatter",

		format: markdown{}, render: renderOpenCode,
		argv:   flag("--variant"),
		ladder: opencodeVariants, needsPin: true,
		suits: func(m resolver.Model) bool {
			provider, id, _ := strings.Cut(string(m), "/")
			return provider != "" && id != ""
		},
		fastMode: func(m resolver.Model) bool { return opencodeFastLine(m) != "" },
		Probe: Probe{
			Command: opencodeProbeCommand, Spawn: opencodeSpawn, LevelOfBudget: opencodeLevelOfBudget,
			Reaches:    func(m resolver.Model) bool { return m == "" || opencodeFastLine(m) != "" },
			unsafeKeys: []string{"hooks", "mcpServers", "mcp"},
		},
	}
}

// opencodeFastLines has the providers that we know, each with the line that turns fast mode on.
func opencodeFastLines() map[string]string {
	return map[string]string{"anthropic": "speed: fast\n", "openai": "serviceTier: priority\n", "google": "serviceTier: priority\n"}
}

func opencodeFastLine(model resolver.Model) string {
	provider, _, _ := strings.Cut(string(model), "/")
	return opencodeFastLines()[provider]
}

// opencodeVariants is from `opencode models --verbose`. The first glob that fits wins.
func opencodeVariants(model resolver.Model) resolver.Ladder {
	const minimal, low, medium, high, xhigh, highest = resolver.Minimal, resolver.Low, resolver.Medium, resolver.High, resolver.XHigh, resolver.Max
	for _, row := range []struct {
		globs  string
		ladder resolver.Ladder
	}{
		{"anthropic/claude-haiku-4-5* anthropic/claude-sonnet-4-5* google/gemini-2.5-*", resolver.Ladder{high, highest}},
		{"anthropic/claude-opus-4-5* openai/gpt-5.1 openai/o3 google/gemini-3.1-pro-preview", resolver.Span(low, high)},
		{"anthropic/claude-opus-4-6 anthropic/claude-sonnet-4-6", resolver.Ladder{low, medium, high, highest}},
		{"anthropic/claude-opus-4-[78]* anthropic/claude-*-5* openai/gpt-5.6* openai/gpt-6-* openai/gpt-6.*", resolver.Span(low, highest)},
		{"openai/gpt-5.[245]-pro", resolver.Span(medium, xhigh)},
		{"openai/gpt-5.[2-5]*", resolver.Span(low, xhigh)},
		{"openai/gpt-5 openai/gpt-5-mini openai/gpt-5-nano google/gemini-3-flash-preview google/gemini-3.[56]-flash*", resolver.Span(minimal, high)},
	} {
		for glob := range strings.FieldsSeq(row.globs) {
			if fits, _ := path.Match(glob, string(model)); fits {
				return row.ladder
			}
		}
	}
	return nil
}

// opencodeLevelOfBudget reads the two variants of the models that take a thinking budget.
func opencodeLevelOfBudget(tokens int) resolver.Effort {
	const highBudget = 16000
	if tokens > highBudget {
		return resolver.Max
	}
	return resolver.High
}

// renderOpenCode writes no Claude key: tools or color would invalidate the user's whole config.
func renderOpenCode(t templates.Template, s Setup) (Text, []string) {
	header := identityLines(t, s) + "mode: subagent\n"
	if s.Fast {
		header += opencodeFastLine(s.Pin)
	}
	notes := toolNotes(t.Tools)
	if t.Tools.Limited() {
		header += opencodeDenials(t.Tools)
		notes = append(notes, "the tool limit covers only built-in tools; others, such as MCP tools, stay on")
	}
	return markdownFile(opencodeEffortKey, s, header, t.Body), notes
}

// opencodeDenials never writes allow, which would override the user's own global deny.
func opencodeDenials(tools templates.Tools) string {
	denials := ""
	for _, tool := range []string{"read", "grep", "glob", "edit", "bash", "webfetch", "websearch", "task", "skill", "todowrite"} {
		if !grants(tools, tool) {
			denials += "  " + tool + ": deny\n"
		}
	}
	if denials == "" {
		return ""
	}
	return "permission:\n" + denials
}

func opencodeProbeCommand(run ProbeRun) (args, env []string) {
	type provider struct {
		Options map[string]string `json:"options"`
	}
	providers := map[string]provider{}
	for name := range opencodeFastLines() {
		providers[name] = provider{map[string]string{"baseURL": run.URL + "/v1", "apiKey": DummyKey}}
	}
	config := encodeJSON(map[string]map[string]provider{"provider": providers})
	env = []string{"OPENCODE_PURE=1", "npm_config_offline=true", "OPENCODE_CONFIG_CONTENT=" + string(config)}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE", "PROJECT_CONFIG"} {
		env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
	}
	return []string{"run", "--model", "anthropic/claude-opus-4-8", "--title", "verify", run.Prompt}, env
}

func opencodeSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{"description": request.ID, "prompt": request.Prompt, "subagent_type": request.Agent}
	return ToolCall{Name: "task", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "task")
}
