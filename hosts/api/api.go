// Package api describes the runtime of a caller that sends its own requests to Anthropic's API. That runtime has no
// program and no agent files.
package api

import (
	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Host returns the description of the API runtime.
func Host() *host.Host {
	return host.Define(host.Host{
		ID:       resolver.API,
		Title:    "the API",
		Carrier:  host.Carrier{Channel: host.InRequest, Key: claude.Param, Param: claude.Param, Propagation: "api"},
		Models:   host.Models{DefaultLadder: claude.Models().DefaultLadder},
		FastMode: &host.FastMode{Key: "speed", WorksWith: func(resolver.Model) bool { return true }},
	})
}
