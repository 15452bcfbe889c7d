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

// This file has helpers for the hosts whose extension is a hook: a shell command that the host runs before each spawn,
// and that may rewrite the arguments of the spawning tool call.

const (
	// HookTimeoutSeconds is how long a host should wait for the hook.
	HookTimeoutSeconds = 5
	effortArgument     = "reasoning_effort"
)

// POSIXCommand returns the shell command that runs `program hook HOST`.
//
// A host treats a failure or a partial answer as a refusal of the spawn. So the command always exits 0, and prints the
// program's output only if the program succeeded. The program's path is passed to the script as an argument, so that
// the user's own shell, whichever it is, has only quoted words to parse.
func POSIXCommand(program string, host resolver.Runtime) string {
	script := `answer=$("$0" hook ` + string(host) + ` 2>/dev/null) && printf %s "$answer"; exit 0`
	return "/bin/sh -c " + text.QuotePOSIX(script) + " " + text.QuotePOSIX(program)
}

// PowerShellCommand is like [POSIXCommand], but for PowerShell.
func PowerShellCommand(program string, host resolver.Runtime) string {
	return "try { $answer = & " + text.QuotePowerShell(program) + " hook " + string(host) +
		"; if ($LASTEXITCODE -eq 0) { $answer } } catch { }; exit 0"
}

// QuestionOf builds a Question from the arguments of a spawning tool call that was made in dir. The hosts with hooks
// use the same names for all arguments but the task, whose name is taskArgument.
func QuestionOf(dir string, arguments map[string]json.RawMessage, taskArgument string) Question {
	argument := func(name string) (value string) {
		_ = json.Unmarshal(arguments[name], &value) // an argument that is missing, or is not a string, is empty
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

// ArgumentsWith returns the arguments of the call that q was built from, with the answer's effort and model set. It
// includes the unchanged arguments, because the host replaces them all.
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

// EncodeASCII encodes value as JSON with every non-ASCII character escaped, so that a console's code page cannot garble
// it on the way back to the host.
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
