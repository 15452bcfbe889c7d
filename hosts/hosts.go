// Package hosts lists the supported hosts, which are the coding tools that run agents.
//
// Each host has a package of its own in a subfolder, which describes the host's folders, settings and file format, and
// how to start it. Package host defines what such a package fills in. We write only keys that a host acts on, and
// report anything else in a note. A host's package reads files only through functions that the caller supplies.
package hosts

import (
	"fmt"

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

// A listing has a host's ID beside the function that describes it, so that one host can be found without describing
// all.
type listing struct {
	id       resolver.Runtime
	describe func() *host.Host
}

// supported lists every supported host. To add one, write its package and list it here.
func supported() []listing {
	return []listing{
		{resolver.Claude, claude.Host},
		{"codex", codex.Host},
		{"copilot", copilot.Host},
		{"opencode", opencode.Host},
		{"gemini", gemini.Host},
		{"kilo", kilo.Host},
	}
}

// All returns every supported host.
func All() []*host.Host {
	var all []*host.Host
	for _, listed := range supported() {
		all = append(all, listed.describe())
	}
	return all
}

// IDs returns the ID of every host, in the order of All.
func IDs() []resolver.Runtime {
	var ids []resolver.Runtime
	for _, listed := range supported() {
		ids = append(ids, listed.id)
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
	for _, listed := range supported() {
		if listed.id == id {
			return listed.describe()
		}
	}
	if id == resolver.API {
		return api.Host()
	}
	return host.Define(host.Host{ID: id, Title: string(id)})
}
