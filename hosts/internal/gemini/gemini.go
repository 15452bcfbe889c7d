// Package gemini is everything about Gemini CLI.
package gemini

import (
	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
)

const localDir = ".gemini"

// Host describes Gemini CLI.
func Host() *hostdef.Host {
	own := []string{"codebase_investigator", "cli_help", "generalist"}
	facts := hostdef.Host{
		ID:        "gemini",
		Title:     "Gemini CLI",
		Program:   "gemini",
		LocalDir:  localDir,
		Suffix:    ".md",
		PromptKey: "body",
		Carrier: hostdef.Carrier{
			Channel:      hostdef.InSettings,
			Key:          listKey,
			SettingsFile: settingsFile,
			Param:        "thinkingConfig.thinkingLevel",
			Propagation:  "settings",
		},
		Layout:  hostdef.Layout{SkipsPrefix: []string{"_"}},
		BuiltIn: hostdef.BuiltIns(own...),
		Probe:   probe(),
	}
	return hostdef.Define(facts, hostdef.Parts{
		Home: hostdef.HomeFolder{
			Path:      localDir,
			Variables: []hostdef.DirVariable{{Name: "GEMINI_CLI_HOME", Within: localDir}},
		},
		Format:       hostdef.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     own,
		Render:       render,
		NameFor:      nameFor,
		NameOf:       nameOf,
		Suits:        suits,
		PromptNote:   claude.NoteOnPrompt,
		ReadSettings: readSettings,
		JSON:         text.Dialect{Comments: true},
		EffortList:   effortList{},
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		DropsLinks:   true,
	})
}
