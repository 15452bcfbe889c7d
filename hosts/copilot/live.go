package copilot

import (
	"encoding/json"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

func live() *host.Live {
	return &host.Live{
		Extension:  extension,
		Read:       readQuestion,
		Write:      writeAnswer,
		BeatsFiles: true,
		Unreached:  "an agent with an effortLevel in your settings.json, which it leaves alone",
	}
}

// extension returns a hooks file that asks program about each call of the task tool, which spawns an agent.
func extension(program string) host.Extension {
	type hook struct {
		Type       string `json:"type"`
		Matcher    string `json:"matcher"`
		Bash       string `json:"bash"`
		PowerShell string `json:"powershell"`
		Timeout    int    `json:"timeoutSec"`
	}
	file := struct {
		Version int               `json:"version"`
		Hooks   map[string][]hook `json:"hooks"`
	}{1, map[string][]hook{"preToolUse": {{
		Type:       "command",
		Matcher:    "task",
		Bash:       host.POSIXCommand(program, "copilot"),
		PowerShell: host.PowerShellCommand(program, "copilot"),
		Timeout:    host.HookTimeoutSeconds,
	}}}}
	return host.Extension{Files: map[string]string{"hooks/" + host.ExtensionName + ".json": text.IndentedJSON(file)}}
}

// readQuestion parses the preToolUse event that Copilot CLI sends to the hook.
func readQuestion(input []byte) (host.Question, error) {
	var event struct {
		Cwd      string
		ToolArgs map[string]json.RawMessage
	}
	err := json.Unmarshal(input, &event)
	return host.QuestionOf(event.Cwd, event.ToolArgs, "prompt"), err
}

// writeAnswer returns the hook output that rewrites the arguments of the spawn.
func writeAnswer(question host.Question, answer host.Answer) []byte {
	return host.EncodeASCII(
		map[string]map[string]json.RawMessage{"modifiedArgs": host.ArgumentsWith(question, answer)},
	)
}
