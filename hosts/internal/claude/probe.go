package claude

import (
	"slices"

	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

func probe() hostdef.Probe {
	return hostdef.Probe{
		Command:          probeCommand,
		Spawn:            spawnCall,
		SessionHasEffort: true,
		PluginFiles:      pluginFiles,
	}
}

func probeCommand(run hostdef.ProbeRun) (args, env []string) {
	args = []string{"-p", run.Prompt, "--no-session-persistence", "--strict-mcp-config"}
	if !run.Live {
		args = append(args, "--settings", `{"disableAllHooks":true}`)
	}
	return append(args, Host().Argv(run.Effort)...), []string{
		"ANTHROPIC_BASE_URL=" + run.URL,
		"ANTHROPIC_VERTEX_BASE_URL=" + run.URL,
		"ANTHROPIC_VERTEX_PROJECT_ID=recorder",
		"CLAUDE_CODE_SKIP_VERTEX_AUTH=1",
		"CLOUD_ML_REGION=global",
		"ANTHROPIC_API_KEY=" + hostdef.DummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1",
	}
}

func spawnCall(request hostdef.SpawnRequest, offered []string) (hostdef.ToolCall, bool) {
	arguments := struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Agent       string `json:"subagent_type"`
		Background  bool   `json:"run_in_background"`
	}{Description: request.ID, Prompt: request.Prompt, Agent: request.Agent}
	return hostdef.ToolCall{Name: "Agent", Arguments: text.JSON(arguments)}, slices.Contains(offered, "Agent")
}

// pluginFiles makes a folder under skills/ a plugin.
func pluginFiles(plugin string) (agentsDir string, files map[string]string) {
	dir := "skills/" + templates.FileName(plugin)
	manifest := text.JSON(map[string]string{"name": plugin})
	return dir + "/" + hostdef.AgentsFolder, map[string]string{dir + "/.claude-plugin/plugin.json": string(manifest)}
}
