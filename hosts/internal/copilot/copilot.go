// Package copilot is everything about Copilot CLI.
package copilot

import (
	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

const (
	localDir  = ".github"
	skillsKey = "skills"
)

// Host describes Copilot CLI.
func Host() *hostdef.Host {
	own := []string{"explore", "task", "general-purpose", "rubber-duck", "code-review", "research", "security-review"}
	facts := hostdef.Host{
		ID:         "copilot",
		Title:      "Copilot CLI",
		Program:    "copilot",
		GlobalWins: true,
		LocalDir:   localDir,
		Suffix:     ".agent.md",
		PromptKey:  "body",
		Carrier:    hostdef.FileKey("reasoning-effort"),
		Layout: hostdef.Layout{
			Subfolders:     true,
			Merges:         true,
			Extension:      ".md",
			Borrowed:       []string{claude.Dir},
			GSDCoreDirVars: []string{"COPILOT_CONFIG_DIR"},
		},
		BuiltIn: hostdef.BuiltIns(own...),
		Probe:   probe(),
	}
	return hostdef.Define(facts, hostdef.Parts{
		Home:               hostdef.HomeFolder{Path: ".copilot", Variables: []hostdef.DirVariable{{Name: "COPILOT_HOME"}}},
		Format:             hostdef.Markdown{Inspect: inspect},
		Models:             models(),
		Reserved:           own,
		Render:             render,
		NameOf:             nameOf,
		Suits:              suits,
		CarriedKeys:        []string{skillsKey},
		PromptNote:         claude.NoteOnPrompt,
		Argv:               argv,
		ReadSettings:       readSettings,
		StagedAgent:        stagedAgent(),
		Stage:              stage,
		ReplacesByFileName: true,
		Unprovable:         []string{"rubber-duck"},
		Live:               live(),
		Logs:               logFormat(),
	})
}
func argv(level resolver.Effort) []string {
	return []string{"--reasoning-effort", string(level)}
}
