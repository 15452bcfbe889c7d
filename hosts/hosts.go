// Package hosts lists the supported hosts, which are the coding tools that run agents.
//
// Each host has a package of its own in a subfolder, which describes the host's folders, settings and file format, and
// how to start it. Package host defines what such a package fills in. We write only keys that a host acts on, and
// report anything else in a note. A host's package reads files only through functions that the caller supplies.
package hosts

import (
	"fmt"
	"slices"

	"gsd-install/hosts/api"
	"gsd-install/hosts/claude"
	"gsd-install/hosts/codex"
	"gsd-install/hosts/copilot"
	"gsd-install/hosts/gemini"
	"gsd-install/hosts/host"
	"gsd-install/hosts/kilo"
	"gsd-install/hosts/opencode"
	"gsd-install/resolver"
)

// All returns every supported host. To add one, write its package and list it here.
func All() []*host.Host {
	return []*host.Host{claude.Host(), codex.Host(), copilot.Host(), opencode.Host(), gemini.Host(), kilo.Host()}
}

// IDs returns the ID of every host, in the order of All.
func IDs() []resolver.Runtime {
	var ids []resolver.Runtime
	for _, h := range All() {
		ids = append(ids, h.ID)
	}
	return ids
}

// Find returns the host whose ID is name, in any letter case, or an error if there is none.
func Find(name string) (*host.Host, error) {
	id, err := resolver.ParseEnum(name, IDs())
	if err != nil {
		return nil, fmt.Errorf("unknown host: %w", err)
	}
	return ForRuntime(id), nil
}

// ForRuntime returns the description of any runtime that a query can name, and never nil. A runtime that is not in All
// has no agent files. One that is unknown has no levels and no effort parameter either.
func ForRuntime(id resolver.Runtime) *host.Host {
	all := All()
	if i := slices.IndexFunc(all, func(h *host.Host) bool { return h.ID == id }); i >= 0 {
		return all[i]
	}
	if id == resolver.API {
		return api.Host()
	}
	return host.Define(host.Host{ID: id, Title: string(id)})
}
