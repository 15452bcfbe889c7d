package codex

import (
	"runtime"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// maxArgumentBytes is a little below Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 120 << 10

// launcher implements host.Launcher.
type launcher struct{}

func effortArgs(level resolver.Effort) []string {
	return []string{"-c", effortKey + "=" + string(level)}
}

// Command passes the agent's instructions to codex exec as a config override, because exec cannot start as an agent. If
// the instructions do not fit in an argument, they go at the start of the prompt.
func (launcher) Command(call host.Call) ([]string, string) {
	args := append([]string{"exec"}, Host().Argv(call.Effort)...)
	stdin := call.Prompt
	instructions := encodeTOML(map[string]string{promptKey: call.Agent.Prompt})
	// On Windows, npm starts Codex through a batch file, whose command line must be short and on one line.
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

func (launcher) DiagnoseFailure(stderr string) (string, bool) {
	switch {
	case strings.Contains(stderr, "--skip-git-repo-check was not specified"):
		return "it works only in a git repository; change to one, or end the command with -- --skip-git-repo-check", true
	case strings.Contains(stderr, "For more information, try '--help'"):
		return host.CheckHostArguments, true
	}
	return "", false
}
