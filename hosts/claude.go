package hosts

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	claudeEffortVar = "CLAUDE_CODE_EFFORT_LEVEL"
	claudeDir       = ".claude"
	claudeParam     = "output_config.effort"
)

func claude() *Host {
	carrier := fileKey("effort")
	carrier.Param = claudeParam
	return define(Host{
		ID:        resolver.Claude,
		Title:     "Claude Code",
		Program:   "claude",
		Default:   true,
		LocalDir:  claudeDir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout:    Layout{Subfolders: true, LastWins: true},
		BuiltIn: append(builtIn("general-purpose", "Explore", "Plan", "claude", "fork"),
			BuiltIn{Name: "statusline-setup", Model: "sonnet"}),
		home:    homeFolder{claudeDir, []dirVariable{{name: "CLAUDE_CONFIG_DIR"}}},
		format:  markdown{},
		models:  claudeModels(),
		dialect: claudeDialect{},
	})
}

type claudeDialect struct{}

func (claudeDialect) suits(model resolver.Model) bool {
	return isClaudeName(model) || model.IsInherit()
}

func claudeTakesName(name string) bool {
	name = norm.NFKC.String(name)
	return !strings.HasPrefix(name, "-") && !strings.Contains(name, ":")
}

func (claudeDialect) nameFor(t templates.Template) string {
	if t.Format == templates.ClaudeFormat || claudeTakesName(t.Name) {
		return t.Name
	}
	return t.FileName
}

func (claudeDialect) nameOf(file File, withinAgents string) (name, dropped string) {
	if !claudeTakesName(file.Name) {
		return file.Name, "its name starts with - or holds a colon"
	}
	return namedAndDescribed(file, withinAgents)
}

func (claudeDialect) render(t templates.Template, s Setup) (Text, []string) {
	if t.Format != templates.ClaudeFormat {
		return markdownFile(s, identityLines(t, s)+claudeToolLines(t.Tools), t.Body), nil
	}
	var notes []string
	if !claudeTakesName(t.Name) {
		notes = append(notes,
			"Claude Code will not load the agent, because its name starts with - or holds a colon of some kind; rename it")
	}
	model := s.Pin
	switch {
	case s.Pin != "":
	case isOtherVendors(resolver.Model(t.Model)):
		t = t.WithoutModel()
		notes = append(notes, "the template's model is left out, because it is no id of Claude's")
	case t.ListsModels:
		model = resolver.Model(t.Model)
		notes = append(notes, "the first of the template's models is written, because Claude Code takes only one")
	}
	return markdownFile(s, t.Header(string(model)), t.Body), notes
}

func claudeToolLines(limit templates.Tools) string {
	lines := ""
	if limit.Listed {
		lines += templates.HeaderList("tools", limit.Allowed)
	}
	if len(limit.Disallowed) > 0 {
		lines += templates.HeaderList("disallowedTools", limit.Disallowed)
	}
	return lines
}

func (claudeDialect) argv(level resolver.Effort) []string { return []string{"--effort", string(level)} }

// Command passes the effort too, because --agent ignores the one in the file.
func (claudeDialect) Command(call Call) ([]string, string) {
	args := append([]string{"--agent", call.Agent.Name}, claude().Argv(call.Effort)...)
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	if strings.HasPrefix(call.Prompt, "/") {
		call.Prompt = " " + call.Prompt // or it could be taken for a slash command, which exits 0 with no request
	}
	return slices.Concat(args, []string{"-p"}, call.Extra), call.Prompt
}

func (claudeDialect) OverridingVars() []string { return []string{claudeEffortVar} }

func (claudeDialect) Mistake(stderr string) (string, bool) {
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "error: ") && (strings.Contains(line, "option '") || strings.Contains(line, "argument")) {
			return checkHostArguments, true
		}
	}
	return "", false
}

func (claudeDialect) probe() Probe {
	return Probe{
		Command:          claudeProbeCommand,
		Spawn:            claudeSpawn,
		SessionHasEffort: true,
		PluginFiles:      claudePluginFiles,
		unsafeKeys:       []string{"hooks", "mcpServers", "isolation", "background"},
	}
}

func claudeProbeCommand(run ProbeRun) (args, env []string) {
	args = []string{"-p", run.Prompt, "--no-session-persistence", "--strict-mcp-config"}
	if !run.Live {
		args = append(args, "--settings", `{"disableAllHooks":true}`)
	}
	return append(args, claude().Argv(run.Effort)...), []string{
		"ANTHROPIC_BASE_URL=" + run.URL,
		"ANTHROPIC_API_KEY=" + DummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1",
	}
}

func claudeSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Agent       string `json:"subagent_type"`
		Background  bool   `json:"run_in_background"`
	}{Description: request.ID, Prompt: request.Prompt, Agent: request.Agent}
	return ToolCall{Name: "Agent", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "Agent")
}

// claudePluginFiles makes a folder under skills/ a plugin.
func claudePluginFiles(plugin string) (agentsDir string, files map[string]string) {
	dir := "skills/" + templates.FileName(plugin)
	manifest := encodeJSON(map[string]string{"name": plugin})
	return dir + "/" + AgentsFolder, map[string]string{dir + "/.claude-plugin/plugin.json": string(manifest)}
}
