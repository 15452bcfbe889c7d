// Package hosts knows each coding agent program: its folders, its effort ladder,
// its file format and how to start it. It writes only what a host acts on; what
// cannot be carried over becomes a note. It does no I/O.
package hosts

import (
	"fmt"
	"slices"

	"gsd-install/resolver"
	"gsd-install/templates"
)

// All gives every host. To add one, write its file and list it here.
func All() []*Host {
	return []*Host{claude(), codex(), copilot(), opencode(), gemini(), kilo()}
}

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

	home    homeFolder
	format  format
	models  modelFacts
	dialect dialect
	// reserved are the names that the host needs for agents of its own.
	reserved []string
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

// fileKey is the Carrier of a key in an agent's header.
func fileKey(key string) Carrier {
	return Carrier{Channel: InFile, Key: key, Param: key, Propagation: "frontmatter"}
}

// A BuiltIn is a subagent that has no file.
type BuiltIn struct {
	Name  string
	Model resolver.Model // empty for the session's
}

func builtIn(names ...string) []BuiltIn {
	agents := make([]BuiltIn, len(names))
	for i, name := range names {
		agents[i].Name = name
	}
	return agents
}

// A dialect is the code that differs from host to host. One that embeds basic replaces only what it must.
// What only some hosts can do is an interface of its own: arguer, Launcher, prober, fastModer, settingsReader
// and settingsCarrier.
type dialect interface {
	render(t templates.Template, s Setup) (content Text, notes []string)
	// nameFor gives the name that the host is to know the template's agent by.
	nameFor(t templates.Template) string
	// nameOf gives the name of an agent file's agent, and why the host would not load the file, if it would not.
	nameOf(file File, withinAgents string) (name, dropped string)
	// suits says that the model can be pinned.
	suits(model resolver.Model) bool
}

// define completes a description.
func define(h Host) *Host {
	if len(h.Layout.Folders) == 0 {
		h.Layout.Folders = []string{AgentsFolder}
	}
	if h.Layout.Extension == "" {
		h.Layout.Extension = h.Suffix
	}
	if p, ok := h.dialect.(prober); ok {
		h.Probe = p.probe()
	}
	h.Probe.fillDefaults()
	h.fillDeprecated()
	return &h
}

func (h *Host) fillDeprecated() {
	h.Param = h.Carrier.Param
	h.Propagation = h.Carrier.Propagation
	h.FastKey, _ = h.FastModeKey()
	if h.HasFiles() {
		h.EffortKey = h.Carrier.Key
	}
	if launcher, ok := h.Launcher(); ok {
		h.Launch = launcher.Command
	}
	if h.ID == resolver.Claude {
		h.OverrideVar = claudeEffortVar
	}
}

// IDs gives the name of every host.
func IDs() []resolver.Runtime {
	var ids []resolver.Runtime
	for _, h := range All() {
		ids = append(ids, h.ID)
	}
	return ids
}

// Find gives the host with this name, in any letter case.
func Find(name string) (*Host, error) {
	id, err := resolver.ParseWord(name, IDs())
	if err != nil {
		return nil, fmt.Errorf("unknown host: %w", err)
	}
	return ForRuntime(id), nil
}

// ForRuntime describes any runtime that a query can name. One that is no host
// has no files, and an unknown one has no ladder and no parameter either.
func ForRuntime(id resolver.Runtime) *Host {
	all := All()
	if i := slices.IndexFunc(all, func(h *Host) bool { return h.ID == id }); i >= 0 {
		return all[i]
	}
	if id == resolver.API {
		return api()
	}
	return define(Host{ID: id, Title: string(id), format: noFiles{}, dialect: basic{}})
}

// HasFiles says that agents can be installed for the runtime.
func (h *Host) HasFiles() bool { return h.format != nil && h.format != noFiles{} }

// An arguer takes an effort on its command line.
type arguer interface {
	argv(level resolver.Effort) []string
}

// HasArgv says that the runtime takes an effort on its command line.
func (h *Host) HasArgv() bool {
	_, ok := h.dialect.(arguer)
	return ok
}

// Argv gives the arguments that pass a level on the command line: none for Inherit.
func (h *Host) Argv(level resolver.Effort) []string {
	if a, ok := h.dialect.(arguer); ok && level != resolver.Inherit {
		return a.argv(level)
	}
	return []string{}
}
