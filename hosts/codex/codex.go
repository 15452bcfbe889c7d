// Package codex describes Codex: its agent files, settings, hooks and logs, and how to start it. Codex calls an agent a
// role.
package codex

import (
	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const (
	effortKey = "model_reasoning_effort"
	promptKey = "developer_instructions"
	localDir  = ".codex"
)

// Host returns the description of Codex.
func Host() *host.Host {
	carrier := host.FileKey(effortKey)
	carrier.Propagation = "api"
	return host.Define(host.Host{
		ID:           "codex",
		Title:        "Codex",
		Program:      "codex",
		Default:      true,
		LocalDir:     localDir,
		Suffix:       ".toml",
		PromptKey:    promptKey,
		Carrier:      carrier,
		Layout:       host.Layout{Subfolders: true},
		BuiltIn:      host.BuiltIns("default", "explorer", "worker"),
		Probe:        probe(),
		Home:         host.HomeFolder{Path: localDir, Variables: []host.DirVariable{{Name: "CODEX_HOME"}}},
		Format:       tomlFile{},
		Models:       models(),
		RenderFile:   render,
		ReadName:     host.NamedAndDescribed,
		AcceptsModel: acceptsModel,
		MaySend:      maySend,
		PromptNote:   claude.NoteOnPrompt,
		EffortArgs:   effortArgs,
		Launcher:     launcher{},
		Trials:       trials(),
		ReadSettings: readSettings,
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		Live:         live(),
		Logs:         logFormat(),
		Savings: host.Savings{
			Models:   []resolver.Model{"gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna"},
			Searcher: "explorer",
			Session:  "type /model in Codex, or set " + effortKey + " in its config.toml",
		},
	})
}
