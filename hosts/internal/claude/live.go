package claude

import (
	_ "embed"

	"gsd-install/internal/hostdef"
	"gsd-install/internal/text"
)

//go:embed live.js
var script string

func extension(program string) hostdef.Extension {
	const dir = "skills/" + hostdef.ExtensionName + "/"
	plugin := map[string]string{
		"name": hostdef.ExtensionName,
		"description": "Gives each subagent and skill the effort and model of your gsd-install policy. " +
			"`gsd-install live off` removes it.",
	}
	return hostdef.Extension{Files: map[string]string{
		dir + ".claude-plugin/plugin.json": text.IndentedJSON(plugin),
		dir + "hooks/hooks.json":           `{"modules": ["./register.js"]}` + "\n",
		dir + "hooks/register.js":          hostdef.Asking(script, program),
	}}
}
