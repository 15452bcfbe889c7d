package claude

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

//go:embed trial.js
var trialScript string

// placeholders are the files that the sandbox puts a device in place of, wherever they are missing. Unless git ignores
// them, they show as changes, and `git add -A` fails.
const placeholders = `.bash_profile .bashrc .claude .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode
	.zprofile .zshrc`

func trials() *host.Trials {
	return &host.Trials{
		Start:        startTrial,
		Read:         readTrial,
		SpawnsAgent:  true,
		Replay:       replay(),
		SandboxNeeds: []string{"bwrap", "socat"},
		NeedlessArgs: []string{"--permission-mode acceptEdits", "--permission-mode default", "--permission-mode dontAsk"},
	}
}

// startTrial starts a session whose only act is to spawn the agent. A confined session ignores the user's settings,
// agents, skills and CLAUDE.md, so what the agent needs of those is passed in files of its own.
func startTrial(s host.Surroundings, trial host.Trial) host.Start {
	plugin := filepath.Join(trial.Shared, "trial")
	settingsPath := filepath.Join(trial.Private, "settings.json")
	rules, _ := readRules(s)
	settings, warnings := rules.settingsForTrial(s, trial)
	start := host.Start{
		Args:      []string{"-p", "--output-format", "json", "--no-session-persistence", "--plugin-dir", plugin},
		Stdin:     "Go.",
		Files:     pluginForTrial(plugin, trial),
		Warnings:  warnings,
		Leftovers: []string{projectFolder(s, trial.Copy), projectFolder(s, trial.Dir)},
	}
	if trial.Definition != "" {
		path := filepath.Join(trial.Private, "agents.json")
		start.Files[path] = string(text.JSON(sieve.Object{trial.Agent.Name: definitionOf(trial.Call)}))
		start.Args = append(start.Args, "--agents", path)
	}
	if trial.Access == host.Unconfined {
		// In auto mode, a call that no model has made starts nothing.
		start.Args = append(start.Args, "--permission-mode", "acceptEdits")
	} else {
		settings["sandbox"] = sandboxFor(s, trial)
		start.Args = append(start.Args, confiningArgs(trial)...)
		start.Args = append(start.Args, "--add-dir", trial.Shared)
		for dir := trial.Dir; len(dir) >= max(len(trial.Copy), 2); dir = filepath.Dir(dir) {
			start.Args = append(start.Args, "--add-dir", dir) // this is what loads each folder's CLAUDE.md
		}
		start.Env = []string{"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1"}
		settings["permissions"] = sieve.Object{
			"allow": rules.allowancesForTrial(trial),
			"deny":  rules.denialsForTrial(s, trial),
		}
		if trial.ShortTemp != "" {
			// Otherwise every sandbox on the machine shares one folder that it may write.
			start.Env = append(start.Env, "TMPDIR="+trial.ShortTemp, "CLAUDE_CODE_TMPDIR="+trial.ShortTemp)
			start.Files[filepath.Join(trial.Copy, ".git", "info", "exclude")] = strings.Join(strings.Fields(placeholders), "\n")
		}
		instructions := usersInstructions(s, trial.IsCommitted)
		for _, name := range slices.Sorted(maps.Keys(instructions)) {
			start.Files[filepath.Join(trial.Shared, name)] = instructions[name]
			start.Instructions = append(start.Instructions, instructions[name])
		}
	}
	start.Files[settingsPath] = string(text.JSON(settings))
	start.Args = slices.Concat(start.Args, []string{"--settings", settingsPath}, trial.Extra)
	return start
}

// pluginForTrial returns the files of the plugin that spawns the agent. It also has the skills that the agent preloads.
func pluginForTrial(dir string, trial host.Trial) map[string]string {
	call := sieve.Object{
		"description": "Trial", "prompt": trial.Prompt, "subagent_type": trial.Agent.Name, "run_in_background": false,
	}
	if trial.Effort != resolver.Inherit {
		call["effort"] = trial.Effort
	}
	data := text.JSON(sieve.Object{"call": call, "model": trial.Model, "account": trial.Account, "budget": trial.Budget})
	files := map[string]string{
		filepath.Join(dir, pluginManifest):         `{"name": "trial"}`,
		filepath.Join(dir, "hooks", "hooks.json"):  `{"modules": ["./register.js"]}`,
		filepath.Join(dir, "hooks", "register.js"): strings.Replace(trialScript, "TRIAL", string(data), 1),
	}
	for _, skill := range trial.Skills {
		// The skill's own header is left out, because it can name hooks and permissions.
		path := filepath.Join(dir, skillsFolder, skillFolder(skill), skillFile)
		files[path] = "---\ndescription: Preloaded.\n---\n" + withPluginDir(skill.Text, trial.Call)
	}
	return files
}

func confiningArgs(trial host.Trial) []string {
	tools, mode := []string{"Agent", "Bash", "Read", "Skill"}, "dontAsk"
	if trial.Access == host.InCopy {
		tools, mode = append(tools, "Edit", "Write", "NotebookEdit"), "acceptEdits"
	}
	// A session has these two only for an agent that asks for them and has no shell.
	if asked := namesIn(headerOf(trial.Definition)["tools"]); len(asked) > 0 && !slices.Contains(asked, "Bash") {
		tools = append(tools, "Grep", "Glob")
	}
	return []string{"--restricted", "--strict-mcp-config", "--tools", strings.Join(tools, ","), "--permission-mode", mode}
}

// sandboxFor returns the sandbox's settings. With none, a restricted session runs only simple commands that read its
// folders.
func sandboxFor(s host.Surroundings, trial host.Trial) sieve.Object {
	if !trial.HasSandbox {
		return sieve.Object{"enabled": false}
	}
	const otherSessionsTemp = "/tmp/claude-[0-9]*"
	snapshots := filepath.Join(s.GlobalDir, "shell-snapshots") // they define rg
	filesystem := sieve.Object{
		"denyRead": append([]string{otherSessionsTemp}, trial.Hidden...),
		"allowRead": append(
			[]string{trial.Copy, trial.Scratch, trial.ShortTemp, trial.Shared, snapshots},
			trial.Readable...),
		"allowWrite": []string{trial.Scratch},
	}
	if trial.Access == host.ReadOnly {
		filesystem["denyWrite"] = []string{trial.Copy}
	}
	return sieve.Object{
		"enabled": true, "failIfUnavailable": true, "autoAllowBashIfSandboxed": true, "allowUnsandboxedCommands": false,
		"network": sieve.Object{"allowedDomains": []string{}}, "filesystem": filesystem,
	}
}

// readTrial reads the host's result, and the account that trial.js keeps. Claude Code exits 0 even if the agent could
// not start or its request failed.
func readTrial(stdout string, content []byte) host.Report {
	account := gjson.ParseBytes(content)
	result := resultIn(stdout)
	report := host.Report{
		Answer:       account.Get("answer").Str,
		Cost:         believedCost(result),
		Requests:     []host.Usage{},
		IsOverBudget: account.Get("overBudget").Bool(),
	}
	for _, usage := range account.Get("requests").Array() {
		report.Requests = append(report.Requests, usageOf(resolver.Model(usage.Get("model").Str), usage))
	}
	said := cmp.Or(account.Get("complaint").Str, report.Answer, result.Get("result").Str, "it printed no result")
	stop, ending := account.Get("stop").Str, account.Get("ending").Str
	switch {
	case ending == "answer" && stop == "tool_use":
		report.Failure = "it ran out of turns"
	case ending == "answer" || ending == "" && !result.Exists():
	case ending == "refusal" || stop == "refusal":
		report.Failure = "the model refused"
	case stop == "max_tokens" || isTooLong(said):
		report.Failure = "it ran out of tokens"
	}
	if ending != "answer" && report.Failure == "" {
		report.Fault = fmt.Sprintf("the agent did not answer: %.300s", said)
	}
	if report.IsOverBudget {
		report.Fault = "it has spent its budget"
	}
	if broken := account.Get("sandbox").Str; broken != "" {
		report.Fault = fmt.Sprintf("%.300s", broken)
	}
	return report
}

// isTooLong reports whether an error says that a request or a reply has too many tokens.
func isTooLong(message string) bool {
	return regexp.MustCompile(`(?i)prompt is too long|output token maximum|context window`).MatchString(message)
}

// resultIn returns the result that --output-format json prints.
func resultIn(stdout string) gjson.Result {
	result := gjson.Parse(stdout)
	if result.IsArray() { // --verbose prints an array of all events
		return result.Get(`@reverse|#(type=="result")`)
	}
	return result
}

// believedCost returns the host's own figure, unless it has had to guess the price of a model.
func believedCost(result gjson.Result) *float64 {
	cost := result.Get("total_cost_usd")
	if cost.Type != gjson.Number || result.Get(`modelUsage|@values|#(costBasis=="unknown")`).Exists() {
		return nil
	}
	return &cost.Num
}

func usageOf(model resolver.Model, usage gjson.Result) host.Usage {
	tokens, _ := tokenKeys().Read(usage) // a count that is missing is 0
	billing, _ := readBilling(usage, tokens)
	return host.Usage{Model: model, Tokens: tokens, Billing: billing}
}
