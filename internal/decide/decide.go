// Package decide is the one place that says what an agent runs at. Every command asks Decide, so that they cannot
// disagree. It does no I/O and writes no sentences: a cause is a value, which the caller puts into words.
package decide

import (
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// Decide gives what the policy wants of an agent on an occasion, and what comes of that on the host.
func Decide(agent Agent, policy Policy, host Host, occasion Occasion) Decision {
	return occasion.decide(subject{agent, policy, host})
}

// An Occasion is a NewFile, a File, a Spawn, a SkillUse, a Run, a Query or a PastRequest.
type Occasion interface{ decide(subject) Decision }

type subject struct {
	agent  Agent
	policy Policy
	host   Host
}

// A Standing is how far an agent is in our hands.
type Standing int

// The standings.
const (
	// OutOfReach has no file that we may edit: it is built in, a plugin's, or defined in the host's settings.
	OutOfReach Standing = iota
	// Adoptable is hand-written, and we have set nothing in it.
	Adoptable
	// Adopted is hand-written, and ours to set for as long as a config speaks of it.
	Adopted
	// Included is hand-written, and follows the whole cascade.
	Included
	GSDCores
	Installed
)

// IsManaged says that a sync covers the agent unasked.
func (s Standing) IsManaged() bool { return s > Adoptable }

// TakesBuiltInRules says that the agent gets a level even where no config speaks of it.
func (s Standing) TakesBuiltInRules() bool { return s > Adopted }

// An Agent is what a host's folders say of one.
type Agent struct {
	// Agent is what the cascade needs.
	resolver.Agent
	NameOnHost string
	Standing   Standing
	IsLocal    bool
	IsBuiltIn  bool
	// File is what the host reads now, and Path where.
	File hostdef.File
	Path string
	// Authors is File without the keys that we have set.
	Authors hostdef.File
	// Lender names what gave File its effort, where the file itself has none.
	Lender string
	// ModelInFile is File's model unless a namesake lends that.
	ModelInFile resolver.Model
	// Forced is the effort that the host's settings lay over the file's.
	Forced resolver.Sourced[resolver.Effort]
	// Bar is why the host does not run this agent, if it does not.
	Bar Cause
	// Rival is the agent of the same name that the host runs instead.
	Rival *Agent
}

// A Policy is the config in force, and the parts of it that shape files.
type Policy struct {
	InForce *resolver.Config

	localFiles, globalFiles *resolver.Config
}

// NewPolicy leaves the personal layer out of a local install, which is committed. Where live carries each project's
// policy, the global files keep the home's as the fallback.
func NewPolicy(config *resolver.Config, host Host) Policy {
	policy := Policy{InForce: config, localFiles: config.Shared(), globalFiles: config}
	if live := host.live(); live != nil && live.BeatsFiles && host.Live != LiveOff {
		policy.globalFiles = config.HomeOnly()
	}
	return policy
}

// ForFiles gives the part of the config that shapes the agent's file.
func (p Policy) ForFiles(agent Agent) *resolver.Config {
	if agent.IsLocal {
		return p.localFiles
	}
	return p.globalFiles
}

// A Host is one as this machine has it set up. Only a Spawn and a PastRequest need its Settings.
type Host struct {
	*hostdef.Host
	Settings hostdef.Settings
	Live     LiveState
	// LiveIsOld says that an earlier release wrote the extension, which carries nothing but an agent's level.
	LiveIsOld bool
}

func (h Host) live() *hostdef.Live { return hostdef.PartsOf(h.Host).Live }

// A LiveState is how the host's extension stands.
type LiveState int

// The states of live.
const (
	LiveOff LiveState = iota
	// LiveHindered is on, but the host will not run it.
	LiveHindered
	LiveLoads
)

// A Decision is what is wanted of an agent, and what comes of it.
type Decision struct {
	Effort Effort
	Model  Model
	// State and Cause are given for a Spawn.
	State State
	Cause Cause
	// Setup is what a renderer needs. It is given for a NewFile and a Query.
	Setup hostdef.Setup
	// Execution is given for a Run and a Query.
	Execution resolver.Execution
}

// An Effort is the decision on that.
type Effort struct {
	// Wanted has the level, and what of it is written. It is empty for an agent that is left alone.
	Wanted hostdef.Fit
	Source resolver.Source
	// IsAuthors says that a hand-written agent is to have its author's line, as that stands.
	IsAuthors bool
	// Sent is empty where the level cannot be foretold, and Follows then says what stands in for it.
	Sent    resolver.Effort
	Follows hostdef.Follows
	// AtMost is the ceiling, where live holds a level that cannot be foretold below it.
	AtMost resolver.Effort
	// ByLive says that the extension gives the wanted level. Live is whatever level it gives, a kept one too.
	ByLive bool
	Live   resolver.Effort
}

// A Model is the decision on that. Each is empty where there is none, or only the session knows.
type Model struct {
	// Wanted is the policy's, Written the one in the agent's file, and Sent the one on the request.
	Wanted, Written, Sent resolver.Model
	// Source is the key that gives Wanted, and ByLive says that the extension carries that.
	Source resolver.Source
	ByLive bool
}

// wantedLevel holds the left-alone rule: someone else's agent gets a level only where a config speaks of it.
func (s subject) wantedLevel(config *resolver.Config) resolver.Sourced[resolver.Effort] {
	if s.agent.Standing.TakesBuiltInRules() {
		return config.Effort(s.agent.Agent)
	}
	return config.ConfiguredEffort(s.agent.Agent)
}

// fit lands a level on the host and the model. An unset level lands as nothing.
func (s subject) fit(config *resolver.Config, level resolver.Sourced[resolver.Effort], model resolver.Model) Effort {
	if !level.IsSet() {
		return Effort{}
	}
	return Effort{Wanted: s.host.Fit(config, level.Value, model), Source: level.Source}
}
