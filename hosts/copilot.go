package hosts

import (
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const copilotEffortKey = "reasoning-effort"

func copilot() *Host {
	return &Host{
		ID: "copilot", Title: "Copilot CLI", Program: "copilot", GlobalWins: true,
		globalDir: ".copilot", movers: []mover{{variable: "COPILOT_HOME"}}, LocalDir: ".github", Suffix: ".agent.md",
		EffortKey: copilotEffortKey, PromptKey: "body", Param: copilotEffortKey, Propagation: "frontmatter",

		format: markdown{}, render: renderCopilot,
		argv:   flag("--reasoning-effort"),
		ladder: func(resolver.Model) resolver.Ladder { return resolver.Span(resolver.Low, resolver.Max) },
		suits:  func(m resolver.Model) bool { return !m.IsAlias() && !m.IsInherit() },
		Probe: Probe{
			Command: copilotProbeCommand, Spawn: copilotSpawn, SessionHasEffort: true,
			unsafeKeys: []string{"hooks", "mcp-servers", "mcpServers"},
		},
	}
}

func renderCopilot(t templates.Template, s Setup) (Text, []string) {
	header, notes := identityLines(t, s), toolNotes(t.Tools)
	if t.Tools.Limited() {
		allowed := t.Tools.Allowed
		if !t.Tools.Listed {
			allowed = []string{"Read", "Grep", "Glob", "Write", "Edit", "Bash", "WebFetch", "WebSearch", "Agent", "Skill", "TodoWrite"}
			notes = append(notes, "disallowedTools became a list of the built-in tools that remain, so MCP tools are off too")
		}
		header += templates.HeaderList("tools", slices.DeleteFunc(slices.Clone(allowed), func(tool string) bool {
			return strings.Contains(tool, "(") || !grants(t.Tools, tool)
		}))
	}
	return markdownFile(copilotEffortKey, s, header, t.Body), notes
}

func copilotProbeCommand(run ProbeRun) (args, env []string) {
	// The flag lets the recorder's one kind of tool call, a spawn, through without a prompt.
	return append([]string{"--allow-all-tools", "-p", run.Prompt}, copilot().Argv(run.Effort)...), []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-opus-4-8",
		"COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL=" + run.URL, "COPILOT_PROVIDER_API_KEY=" + DummyKey,
	}
}

func copilotSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{
		"name": request.ID, "description": request.ID, "prompt": request.Prompt, "agent_type": request.Agent, "mode": "sync",
	}
	return ToolCall{Name: "task", Arguments: encodeJSON(arguments)}, slices.Contains(offered, "task")
}
