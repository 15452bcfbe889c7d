package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	codexEffortKey = "model_reasoning_effort"
	codexPromptKey = "developer_instructions"
)

func codex() *Host {
	return &Host{
		ID: "codex", Title: "Codex", Program: "codex", Default: true,
		globalDir: ".codex", movers: []mover{{variable: "CODEX_HOME"}}, LocalDir: ".codex", Suffix: ".toml",
		EffortKey: codexEffortKey, PromptKey: codexPromptKey, Param: codexEffortKey, Propagation: "api",

		format: tomlFile{promptKey: codexPromptKey}, render: renderCodex,
		argv:   func(level resolver.Effort) []string { return []string{"-c", codexEffortKey + "=" + string(level)} },
		Launch: launchCodex, overrides: codexOverrides,
		ladder: codexLadder,
		suits:  func(m resolver.Model) bool { return !isClaudeName(m) && !m.IsInherit() },
		Probe: Probe{
			Command: codexProbeCommand, Spawn: codexSpawn, Complaints: codexComplaints, SessionHasEffort: true,
			// A refusal is prose.
			Started: func(result string) bool { return strings.HasPrefix(result, "{") },
			unsafeKeys: []string{
				"hooks", "mcp_servers", "notify", "otel", "features",
				"model_provider", "model_providers", "openai_base_url", "chatgpt_base_url",
			},
		},
	}
}

// codexLadder is cautious, because a level that the model lacks refuses the spawn.
func codexLadder(model resolver.Model) resolver.Ladder {
	for _, family := range []string{"gpt-5.6-", "gpt-6-", "gpt-6."} {
		if strings.HasPrefix(string(model), family) {
			return resolver.Span(resolver.Low, resolver.Max)
		}
	}
	if slices.Contains([]resolver.Model{"gpt-5", "gpt-5-mini", "gpt-5-nano"}, model) {
		return resolver.Span(resolver.Minimal, resolver.High)
	}
	return resolver.Span(resolver.Low, resolver.XHigh)
}

// renderCodex writes these keys and no others: one that Codex does not know drops the agent.
func renderCodex(t templates.Template, s Setup) (Text, []string) {
	head := encodeTOML(struct {
		Name        string `toml:"name"`
		Description string `toml:"description"`
		Model       string `toml:"model,omitempty"`
	}{t.Name, t.Description, string(s.Pin)})
	if s.Effort.Written != "" {
		head += tomlWordLine(codexEffortKey, string(s.Effort.Written))
	}
	file := append(Text{head}, tomlMultiline(codexPromptKey, t.Body)...)
	if t.Tools.Limited() {
		return file, []string{"the tool limit is lost, because Codex has none per agent"}
	}
	return file, nil
}

// maxArgumentBytes keeps under Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 120 << 10

// launchCodex gives exec the agent's instructions, since it cannot start as an agent.
// Where they cannot be an argument, they lead the prompt.
func launchCodex(call Call) ([]string, string) {
	args, stdin := append([]string{"exec"}, codex().Argv(call.Effort)...), call.Prompt
	setting := encodeTOML(map[string]string{codexPromptKey: call.Agent.Prompt})
	// On Windows npm's launcher is a batch file, whose arguments a shell parses.
	if len(setting) > maxArgumentBytes || runtime.GOOS == "windows" {
		stdin = call.Agent.Prompt + "\n\n" + stdin
	} else {
		args = append(args, "-c", strings.TrimSpace(strings.Replace(setting, " = ", "=", 1)))
	}
	if call.Model != "" {
		args = append(args, "--model", string(call.Model))
	}
	// With no prompt among its arguments, exec reads stdin.
	return append(args, call.Extra...), stdin
}

func codexOverrides(s Surroundings) []string {
	if !s.Local {
		return nil
	}
	path := filepath.Join(s.GlobalDir, "config.toml")
	var config struct {
		Projects map[string]struct {
			Trust string `toml:"trust_level"`
		} `toml:"projects"`
	}
	// A config that Codex cannot read trusts nothing.
	_ = decodeTOML(string(s.ReadFile(path)), &config)
	for dir := s.Project; ; dir = filepath.Dir(dir) {
		if config.Projects[dir].Trust == "trusted" {
			return nil
		}
		// Trust is given to a folder or to the root of its repository.
		if s.ReadFile(filepath.Join(dir, ".git", "HEAD")) != nil || dir == filepath.Dir(dir) {
			return []string{fmt.Sprintf("%s: does not trust %s, so Codex loads none of its agents; start codex there once and trust it", path, s.Project)}
		}
	}
}

func codexProbeCommand(run ProbeRun) (args, env []string) {
	args = append([]string{"exec", "--skip-git-repo-check", "--ephemeral", "--json"}, codex().Argv(run.Effort)...)
	for _, setting := range []string{
		"model_provider=recorder",
		"model_providers.recorder.name=recorder",
		"model_providers.recorder.base_url=" + run.URL + "/v1",
		"model_providers.recorder.env_key=RECORDER_KEY",
		"model_providers.recorder.wire_api=responses",
		"model_providers.recorder.request_max_retries=0",
		"model_providers.recorder.stream_max_retries=0",
		fmt.Sprintf("agents.max_threads=%d", run.Agents+1),
		"cli_auth_credentials_store=ephemeral", "check_for_update_on_startup=false",
		"analytics.enabled=false", "feedback.enabled=false",
		"features.plugins=false", "features.apps=false", "features.hooks=false", "features.shell_snapshot=false",
	} {
		args = append(args, "-c", setting)
	}
	return append(args, run.Prompt), []string{"RECORDER_KEY=" + DummyKey}
}

// codexSpawn uses whichever generation of the tool the session's model is given.
func codexSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{"agent_type": request.Agent, "message": request.Prompt}
	namespace := "multi_agent_v1"
	if slices.Contains(offered, "collaboration") {
		namespace, arguments["task_name"], arguments["fork_turns"] = "collaboration", request.ID, "none"
	}
	return ToolCall{Namespace: namespace, Name: "spawn_agent", Arguments: encodeJSON(arguments)}, len(offered) > 0
}

func codexComplaints(stdout string) []string {
	var messages []string
	for line := range strings.Lines(stdout) {
		var event struct {
			Item struct{ Type, Message string }
		}
		if json.Unmarshal([]byte(line), &event) == nil && event.Item.Type == "error" {
			messages = append(messages, event.Item.Message)
		}
	}
	return messages
}
