package host

import (
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Call is one non-interactive run of an installed agent.
type Call struct {
	Agent File
	// Definition is the whole text of the agent's file. It is empty for a built-in agent.
	Definition string
	// IsTrusted reports whether the host itself would load that file. If not, no setting in it may be passed on.
	IsTrusted bool
	// PluginDir is the folder of the plugin that the agent is from, if any.
	PluginDir string
	// Skills are the skills that the agent preloads.
	Skills []Preloaded
	// Effort has already been fitted to the host.
	Effort resolver.Effort
	// Model is empty if the host is to choose.
	Model resolver.Model
	// Prompt is the task for the agent.
	Prompt string
	// Extra has the user's own arguments for the host.
	Extra []string
}

// A Preloaded is a skill that an agent starts with. Text is its body, and Dir has its other files.
type Preloaded struct{ Name, Dir, Text string }

// A Launcher starts a host as one of its agents.
type Launcher interface {
	// Command returns the host's arguments for the call, and the text for its standard input.
	Command(call Call) (args []string, stdin string)
	// Preloads returns those of all skills that the named agent, whose file has this text, starts with.
	Preloads(s Surroundings, agent, definition string, all []Skill) []Preloaded
	// OverridingVars returns the names of the environment variables that would override the effort argument.
	OverridingVars() []string
	// DiagnoseFailure examines the end of a failed run's output. It reports whether the failure is one that no
	// higher effort could fix, such as a bad argument, and if so returns advice for the user.
	DiagnoseFailure(stdout, stderr string) (advice string, found bool)
}

// CheckHostArguments is the advice that Launcher.DiagnoseFailure returns if the host rejected its command line.
const CheckHostArguments = "it rejected its arguments; check those after --"

// AdviseOnStatus is like Launcher.DiagnoseFailure, for the HTTP status with which the model's API has refused a
// request.
func AdviseOnStatus(status string) (advice string, found bool) {
	advice, found = map[string]string{
		"401": "its login was refused; log in again",
		"403": "its account may not do this",
		"404": "its model was not found; name another",
		"429": "a rate limit or a quota is reached; try again later",
		"529": "the service is overloaded; try again later",
	}[status]
	return advice, found
}

// LaunchEnv returns a copy of env without the variables that would override level. For Inherit, it keeps them all.
func LaunchEnv(h *Host, env []string, level resolver.Effort) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return level != resolver.Inherit && slices.Contains(h.Launcher.OverridingVars(), name)
	})
}
