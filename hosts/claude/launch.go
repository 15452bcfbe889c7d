package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

type launcher struct{}

func argv(level resolver.Effort) []string { return []string{"--effort", string(level)} }

// Command passes the effort too, because --agent ignores the one in the file.
func (launcher) Command(call host.Call) ([]string, string) {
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
			return host.CheckHostArguments, true
		}
	}
	return "", false
}

// readReport looks for refused tools itself, since a run that had one still counts as a success.
func readReport(stdout string) host.Report {
	result := gjson.Parse(stdout)
	if result.IsArray() { // as it is under --verbose
		result = result.Get(`@reverse|#(type=="result")`)
	}
	report := host.Report{Answer: result.Get("result").Str}
	if cost := result.Get("total_cost_usd"); cost.Type == gjson.Number {
		report.Cost = &cost.Num
	}
	switch refused := result.Get("permission_denials.0.tool_name"); {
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
