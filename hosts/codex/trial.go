package codex

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
)

const (
	// modelKeys are the keys of a config or a role that change what is sent to the model, and give the agent no power.
	modelKeys = `model model_reasoning_effort model_reasoning_summary model_verbosity personality service_tier
		model_context_window model_auto_compact_token_limit model_catalog_json`
	// accountKeys are the keys that choose who pays, and what else is told to OpenAI.
	accountKeys = `model_provider model_providers openai_base_url chatgpt_base_url cli_auth_credentials_store
		forced_login_method forced_chatgpt_workspace_id analytics check_for_update_on_startup`
	// secretPrefix starts the name of each variable that carries one of the provider's secrets.
	secretPrefix = "GSD_TRIAL_SECRET_"
)

func trials() *host.Trials {
	return &host.Trials{
		Start:        startTrial,
		Read:         readTrial,
		NeedlessArgs: []string{"--sandbox workspace-write", "-s workspace-write", "--skip-git-repo-check"},
	}
}

// startTrial starts a session with the role's instructions. A confined session ignores the user's config, so what it
// needs of that is passed as arguments. The session keeps a log, which is the only account of what it has cost so far.
func startTrial(s host.Surroundings, trial host.Trial) host.Start {
	var start host.Start
	config := configForTrial(s, trial)
	options := []string{"--json", "--skip-git-repo-check"}
	if trial.Access != host.Unconfined {
		options = append(options, "--ignore-user-config", "--ignore-rules")
		config["features"] = sieve.Object{"hooks": false, "plugins": false, "apps": false, "shell_snapshot": false}
		start.Env = []string{"TMPDIR=" + trial.Scratch}
		config["approval_policy"] = "never"
		config["shell_environment_policy"] = sieve.Object{"exclude": []string{secretPrefix + "*"}}
		config["web_search"] = "disabled"
		config["default_permissions"] = "trial"
		config["permissions"] = sieve.Object{"trial": sieve.Object{"filesystem": filesystemFor(s, trial)}}
	}
	start.Env = append(start.Env, moveSecretsToVariables(config)...)
	options = append(options, configArgs(config)...)
	if trial.Recorder != "" {
		options = append(options, recorderArgs(trial.Recorder)...)
	}
	call := trial.Call
	call.Definition = ""
	call.Extra = append(options, call.Extra...)
	start.Args, start.Stdin = launcher{}.Command(call)
	return start
}

// filesystemFor returns all that the agent's commands may reach. The folder tmp has the links by which Codex starts its
// own sandbox.
func filesystemFor(s host.Surroundings, trial host.Trial) sieve.Object {
	paths := sieve.Object{":minimal": "read", filepath.Join(s.GlobalDir, "tmp"): "read"}
	for _, dir := range trial.Readable {
		paths[dir] = "read"
	}
	// Only what is listed can be read, so a folder needs denying only if it may be inside a system folder.
	for _, dir := range trial.Hidden {
		holdsAllowed := func(path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }
		if !slices.ContainsFunc(append(slices.Collect(maps.Keys(paths)), trial.Copy), holdsAllowed) {
			paths[dir] = "deny"
		}
	}
	paths[trial.Copy] = "write"
	paths[filepath.Join(trial.Copy, ".git")] = "write"
	paths[trial.Scratch] = "write"
	if trial.Recorder != "" {
		paths = sieve.Object{":root": "read"} // a rehearsal runs no command, and has another home
	}
	return paths
}

// configForTrial merges what the user's configs and the role say of the provider and the model. It leaves out a project
// that the user has not trusted.
func configForTrial(s host.Surroundings, trial host.Trial) sieve.Object {
	keys := strings.Fields(modelKeys)
	if trial.Recorder == "" {
		keys = append(keys, strings.Fields(accountKeys)...)
	}
	config := sieve.Object{}
	merge := func(content, dir string) {
		var file sieve.Object
		_ = decodeTOML(content, &file) // an unreadable config counts as empty
		if catalog := sieve.At[string](file, "model_catalog_json"); catalog != "" {
			file["model_catalog_json"] = host.ResolvePath(dir, catalog)
		}
		maps.DeleteFunc(file, func(key string, _ any) bool { return !slices.Contains(keys, key) })
		maps.Copy(config, file)
	}
	for _, layer := range slices.Backward(readSettings(s).Layers) {
		if layer.Dir != "" && layer.Distrust == "" {
			merge(string(s.ReadFile(filepath.Join(layer.Dir, "config.toml"))), layer.Dir)
		}
	}
	if trial.IsTrusted {
		merge(withoutKeys(trial.Definition, effortKey), s.GlobalDir)
	}
	if trial.Model != "" {
		delete(config, "model")
	}
	if len(Host().Argv(trial.Effort)) > 0 {
		delete(config, effortKey)
	}
	return config
}

// moveSecretsToVariables keeps a provider's token and headers off the command line, which other users can read. It
// also drops the providers that are not in use. It returns the variables to set.
func moveSecretsToVariables(config sieve.Object) (env []string) {
	name := sieve.At[string](config, "model_provider")
	provider := sieve.At[sieve.Object](config, "model_providers", name)
	delete(config, "model_providers")
	if provider == nil {
		return nil
	}
	config["model_providers"] = sieve.Object{name: provider}
	variableFor := func(value any) string {
		variable := fmt.Sprint(secretPrefix, len(env))
		env = append(env, fmt.Sprint(variable, "=", value))
		return variable
	}
	if token := provider["experimental_bearer_token"]; token != nil {
		provider["env_key"] = variableFor(token)
	}
	headers := sieve.Object{}
	for header, value := range sieve.At[sieve.Object](provider, "http_headers") {
		headers[header] = variableFor(value)
	}
	maps.Copy(headers, sieve.At[sieve.Object](provider, "env_http_headers"))
	provider["env_http_headers"] = headers
	delete(provider, "experimental_bearer_token")
	delete(provider, "http_headers")
	return env
}

// readTrial parses the events that codex exec --json prints.
func readTrial(stdout string, _ []byte) (report host.Report) {
	hasEnded := false
	for line := range strings.Lines(stdout) {
		switch event := gjson.Parse(line); {
		case event.Get("type").Str == "turn.completed":
			hasEnded = true
		case event.Get("type").Str == "turn.failed":
			report.Fault = "it ended with an error: " + event.Get("error.message").Str
		case event.Get("item.type").Str == "agent_message":
			report.Answer = event.Get("item.text").Str
		}
	}
	if regexp.MustCompile(`context window|context_length|max_output_tokens`).MatchString(report.Fault) {
		return host.Report{Failure: "it ran out of tokens"}
	}
	if !hasEnded {
		report.Fault = cmp.Or(report.Fault, "it printed no result")
	}
	return report
}
