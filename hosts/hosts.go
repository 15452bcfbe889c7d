// Package hosts lists the programs that run agents. Each has one folder under internal/, which knows its places, its
// settings, its file format and how to start it. A host writes only what it acts on; what cannot be carried over
// becomes a note. No host does I/O.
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

// All gives every host. To add one, write its folder and list it here.
func All() []*host.Host {
	return []*host.Host{claude.Host(), codex.Host(), copilot.Host(), opencode.Host(), gemini.Host(), kilo.Host()}
}

// IDs gives the name of every host.
func IDs() []resolver.Runtime {
	var ids []resolver.Runtime
	for _, h := range All() {
		ids = append(ids, h.ID)
	}
	return ids
}

// Find gives the host with this name, in any letter case.
func Find(name string) (*host.Host, error) {
	id, err := resolver.ParseWord(name, IDs())
	if err != nil {
		return nil, fmt.Errorf("unknown host: %w", err)
	}
	return ForRuntime(id), nil
}

// ForRuntime describes any runtime that a query can name. One that is no host
// has no files, and an unknown one has no ladder and no parameter either.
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
