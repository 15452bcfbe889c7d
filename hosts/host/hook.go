package host

import (
	"encoding/json"
	"fmt"
	"maps"
	"unicode"
	"unicode/utf16"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// This file has what the hosts share whose extension is a command that may rewrite the spawning call.

const (
	// HookTimeoutSeconds is how long a host waits for the command.
	HookTimeoutSeconds = 5
	effortArgument     = "reasoning_effort"
)

// POSIXCommand always exits 0, and prints only the whole answer of a program that did too: a host takes anything else
// for a refusal of the spawn. The path is an argument of the script, so the user's own shell parses only quotes.
func POSIXCommand(program string, host resolver.Runtime) string {
	script := `answer=$("$0" hook ` + string(host) + ` 2>/dev/null) && printf %s "$answer"; exit 0`
	return "/bin/sh -c " + text.POSIXWord(script) + " " + text.POSIXWord(program)
}

// PowerShellCommand is POSIXCommand for Windows.
func PowerShellCommand(program string, host resolver.Runtime) string {
	return "try { $answer = & " + text.PowerShellWord(program) + " hook " + string(host) +
		"; if ($LASTEXITCODE -eq 0) { $answer } } catch { }; exit 0"
}

// QuestionOf reads the arguments that both hosts give a spawn.
func QuestionOf(dir string, arguments map[string]json.RawMessage, taskArgument string) Question {
	argument := func(name string) (value string) {
		_ = json.Unmarshal(arguments[name], &value) // an absent one is empty
		return value
	}
	return Question{
		Agent:         argument("agent_type"),
		Dir:           dir,
		Model:         resolver.Model(argument("model")),
		Task:          argument(taskArgument),
		TaskName:      argument("task_name"),
		CallersEffort: resolver.Effort(argument(effortArgument)),
		arguments:     arguments,
	}
}

// ArgumentsWith gives every argument of the call, since the host replaces them all.
func ArgumentsWith(q Question, answer Answer) map[string]json.RawMessage {
	arguments := map[string]json.RawMessage{}
	maps.Copy(arguments, q.arguments)
	if answer.Effort != "" {
		arguments[effortArgument] = text.JSON(answer.Effort)
	}
	if answer.Model != "" {
		arguments["model"] = text.JSON(answer.Model)
	}
	return arguments
}

// EncodeASCII gives JSON that no console's code page can garble on its way back to the host.
func EncodeASCII[T any](value T) []byte {
	var ascii []byte
	for _, r := range string(text.JSON(value)) {
		if r <= unicode.MaxASCII {
			ascii = append(ascii, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return ascii
}
