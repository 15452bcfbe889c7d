// Package gemini describes Gemini CLI: its agent files and settings. No key in an agent's file sets its effort, so the
// efforts are entries of a list in settings.json.
package gemini

import (
	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

const localDir = ".gemini"

// Host returns the description of Gemini CLI.
func Host() *host.Host {
	builtIn := []string{"codebase_investigator", "cli_help", "generalist"}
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
		BuiltIn: host.BuiltIns(builtIn...),
		Probe:   probe(),
		Home: host.HomeFolder{
			Path:      localDir,
			Variables: []host.DirVariable{{Name: "GEMINI_CLI_HOME", Within: localDir}},
		},
		Format:       host.Markdown{Inspect: inspect},
		Models:       models(),
		Reserved:     builtIn,
		RenderFile:   render,
		NameFor:      nameFor,
		ReadName:     readName,
		AcceptsModel: acceptsModel,
		PromptNote:   claude.NoteOnPrompt,
		ReadSettings: readSettings,
		JSON:         text.Dialect{Comments: true},
		EffortList:   effortList{},
		StagedAgent:  stagedAgent(),
		Stage:        stage,
		DropsLinks:   true,
	})
}
