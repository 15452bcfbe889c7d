package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Spawn is the occasion on which the host starts the agent as a subagent. The zero value is the next spawn, about
// which nothing is known yet.
type Spawn struct {
	// Model is the model that the spawning call names, RunsOn the one that the host has settled on, and SessionModel
	// the one that the session runs on.
	Model, RunsOn, SessionModel resolver.Model
	// Effort is the level that the host is about to send, CallersEffort the one that the spawning call names, and
	// SessionEffort the one that the session runs at.
	Effort, CallersEffort, SessionEffort resolver.Effort
	// Offered lists the only levels that the model takes, if the host says.
	Offered resolver.Ladder
	// Attempt counts from 0. It is nil unless the task is marked as a retry.
	Attempt *int
	// IsScripted reports whether a script made the call. A script's own choice of effort shows only in Effort.
	IsScripted bool
	// IsFork reports whether a skill runs as the agent. The host does not ask live for the model then.
	IsFork bool
	// IsQuotaLow reports whether the quota has reached the point at which the saver starts.
	IsQuotaLow bool
}

func (at Spawn) decide(e evaluation) Decision {
	if len(at.Offered) > 0 {
		e.Settings.AdjustModels = nil // the host has told us the levels, so its list need not be read
	}
	d := Decision{Effort: e.wantedEffort(), Model: e.modelOf(at)}
	if blockedBy := e.agent.BlockedBy; blockedBy.Kind != 0 {
		if e.agent.ShadowedBy != nil {
			winner := e.Decide(*e.agent.ShadowedBy, at)
			d.Effort = d.Effort.sentLike(winner.Effort)
			d.Model.Sent = winner.Model.Sent
		}
		return d.withState(blockedBy.blockedState(), blockedBy)
	}
	d = e.withModel(d.Model).followRequest(d, at)
	if d.Cause.Kind == Unsupported && e.agent.Ownership == Installed && e.agent.File.Model == "" {
		if fresh := (NewFile{}).decide(e); fresh.Setup.Pin != "" && fresh.Effort.Wanted.Loss == "" {
			d.Effort.Wanted = fresh.Effort.Wanted
			return d.withState(Stale, Cause{Kind: NeedsInstall, Detail: string(fresh.Setup.Pin)})
		}
	}
	effortNeedsNothing := d.State == InStep || d.State == LeftAlone || d.State == Unknown || d.Cause.Kind == Unsupported
	if !effortNeedsNothing {
		return d
	}
	withModel := e.withStateOfModel(d)
	withModel.Cause.IsAboutModel = withModel.State != d.State
	return withModel
}

// followRequest follows the effort through live and the host's settings, and sets the state from the result.
func (e evaluation) followRequest(d Decision, at Spawn) Decision {
	spawn := e.spawnOf(e.agent)
	spawn.IsSkill = at.IsFork
	spawn.CallersModel = at.Model
	if e.Live == LiveLoads {
		d.Effort = e.effortWithLive(d, at, e.request(spawn))
	}
	if d.Effort.Live != "" {
		spawn.Effort = d.Effort.Live
		spawn.Live = true
		if at.SessionModel != "" {
			spawn.Model = e.modelAt(at) // live has fitted its level to this model
		}
	}
	request := e.request(spawn)
	if e.agent.Forced.IsSet() && !spawn.Live {
		request.Override = e.agent.Forced.Source
	}
	d.Effort = d.Effort.withRequest(request)
	state, cause := e.stateOf(d.Effort, request)
	if state == NeedsLive || state == Stale && e.Host.Carrier.Channel == host.InFile {
		// Neither a sync nor live would help, if a setting beats the level that they supply.
		spawn.Effort = d.Effort.Wanted.Written
		after := e.request(spawn)
		liveWouldHelp := state == NeedsLive && after.Effort != request.Effort
		if after.Override.IsSet() && after.Effort != spawn.Effort && !liveWouldHelp {
			return d.withState(Overridden, Cause{Kind: HostSetting, Source: after.Override})
		}
	}
	return d.withState(state, cause)
}

func (e evaluation) request(spawn host.Spawn) host.Request {
	return e.Settings.Request(e.Config, spawn)
}

// withRequest records what the request sends. A Follows that live has set stays, unless the model takes no effort.
func (e Effort) withRequest(request host.Request) Effort {
	if e.Follows == "" || request.Fallback.Follows == host.Nothing || request.Unknown != "" {
		e.Sent = request.Effort
		e.Follows = request.Fallback.Follows
	}
	if e.Sent != "" || e.Follows == host.Nothing {
		e.AtMost = ""
	}
	return e
}

// sentLike returns the effort with what is sent taken from the agent that really runs.
func (e Effort) sentLike(running Effort) Effort {
	e.Sent = running.Sent
	e.Follows = running.Follows
	e.AtMost = running.AtMost
	return e
}

// A PastRequest is the occasion of a request in a log. The decision's Effort.Sent is what the config would have that
// request send today.
type PastRequest struct{ Model resolver.Model }

func (past PastRequest) decide(e evaluation) Decision {
	d := Spawn{RunsOn: past.Model}.decide(e)
	if !d.Effort.ByLive && e.agent.Ownership == NotEditable {
		// No file fixes its model, so its level is fitted to the one that it ran on.
		d.Effort = e.fit(e.Config, e.wantedLevel(e.Config), past.Model)
	}
	d.Effort.Sent = e.Settings.HostFor(past.Model).Sent(cmp.Or(d.Effort.Wanted.Written, d.Effort.Wanted.Level), past.Model)
	return d
}

// wantedEffort returns what the whole config wants of a spawn, which may be more than the agent's file can carry.
func (e evaluation) wantedEffort() Effort {
	if e.Live == LiveLoads && e.liveCapsForbiddenInherit() {
		return e.effortInFile(e.ConfigForFile(e.agent))
	}
	return e.effortInFile(e.Config)
}

// liveCapsForbiddenInherit reports whether the project lets the agent follow the session in spite of the user's
// ceiling, and live could hold it to that ceiling without raising it.
func (e evaluation) liveCapsForbiddenInherit() bool {
	level := e.wantedLevel(e.Config)
	isForbidden := level.Value == resolver.Inherit && e.Config.Ceiling().Forbids(level)
	return isForbidden && e.LiveReaches(e.agent) && e.Host.Live.SeesSession
}
