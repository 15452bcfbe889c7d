package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// stateOf compares the wanted effort with the request that the host will send.
func (e evaluation) stateOf(effort Effort, request host.Request) (State, Cause) {
	agent := e.agent
	wanted := effort.Wanted
	byPolicy := Cause{Kind: Policy, Source: effort.Source}
	hasWanted := effort.ByLive || e.Host.ReadLevel(agent.File.Effort) == wanted.Written
	needsLive := !effort.ByLive && agent.Ownership == NotEditable
	switch {
	case request.Override.IsSet() && (request.Effort != wanted.Level || wanted.Level == ""):
		return Overridden, Cause{Kind: HostSetting, Source: request.Override}
	case wanted.Level == "", effort.KeepsOriginal && !agent.File.HasEffort && wanted.Written == "":
		return LeftAlone, e.causeWithoutPolicy(request)
	case !hasWanted && agent.InheritedFrom.IsSet() && wanted.Written == "":
		return Overridden, Cause{Kind: Inherited, Source: agent.InheritedFrom}
	case !hasWanted && agent.Ownership != NotEditable && e.syncWouldWrite(wanted):
		return Stale, byPolicy
	case !hasWanted && agent.Ownership != NotEditable:
		return e.stateOutOfScope(e.liveWouldAnswer() || e.liveCapsForbiddenInherit(), byPolicy)
	case needsLive && effort.Sent != wanted.Level && wanted.Level != resolver.Inherit:
		return e.stateWithoutFile(e.liveWouldAnswer(), byPolicy)
	case request.Unknown != "" && (wanted.Written != "" || effort.ByLive):
		return Unknown, Cause{Kind: Unpredictable, Detail: request.Unknown}
	case request.Loss != "", wanted.Loss != "" && (wanted.Written == "" || request.Effort != wanted.Level):
		return NotApplied, Cause{Kind: Unsupported, Detail: cmp.Or(request.Loss, wanted.Loss)}
	case wanted.Level == resolver.Inherit && hasWanted && request.Fallback.IsSetting:
		return Overridden, Cause{Kind: HostSetting, Source: request.Fallback.Source}
	case !hasWanted && wanted.Level == resolver.Inherit:
		return NotApplied, Cause{Kind: CannotRemove}
	}
	return InStep, byPolicy
}

// causeWithoutPolicy returns what decides the effort of an agent that is left alone.
func (e evaluation) causeWithoutPolicy(request host.Request) Cause {
	switch {
	case request.Unknown != "":
		return Cause{Kind: Unpredictable, Detail: request.Unknown}
	case request.Loss != "":
		return Cause{Kind: Unsupported, Detail: request.Loss}
	case e.agent.File.HasEffort:
		return Cause{Kind: OwnEffort, Source: resolver.Source{File: cmp.Or(e.agent.InheritedFrom.String(), e.agent.Path)}}
	}
	return Cause{Kind: HostDefault, Source: request.Fallback.Source}
}

// stateWithoutFile returns the state of an agent that lacks what the config wants, and has no file that we may edit.
func (e evaluation) stateWithoutFile(liveWouldAnswer bool, byPolicy Cause) (State, Cause) {
	switch {
	case !liveWouldAnswer:
		return NotApplied, Cause{Kind: Unreachable}
	case e.Live == LiveBlocked:
		return NeedsLive, Cause{Kind: LiveWillNotLoad}
	}
	return NeedsLive, byPolicy
}

// syncWouldWrite reports whether the config that shapes the agent's file gives it the wanted effort.
func (e evaluation) syncWouldWrite(wanted host.Fit) bool {
	config := e.ConfigForFile(e.agent)
	if config == e.Config {
		return true
	}
	inFile := e.effortInFile(config).Wanted
	return inFile.Level != "" && inFile.Written == wanted.Written
}

// stateOutOfScope returns the state of an agent that lacks a value from a config which does not shape its file.
func (e evaluation) stateOutOfScope(liveWouldAnswer bool, byPolicy Cause) (State, Cause) {
	if !liveWouldAnswer {
		return NotApplied, Cause{Kind: OutOfScope, Source: byPolicy.Source}
	}
	return e.stateWithoutFile(true, byPolicy)
}

// liveWouldAnswer reports whether live, once it loads, would give the agent its level on the model that it would give
// it.
func (e evaluation) liveWouldAnswer() bool {
	if model, ok := e.liveModel(Spawn{}); ok {
		e.agent.File.Model = model.Value
	}
	_, ok := e.liveAnswer(Spawn{})
	return ok
}
