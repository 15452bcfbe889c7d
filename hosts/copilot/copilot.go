// Package copilot describes Copilot CLI: its agent files, settings, hook and logs.
package copilot

import (
	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const (
	localDir  = ".github"
	skillsKey = "skills"
)

// Host returns the description of Copilot CLI.
func Host() *host.Host {
	builtIn := []string{
		"explore", "task", "general-purpose", "rubber-duck", "code-review", "research", "security-review",
	}
	return host.Define(host.Host{
		ID:        "copilot",
		Title:     "Copilot CLI",
		Program:   "copilot",
		LocalDir:  localDir,
		Suffix:    ".agent.md",
		PromptKey: "body",
		Carrier:   host.FileKey("reasoning-effort"),
		Layout: host.Layout{
			Subfolders:     true,
			Merges:         true,
			Extension:      ".md",
			GSDCoreDirVars: []string{"COPILOT_CONFIG_DIR"},
		},
		BuiltIn:            host.BuiltIns(builtIn...),
		Probe:              probe(),
		Home:               host.HomeFolder{Path: ".copilot", Variables: []host.DirVariable{{Name: "COPILOT_HOME"}}},
		Format:             host.Markdown{Inspect: inspect},
		Models:             models(),
		Reserved:           builtIn,
		RenderFile:         render,
		ReadName:           readName,
		AcceptsModel:       acceptsModel,
		MaySend:            maySend,
		CarriedKeys:        []string{skillsKey},
		PromptNote:         claude.NoteOnPrompt,
		EffortArgs:         effortArgs,
		ReadSettings:       readSettings,
		StagedAgent:        stagedAgent(),
		Stage:              stage,
		ReplacesByFileName: true,
		Unprovable:         []string{"rubber-duck"},
		Live:               live(),
		Logs:               logFormat(),
		Savings:            host.Savings{Session: "type /model in Copilot CLI"},
	})
}

func effortArgs(level resolver.Effort) []string {
	return []string{"--reasoning-effort", string(level)}
}
