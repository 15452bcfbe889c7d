// Package opencode is everything about OpenCode. Its twins build on it.
package opencode

import (
	"strings"

	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// Host describes OpenCode.
func Host() *hostdef.Host {
	facts, parts := Twin{Name: "opencode", Places: ownPlaces()}.Describe("OpenCode")
	// Queries give the argument for no twin, as gsd-core gives none.
	parts.Argv = func(level resolver.Effort) []string { return []string{"--variant", string(level)} }
	parts.Live = hostdef.ScriptLive(extension, "primary agents, and agents on a model that has no variants")
	return hostdef.Define(facts, parts)
}

// A Twin is OpenCode, or a fork that differs from it in little else.
type Twin struct {
	Name string
	Places
}

func (d Twin) variable(name string) string { return strings.ToUpper(d.Name) + "_" + name }

// Describe gives what the twins have in common.
func (d Twin) Describe(title string) (hostdef.Host, hostdef.Parts) {
	name := d.Name
	carrier := hostdef.FileKey("variant")
	carrier.NeedsPin = true
	facts := hostdef.Host{
		ID:        resolver.Runtime(name),
		Title:     title,
		Program:   name,
		LocalDir:  "." + name,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout: hostdef.Layout{
			// The host's own order between these two is not fixed, so the one that we do not write counts as the winner.
			Folders:         []string{"agent", hostdef.AgentsFolder},
			Subfolders:      true,
			LastWins:        true,
			Merges:          true,
			GlobalWinsUnder: []string{d.variable("CONFIG_DIR")},
		},
		BuiltIn: hostdef.BuiltIns("explore", "general"),
		Probe:   d.probe(),
	}
	return facts, hostdef.Parts{
		Home: hostdef.HomeFolder{Path: ".config/" + name, Variables: []hostdef.DirVariable{
			{Name: d.variable("CONFIG_DIR")},
			{Name: "XDG_CONFIG_HOME", Within: name},
		}},
		Format:       hostdef.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     primaries(),
		Render:       render,
		NameOf:       nameOf,
		Suits:        suits,
		PromptNote:   claude.NoteOnPrompt,
		FastMode:     &hostdef.FastMode{Key: "speed or serviceTier", WorksWith: hasFastMode},
		ReadSettings: d.readSettings,
		StagedAgent:  stagedAgent(),
		Stage:        d.stage,
		Logs:         d.logFormat(),

		TakesEitherNamesake: true,
	}
}

func primaries() []string { return []string{"build", "plan", "compaction", "summary", "title"} }
