package copilot

import (
	"slices"

	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
)

func probe() hostdef.Probe {
	return hostdef.Probe{
		Command:          probeCommand,
		Spawn:            spawnCall,
		SessionHasEffort: true,
	}
}

func probeCommand(run hostdef.ProbeRun) (args, env []string) {
	// The flag lets the recorder's one kind of tool call, a spawn, through without a prompt.
	return append([]string{"--allow-all-tools", "-p", run.Prompt}, Host().Argv(run.Effort)...), []string{
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_MODEL=claude-opus-4-8",
		"COPILOT_PROVIDER_TYPE=anthropic",
		"COPILOT_PROVIDER_BASE_URL=" + run.URL,
		"COPILOT_PROVIDER_API_KEY=" + hostdef.DummyKey,
	}
}

func spawnCall(request hostdef.SpawnRequest, offered []string) (hostdef.ToolCall, bool) {
	arguments := map[string]string{
		"name":        request.ID,
		"description": request.ID,
		"prompt":      request.Prompt,
		"agent_type":  request.Agent,
		"mode":        "sync",
	}
	return hostdef.ToolCall{Name: "task", Arguments: text.JSON(arguments)}, slices.Contains(offered, "task")
}
