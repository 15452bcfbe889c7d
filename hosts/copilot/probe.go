package copilot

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

func probeCommand(run host.ProbeRun) (args, env []string) {
	// --allow-all-tools lets a spawn run without asking for permission. The recorder calls no other tool.
	return append([]string{"--allow-all-tools", "-p", run.Prompt}, Host().Argv(run.Effort)...), []string{
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_MODEL=claude-opus-4-8",
		"COPILOT_PROVIDER_TYPE=anthropic",
		baseURLVar + "=" + run.URL,
		"COPILOT_PROVIDER_API_KEY=" + host.DummyKey,
	}
}

func spawnCall(request host.SpawnRequest, offered []string) (host.ToolCall, bool) {
	arguments := map[string]string{
		"name":        request.ID,
		"description": request.ID,
		"prompt":      request.Prompt,
		"agent_type":  request.Agent,
		"mode":        "sync",
	}
	return host.ToolCall{Name: "task", Arguments: text.JSON(arguments)}, slices.Contains(offered, "task")
}
