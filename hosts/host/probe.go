package host

import (
	"encoding/json"
	"time"

	"gsd-install/resolver"
)

// CanProbe reports whether `verify` can run this host.
func (h *Host) CanProbe() bool { return h.Probe.Command != nil }

// A Probe describes how to run a host against the recorder, with no login and no outside traffic. The recorder answers
// the session with tool calls that spawn the agents, and then reads the effort from each agent's request.
//
// Command and Spawn are required. [Define] fills in defaults for the other fields.
type Probe struct {
	// Command returns the host's arguments, and the environment entries that point it at the recorder. The caller adds
	// the entries that point it at the stage.
	Command func(ProbeRun) (args, env []string)
	// Spawn returns the tool call that starts an agent. offered has the names of the tools that the host's request offers
	// to the model. Spawn reports false if the tool that spawns is not among them.
	Spawn func(request SpawnRequest, offered []string) (ToolCall, bool)
	// Started reports whether a spawn's result only announces an agent, whose request is still to come. The default
	// reports false, which suits a host that waits for each agent to finish.
	Started func(result string) bool
	// Complaints extracts the host's messages about agent files that it dropped. The default finds none.
	Complaints func(stdout string) []string
	// Reaches reports whether requests to a model can be directed to the recorder. The default reports true.
	Reaches func(resolver.Model) bool
	// LevelOfBudget converts a thinking budget in a request to a level. The default returns "", for no level.
	LevelOfBudget func(tokens int) resolver.Effort
	// SessionHasEffort reports whether Command sets the session's effort to ProbeRun.Effort, and agents with no effort of
	// their own inherit it.
	SessionHasEffort bool
	// Timeout is a generous limit for one run of the host. The default is 30 seconds.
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
	if p.Timeout == 0 {
		p.Timeout = 30 * time.Second
	}
}

// A ProbeRun has the inputs for one run of a host against the recorder.
type ProbeRun struct {
	// URL is the recorder's address.
	URL string
	// Prompt is the session's prompt.
	Prompt string
	// Effort is the level for the session.
	Effort resolver.Effort
	// Agents is how many agents the host will be asked to run at once.
	Agents int
	// Live reports whether our extension is on the stage, and the host must load it.
	Live bool
	// Inline is the value of Stage.Inline.
	Inline string
}

// A SpawnRequest describes the agent that a tool call is to start.
type SpawnRequest struct {
	Agent string
	// ID is unique to this spawn. It has only lower-case letters, digits and underscores.
	ID string
	// Prompt is the agent's task. The recorder recognizes the agent's requests by it.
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
