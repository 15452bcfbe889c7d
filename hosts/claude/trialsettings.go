package claude

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/glob"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
)

const (
	// modelKeys are the settings that choose a model or a level.
	modelKeys = "model availableModels modelOverrides effortLevel maxEffortLevel modelSettings alwaysThinkingEnabled"
	// accountKeys are the settings that choose who pays, and accountVariables has globs for the variables that do.
	accountKeys      = "forceLoginMethod forceLoginOrgUUID " + commandKeys
	commandKeys      = "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh"
	accountVariables = `ANTHROPIC_* CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_*_AUTH CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_CLIENT_*
		AWS_* AZURE_* GOOGLE_* GCLOUD_PROJECT CLOUD_ML_REGION VERTEX_REGION_* *_PROXY *_proxy NODE_EXTRA_CA_CERTS
		API_TIMEOUT_MS MAX_THINKING_TOKENS CLAUDE_CODE_MAX_* CLAUDE_CODE_DISABLE_* DISABLE_* CLAUDE_CODE_EXTRA_BODY`
)

// settingsForTrial merges what the user's settings say of the provider, the model and the level. A project's file
// counts only if the user wrote it, or has trusted the project. An administrator's applies without our help.
func (r settingsRules) settingsForTrial(
	s host.Surroundings, trial host.Trial,
) (merged sieve.Object, warnings []string) {
	merged = sieve.Object{}
	state := text.TrimBOMBytes(s.ReadFile(stateFile(s)))
	env := host.DecodeSettings[sieve.Object]([]byte(gjson.GetBytes(state, "env").Raw))
	mergeSettings(merged, keptForTrial(sieve.Object{"env": env}, trial))
	for _, file := range slices.Backward(r.files) {
		if file.owner == administrator || file.path == stateFile(s) {
			continue
		}
		kept := keptForTrial(host.DecodeSettings[sieve.Object](s.ReadFile(file.path)), trial)
		isUntrusted := file.owner == project && len(kept) > 0 && !isTrusted(state, filepath.Dir(file.path))
		if isUntrusted && trial.IsCommitted(file.path) {
			warnings = append(warnings, file.path+" is not used, because you have not trusted this project in Claude Code")
			continue
		}
		mergeSettings(merged, kept)
	}
	if merged["effortLevel"] != nil {
		r.spellOutLevels(merged)
	}
	for key := range strings.FieldsSeq(commandKeys) {
		if command := sieve.At[string](merged, key); command != "" {
			merged[key] = inUsersFolder(s, command)
		}
	}
	return merged, warnings
}

// spellOutLevels gives each known model the level that the user's files give it. The newer models ignore an effortLevel
// in the user's own file, but not one that comes with --settings.
func (r settingsRules) spellOutLevels(merged sieve.Object) {
	byModel := sieve.Object{}
	maps.Copy(byModel, sieve.At[sieve.Object](merged, "modelSettings"))
	for _, id := range currentModels.List() {
		if level := r.levelOfModel(id).Level; level != "" {
			settings := sieve.Object{}
			maps.Copy(settings, sieve.At[sieve.Object](byModel, string(id)))
			settings["effortLevel"] = level
			byModel[string(id)] = settings
		}
	}
	merged["modelSettings"] = byModel
}

// inUsersFolder returns a command that runs where it does in the user's own session. The host runs it with no sandbox,
// so in the copy it could be a script that the agent has rewritten.
func inUsersFolder(s host.Surroundings, command string) string {
	dir := s.Home
	if len(s.Upward) > 0 {
		dir = s.Upward[0]
	}
	if runtime.GOOS == "windows" {
		return `cd /d "` + dir + `" && ` + command
	}
	return "cd " + text.QuotePOSIX(dir) + " || exit; " + command
}

// allowancesForTrial allows every command if the sandbox confines every command. Otherwise the host refuses one that it
// cannot analyse, such as a loop. An administrator can exempt commands from the sandbox.
func (r settingsRules) allowancesForTrial(trial host.Trial) []string {
	hasExemptions := slices.ContainsFunc(r.files, func(file settingsFile) bool {
		return file.owner == administrator && file.Sandbox != nil
	})
	if !trial.HasSandbox || hasExemptions {
		return []string{}
	}
	return []string{"Bash"}
}

// denialsForTrial returns the rules by which any of the settings deny a tool, with each path into the repository moved
// to the copy.
func (r settingsRules) denialsForTrial(s host.Surroundings, trial host.Trial) []string {
	denials := []string{}
	repository, _ := host.RepositoryOf(s) // with none, there is no path to move
	for _, file := range r.files {
		for _, rule := range file.Permissions.Deny {
			denials = append(denials, rule)
			tool, path, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
			switch {
			case strings.HasPrefix(path, "//"):
				path = path[1:]
			case strings.HasPrefix(path, "~/"):
				path = filepath.Join(s.Home, path[2:])
			case strings.HasPrefix(path, "/") && file.owner == project:
				path = filepath.Join(filepath.Dir(filepath.Dir(file.path)), path)
			default:
				continue
			}
			if within, err := filepath.Rel(repository.Root, path); err == nil && filepath.IsLocal(within) {
				denials = append(denials, tool+"(/"+filepath.ToSlash(filepath.Join(trial.Copy, within))+")")
			}
		}
	}
	return denials
}

// isTrusted reports whether the user has trusted the folder, or one that it is in.
func isTrusted(state []byte, dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if gjson.GetBytes(state, "projects."+gjson.Escape(filepath.ToSlash(dir))+".hasTrustDialogAccepted").Bool() {
			return true
		}
	}
	return false
}

// keptForTrial returns those of one file's settings that a trial gets.
func keptForTrial(settings sieve.Object, trial host.Trial) sieve.Object {
	keys, variables := strings.Fields(modelKeys), append(stagedVariables(), extraBodyVar)
	if trial.Recorder == "" {
		keys = append(keys, strings.Fields(accountKeys)...)
		variables = append(variables, strings.Fields(accountVariables)...)
	}
	kept, env := sieve.Object{}, sieve.Object{}
	for _, key := range keys {
		if value := settings[key]; value != nil {
			kept[key] = value
		}
	}
	for name, value := range sieve.At[sieve.Object](settings, "env") {
		if slices.ContainsFunc(variables, func(pattern string) bool { return glob.MatchName(pattern, name) }) {
			env[name] = value
		}
	}
	if len(env) > 0 {
		kept["env"] = env
	}
	return kept
}

// mergeSettings adds a stronger file's settings to merged. As in Claude Code, objects and lists add up.
func mergeSettings(merged, stronger sieve.Object) {
	for key, value := range stronger {
		switch weaker := merged[key].(type) {
		case sieve.Object:
			maps.Copy(weaker, sieve.At[sieve.Object](stronger, key))
		case []any:
			merged[key] = append(weaker, sieve.At[[]any](stronger, key)...)
		default:
			merged[key] = value
		}
	}
}
