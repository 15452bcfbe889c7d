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
	// Config is the whole config in force. ConfigForFile returns the part of it that shapes a file.
	Config *resolver.Config
	// Settings are needed for a Spawn, a SkillUse and a PastRequest.
	Settings host.Settings
	// UserSettings returns the settings of the host's global folder alone. It may be nil.
	UserSettings func() host.Settings
	Live         LiveState
	// LiveIsOld reports whether the extension is from an earlier release, and so carries only an agent's level.
	LiveIsOld bool
	// LiveLags reports whether the extension works, but lacks what this release's protocol has added.
	LiveLags bool
	// Writer is the kind of command that would write the files.
	Writer Writer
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

// An Occasion is the event that a decision is about: a NewFile, a File, an Edit, a Spawn, a SkillUse, a Run, a
// Query or a PastRequest.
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
	if _, isQuery := occasion.(Query); !isQuery && agent.IsFromGSDCore && !agent.Ownership.TakesBuiltInRules() {
		// Until it is synced, the agent keeps the effort that gsd-core gave it, as a hand-written one keeps its author's.
		agent.Spec.Effort, _ = resolver.ParseEffort(agent.Original.Effort) // an unknown level is ignored
	}
	decision := occasion.decide(evaluation{Decider: d, agent: agent})
	decision.Effort.IsAboveCeiling = d.Config.Ceiling().IsExceededBy(decision.Effort.Sent)
	return decision
}

// WithLive returns a Decider that assumes that the host runs the extension.
func (d Decider) WithLive() Decider {
	d.Live = LiveLoads
	return d
}
