package hosts

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	codexEffortKey = "model_reasoning_effort"
	codexPromptKey = "developer_instructions"
	codexDir       = ".codex"
)

func codex() *Host {
	carrier := fileKey(codexEffortKey)
	carrier.Propagation = "api"
	return define(Host{
		ID:        "codex",
		Title:     "Codex",
		Program:   "codex",
		Default:   true,
		LocalDir:  codexDir,
		Suffix:    ".toml",
		PromptKey: codexPromptKey,
		Carrier:   carrier,
		Layout:    Layout{Subfolders: true},
		BuiltIn:   builtIn("default", "explorer", "worker"),
		home:      homeFolder{codexDir, []dirVariable{{name: "CODEX_HOME"}}},
		format:    tomlFile{promptKey: codexPromptKey},
		models:    codexModels(),
		dialect:   codexDialect{},
	})
}

type codexDialect struct{ basic }

func (codexDialect) suits(model resolver.Model) bool {
	return !isClaudeName(model) && !model.IsInherit()
}

func (codexDialect) nameOf(file File, withinAgents string) (name, dropped string) {
	return namedAndDescribed(file, withinAgents)
}

// render writes no key of another host's: one that Codex does not know drops the agent.
func (codexDialect) render(t templates.Template, s Setup) (Text, []string) {
	head := encodeTOML(struct {
		Name        string `toml:"name"`
		Description string `toml:"description"`
		Model       string `toml:"model,omitempty"`
	}{t.Name, t.Description, string(s.Model)})
	if s.Effort.Written != "" {
		head += tomlWordLine(codexEffortKey, string(s.Effort.Written))
	}
	file := append(Text{head}, tomlMultiline(codexPromptKey, t.Body)...)
	switch {
	case t.Format == templates.CodexFormat:
		return append(file, t.Header("")), nil
	case t.Tools.Limited():
		return file, []string{"the tool limit is lost, because Codex has none per agent"}
	}
	return file, nil
}

func (codexDialect) argv(level resolver.Effort) []string {
	return []string{"-c", codexEffortKey + "=" + string(level)}
}

// maxArgumentBytes keeps under Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 120 << 10

// Command gives exec the agent's instructions, since it cannot start as an agent.
// Where they cannot be an argument, they lead the prompt.
func (codexDialect) Command(call Call) ([]string, string) {
	args := append([]string{"exec"}, codex().Argv(call.Effort)...)
	stdin := call.Prompt
	instructions := encodeTOML(map[string]string{codexPromptKey: call.Agent.Prompt})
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

func (codexDialect) OverridingVars() []string { return nil }

func (codexDialect) Mistake(stderr string) (string, bool) {
	switch {
	case strings.Contains(stderr, "--skip-git-repo-check was not specified"):
		return "it works only in a git repository; change to one, or end the command with -- --skip-git-repo-check", true
	case strings.Contains(stderr, "For more information, try '--help'"):
		return checkHostArguments, true
	}
	return "", false
}

func (codexDialect) probe() Probe {
	return Probe{
		Command:          codexProbeCommand,
		Spawn:            codexSpawn,
		Complaints:       codexComplaints,
		SessionHasEffort: true,
		Started:          func(result string) bool { return strings.HasPrefix(result, "{") }, // a refusal is prose
		unsafeKeys: []string{
			"hooks", "mcp_servers", "notify", "otel", "features",
			"model_provider", "model_providers", "openai_base_url", "chatgpt_base_url",
		},
	}
}

func codexProbeCommand(run ProbeRun) (args, env []string) {
	args = append([]string{"exec", "--skip-git-repo-check", "--ephemeral", "--json"}, codex().Argv(run.Effort)...)
	if run.Live {
		args = append(args, "--dangerously-bypass-hook-trust") // the throwaway home has our hook and no other
	}
	for _, option := range []string{
		"model_provider=recorder",
		"model_providers.recorder.name=recorder",
		"model_providers.recorder.base_url=" + run.URL + "/v1",
		"model_providers.recorder.env_key=RECORDER_KEY",
		"model_providers.recorder.wire_api=responses",
		"model_providers.recorder.request_max_retries=0",
		"model_providers.recorder.stream_max_retries=0",
		fmt.Sprintf("agents.max_threads=%d", run.Agents+1),
		"cli_auth_credentials_store=ephemeral",
		"check_for_update_on_startup=false",
		"analytics.enabled=false",
		"feedback.enabled=false",
		"features.plugins=false",
		"features.apps=false",
		"features.shell_snapshot=false",
		fmt.Sprintf("features.hooks=%t", run.Live),
	} {
		args = append(args, "-c", option)
	}
	return append(args, run.Prompt), []string{"RECORDER_KEY=" + DummyKey}
}

// codexSpawn uses whichever generation of the tool the session's model is given.
func codexSpawn(request SpawnRequest, offered []string) (ToolCall, bool) {
	arguments := map[string]string{"agent_type": request.Agent, "message": request.Prompt}
	namespace := "multi_agent_v1"
	if slices.Contains(offered, "collaboration") {
		namespace = "collaboration"
		arguments["task_name"] = request.ID
		arguments["fork_turns"] = "none"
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
