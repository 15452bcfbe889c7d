package decide

import "gsd-install/resolver"

// A State is how an agent stands to the policy.
type State string

// The states.
const (
	InStep     State = "in_step"
	Stale      State = "stale"
	NotApplied State = "not_applied"
	Unreadable State = "unreadable"
	LeftAlone  State = "left_alone"
	NeedsLive  State = "needs_live"
	Hidden     State = "hidden"
	Overridden State = "overridden"
)

// A Cause is why an agent is in its state. The zero value is none.
type Cause struct {
	Kind CauseKind
	// Source is the key, the setting or the file at work, and Detail the host's or the reader's own account.
	Source resolver.Source
	Detail string
	// IsOfModel says that it is about the agent's model, and not its effort.
	IsOfModel bool
}

// A CauseKind tells causes apart.
type CauseKind int

// The kinds of cause.
const (
	// ThePolicy has the deciding key as its Source.
	ThePolicy CauseKind = iota + 1
	// FileMissing and FileBroken are of a file that cannot be read, and FileDropped of one that the host rejects.
	FileMissing
	FileBroken
	FileDropped
	// Distrusted is of a project whose agents the host does not load.
	Distrusted
	// Namesake has the winner's file as its Source, and the winner's origin as its Detail.
	Namesake
	// HostSetting has a setting or a variable of the host's as its Source.
	HostSetting
	// CannotTake is of a host or a model that does not take the level.
	CannotTake
	// ItsOwnEffort and HostsChoice are of an agent that is left alone.
	ItsOwnEffort
	HostsChoice
	// CannotRemove is of an effort that should go, from a file that is not ours.
	CannotRemove
	// Unreachable is of an agent that neither a file nor live can give a level.
	Unreachable
	// LiveWillNotLoad is of an agent that live would reach.
	LiveWillNotLoad
)

func (c Cause) state() State {
	switch c.Kind {
	case Distrusted:
		return NotApplied
	case Namesake:
		return Hidden
	case HostSetting:
		return Overridden
	default:
		return Unreadable
	}
}
