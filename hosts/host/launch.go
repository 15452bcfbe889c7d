package host

import (
	"slices"
	"strings"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Call is one non-interactive run of an installed agent.
type Call struct {
	Agent File
	// Effort has already been fitted to the host.
	Effort resolver.Effort
	// Model is empty if the host is to choose.
	Model resolver.Model
	// Prompt is the task for the agent.
	Prompt string
	// Extra has the user's own arguments for the host.
	Extra []string
}

// A Launcher starts a host as one of its agents.
type Launcher interface {
	// Command returns the host's arguments for the call, and the text for its standard input.
	Command(call Call) (args []string, stdin string)
	// OverridingVars returns the names of the environment variables that would override the effort argument.
	OverridingVars() []string
	// DiagnoseFailure examines the end of a failed run's standard error. It reports whether the failure is one that no
	// higher effort could fix, such as a bad argument, and if so returns advice for the user.
	DiagnoseFailure(stderr string) (advice string, found bool)
}

// CheckHostArguments is the advice that Launcher.DiagnoseFailure returns if the host rejected its command line.
const CheckHostArguments = "it rejected its arguments; check those after --"

// Trials describes how `tune` gets a [Report] on a run that the host's Launcher started.
type Trials struct {
	// Args are the extra arguments that make the host print a report.
	Args []string
	// Read parses that report from the host's standard output.
	Read func(stdout string) Report
	// RefusalInLog searches the session's log for a tool call that the host refused, for a host whose report does not show
	// those. It returns a description of the call, or "" if there is none. It may be nil.
	RefusalInLog func(log string) string
	// ByName reports whether the Launcher passes only the agent's name, and the host finds the agent itself. Only then can
	// it start a built-in agent.
	ByName bool
}

// A Report is a host's account of one run.
type Report struct {
	// Answer is the agent's final message.
	Answer string
	// Fault explains why the run says nothing about the agent's quality. It is empty for a run that counts.
	Fault string
	// Cost is the cost in dollars, or nil if the host does not report it.
	Cost *float64
	// Tokens is used if Cost is nil. It counts only the session's own requests, and not those of its subagents.
	Tokens logs.Tokens
	// Session is the session's ID, which is part of the name of its log file.
	Session string
}

// LaunchEnv returns a copy of env without the variables that would override level. For Inherit, it keeps them all.
func LaunchEnv(h *Host, env []string, level resolver.Effort) []string {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return level != resolver.Inherit && slices.Contains(h.Launcher.OverridingVars(), name)
	})
}

// FlagValue returns the value that the last of the flags has in a host's arguments, or "" if none is there. The value
// may be the next argument, or follow an equals sign.
func FlagValue(args []string, flags ...string) (value string) {
	for i, arg := range args {
		name, attached, hasValue := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, name):
		case hasValue:
			value = attached
		case i+1 < len(args):
			value = args[i+1]
		}
	}
	return value
}
