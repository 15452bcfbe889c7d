package hostdef

import "gsd-install/resolver"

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

// Launcher says whether run can start this host, and how.
func (h *Host) Launcher() (Launcher, bool) { return h.parts.Launcher, h.parts.Launcher != nil }

// CheckHostArguments is the advice for a host that rejected its command line.
const CheckHostArguments = "it rejected its arguments; check those after --"
