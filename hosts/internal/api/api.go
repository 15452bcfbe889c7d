// Package api is the runtime of a caller that sends its own requests to Anthropic's API.
package api

import (
	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// Host describes that runtime.
func Host() *hostdef.Host {
	facts := hostdef.Host{
		ID:      resolver.API,
		Title:   "the API",
		Carrier: hostdef.Carrier{Channel: hostdef.InRequest, Key: claude.Param, Param: claude.Param, Propagation: "api"},
	}
	return hostdef.Define(facts, hostdef.Parts{
		Models:   hostdef.Models{Ladder: claude.Models().Ladder},
		FastMode: &hostdef.FastMode{Key: "speed", WorksWith: func(resolver.Model) bool { return true }},
	})
}
