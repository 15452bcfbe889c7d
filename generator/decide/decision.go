package decide

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Decision is what the config wants of an agent, and what the host makes of that.
type Decision struct {
	Effort Effort
	Model  Model
	// State and Cause are set for a Spawn and a SkillUse. A Run sets State only to LeftAlone, for an attempt that
	// follows the session.
	State State
	Cause Cause
	// Setup is what a renderer needs. It is set for a NewFile and a Query.
	Setup host.Setup
	// Displaced is set for an Edit. It is to be recorded for the next one.
	Displaced Displaced
	// Execution is set for a Run and a Query.
	Execution resolver.Execution
}

// Effort is the part of a Decision that is about the reasoning effort.
type Effort struct {
	// Wanted is the config's level, fitted to the host and the model. It is empty if the config has none for the agent.
	Wanted host.Fit
	// Source is the key or the rule that Wanted comes from.
	Source resolver.Source
	// KeepsOriginal reports whether a hand-written agent keeps the effort that its author wrote, or its lack of one.
	KeepsOriginal bool

	// Sent is the level on the request. It is empty if that cannot be predicted, and Follows then says what decides it.
	Sent    resolver.Effort
	Follows host.Follows
	// AtMost is the ceiling, if Sent cannot be predicted but live will keep it at or below the ceiling.
	AtMost resolver.Effort
	// IsAboveCeiling reports whether Sent breaks the ceiling.
	IsAboveCeiling bool

	// ByLive reports whether the extension supplies the wanted level.
	ByLive bool
	// IsSaved reports whether the saver has lowered it.
	IsSaved bool
	// Live is the level that the extension answers with. That may also be a level that it only preserves.
	Live resolver.Effort
}

// Model is the part of a Decision that is about the model. A model is empty if there is none, or if only the session
// knows it.
type Model struct {
	// Wanted is the config's model, Written the one in the agent's file, and Sent the one on the request.
	Wanted, Written, Sent resolver.Model
	// Source is the key that Wanted comes from.
	Source resolver.Source
	// ByLive reports whether the extension supplies Wanted.
	ByLive bool
}

// IsWanted reports whether the config asks anything of the agent.
func (d Decision) IsWanted() bool {
	return d.Effort.Wanted.Level != "" || d.Model.Wanted != "" || d.State == Stale
}

func (d Decision) withState(state State, cause Cause) Decision {
	d.State = state
	d.Cause = cause
	return d
}
