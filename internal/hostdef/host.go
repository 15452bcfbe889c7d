// Package hostdef is what every host is made of: the Host type, the Parts that a host's folder gives it, and the rules
// that follow from those alike for all. It names no host, and does no I/O.
package hostdef

import "gsd-install/resolver"

// A Host describes one program that runs agents.
type Host struct {
	ID       resolver.Runtime
	Title    string
	Program  string // its command's name
	Default  bool   // installed when the user names no host and has none
	LocalDir string // within a project
	Suffix   string // of the agent files that we write
	// GlobalWins says that the user's agent hides a project's of the same name, not the reverse.
	GlobalWins bool
	// PromptKey names the part of an agent's file that holds the prompt.
	PromptKey string
	Carrier   Carrier
	Layout    Layout
	// BuiltIn has the subagents that the host brings with it.
	BuiltIn []BuiltIn
	// Probe is of use only where CanProbe holds.
	Probe Probe

	// Deprecated: use Carrier.
	EffortKey, Param, Propagation string
	// Deprecated: use FastModeKey.
	FastKey string
	// Deprecated: use Launcher.
	Launch func(Call) (args []string, stdin string)
	// Deprecated: use Launcher.
	OverrideVar string

	parts Parts
}

// A Channel is the way by which an effort reaches a host.
type Channel int

// The channels.
const (
	NoChannel  Channel = iota // the host takes no effort per agent
	InFile                    // a key in the agent's file
	InSettings                // items of a list in the host's settings
	InRequest                 // a parameter that the caller sends to an API
)

// A Carrier says how a host's effort travels.
type Carrier struct {
	Channel Channel
	// Key holds the effort. In settings it is the dotted path of the list.
	Key string
	// SettingsFile lies in the host's folder. It is for InSettings.
	SettingsFile string
	// NeedsPin says that an effort takes effect only beside a model.
	NeedsPin bool
	// Param and Propagation are what queries call the effort parameter and its way.
	Param, Propagation string
}

// FileKey is the Carrier of a key in an agent's header.
func FileKey(key string) Carrier {
	return Carrier{Channel: InFile, Key: key, Param: key, Propagation: "frontmatter"}
}

// A BuiltIn is a subagent that has no file.
type BuiltIn struct {
	Name  string
	Model resolver.Model // empty for the session's
}

// BuiltIns gives agents that run on the session's model.
func BuiltIns(names ...string) []BuiltIn {
	agents := make([]BuiltIn, len(names))
	for i, name := range names {
		agents[i].Name = name
	}
	return agents
}

// HasFiles says that agents can be installed for the runtime.
func (h *Host) HasFiles() bool { return h.parts.Format != nil }

// HasArgv says that the runtime takes an effort on its command line.
func (h *Host) HasArgv() bool { return h.parts.Argv != nil }

// Argv gives the arguments that pass a level on the command line: none for Inherit.
func (h *Host) Argv(level resolver.Effort) []string {
	if h.HasArgv() && level != resolver.Inherit {
		return h.parts.Argv(level)
	}
	return []string{}
}
