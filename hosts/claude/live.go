package claude

import (
	_ "embed"
	"time"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

//go:embed live.js
var script string

func live() *host.Live {
	live := host.ScriptLive(extension, "the session's own turns")
	live.ReadQuota = func(_ host.Surroundings, question host.Question, _ time.Time) host.Quota { return question.Quota }
	return live
}

// extension returns the files of a plugin whose hooks ask program about each spawn. Claude Code loads a plugin from the
// user's skills folder without an install step.
func extension(program string) host.Extension {
	const dir = "skills/" + host.ExtensionName + "/"
	plugin := map[string]string{
		"name": host.ExtensionName,
		"description": "Gives each subagent and skill the effort and model of your gsd-install policy. " +
			"`gsd-install live off` removes it.",
	}
	return host.Extension{Files: map[string]string{
		dir + ".claude-plugin/plugin.json": text.IndentedJSON(plugin),
		dir + "hooks/hooks.json":           `{"modules": ["./register.js"]}` + "\n",
		dir + "hooks/register.js":          host.ScriptWithProgram(script, program),
	}}
}
