package live

import (
	"encoding/json"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

type copilot struct{ trusted }

func (copilot) Extension(program string) Extension {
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
		Bash:       posixCommand(program, "copilot"),
		PowerShell: powerShellCommand(program, "copilot"),
		Timeout:    patienceSeconds,
	}}}}
	return Extension{Files: map[string]string{"hooks/" + hosts.ExtensionName + ".json": string(encode(file, "  ")) + "\n"}}
}

func (copilot) Read(input []byte) (Question, error) {
	var event struct {
		Cwd      string
		ToolArgs map[string]json.RawMessage
	}
	err := json.Unmarshal(input, &event)
	return questionOf(event.Cwd, event.ToolArgs, "prompt"), err
}

func (copilot) Answer(question Question, level resolver.Effort) []byte {
	return encodeASCII(map[string]map[string]json.RawMessage{"modifiedArgs": question.argumentsWith(level)})
}

func (copilot) BeatsFiles() bool { return true }

func (copilot) Unreached() string {
	return "an agent with an effortLevel in your settings.json, which it leaves alone"
}
