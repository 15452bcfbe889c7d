// Package kilo is everything in which Kilo differs from OpenCode, of which it is a fork.
package kilo

import (
	"time"

	"gsd-install/hosts/internal/opencode"
	"gsd-install/internal/hostdef"
)

// Host describes Kilo.
func Host() *hostdef.Host {
	facts, parts := opencode.Twin{Name: "kilo", Places: places()}.Describe("Kilo")
	parts.Reserved = append(parts.Reserved, "code", "ask", "debug", "orchestrator")
	parts.Render = render
	command := facts.Probe.Command
	facts.Probe.Timeout = 2 * time.Minute
	facts.Probe.Command = func(run hostdef.ProbeRun) (args, env []string) {
		args, env = command(run)
		return args, append(env, "KILO_NO_DAEMON=1", "KILO_TELEMETRY_LEVEL=off")
	}
	return hostdef.Define(facts, parts)
}

func places() opencode.Places {
	return opencode.Places{
		Folders:      []string{".kilocode", ".kilo"},
		GlobalFiles:  []string{"config.json", "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc"},
		ProjectFiles: []string{"kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc"},
		FolderFiles:  []string{"kilo.jsonc", "kilo.json", "opencode.jsonc", "opencode.json"},

		ReadsMainCheckout: true,
	}
}
