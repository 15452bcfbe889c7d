package opencode

import (
	_ "embed"

	"gsd-install/hosts/host"
)

//go:embed live.js
var script string

// extension returns a plugin that asks program about each spawn.
func extension(program string) host.Extension {
	return host.Extension{
		Files: map[string]string{"plugins/" + host.ExtensionName + ".js": host.ScriptWithProgram(script, program)},
	}
}
