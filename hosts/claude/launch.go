package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	stdin = call.Prompt
	if strings.HasPrefix(stdin, "/") {
		// Claude Code could read the prompt as a slash command, and then exit 0 without making a request.
		stdin = " " + stdin
	}
	return slices.Concat(args, []string{"-p"}, call.Extra), stdin
}

func (launcher) OverridingVars() []string { return []string{effortVar} }

func (launcher) DiagnoseFailure(stderr string) (string, bool) {
	for line := range strings.Lines(stderr) {
		isAboutArguments := strings.Contains(line, "option '") || strings.Contains(line, "argument")
		if strings.HasPrefix(line, "error: ") && isAboutArguments {
			return host.CheckHostArguments, true
		}
	}
	return "", false
}

// readReport parses the output of --output-format json. It checks for refused tools, because Claude Code reports a run
// as a success even if it was refused one.
func readReport(stdout string) host.Report {
	result := gjson.Parse(stdout)
	if result.IsArray() { // --verbose prints an array of all events
		result = result.Get(`@reverse|#(type=="result")`)
	}
	report := host.Report{Answer: result.Get("result").Str}
	if cost := result.Get("total_cost_usd"); cost.Type == gjson.Number {
		report.Cost = &cost.Num
	}
	refused := result.Get("permission_denials.0.tool_name")
	switch {
	case report.Cost == nil:
		report.Fault = "it printed no result"
	case refused.Exists():
		report.Fault = "it was refused the tool " + refused.Str +
			"; allow that after --, as with --permission-mode acceptEdits"
	case result.Get("is_error").Bool():
		report.Fault = "it ended with an error: " + cmp.Or(report.Answer, result.Get("subtype").Str)
	}
	return report
}
