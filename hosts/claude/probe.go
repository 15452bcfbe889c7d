package claude

import (
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

func probe() host.Probe {
	return host.Probe{
		Command:          probeCommand,
		Spawn:            spawnCall,
		SessionHasEffort: true,
	}
}

// probeCommand points Anthropic's API and each cloud at the recorder, and turns off all other traffic, including every
// look-up of credentials. It disables hooks unless the run is to test the live extension.
func probeCommand(run host.ProbeRun) (args, env []string) {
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
		"METADATA_SERVER_DETECTION=none",
		"ANTHROPIC_BEDROCK_BASE_URL=" + run.URL,
		"AWS_ENDPOINT_URL=" + run.URL,
		"CLAUDE_CODE_SKIP_BEDROCK_AUTH=1",
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=" + host.DummyKey,
		"AWS_SECRET_ACCESS_KEY=" + host.DummyKey,
		"ANTHROPIC_FOUNDRY_BASE_URL=" + run.URL,
		"ANTHROPIC_FOUNDRY_API_KEY=" + host.DummyKey,
		"ANTHROPIC_API_KEY=" + host.DummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1",
	}
}

func spawnCall(request host.SpawnRequest, offered []string) (host.ToolCall, bool) {
	arguments := struct {
		Description string `json:"description"`
		Prompt      string `json:"prompt"`
		Agent       string `json:"subagent_type"`
		Background  bool   `json:"run_in_background"`
	}{Description: request.ID, Prompt: request.Prompt, Agent: request.Agent}
	return host.ToolCall{Name: "Agent", Arguments: text.JSON(arguments)}, slices.Contains(offered, "Agent")
}
