// Package kilo describes Kilo, which is a fork of OpenCode. It has only what differs from package opencode.
package kilo

import (
	"time"

	"gsd-install/hosts/host"
	"gsd-install/hosts/opencode"
)

// Host returns the description of Kilo.
func Host() *host.Host {
	h := opencode.Flavor{Name: "kilo", IsFork: true, Places: places()}.Describe("Kilo")
	h.Reserved = append(h.Reserved, "code", "ask", "debug", "orchestrator")
	h.RenderFile = render
	command := h.Probe.Command
	h.Probe.Timeout = 2 * time.Minute
	h.Probe.Command = func(run host.ProbeRun) (args, env []string) {
		args, env = command(run)
		return args, append(env, "KILO_NO_DAEMON=1", "KILO_TELEMETRY_LEVEL=off")
	}
	return host.Define(h)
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
