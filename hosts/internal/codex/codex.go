// Package codex is everything about Codex.
package codex

import (
	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
)

const (
	effortKey = "model_reasoning_effort"
	promptKey = "developer_instructions"
	localDir  = ".codex"
)

// Host describes Codex.
func Host() *hostdef.Host {
	carrier := hostdef.FileKey(effortKey)
	carrier.Propagation = "api"
	facts := hostdef.Host{
		ID:        "codex",
		Title:     "Codex",
		Program:   "codex",
		Default:   true,
		LocalDir:  localDir,
		Suffix:    ".toml",
		PromptKey: promptKey,
		Carrier:   carrier,
		Layout:    hostdef.Layout{Subfolders: true},
		BuiltIn:   hostdef.BuiltIns("default", "explorer", "worker"),
		Probe:     probe(),
	}
	return hostdef.Define(facts, hostdef.Parts{
		Home:         hostdef.HomeFolder{Path: localDir, Variables: []hostdef.DirVariable{{Name: "CODEX_HOME"}}},
		Format:       tomlFile{},
		Models:       models(),
		Render:       render,
		NameOf:       hostdef.NamedAndDescribed,
		Suits:        suits,
		PromptNote:   claude.NoteOnPrompt,
		Argv:         argv,
		Launcher:     launcher{},
		Trials:       &hostdef.Trials{Args: []string{"--json"}, Read: readReport, RefusalInLog: refusalInLog},
		ReadSettings: readSettings,
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		Live:         live(),
		Logs:         logFormat(),
	})
}
