// Package host is what every host is made of: the Host type, the Parts that a host's folder gives it, and the rules
// that follow from those alike for all. It names no host, and does no I/O.
package host

import (
	"cmp"

	"gsd-install/hosts/logs"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Host describes one program that runs agents. A host leaves out the fields for what it lacks.
type Host struct {
	ID       resolver.Runtime
	Title    string
	Program  string // its command's name
	Default  bool   // installed when the user names no host and has none
	LocalDir string // within a project
	Suffix   string // of the agent files that we write
	// PromptKey names the part of an agent's file that holds the prompt.
	PromptKey string
	Carrier   Carrier
	Layout    Layout
	// BuiltIn has the subagents that the host brings with it.
	BuiltIn []BuiltIn
	// Probe is of use only where CanProbe holds.
	Probe Probe

	Home HomeFolder
	// Format is the syntax of its agent files, and nil for a runtime that has none.
	Format Format
	Models Models
	// Reserved are the names that the host needs for agents of its own.
	Reserved []string

	// RenderFile gives an agent's file, and notes on what did not carry over.
	RenderFile func(t templates.Template, s Setup) (Text, []string)
	// NameFor gives the name that the host is to know the template's agent by.
	NameFor func(t templates.Template) string
	// ReadName gives the name of a file's agent, and why the host would not load the file, if it would not.
	ReadName func(file File, withinAgents string) (name, dropped string)
	// AcceptsModel says that the host can be given the model.
	AcceptsModel func(model resolver.Model) bool
	// OwnFormats are the formats of template that were written for this host. By default that is its id.
	OwnFormats []resolver.Runtime
	// DropsModel says that a template's model is not written, though the template is in the host's own format.
	DropsModel func(agent resolver.Agent) bool
	// CarriedKeys are the keys of other hosts' templates that RenderFile carries over.
	CarriedKeys []string
	// PromptNote says what, in the prompt of another host's template, will not work here.
	PromptNote func(prompt string) string

	// EffortArgs gives the arguments that pass a level on the command line.
	EffortArgs func(level resolver.Effort) []string
	FastMode   *FastMode
	Launcher   Launcher
	Trials     *Trials

	// ReadSettings reads the settings and variables that bear on agents.
	ReadSettings func(s Surroundings) Settings
	// ManagedGlobs are the patterns of an administrator's settings files, the strongest last.
	ManagedGlobs []string
	// JSON is what the host takes in the files of its own that we edit.
	JSON text.Dialect
	// EffortList is for the Channel InSettings.
	EffortList EffortList

	// StagedAgent is what a probe is given of an agent's file.
	StagedAgent sieve.AgentRules
	// Stage finds all else that a probe is given. It shares nothing with ReadSettings, so that it can judge that.
	Stage func(stage *Stage)
	// StageSkills adds a stand-in for each skill. It is nil for a host on which they have no effort.
	StageSkills func(stage *Stage)
	// Unprovable are the built-in agents that a recorder cannot have spawned.
	Unprovable []string
	// DropsLinks says that the host loads no agent whose file is a link.
	DropsLinks bool
	// ReplacesByFileName says that the host merges only namesakes whose files have different names.
	ReplacesByFileName bool
	// HasUnorderedClashes says that the filesystem's order settles a clash within one folder.
	HasUnorderedClashes bool

	Live *Live
	Logs logs.Format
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
func (h *Host) HasFiles() bool { return h.Format != nil }

// HasArgv says that the runtime takes an effort on its command line.
func (h *Host) HasArgv() bool { return h.EffortArgs != nil }

// Argv gives the arguments that pass a level on the command line: none for Inherit.
func (h *Host) Argv(level resolver.Effort) []string {
	if h.HasArgv() && level != resolver.Inherit {
		return h.EffortArgs(level)
	}
	return []string{}
}

// Define returns the host with the defaults filled in for the fields that it left out.
func Define(h Host) *Host {
	if len(h.Layout.Folders) == 0 {
		h.Layout.Folders = []string{AgentsFolder}
	}
	h.Layout.Extension = cmp.Or(h.Layout.Extension, h.Suffix)
	if h.OwnFormats == nil {
		h.OwnFormats = []resolver.Runtime{h.ID}
	}
	if h.RenderFile == nil {
		h.RenderFile = renderPlainly
	}
	if h.NameFor == nil {
		h.NameFor = func(t templates.Template) string { return t.Name }
	}
	if h.ReadName == nil {
		h.ReadName = namedOrStem
	}
	if h.AcceptsModel == nil {
		h.AcceptsModel = func(resolver.Model) bool { return false }
	}
	h.Probe.fillDefaults()
	return &h
}
