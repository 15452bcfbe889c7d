package hosts

import (
	"encoding/json"

	"gsd-install/resolver"
)

// A Probe is how to make a host spawn agents against a recorder, with no login and no outside traffic.
type Probe struct {
	// Command gives the arguments, and the variables beyond the throwaway home's.
	Command func(ProbeRun) (args, env []string)
	// Spawn gives the tool call that starts an agent, given the names of the tools on offer.
	Spawn func(request SpawnRequest, offered []string) (ToolCall, bool)
	// Started says that a spawn's result announces an agent that has yet to call. It is nil if spawns are synchronous.
	Started func(result string) bool
	// Complaints gives the host's own words on agent files that it dropped. It may be nil.
	Complaints func(stdout string) []string
	// Reaches says that the model's requests can be sent to the recorder. Nil is yes.
	Reaches func(resolver.Model) bool
	// LevelOfBudget reads a thinking budget as a level, where the host sends levels that way. It may be nil.
	LevelOfBudget func(tokens int) resolver.Effort
	// SessionHasEffort says that agents with no effort of their own take ProbeRun.Effort.
	SessionHasEffort bool

	// unsafeKeys would run a program, reach out, or need what a throwaway home lacks.
	unsafeKeys []string
}

// A ProbeRun is one start of a host.
type ProbeRun struct {
	URL    string // the recorder's
	Prompt string
	Effort resolver.Effort // the session's
	Agents int             // how many it will be asked to run at once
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

// encodeJSON encodes strings, booleans, and structs and maps of them, which cannot fail.
func encodeJSON[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic("hosts: encoding plain values as JSON: " + err.Error())
	}
	return encoded
}
