// Package claude describes Claude Code: its agent files, settings, plugins, skills and logs, and how to start it.
package claude

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	// Dir is the name of Claude Code's folder, both in the home folder and in a project.
	Dir = ".claude"
	// Param is the dotted path of the effort in a request to Anthropic's API.
	Param = "output_config.effort"

	dirVar    = "CLAUDE_CONFIG_DIR"
	effortVar = "CLAUDE_CODE_EFFORT_LEVEL"
)

// Host returns the description of Claude Code.
func Host() *host.Host {
	carrier := host.FileKey("effort")
	carrier.Param = Param
	return host.Define(host.Host{
		ID:        resolver.Claude,
		Title:     "Claude Code",
		Program:   "claude",
		Default:   true,
		LocalDir:  Dir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier:   carrier,
		Layout:    host.Layout{Subfolders: true, LastWins: true},
		BuiltIn: append(
			host.BuiltIns("general-purpose", "Explore", "Plan", "claude", "fork", "workflow-subagent", "teammate"),
			host.BuiltIn{Name: "statusline-setup", Model: "sonnet"},
		),
		Probe:        probe(),
		Home:         host.HomeFolder{Path: Dir, Variables: []host.DirVariable{{Name: dirVar}}},
		Format:       host.Markdown{},
		Models:       Models(),
		RenderFile:   render,
		NameFor:      nameFor,
		ReadName:     readName,
		AcceptsModel: acceptsModel,
		MaySend:      maySend,
		OwnFormats:   []resolver.Runtime{resolver.Runtime(templates.ClaudeFormat), resolver.Claude},
		DropsModel:   dropsModel,
		EffortArgs:   effortArgs,
		Launcher:     launcher{},
		Trials:       trials(),
		ReadSettings: readSettings,
		ManagedGlobs: managedGlobs(),
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		StageSkills:  stageSkills,
		Unprovable:   []string{"fork", "workflow-subagent", "teammate"},
		Live:         live(),
		Logs:         logFormat(),
		Savings: host.Savings{
			Models:   []resolver.Model{"opus", "sonnet", "haiku"},
			Searcher: "Explore",
			Session:  "type /effort or /model in Claude Code",
		},
	})
}
