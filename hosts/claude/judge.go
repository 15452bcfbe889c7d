package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// startJudge starts a restricted session in an empty folder, so that an @path in the prompt has no file to pull in.
func startJudge(s host.Surroundings, trial host.Trial, instructions, schema string) host.Start {
	rules, _ := readRules(s)
	settings, _ := rules.settingsForTrial(s, trial) // the trials have had the same warnings
	path := filepath.Join(trial.Private, "settings.json")
	args := []string{
		"-p", "--output-format", "json", "--restricted", "--strict-mcp-config", "--tools", "", "--no-session-persistence",
		"--system-prompt", instructions, "--json-schema", schema, "--model", string(trial.Model), "--effort", "high",
		"--settings", path,
	}
	if trial.Budget > 0 {
		args = append(args, "--max-budget-usd", strconv.FormatFloat(trial.Budget, 'f', -1, 64))
	}
	return host.Start{
		Args:  args,
		Stdin: trial.Prompt,
		Files: map[string]string{path: string(text.JSON(settings))},
	}
}

// readJudge reads the result. After a reply in prose, Claude Code exits 0 with no structured output.
func readJudge(stdout string) host.Report {
	result := resultIn(stdout)
	report := host.Report{
		Answer:       result.Get("structured_output").Raw,
		Cost:         believedCost(result),
		Requests:     []host.Usage{},
		IsOverBudget: result.Get("subtype").Str == "error_max_budget_usd",
	}
	for model, usage := range result.Get("modelUsage").ForEach {
		report.Requests = append(report.Requests, host.Usage{Model: resolver.Model(model.Str), Tokens: logs.Tokens{
			Input:      usage.Get("inputTokens").Int(),
			Output:     usage.Get("outputTokens").Int(),
			CacheRead:  usage.Get("cacheReadInputTokens").Int(),
			CacheWrite: usage.Get("cacheCreationInputTokens").Int(),
		}})
	}
	if isTooLong(result.Get("result").Str) && report.Answer == "" {
		report.Failure = "the answers are too long for the judge"
	} else if report.Answer == "" {
		report.Fault = fmt.Sprintf("it gave no judgment: %.200s", cmp.Or(result.Get("result").Str, result.Get("subtype").Str))
	}
	return report
}
