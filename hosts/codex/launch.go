package codex

import (
	"runtime"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// maxArgumentBytes keeps under Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 120 << 10

type launcher struct{}

func argv(level resolver.Effort) []string {
	return []string{"-c", effortKey + "=" + string(level)}
}

// Command gives exec the agent's instructions, since it cannot start as an agent.
// Where they cannot be an argument, they lead the prompt.
func (launcher) Command(call host.Call) ([]string, string) {
	args := append([]string{"exec"}, Host().Argv(call.Effort)...)
	stdin := call.Prompt
	instructions := encodeTOML(map[string]string{promptKey: call.Agent.Prompt})
	// On Windows npm's launcher is a batch file, whose command line is short and has no line breaks.
	if len(instructions) > maxArgumentBytes || runtime.GOOS == "windows" {
		stdin = call.Agent.Prompt + "\n\n" + stdin
	} else {
		args = append(args, "-c", strings.TrimSpace(strings.Replace(instructions, " = ", "=", 1)))
	}
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	// With no prompt among its arguments, exec reads stdin.
	return append(args, call.Extra...), stdin
}

func (launcher) OverridingVars() []string { return nil }

func (launcher) Mistake(stderr string) (string, bool) {
	switch {
	case strings.Contains(stderr, "--skip-git-repo-check was not specified"):
		return "it works only in a git repository; change to one, or end the command with -- --skip-git-repo-check", true
	case strings.Contains(stderr, "For more information, try '--help'"):
		return host.CheckHostArguments, true
	}
	return "", false
}
