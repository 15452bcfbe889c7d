// Package opencode is everything about OpenCode. Its twins build on it.
package opencode

import (
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Host describes OpenCode.
func Host() *host.Host {
	h := Flavor{Name: "opencode", Places: ownPlaces()}.Describe("OpenCode")
	// Queries give the argument for no twin, as gsd-core gives none.
	h.EffortArgs = func(level resolver.Effort) []string { return []string{"--variant", string(level)} }
	h.Live = host.ScriptLive(extension, "primary agents, and agents on a model that has no variants")
	return host.Define(h)
}

// A Flavor is OpenCode, or a fork that differs from it in little else.
type Flavor struct {
	Name string
	Places
}

func (d Flavor) variable(name string) string { return strings.ToUpper(d.Name) + "_" + name }

// Describe gives what the twins have in common.
func (d Flavor) Describe(title string) host.Host {
	name := d.Name
	carrier := host.FileKey("variant")
	carrier.NeedsPin = true
	return host.Host{
		ID:        resolver.Runtime(name),
		Title:     title,
		Program:   name,
		LocalDir:  "." + name,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout: host.Layout{
			// The host's own order between these two is not fixed, so the one that we do not write counts as the winner.
			Folders:    []string{"agent", host.AgentsFolder},
			Subfolders: true,
			LastWins:   true,
			Merges:     true,
		},
		BuiltIn: host.BuiltIns("explore", "general"),
		Probe:   d.probe(),
		Home: host.HomeFolder{Path: ".config/" + name, Variables: []host.DirVariable{
			{Name: d.variable("CONFIG_DIR")},
			{Name: "XDG_CONFIG_HOME", Within: name},
		}},
		Format:       host.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     primaries(),
		RenderFile:   render,
		ReadName:     nameOf,
		AcceptsModel: suits,
		PromptNote:   claude.NoteOnPrompt,
		FastMode:     &host.FastMode{Key: "speed or serviceTier", WorksWith: hasFastMode},
		ReadSettings: d.readSettings,
		StagedAgent:  stagedAgent(),
		Stage:        d.stage,
		Logs:         d.logFormat(),

		HasUnorderedClashes: true,
	}
}

func primaries() []string { return []string{"build", "plan", "compaction", "summary", "title"} }
