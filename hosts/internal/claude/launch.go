package claude

import (
	"slices"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

type launcher struct{}

func argv(level resolver.Effort) []string { return []string{"--effort", string(level)} }

// Command passes the effort too, because --agent ignores the one in the file.
func (launcher) Command(call hostdef.Call) ([]string, string) {
	args := append([]string{"--agent", call.Agent.Name}, Host().Argv(call.Effort)...)
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	if strings.HasPrefix(call.Prompt, "/") {
		call.Prompt = " " + call.Prompt // or it could be taken for a slash command, which exits 0 with no request
	}
	return slices.Concat(args, []string{"-p"}, call.Extra), call.Prompt
}

func (launcher) OverridingVars() []string { return []string{effortVar} }

func (launcher) Mistake(stderr string) (string, bool) {
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "error: ") && (strings.Contains(line, "option '") || strings.Contains(line, "argument")) {
			return hostdef.CheckHostArguments, true
		}
	}
	return "", false
}
