// Package decide is the one place that works out what an agent runs at. Every command asks a Decider, so that no two
// can disagree. The package does no I/O and writes no messages: a cause is a value, which the caller puts into words.
package decide

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Decider makes the decisions for one host, as it is set up on this machine, under one config.
// The inventory package builds it.
type Decider struct {
	Host *host.Host
	// Config is the whole config in force. ConfigForFiles returns the part of it that shapes a file.
	Config *resolver.Config
	// Settings are needed for a Spawn, a SkillUse and a PastRequest.
	Settings host.Settings
	Live     LiveState
	// LiveIsOld reports whether the extension is from an earlier release, and so carries only an agent's level.
	LiveIsOld bool
}

// A LiveState says whether the host runs our spawn-time extension.
type LiveState int

// The states of the extension.
const (
	// LiveOff means that the extension is not installed.
	LiveOff LiveState = iota
	// LiveBlocked means that the extension is installed, but the host will not run it.
	LiveBlocked
	// LiveLoads means that the host runs the extension.
	LiveLoads
)

// An Occasion is the event that a decision is about: a NewFile, a File, a Spawn, a SkillUse, a Run, a Query or a
// PastRequest.
type Occasion interface {
	decide(e evaluation) Decision
}

// An evaluation is a Decider at work on one agent.
type evaluation struct {
	Decider
	agent AgentFacts
}

// Decide returns what the config wants of the agent on this occasion, and what the host makes of that.
func (d Decider) Decide(agent AgentFacts, occasion Occasion) Decision {
	decision := occasion.decide(evaluation{Decider: d, agent: agent})
	decision.Effort.IsAboveCeiling = d.Config.Ceiling().IsExceededBy(decision.Effort.Sent)
	return decision
}

// ConfigForFiles returns the part of the config that shapes the files of a project, or else the global ones.
//
// A project's files are committed, so the personal config is left out. Where live is on and beats the files, it applies
// each project's config at the spawn, so the global files get only the home config, as a fallback.
func (d Decider) ConfigForFiles(isLocal bool) *resolver.Config {
	if isLocal {
		return d.Config.Shared()
	}
	if d.Live != LiveOff && d.Host.Live != nil && d.Host.Live.BeatsFiles {
		return d.Config.HomeOnly()
	}
	return d.Config
}

// WithLive returns a Decider that assumes that the host runs the extension.
func (d Decider) WithLive() Decider {
	d.Live = LiveLoads
	return d
}
