package opencode

import (
	_ "embed"

	"gsd-install/internal/hostdef"
)

//go:embed live.js
var script string

func extension(program string) hostdef.Extension {
	return hostdef.Extension{
		Files: map[string]string{"plugins/" + hostdef.ExtensionName + ".js": hostdef.Asking(script, program)},
	}
}
