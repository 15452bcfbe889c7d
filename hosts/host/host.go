// Package host defines what we need to know about a host, which is a coding tool that runs agents, and has the rules
// that are the same for every host. It names no host, and reads files only through functions that the caller supplies.
//
// To describe a new host, fill in a [Host] and pass it to [Define]. Most fields are optional. This is a whole host,
// whose agents are Markdown files with the effort in their header:
//
//	host.Define(host.Host{
//		ID:       "example",
//		Title:    "Example",
//		Home:     host.HomeFolder{Path: ".example"},
//		LocalDir: ".example",
//		Suffix:   ".md",
//		Format:   host.Markdown{},
//		Carrier:  host.FileKey("effort"),
//		Models:   host.Models{DefaultLadder: resolver.Ladder{resolver.Low, resolver.High}},
//	})
//
// The comments in this package use these terms:
//
//   - The session is the user's own conversation with a host. A spawn is one start of an agent by the session.
//   - A host's folder is either its global folder, such as ~/.example, or its folder in a project.
//   - A ladder is a list of effort levels, from the lowest to the highest.
//   - A note is a sentence that tells the user what could not be carried over to a host.
//   - The extension is the hook or script that `live on` installs. It asks this program about each spawn.
//   - A probe is how `verify` runs the real host against the recorder, a local server that poses as the model's API.
//     The host then sees a stage: a temporary, sanitized copy of the user's setup.
package host

import (
	"gsd-install/hosts/logs"
	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Host describes one program that runs agents. Leave out the fields for whatever the program lacks, and build the
// Host with [Define], which fills in the defaults that are mentioned below.
type Host struct {
	// Identity.

	// ID names the host in --host and in config keys. It is in lower case.
	ID resolver.Runtime
	// Title names the host in messages.
	Title string
	// Program is the name of the host's executable, which is looked up on the PATH.
	Program string
	// Default reports whether to install for this host when the user names none and none is detected.
	Default bool

	// Where the agents are.

	// Home locates the host's global folder.
	Home HomeFolder
	// LocalDir is the host's folder in a project, relative to the project's root.
	LocalDir string
	// Layout describes which files the host loads from those folders, and which one wins if two have the same name.
	Layout Layout
	// BuiltIn lists the agents that are part of the host itself, and so have no file.
	BuiltIn []BuiltIn
	// DropsLinks reports whether the host ignores an agent file that is a symbolic link.
	DropsLinks bool
	// ReplacesByFileName matters only with Layout.Merges. It decides when an agent replaces a weaker one of the same
	// name outright, without inheriting its keys. If it is true, that happens when the two files have the same name.
	// If it is false, that happens when they are in the same Layer.
	ReplacesByFileName bool
	// HasUnorderedClashes reports whether, of two agents with the same name in one folder, the host picks by the order
	// in which the filesystem lists them. The winner then cannot be predicted.
	HasUnorderedClashes bool

	// Reading and writing agent files.

	// Format reads and edits the host's agent files. It is nil for a runtime that has none, such as a bare API.
	Format Format
	// Suffix ends the name of each agent file that we write, such as ".md".
	Suffix string
	// PromptKey is what help text calls the part of an agent file that has the prompt: a key's name, or "body".
	PromptKey string
	// ReadName returns the name by which the host knows the agent in a file. If the host would not load the file, it
	// also returns the reason, as a clause such as "it has no name". withinAgents is the file's slash-separated path
	// below the agents folder. The default uses the name in the file, or else the file's own name, and rejects nothing.
	ReadName func(file File, withinAgents string) (name, rejection string)
	// RenderFile returns the agent file for a template, and a note for each thing that it could not carry over.
	// t.Name has already been through NameFor. The default writes Markdown with the effort, the name, the description,
	// the pinned model and the prompt.
	RenderFile func(t templates.Template, s Setup) (Text, []string)
	// NameFor returns the name to write for a template's agent, on a host that restricts names. The default is t.Name.
	NameFor func(t templates.Template) string
	// Reserved lists the names that the host needs for its own agents. A template with such a name, in any letter case,
	// is not installed unless it is in one of OwnFormats.
	Reserved []string
	// OwnFormats lists the template formats that were written for this host. Only such a template keeps its model, and
	// gets no notes about its conversion. The default is the format that is named by ID.
	OwnFormats []resolver.Runtime
	// DropsModel reports whether to leave out a template's model although the template is in one of OwnFormats.
	// It may be nil.
	DropsModel func(agent resolver.Agent) bool
	// CarriedKeys lists the extra header keys that RenderFile carries over from another host's template. Every other
	// extra key gets a note that it is lost.
	CarriedKeys []string
	// PromptNote returns a note if the prompt of another host's template has something that will not work here, and
	// otherwise "". It may be nil.
	PromptNote func(prompt string) string

	// Efforts and models.

	// Carrier describes where the host reads an agent's effort from. The zero value means that it takes none per agent.
	Carrier Carrier
	// EffortList reads and writes efforts in the host's settings. It is needed only if Carrier.Channel is InSettings.
	EffortList EffortList
	// Models describes which levels the host accepts and sends for each model.
	Models Models
	// AcceptsModel reports whether a model from the user's config can be given to this host. One config serves all
	// hosts, so this is what keeps out another vendor's models. The default accepts none.
	AcceptsModel func(model resolver.Model) bool
	// MaySend is for a host that passes any name on to its server. It reports whether a name could be one of that
	// server's, as an opaque name could, and another vendor's cannot. It is nil for any other host.
	MaySend func(model resolver.Model) bool
	// FastMode is nil unless the host can turn fast mode on for a single agent.
	FastMode *FastMode

	// The host's own settings.

	// ReadSettings reads the settings files and environment variables that affect agents. The result must have Rules,
	// if only NoRules. ReadSettings may be nil. Callers use the Settings method.
	ReadSettings func(s Surroundings) Settings
	// ManagedGlobs match the settings files that an administrator can install, from the weakest to the strongest.
	// The matches are passed to ReadSettings in Surroundings.ManagedFiles.
	ManagedGlobs []string
	// JSON is the dialect that the host accepts in those of its JSON files that we edit. The zero value is standard JSON.
	JSON text.Dialect

	// Starting the host, for `run` and `tune`.

	// EffortArgs returns the command-line arguments that set a level. It is nil if the host has none.
	EffortArgs func(level resolver.Effort) []string
	// Launcher starts the host as one of its agents. It is nil if `run` does not support the host.
	Launcher Launcher
	// Trials reads the outcome of such a run. It is nil if `tune` does not support the host, and it needs a Launcher.
	Trials *Trials

	// Probing the host, for `verify`.

	// Probe describes how to run the host against the recorder. Without Probe.Command, the host cannot be verified, and
	// the rest of this group is unused.
	Probe Probe
	// StagedAgent lists the keys of an agent file that may be copied to the stage.
	StagedAgent sieve.AgentRules
	// Stage adds the user's agents, settings and variables to the stage. It must share no code with ReadSettings: verify
	// checks the predictions of ReadSettings, and a shared mistake would go unnoticed.
	Stage func(stage *Stage)
	// StageSkills adds a sanitized copy of each skill to the stage. It is nil if the host's skills have no effort.
	StageSkills func(stage *Stage)
	// Unprovable names the built-in agents that the recorder cannot make the host spawn.
	Unprovable []string

	// Support for `live` and `usage`.

	// Live describes the host's extension point. It is nil if the host has none.
	Live *Live
	// Logs describes how to read the host's logs. The zero value means that they are not read.
	Logs logs.Format
	// Savings is empty for a host whose logs are not read.
	Savings Savings
}

// Define returns a copy of h with defaults in the optional fields that were left out.
func Define(h Host) *Host {
	if len(h.Layout.Folders) == 0 {
		h.Layout.Folders = []string{AgentsFolder}
	}
	if h.Layout.Extension == "" {
		h.Layout.Extension = h.Suffix
	}
	if h.OwnFormats == nil {
		h.OwnFormats = []resolver.Runtime{h.ID}
	}
	if h.RenderFile == nil {
		h.RenderFile = defaultRenderFile
	}
	if h.NameFor == nil {
		h.NameFor = func(t templates.Template) string { return t.Name }
	}
	if h.ReadName == nil {
		h.ReadName = defaultReadName
	}
	if h.AcceptsModel == nil {
		h.AcceptsModel = func(resolver.Model) bool { return false }
	}
	h.Probe.fillDefaults()
	return &h
}

// HasFiles reports whether the host has agent files, and so whether agents can be installed for it.
func (h *Host) HasFiles() bool { return h.Format != nil }

// HasArgv reports whether the host takes an effort on its command line.
func (h *Host) HasArgv() bool { return h.EffortArgs != nil }

// Argv returns the command-line arguments that set a level. The result is empty, but not nil, for Inherit and for a
// host that has no such arguments.
func (h *Host) Argv(level resolver.Effort) []string {
	if h.HasArgv() && level != resolver.Inherit {
		return h.EffortArgs(level)
	}
	return []string{}
}

// A BuiltIn is an agent that is part of the host, and has no file.
type BuiltIn struct {
	Name string
	// Model is empty if the agent runs on the session's model.
	Model resolver.Model
}

// BuiltIns returns built-in agents with these names, which run on the session's model.
func BuiltIns(names ...string) []BuiltIn {
	agents := make([]BuiltIn, len(names))
	for i, name := range names {
		agents[i].Name = name
	}
	return agents
}
