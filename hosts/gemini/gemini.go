// Package gemini is everything about Gemini CLI.
package gemini

import (
	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

const localDir = ".gemini"

// Host describes Gemini CLI.
func Host() *host.Host {
	own := []string{"codebase_investigator", "cli_help", "generalist"}
	return host.Define(host.Host{
		ID:        "gemini",
		Title:     "Gemini CLI",
		Program:   "gemini",
		LocalDir:  localDir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier: host.Carrier{
			Channel:      host.InSettings,
			Key:          listKey,
			SettingsFile: settingsFile,
			Param:        "thinkingConfig.thinkingLevel",
			Propagation:  "settings",
		},
		Layout:  host.Layout{SkipsPrefix: []string{"_"}},
		BuiltIn: host.BuiltIns(own...),
		Probe:   probe(),
		Home: host.HomeFolder{
			Path:      localDir,
			Variables: []host.DirVariable{{Name: "GEMINI_CLI_HOME", Within: localDir}},
		},
		Format:       host.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     own,
		RenderFile:   render,
		NameFor:      nameFor,
		ReadName:     nameOf,
		AcceptsModel: suits,
		PromptNote:   claude.NoteOnPrompt,
		ReadSettings: readSettings,
		JSON:         text.Dialect{Comments: true},
		EffortList:   effortList{},
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		DropsLinks:   true,
	})
}
