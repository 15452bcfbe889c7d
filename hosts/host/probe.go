package host

import (
	"cmp"
	"encoding/json"
	"time"

	"gsd-install/resolver"
)

// CanProbe says that verify can run this host.
func (h *Host) CanProbe() bool { return h.Probe.Command != nil }

// A Probe is how to make a host spawn agents against a recorder, with no login and no outside traffic.
// A host leaves out what it does not need, and gets the default.
type Probe struct {
	// Command gives the arguments, and the variables beyond the throwaway home's.
	Command func(ProbeRun) (args, env []string)
	// Spawn gives the tool call that starts an agent, given the names of the tools on offer.
	Spawn func(request SpawnRequest, offered []string) (ToolCall, bool)
	// Started says that a spawn's result announces an agent that has yet to call. By default spawns are synchronous.
	Started func(result string) bool
	// Complaints gives the host's own words on agent files that it dropped.
	Complaints func(stdout string) []string
	// Reaches says that the model's requests can be sent to the recorder. By default all can.
	Reaches func(resolver.Model) bool
	// LevelOfBudget reads a thinking budget as a level. By default a budget is none.
	LevelOfBudget func(tokens int) resolver.Effort
	// SessionHasEffort says that agents with no effort of their own take ProbeRun.Effort.
	SessionHasEffort bool
	// Timeout is ample for one start of the host.
	Timeout time.Duration
}

func (p *Probe) fillDefaults() {
	if p.Started == nil {
		p.Started = func(string) bool { return false }
	}
	if p.Complaints == nil {
		p.Complaints = func(string) []string { return nil }
	}
	if p.Reaches == nil {
		p.Reaches = func(resolver.Model) bool { return true }
	}
	if p.LevelOfBudget == nil {
		p.LevelOfBudget = func(int) resolver.Effort { return "" }
	}
	p.Timeout = cmp.Or(p.Timeout, 30*time.Second)
}

// A ProbeRun is one start of a host.
type ProbeRun struct {
	URL    string // the recorder's
	Prompt string
	Effort resolver.Effort // the session's
	Agents int             // how many it will be asked to run at once
	Live   bool            // our extension is in the throwaway home, and is to load
	// Inline is what the stage has rebuilt of the settings that the user passes in a variable.
	Inline string
}

// A SpawnRequest asks for one agent.
type SpawnRequest struct {
	Agent  string
	ID     string // lower-case letters, digits and _
	Prompt string
}

// A ToolCall is a model's request that the host use a tool.
type ToolCall struct {
	Namespace string
	Name      string
	Arguments json.RawMessage
}

// DummyKey is the only credential that a probed host is given.
const DummyKey = "gsd-install-dummy-key"
