package live

import (
	_ "embed"
	"encoding/json"
	"strings"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// This file has the hosts whose extension is JavaScript of ours. It sends a Question as it is, and gets a bare level.

//go:embed claude.js
var claudeScript string

//go:embed opencode.js
var opencodeScript string

type script struct{ trusted }

func (script) Read(input []byte) (question Question, err error) {
	return question, json.Unmarshal(input, &question)
}

func (script) Answer(_ Question, level resolver.Effort) []byte { return []byte(level) }

func (script) BeatsFiles() bool { return true }

// asking fills in the program's path. A JSON string is a JavaScript one too.
func asking(source, program string) string {
	return strings.Replace(source, `"PROGRAM"`, string(encode(program, "")), 1)
}

type claude struct{ script }

func (claude) Extension(program string) Extension {
	const dir = "skills/" + hosts.ExtensionName + "/"
	plugin := map[string]string{
		"name":        hosts.ExtensionName,
		"description": "Gives each subagent the effort of your gsd-install policy. `gsd-install live off` removes it.",
	}
	return Extension{Files: map[string]string{
		dir + ".claude-plugin/plugin.json": string(encode(plugin, "  ")) + "\n",
		dir + "hooks/hooks.json":           `{"modules": ["./register.js"]}` + "\n",
		dir + "hooks/register.js":          asking(claudeScript, program),
	}}
}

func (claude) Unreached() string { return "the agents of a Workflow" }

type opencode struct{ script }

func (opencode) Extension(program string) Extension {
	return Extension{Files: map[string]string{"plugins/" + hosts.ExtensionName + ".js": asking(opencodeScript, program)}}
}

func (opencode) Unreached() string {
	return "primary agents, and agents on a model that has no variants"
}
