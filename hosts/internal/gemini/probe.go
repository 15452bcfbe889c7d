package gemini

import (
	"slices"

	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
)

func probe() hostdef.Probe {
	return hostdef.Probe{
		Command:       probeCommand,
		Spawn:         spawnCall,
		LevelOfBudget: levelOfBudget,
		Settings: `{"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`,
	}
}

func probeCommand(run hostdef.ProbeRun) (args, env []string) {
	return []string{"--model", "gemini-3.1-pro-preview", "-p", run.Prompt}, []string{
		"GEMINI_API_KEY=" + hostdef.DummyKey,
		"GOOGLE_GEMINI_BASE_URL=" + run.URL,
		"GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_CLI_NO_RELAUNCH=true",
	}
}

func spawnCall(request hostdef.SpawnRequest, offered []string) (hostdef.ToolCall, bool) {
	arguments := map[string]string{"agent_name": request.Agent, "prompt": request.Prompt}
	call := hostdef.ToolCall{Name: "invoke_agent", Arguments: text.JSON(arguments)}
	return call, slices.Contains(offered, call.Name)
}
