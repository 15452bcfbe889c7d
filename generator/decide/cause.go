package decide

import "gsd-install/resolver"

// A State says whether an agent runs as the config wants.
type State string

// The states. Their values appear in JSON and in --state.
const (
	// InStep means that the agent will run as the config wants.
	InStep State = "in_step"
	// Stale means that the agent's file has another level or model, which a sync would correct.
	Stale State = "stale"
	// NotApplied means that the level cannot reach the model, or that the host does not trust the project.
	NotApplied State = "not_applied"
	// Unreadable means that the file is missing or broken, or that the host rejects it.
	Unreadable State = "unreadable"
	// LeftAlone means that the config asks nothing of the agent.
	LeftAlone State = "left_alone"
	// NeedsLive means that only live can apply the config, and the host is not running it.
	NeedsLive State = "needs_live"
	// Hidden means that the host runs another agent of the same name.
	Hidden State = "hidden"
	// Overridden means that a setting or a variable of the host wins over the config.
	Overridden State = "overridden"
	// Unknown means that nothing is known to be wrong, but that what the host sends to this model cannot be told.
	Unknown State = "unknown"
	// NotInstalled is the state of a template that has no file yet. Only explain reports it.
	NotInstalled State = "not_installed"
)

// States returns the states that list can show.
func States() []State {
	return []State{InStep, Stale, NotApplied, Unreadable, LeftAlone, NeedsLive, Hidden, Overridden, Unknown}
}

// A Cause is why an agent is in its state. The zero value is no cause.
type Cause struct {
	Kind CauseKind
	// Source is the key, the setting or the file that is responsible.
	Source resolver.Source
	// Detail is extra text for some kinds. The comment on each kind says what it has.
	Detail string
	// IsAboutModel reports whether the model has decided the state, and not the effort.
	IsAboutModel bool
}

// A CauseKind classifies a Cause.
type CauseKind int

// The kinds of cause.
const (
	// Policy means that the key in Source decides.
	Policy CauseKind = iota + 1
	// FileMissing and FileBroken mean that the file cannot be read. Detail has the error.
	FileMissing
	FileBroken
	// FileRejected means that the host does not load the file. Detail has the host's reason.
	FileRejected
	// Untrusted means that the host does not trust the project. Detail has the host's advice.
	Untrusted
	// Shadowed means that another agent of the same name wins. Source has its file, and Detail its origin.
	Shadowed
	// HostSetting means that the host's setting or variable in Source decides.
	HostSetting
	// Inherited means that the agent takes its effort from the other agent of the same name in Source.
	Inherited
	// ModelFromDefinition means that a definition of the same name in the host's settings replaces the file's model.
	ModelFromDefinition
	// Unsupported means that the host or the model does not take the level. Detail says why.
	Unsupported
	// Unpredictable means that the model or its provider is not known. Detail says which, and what would settle it.
	Unpredictable
	// OwnEffort means that the config has no level, and the file in Source has one.
	OwnEffort
	// HostDefault means that neither the config nor the file has a level. Source has the host's setting, if any.
	HostDefault
	// FollowsAgent means that a skill has no level, and runs as the agent that Detail names.
	FollowsAgent
	// OriginalModel means that the file has a model of ours that the config no longer asks for.
	OriginalModel
	// CannotRemove means that the effort should be removed, from a file that we may not edit.
	CannotRemove
	// Unreachable means that neither a file nor live can give the agent a level.
	Unreachable
	// NeedsInstall means that the file lacks the model that the host needs beside a level. An install writes the one in
	// Detail.
	NeedsInstall
	// OutOfScope means that the key in Source is in a config that does not shape the file, and live cannot carry it.
	OutOfScope
	// LiveWillNotLoad means that live would reach the agent, but the host will not run the extension.
	LiveWillNotLoad
)

// blockedState returns the state of an agent that the host does not run for this cause.
func (c Cause) blockedState() State {
	switch c.Kind {
	case Untrusted:
		return NotApplied
	case Shadowed:
		return Hidden
	case HostSetting:
		return Overridden
	default:
		return Unreadable
	}
}
