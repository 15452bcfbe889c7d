package codex

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

func probe() host.Probe {
	return host.Probe{
		Command:          probeCommand,
		Spawn:            spawnCall,
		Complaints:       complaints,
		SessionHasEffort: true,
		// A spawn that succeeds returns JSON, and one that is refused returns plain text.
		Started: func(result string) bool { return strings.HasPrefix(result, "{") },
	}
}

func probeCommand(run host.ProbeRun) (args, env []string) {
	args = append([]string{"exec", "--skip-git-repo-check", "--json"}, Host().Argv(run.Effort)...)
	if run.Live {
		// This is safe because the throwaway home has our hook and no other.
		args = append(args, "--dangerously-bypass-hook-trust")
	} else {
		// A live run cannot be ephemeral, because the hook reads the session's log.
		args = append(args, "-c", "features.hooks=false", "--ephemeral")
	}
	args = append(args, recorderArgs(run.URL)...)
	args = append(args, "-c", fmt.Sprintf("agents.max_threads=%d", run.Agents+1))
	if run.Inline != "" {
		args = append(args, "-c", "model_catalog_json="+string(text.JSON(run.Inline)))
	}
	return append(args, run.Prompt), []string{"RECORDER_KEY=" + host.DummyKey}
}

// recorderArgs returns the arguments that send every request to the recorder, and turn off all other traffic.
func recorderArgs(url string) (args []string) {
	for _, option := range []string{
		"model_provider=recorder",
		"model_providers.recorder.name=recorder",
		"model_providers.recorder.base_url=" + url + "/v1",
		"model_providers.recorder.env_key=RECORDER_KEY",
		"model_providers.recorder.wire_api=responses",
		"model_providers.recorder.request_max_retries=0",
		"model_providers.recorder.stream_max_retries=0",
		"cli_auth_credentials_store=ephemeral",
		"check_for_update_on_startup=false",
		"analytics.enabled=false",
		"feedback.enabled=false",
		"features.plugins=false",
		"features.apps=false",
		"features.shell_snapshot=false",
	} {
		args = append(args, "-c", option)
	}
	return args
}

// spawnCall returns the call that spawns an agent. Codex has two versions of the tool, and the session's model
// determines which one is offered.
func spawnCall(request host.SpawnRequest, offered []string) (host.ToolCall, bool) {
	arguments := map[string]string{"agent_type": request.Agent, "message": request.Prompt}
	namespace := "multi_agent_v1"
	if slices.Contains(offered, "collaboration") {
		namespace = "collaboration"
		arguments["task_name"] = request.ID
		arguments["fork_turns"] = "none"
	}
	return host.ToolCall{Namespace: namespace, Name: "spawn_agent", Arguments: text.JSON(arguments)}, len(offered) > 0
}

// complaints returns the messages of the error events in the output of codex exec --json.
func complaints(stdout string) []string {
	var messages []string
	for line := range strings.Lines(stdout) {
		var event struct {
			Item struct{ Type, Message string }
		}
		if json.Unmarshal([]byte(line), &event) == nil && event.Item.Type == "error" {
			messages = append(messages, event.Item.Message)
		}
	}
	return messages
}
