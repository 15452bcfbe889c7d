package hosts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	claudeEffortKey = "effort"
	claudeEffortVar = "CLAUDE_CODE_EFFORT_LEVEL"
	claudeDir       = ".claude"
)

func claude() *Host {
	return &Host{
		ID: resolver.Claude, Title: "Claude Code", Program: "claude", Default: true,
		globalDir: claudeDir, movers: []mover{{variable: "CLAUDE_CONFIG_DIR"}}, LocalDir: claudeDir, Suffix: ".md",
		EffortKey: claudeEffortKey, PromptKey: "body", Param: "output_config.effort", Propagation: "frontmatter",
		OverrideVar: claudeEffortVar,

		format: markdown{}, render: renderClaude, ownTemplates: true,
		argv: flag("--effort"), Launch: launchClaude, overrides: claudeOverrides,
		ladder: func(resolver.Model) resolver.Ladder { return resolver.Span(resolver.Low, resolver.Max) },
		sends:  claudeSends,
		suits:  func(m resolver.Model) bool { return isClaudeName(m) || m.IsInherit() },
		Probe: Probe{
			Command: claudeProbeCommand, Spawn: claudeSpawn, SessionHasEffort: true,
			unsafeKeys: []string{"hooks", "mcpServers", "isolation", "background"},
		},
	}
}

func isClaudeName(model resolver.Model) bool {
	return model.IsAlias() || strings.Contains(strings.ToLower(string(model)), "claude")
}

func claudeSends(model resolver.Model) (resolver.Ladder, bool) {
	id := strings.ReplaceAll(strings.ToLower(string(model)), ".", "-")
	names := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(id, part) })
	}
	switch {
	case names("opus-4-6", "sonnet-4-6"):
		return resolver.Ladder{resolver.Low, resolver.Medium, resolver.High, resolver.Max}, true
	case names("opus-4-5"):
		return resolver.Span(resolver.Low, resolver.High), true
	}
	return nil, names("sonnet-4-5", "haiku-4-5", "sonnet-4-2025", "claude-3-")
}

func renderClaude(t templates.Template, s Setup) (Text, []string) {
	var notes []string
	if name := norm.NFKC.String(t.Name); strings.HasPrefix(name, "-") || strings.Contains(name, ":") {
		notes = append(notes, "Claude Code will not load the agent, because its name starts with - or holds a colon of some kind; rename it")
	}
	return markdownFile(claudeEffortKey, s, t.Header(string(s.Pin)), t.Body), notes
}

// launchClaude passes the effort too, because --agent ignores the one in the file.
func launchClaude(call Call) ([]string, string) {
	args := append([]string{"--agent", call.Agent.Name}, claude().Argv(call.Effort)...)
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	if strings.HasPrefix(call.Prompt, "/") {
		call.Prompt = " " + call.Prompt // or it could be taken for a slash command, which exits 0 with no request
	}
	return slices.Concat(args, []string{"-p"}, call.Extra), call.Prompt
}

func claudeOverrides(s Surroundings) []string {
	const beats = "%s is %.40q, which beats every agent's effort on Claude Code; remove it"
	var warnings []string
	if level := s.Getenv(claudeEffortVar); level != "" {
		warnings = append(warnings, fmt.Sprintf(beats, claudeEffortVar, level))
	}
	paths := []string{filepath.Join(s.GlobalDir, "settings.json")}
	if s.Project != "" {
		paths = append(paths, filepath.Join(s.Project, claudeDir, "settings.json"), filepath.Join(s.Project, claudeDir, "settings.local.json"))
	}
	for _, path := range paths {
		var settings struct {
			Env struct {
				Level string `json:"CLAUDE_CODE_EFFORT_LEVEL"`
			} `json:"env"`
			Cap string `json:"maxEffortLevel"`
		}
		// Settings that Claude Code cannot read override nothing.
		_ = json.Unmarshal(bytes.TrimPrefix(s.ReadFile(path), []byte(byteOrderMark)), &settings)
		if settings.Env.Level != "" {
			warnings = append(warnings, fmt.Sprintf(beats, path+": env."+claudeEffortVar, settings.Env.Level))
		}
		if settings.Cap != "" && resolver.Effort(settings.Cap) != resolver.Max {
			warnings = append(warnings, fmt.Sprintf("%s: maxEffortLevel caps every agent at %.40q; raise or remove it", path, settings.Cap))
		}
	}
	return warnings
}

func claudeProbeCommand(run ProbeRun) (args, env []string) {
	args = []string{"-p", run.Prompt, "--no-session-persistence", "--strict-mcp-config", "--settings", `{"disableAllHooks":true}`}
	return append(args, claude().Argv(run.Effort)...), []string{
		"ANTHROPIC_BASE_URL=" + run.URL, "ANTHROPIC_API_KEY=" + DummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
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
