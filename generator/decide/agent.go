package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Ownership says how far an agent's file is ours to change.
type Ownership int

// The kinds of ownership, from the least to the most.
const (
	// NotEditable is an agent with no file that we may edit: it is built in, comes from a plugin, or is defined in the
	// host's settings.
	NotEditable Ownership = iota
	// Adoptable is someone else's agent in which we have set nothing. It is hand-written, or is one of gsd-core's that
	// the user has not run effort-sync on.
	Adoptable
	// Adopted is such an agent whose keys we set for as long as a config has a value for it.
	Adopted
	// Included is a hand-written agent that the user has put under the whole cascade with --include.
	Included
	// GSDCore is an agent that gsd-core installed, and that the user has run effort-sync on.
	GSDCore
	// Installed is an agent that we wrote from a template.
	Installed
)

// TakesBuiltInRules reports whether the agent gets a level even when no config has one for it.
func (o Ownership) TakesBuiltInRules() bool { return o > Adopted }

// AgentFacts are what a decision needs to know about one agent on one host. The inventory package builds them.
type AgentFacts struct {
	// Spec is what the config's cascade looks at.
	Spec       resolver.Agent
	NameOnHost string
	Ownership  Ownership
	IsLocal    bool
	IsBuiltIn  bool
	// IsFromGSDCore reports whether gsd-core installed the agent, whatever its Ownership.
	IsFromGSDCore bool
	// IsRewritten reports whether gsd-core has written the file again since we set its effort.
	IsRewritten bool

	// File is what the host reads now, and Path is where it reads it from.
	File host.File
	Path string
	// Original is File without the keys that we have set.
	Original host.File
	// ModelInFile is the model that the file itself names. File may have one from another agent of the same name.
	ModelInFile resolver.Model
	// InheritedFrom is the other agent of the same name that File has its effort from, if any.
	InheritedFrom resolver.Source
	// Forced is an effort in the host's settings that replaces the one in the file.
	Forced resolver.Sourced[resolver.Effort]
	// Displaced is what the file had before an edit of the config, if the config alone cannot tell.
	Displaced Displaced

	// BlockedBy is why the host does not run this agent. It is the zero value if the host does run it.
	BlockedBy Cause
	// ShadowedBy is the agent of the same name that the host runs instead, or nil.
	ShadowedBy *AgentFacts
}

// hasOurModel reports whether we have replaced the model in the agent's file.
func (a AgentFacts) hasOurModel() bool { return a.Original.Model != a.ModelInFile }

// spawnOf returns the agent as the host is about to start it, before its settings or live have changed anything.
func (d Decider) spawnOf(a AgentFacts) host.Spawn {
	return host.Spawn{
		Name:    a.NameOnHost,
		Local:   a.IsLocal,
		BuiltIn: a.IsBuiltIn,
		Model:   a.File.Model,
		Option:  resolver.Effort(a.File.Option),
		Effort:  cmp.Or(a.Forced.Value, d.Host.ReadLevel(a.File.Effort)),
	}
}
