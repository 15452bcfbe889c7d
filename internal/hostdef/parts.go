package hostdef

import (
	"cmp"

	"gsd-install/internal/logs"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// Parts are the facts and the code that differ from host to host, and that library users are not shown. A host leaves
// out what it lacks.
type Parts struct {
	Home HomeFolder
	// Format is the syntax of its agent files, and nil for a runtime that has none.
	Format Format
	Models Models
	// Reserved are the names that the host needs for agents of its own.
	Reserved []string

	// Render gives an agent's file, and notes on what did not carry over.
	Render func(t templates.Template, s Setup) (Text, []string)
	// NameFor gives the name that the host is to know the template's agent by.
	NameFor func(t templates.Template) string
	// NameOf gives the name of a file's agent, and why the host would not load the file, if it would not.
	NameOf func(file File, withinAgents string) (name, dropped string)
	// Suits says that the host can be given the model.
	Suits func(model resolver.Model) bool
	// OwnFormats are the formats of template that were written for this host. By default that is its id.
	OwnFormats []resolver.Runtime
	// DropsModel says that a template's model is not written, though the template is in the host's own format.
	DropsModel func(agent resolver.Agent) bool
	// CarriedKeys are the keys of other hosts' templates that Render carries over.
	CarriedKeys []string
	// PromptNote says what, in the prompt of another host's template, will not work here.
	PromptNote func(prompt string) string

	// Argv gives the arguments that pass a level on the command line.
	Argv     func(level resolver.Effort) []string
	FastMode *FastMode
	Launcher Launcher
	Trials   *Trials

	// ReadSettings reads the settings and variables that bear on agents.
	ReadSettings func(s Surroundings) (Settings, Reading)
	// ManagedGlobs are the patterns of an administrator's settings files, the strongest last.
	ManagedGlobs []string
	// JSON is what the host takes in the files of its own that we edit.
	JSON text.Dialect
	// EffortList is for the Channel InSettings.
	EffortList EffortList

	// StagedAgent is what a probe is given of an agent's file.
	StagedAgent sieve.Agent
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
	// TakesEitherNamesake says that the filesystem's order settles a clash within one folder.
	TakesEitherNamesake bool

	Live *Live
	Logs logs.Format
}

// Define completes a host's description with its parts.
func Define(h Host, parts Parts) *Host {
	if len(h.Layout.Folders) == 0 {
		h.Layout.Folders = []string{AgentsFolder}
	}
	h.Layout.Extension = cmp.Or(h.Layout.Extension, h.Suffix)
	if parts.OwnFormats == nil {
		parts.OwnFormats = []resolver.Runtime{h.ID}
	}
	if parts.Render == nil {
		parts.Render = renderPlainly
	}
	if parts.NameOf == nil {
		parts.NameOf = namedOrStem
	}
	h.parts = parts
	h.Probe.fillDefaults()
	h.fillDeprecated()
	return &h
}

// PartsOf gives a host's parts.
func PartsOf(h *Host) *Parts { return &h.parts }
