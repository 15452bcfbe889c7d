package copilot

import (
	"encoding/json"

	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
)

func live() *hostdef.Live {
	return &hostdef.Live{
		Extension:  extension,
		Read:       readQuestion,
		Write:      writeAnswer,
		BeatsFiles: true,
		Unreached:  "an agent with an effortLevel in your settings.json, which it leaves alone",
	}
}

func extension(program string) hostdef.Extension {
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
		Bash:       hostdef.POSIXCommand(program, "copilot"),
		PowerShell: hostdef.PowerShellCommand(program, "copilot"),
		Timeout:    hostdef.PatienceSeconds,
	}}}}
	return hostdef.Extension{Files: map[string]string{"hooks/" + hostdef.ExtensionName + ".json": text.IndentedJSON(file)}}
}

func readQuestion(input []byte) (hostdef.Question, error) {
	var event struct {
		Cwd      string
		ToolArgs map[string]json.RawMessage
	}
	err := json.Unmarshal(input, &event)
	return hostdef.QuestionOf(event.Cwd, event.ToolArgs, "prompt"), err
}

func writeAnswer(question hostdef.Question, answer hostdef.Answer) []byte {
	return hostdef.EncodeASCII(
		map[string]map[string]json.RawMessage{"modifiedArgs": hostdef.ArgumentsWith(question, answer)},
	)
}
