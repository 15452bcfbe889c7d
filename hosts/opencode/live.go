package opencode

import (
	"gsd-install/hosts/host"

	_ "embed"
)

//go:embed live.js
var script string

func extension(program string) host.Extension {
	return host.Extension{
		Files: map[string]string{"plugins/" + host.ExtensionName + ".js": host.ScriptWithProgram(script, program)},
	}
}
