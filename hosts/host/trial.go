package host

import (
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// Trials describes how `tune` runs one of a host's agents in a copy of a repository.
type Trials struct {
	// Start returns how to start the host for a trial.
	Start func(s Surroundings, trial Trial) Start
	// Read returns the report on a trial, which may still be running. account is the content of Trial.Account.
	Read func(stdout string, account []byte) Report
	// SpawnsAgent reports whether a trial spawns the agent as a session would. Only then can it run a built-in agent.
	SpawnsAgent bool
	// SandboxNeeds lists the programs without which the host has no sandbox on Linux, and so lets an agent run none.
	SandboxNeeds []string
	// NeedlessArgs lists arguments, each with its value, that ask for no more than a confined trial has anyway.
	NeedlessArgs []string
	// Replay is nil if the host's logs do not have the tasks that its agents were given.
	Replay *Replay
}

// An Access is what the agent may do in a trial.
type Access int

// The kinds of access.
const (
	// InCopy lets the agent read and write its copy, and nothing else.
	InCopy Access = iota
	// ReadOnly lets the agent only read its copy.
	ReadOnly
	// Unconfined gives the agent the user's own permissions.
	Unconfined
)

// A Trial is one run of an agent in a copy of the user's repository. Its paths are absolute.
type Trial struct {
	Call
	Access Access
	// HasSandbox reports whether the host can confine the programs that the agent runs.
	HasSandbox bool
	// Budget is the cost in dollars at which the host should stop by itself. It is 0 for none.
	Budget float64
	// Copy is the root of the copy, and Scratch is a second folder that the agent may write.
	Copy, Scratch string
	// ShortTemp is a third, whose path is short enough for a socket's. It is set only with HasSandbox.
	ShortTemp string
	// Dir is the folder in the copy that the host starts in.
	Dir string
	// Shared and Private are where Start.Files may go. The agent can read only the first.
	Shared, Private string
	// Account is a file in Private, in which the host may keep an account of the trial.
	Account string
	// Hidden lists folders that the agent must not read. Readable lists those that it needs, even inside a hidden one.
	Hidden, Readable []string
	// IsCommitted reports whether a file of the user's project came with the repository.
	IsCommitted func(path string) bool
	// Recorder is the address of the recorder if this is a rehearsal. Nothing that names a real provider or holds a
	// credential may then be passed on.
	Recorder string
}

// A Start is all that is needed to start a host.
type Start struct {
	Args []string
	// Env has entries to add to the user's environment.
	Env   []string
	Stdin string
	// Files maps the path of each file that must be written first to its content.
	Files map[string]string
	// Instructions has the text of the user's own that the agent is given beside its file.
	Instructions []string
	// Leftovers are the folders that the host makes for the copy alone, to be removed with that.
	Leftovers []string
	// Warnings name the settings of the user's that are not passed on.
	Warnings []string
}

// A Report is a host's account of one trial.
type Report struct {
	// Answer is the agent's final message.
	Answer string
	// Fault explains why the trial says nothing about the agent's quality. It is empty for one that counts.
	Fault string
	// Failure is why the agent could not finish through its own doing, such as by running out of turns, or "".
	Failure string
	// IsOverBudget reports whether the host stopped at Trial.Budget.
	IsOverBudget bool
	// Cost is the cost in dollars, or nil if the host does not report one that can be believed.
	Cost *float64
	// Requests has what each request so far has used. It is nil for a host whose logs have that.
	Requests []Usage
}

// A Usage is what one request has used.
type Usage struct {
	Model   resolver.Model
	Tokens  logs.Tokens
	Billing logs.Billing
}
