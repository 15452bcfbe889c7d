package gemini

import (
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

func probe() host.Probe {
	return host.Probe{
		Command:       probeCommand,
		Spawn:         spawnCall,
		LevelOfBudget: levelOfBudget,
	}
}

func probeCommand(run host.ProbeRun) (args, env []string) {
	return []string{"--model", "gemini-3.1-pro-preview", "-p", run.Prompt}, []string{
		"GEMINI_API_KEY=" + host.DummyKey,
		"GOOGLE_GEMINI_BASE_URL=" + run.URL,
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_CLI_NO_RELAUNCH=true",
	}
}

func spawnCall(request host.SpawnRequest, offered []string) (host.ToolCall, bool) {
	arguments := map[string]string{"agent_name": request.Agent, "prompt": request.Prompt}
	call := host.ToolCall{Name: "invoke_agent", Arguments: text.JSON(arguments)}
	return call, slices.Contains(offered, call.Name)
}
