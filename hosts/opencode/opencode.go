// Package opencode describes OpenCode: its agent files, settings, plugin and logs. A fork of OpenCode builds its own
// description on Flavor.
package opencode

import (
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Host returns the description of OpenCode.
func Host() *host.Host {
	h := Flavor{Name: "opencode", Places: openCodePlaces()}.Describe("OpenCode")
	// This is not in Describe, because gsd-core's queries return no such argument for a fork, and ours match them.
	h.EffortArgs = func(level resolver.Effort) []string { return []string{"--variant", string(level)} }
	h.Live = host.ScriptLive(extension, "primary agents, and agents on a model that has no variants")
	return host.Define(h)
}

// A Flavor is OpenCode itself, or a fork that differs from it in little more than its name and its config paths.
type Flavor struct {
	// Name is the host's ID and its program's name. Its folders and variables are named after it.
	Name string
	// IsFork reports whether this is not OpenCode itself. Of OpenCode's list of models, only the vendors' part holds
	// then.
	IsFork bool
	Places
}

// variable returns the full name of one of the flavor's environment variables, such as OPENCODE_CONFIG for CONFIG.
func (f Flavor) variable(name string) string { return strings.ToUpper(f.Name) + "_" + name }

// Describe returns the fields that all flavors have in common. The caller adds its own, and passes the result to
// host.Define.
func (f Flavor) Describe(title string) host.Host {
	name := f.Name
	carrier := host.FileKey("variant")
	carrier.NeedsModel = true
	return host.Host{
		ID:        resolver.Runtime(name),
		Title:     title,
		Program:   name,
		LocalDir:  "." + name,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout: host.Layout{
			// The host loads these two in no fixed order. To be safe, assume that the folder we do not write wins.
			Folders:    []string{"agent", host.AgentsFolder},
			Subfolders: true,
			LastWins:   true,
			Merges:     true,
		},
		BuiltIn: host.BuiltIns("explore", "general"),
		Probe:   f.probe(),
		Home: host.HomeFolder{Path: ".config/" + name, Variables: []host.DirVariable{
			{Name: f.variable("CONFIG_DIR")},
			{Name: "XDG_CONFIG_HOME", Within: name},
		}},
		Format:       host.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     primaryAgents(),
		RenderFile:   render,
		ReadName:     readName,
		AcceptsModel: acceptsModel,
		PromptNote:   claude.NoteOnPrompt,
		FastMode:     &host.FastMode{Key: "speed or serviceTier", WorksWith: hasFastMode},
		ReadSettings: f.readSettings,
		StagedAgent:  stagedAgent(),
		Stage:        f.stage,
		Logs:         f.logFormat(),

		HasUnorderedClashes: true,
	}
}

// primaryAgents returns the names of the built-in agents that are not subagents.
func primaryAgents() []string { return []string{"build", "plan", "compaction", "summary", "title"} }
