package claude

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// launcher implements host.Launcher.
type launcher struct{}

func effortArgs(level resolver.Effort) []string { return []string{"--effort", string(level)} }

// Command passes the effort as an argument, because claude --agent ignores the effort in the agent's file.
func (launcher) Command(call host.Call) (args []string, stdin string) {
	args = append([]string{"--agent", call.Agent.Name}, Host().Argv(call.Effort)...)
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	for _, skill := range call.Skills { // claude --agent does not preload them
		stdin += fmt.Sprintf("The skill %s, whose files are in %s:\n\n%s\n\n", skill.Name, skill.Dir,
			withPluginDir(skill.Text, call))
	}
	stdin += call.Prompt
	if strings.HasPrefix(stdin, "/") {
		// Claude Code could read the prompt as a slash command, and then exit 0 without making a request.
		stdin = " " + stdin
	}
	return slices.Concat(args, []string{"-p"}, call.Extra), stdin
}

func (launcher) OverridingVars() []string { return []string{effortVar} }

func (launcher) DiagnoseFailure(stdout, stderr string) (string, bool) {
	// The error of a failed request is printed in place of the answer.
	if strings.Contains(stdout, "There's an issue with the selected model") {
		return host.AdviseOnStatus("404")
	}
	if strings.Contains(stdout, "Please run /login") {
		return host.AdviseOnStatus("401")
	}
	if status := regexp.MustCompile(`API Error: \D{0,40}(\d{3})`).FindStringSubmatch(stdout); status != nil {
		return host.AdviseOnStatus(status[1])
	}
	for line := range strings.Lines(stderr) {
		isAboutArguments := strings.Contains(line, "option '") || strings.Contains(line, "argument")
		if strings.HasPrefix(line, "error: ") && isAboutArguments {
			return host.CheckHostArguments, true
		}
	}
	return "", false
}
