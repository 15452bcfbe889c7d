package codex

import (
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gsd-install/hosts/host"
	"gsd-install/internal/sieve"
	"gsd-install/resolver"
)

// maxArgumentBytes is a little below Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 120 << 10

// launcher implements host.Launcher.
type launcher struct{}

func effortArgs(level resolver.Effort) []string {
	return []string{"-c", effortKey + "=" + string(level)}
}

// Command passes the agent's instructions to codex exec as a config override, because exec cannot start as an agent. If
// the instructions do not fit in an argument, they go at the start of the prompt.
func (launcher) Command(call host.Call) ([]string, string) {
	args := append([]string{"exec"}, Host().Argv(call.Effort)...)
	if call.IsTrusted {
		var role sieve.Object
		_ = decodeTOML(withoutKeys(call.Definition, strings.Fields(ownKeys)...), &role) // the caller has read the file
		args = append(args, configArgs(role)...)
	}
	stdin := call.Prompt
	instructions := encodeTOML(map[string]string{promptKey: call.Agent.Prompt})
	// On Windows, npm starts Codex through a batch file, whose command line must be short and on one line.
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

// ownKeys are the keys of a role that are not passed on as they are.
const ownKeys = "name description nickname_candidates routing_tier model " + effortKey + " " + promptKey

// withoutKeys returns a TOML file without some of its top-level keys.
func withoutKeys(content string, keys ...string) string {
	var file sieve.Object
	_ = decodeTOML(content, &file) // an unreadable file counts as empty
	maps.DeleteFunc(file, func(key string, _ any) bool { return slices.Contains(keys, key) })
	return encodeTOML(file)
}

// configArgs returns the arguments that override the keys of a config.
func configArgs(config sieve.Object) (args []string) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		var line strings.Builder
		if toml.NewEncoder(&line).SetTablesInline(true).Encode(sieve.Object{key: config[key]}) == nil {
			args = append(args, "-c", strings.TrimSpace(strings.Replace(line.String(), " = ", "=", 1)))
		}
	}
	return args
}

func (launcher) Preloads(host.Surroundings, string, string, []host.Skill) []host.Preloaded {
	return nil
}

func (launcher) OverridingVars() []string { return nil }

func (launcher) DiagnoseFailure(_, stderr string) (string, bool) {
	status := regexp.MustCompile(`(?m)^ERROR: .*status:? (\d{3})`).FindStringSubmatch(stderr)
	switch {
	case status != nil:
		return host.AdviseOnStatus(status[1])
	case strings.Contains(stderr, "ERROR: You've hit your usage limit"):
		return host.AdviseOnStatus("429")
	case strings.Contains(stderr, "--skip-git-repo-check was not specified"):
		return "it works only in a git repository; change to one, or end the command with -- --skip-git-repo-check", true
	case strings.Contains(stderr, "For more information, try '--help'"):
		return host.CheckHostArguments, true
	}
	return "", false
}
