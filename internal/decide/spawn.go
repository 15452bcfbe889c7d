package decide

import (
	"cmp"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A Spawn is the host's start of the agent as a subagent. The zero value is the next one, of which nothing is known.
type Spawn struct {
	// Model is the one that the call or the host names, and SessionModel the session's.
	Model, SessionModel resolver.Model
	// Offered has the only levels that the model takes, where the host says.
	Offered resolver.Ladder
	// Attempt counts from 0, for a task that is marked as a retry.
	Attempt *int
}

func (at Spawn) decide(s subject) Decision {
	spawn := s.hostsSpawn()
	d := Decision{Effort: s.effortWithoutLive()}
	d.Model = Model{Written: s.agent.File.Model, Sent: s.host.Settings.Model(spawn)}
	if bar := s.agent.Bar; bar.Kind != 0 {
		if s.agent.Rival != nil {
			rival := Decide(*s.agent.Rival, s.policy, s.host, at).Effort
			d.Effort.Sent = rival.Sent
			d.Effort.Follows = rival.Follows
		}
		return d.ending(bar.state(), bar)
	}
	if answer, answers := s.liveAnswer(at); answers && s.host.Live == LiveLoads {
		d.Effort = answer
		spawn.Effort = answer.Wanted.Level
		spawn.Live = true
	} else if s.agent.Forced.IsSet() {
		spawn.Effort = s.agent.Forced.Value
	}
	request := s.host.Settings.Request(s.policy.InForce, spawn)
	if s.agent.Forced.IsSet() && !spawn.Live {
		request.Override = s.agent.Forced.Source
	}
	d.Effort.Sent = request.Effort
	d.Effort.Follows = hostdef.FallbackOf(request).Follows
	state, cause := s.judge(d.Effort, request)
	if state == NeedsLive || state == Stale && s.host.Carrier.Channel == hostdef.InFile {
		// Neither a sync nor live is a remedy where a setting would beat the level that it gives.
		spawn.Effort = d.Effort.Wanted.Written
		mended := s.host.Settings.Request(s.policy.InForce, spawn)
		if mended.Override.Key != "" && mended.Effort != spawn.Effort {
			return d.ending(Overridden, Cause{Kind: HostSetting, Source: mended.Override})
		}
	}
	return d.ending(state, cause)
}

func (d Decision) ending(state State, cause Cause) Decision {
	d.State = state
	d.Cause = cause
	return d
}

func (s subject) hostsSpawn() hostdef.Spawn {
	return hostdef.Spawn{
		Name:    s.agent.NameOnHost,
		Local:   s.agent.IsLocal,
		BuiltIn: s.agent.IsBuiltIn,
		Model:   s.agent.File.Model,
		Option:  resolver.Effort(s.agent.File.Option),
		Effort:  resolver.Effort(strings.ToLower(s.agent.File.Effort)),
	}
}

func (s subject) effortWithoutLive() Effort {
	if s.agent.Standing.IsManaged() {
		return s.effortInFile(s.policy.ForFiles(s.agent))
	}
	return s.effortInFile(s.policy.InForce)
}

// LiveReaches says that the host's extension could give the agent a level.
func LiveReaches(agent Agent, host Host) bool {
	live, spawn := host.live(), subject{agent: agent}.hostsSpawn()
	return live != nil && (live.BeatsFiles || !agent.File.HasEffort) && !host.Settings.Fixes(spawn)
}

// liveAnswer gives the level that the extension would give. It says false where that does nothing.
func (s subject) liveAnswer(at Spawn) (Effort, bool) {
	config := s.policy.InForce
	if !LiveReaches(s.agent, s.host) || !s.wantedLevel(config).IsSet() {
		return Effort{}, false
	}
	model := s.modelAt(at)
	if !s.host.TakesEffortSafely(model) {
		return Effort{}, false
	}
	call := resolver.Invocation{Agent: s.agent.Agent, Runtime: s.host.ID, Ladder: at.Offered, Attempt: at.Attempt}
	if len(at.Offered) == 0 {
		call.Ladder = s.host.Rungs(config, model)
	}
	level := config.Execution(call).Effort
	effort := s.fit(config, level, model)
	if len(at.Offered) > 0 || model == "" && s.host.Carrier.NeedsPin {
		clamped := at.Offered.Clamp(level.Value)
		effort.Wanted = hostdef.Fit{Requested: level.Value, Level: clamped, Written: clamped}
	}
	effort.ByLive = true
	return effort, level.Value != resolver.Inherit && !hostdef.PassesCeiling(config, level.Value, effort.Wanted.Level)
}

// modelAt gives the model that the spawn will run on, as far as anyone can tell.
func (s subject) modelAt(at Spawn) resolver.Model {
	if !s.host.live().BeatsFiles {
		at.Model = cmp.Or(s.agent.File.Model, at.Model) // there a file's model beats the call's too
	}
	spawn := s.hostsSpawn()
	spawn.SessionModel = at.SessionModel
	return cmp.Or(at.Model, s.host.Settings.Model(spawn), at.SessionModel, s.host.UsualModel())
}

func (s subject) judge(effort Effort, request hostdef.Request) (State, Cause) {
	agent, wanted := s.agent, effort.Wanted
	byPolicy := Cause{Kind: ThePolicy, Source: effort.Source}
	hasIt := effort.ByLive || strings.EqualFold(agent.File.Effort, string(wanted.Written))
	isOutOfReach := !effort.ByLive && agent.Standing == OutOfReach
	switch {
	case request.Override.Key != "" && (request.Effort != wanted.Level || wanted.Level == ""):
		return Overridden, Cause{Kind: HostSetting, Source: request.Override}
	case wanted.Level == "":
		return LeftAlone, s.whatDecidesInstead(request)
	case !hasIt && agent.Lender != "" && wanted.Written == "":
		return Overridden, Cause{Kind: HostSetting, Source: resolver.Source{Key: agent.Lender}}
	case !hasIt && agent.Standing != OutOfReach:
		return Stale, byPolicy
	case isOutOfReach && effort.Sent != wanted.Level && wanted.Level != resolver.Inherit:
		return s.judgeOutOfReach(byPolicy)
	case wanted.Loss != "" || request.Loss != "":
		return NotApplied, Cause{Kind: CannotTake, Detail: cmp.Or(request.Loss, wanted.Loss)}
	case wanted.Level == resolver.Inherit && hasIt && hostdef.FallbackOf(request).IsSetting:
		return Overridden, Cause{Kind: HostSetting, Source: hostdef.FallbackOf(request).Source}
	case !hasIt:
		return NotApplied, Cause{Kind: CannotRemove}
	}
	return InStep, byPolicy
}

func (s subject) whatDecidesInstead(request hostdef.Request) Cause {
	switch {
	case request.Loss != "":
		return Cause{Kind: CannotTake, Detail: request.Loss}
	case s.agent.File.HasEffort:
		return Cause{Kind: ItsOwnEffort, Source: resolver.Source{File: cmp.Or(s.agent.Lender, s.agent.Path)}}
	}
	return Cause{Kind: HostsChoice, Source: hostdef.FallbackOf(request).Source}
}

// judgeOutOfReach is for an agent that the policy names, and that has no file for us to set.
func (s subject) judgeOutOfReach(byPolicy Cause) (State, Cause) {
	if _, answers := s.liveAnswer(Spawn{}); !answers {
		return NotApplied, Cause{Kind: Unreachable}
	}
	if s.host.Live == LiveHindered {
		return NeedsLive, Cause{Kind: LiveWillNotLoad}
	}
	return NeedsLive, byPolicy
}

// A PastRequest is one that a log shows. Its decision's Effort.Sent is what the policy would have it send today.
type PastRequest struct{ Model resolver.Model }

func (past PastRequest) decide(s subject) Decision {
	d := Spawn{Model: past.Model}.decide(s)
	if !d.Effort.ByLive && s.agent.Standing == OutOfReach {
		// No file fixes its model, so its level is fitted to the one that it ran on.
		d.Effort = s.fit(s.policy.InForce, s.wantedLevel(s.policy.InForce), past.Model)
	}
	d.Effort.Sent = s.host.Sent(d.Effort.Wanted.Level, past.Model)
	return d
}
