// Package claude is everything about Claude Code.
package claude

import (
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	// Dir is Claude Code's folder, in the home and in a project.
	Dir = ".claude"
	// Param is the effort's place in a request to Anthropic's API.
	Param = "output_config.effort"

	dirVar    = "CLAUDE_CONFIG_DIR"
	effortVar = "CLAUDE_CODE_EFFORT_LEVEL"
)

// Host describes Claude Code.
func Host() *hostdef.Host {
	carrier := hostdef.FileKey("effort")
	carrier.Param = Param
	facts := hostdef.Host{
		ID:        resolver.Claude,
		Title:     "Claude Code",
		Program:   "claude",
		Default:   true,
		LocalDir:  Dir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout:    hostdef.Layout{Subfolders: true, LastWins: true},
		BuiltIn: append(
			hostdef.BuiltIns("general-purpose", "Explore", "Plan", "claude", "fork", "workflow-subagent", "teammate"),
			hostdef.BuiltIn{Name: "statusline-setup", Model: "sonnet"},
		),
		Probe: probe(),
	}
	return hostdef.Define(facts, hostdef.Parts{
		Home:         hostdef.HomeFolder{Path: Dir, Variables: []hostdef.DirVariable{{Name: dirVar}}},
		Format:       hostdef.Markdown{},
		Models:       Models(),
		Render:       render,
		NameFor:      nameFor,
		NameOf:       nameOf,
		Suits:        suits,
		OwnFormats:   []resolver.Runtime{resolver.Runtime(templates.ClaudeFormat), resolver.Claude},
		DropsModel:   dropsModel,
		Argv:         argv,
		Launcher:     launcher{},
		Trials:       &hostdef.Trials{Args: []string{"--output-format", "json"}, Read: readReport, ByName: true},
		ReadSettings: readSettings,
		ManagedGlobs: managedGlobs(),
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		StageSkills:  stageSkills,
		Unprovable:   []string{"fork", "workflow-subagent", "teammate"},
		Live:         hostdef.ScriptLive(extension, "the session's own turns"),
		Logs:         logFormat(),
	})
}
