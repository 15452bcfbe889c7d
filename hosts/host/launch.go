package host

import (
	"slices"
	"strings"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Call is one non-interactive run of an installed agent.
type Call struct {
	Agent  File
	Effort resolver.Effort // already fitted to the host
	Model  resolver.Model  // empty leaves it to the host
	Prompt string
	Extra  []string // the user's own arguments for the host
}

// A Launcher starts a host as one of its agents.
type Launcher interface {
	// Command gives the arguments and the stdin.
	Command(call Call) (args []string, stdin string)
	// OverridingVars names the variables that would beat the effort argument.
	OverridingVars() []string
	// Mistake reads the end of a failed start's stderr. If no effort could have helped, it gives the way out.
	Mistake(stderr string) (advice string, found bool)
}

// CheckHostArguments is the advice for a host that rejected its command line.
const CheckHostArguments = "it rejected its arguments; check those after --"

// Trials is how a host that has a Launcher reports on one run, for tune.
type Trials struct {
	// Args make the host print a report.
	Args []string
	Read func(stdout string) Report
	// RefusalInLog names a refused tool that shows only in the session's log, or gives "". It may be nil.
	RefusalInLog func(log string) string
	// ByName says that the host finds the agent itself, so that it can start a built-in one.
	ByName bool
}

// A Report is what a host says of one run.
type Report struct {
	Answer string
	// Fault says why the run tells nothing of the agent, if it does not.
	Fault string
	// Cost is nil unless the host gives it. Tokens are then the session's own, without its subagents'.
	Cost   *float64
	Tokens logs.Tokens
	// Session is in the name of the session's log.
	Session string
}

// LaunchEnv leaves out the variables that would beat the effort that we pass.
func LaunchEnv(h *Host, env []string, level resolver.Effort) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return level != resolver.Inherit && slices.Contains(h.Launcher.OverridingVars(), name)
	})
}
