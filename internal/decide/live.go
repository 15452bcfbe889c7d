package decide

import (
	"cmp"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// withLive gives the effort once the extension has answered. plain is what the host would send without it.
func (s subject) withLive(d Decision, at Spawn, plain hostdef.Request) Effort {
	isScripts := at.IsScripted && at.Effort != "" && at.Effort != at.SessionEffort && at.Effort != plain.Effort
	if at.CallersEffort != "" || isScripts || !LiveReaches(s.agent, s.host) {
		return d.Effort
	}
	if answer, answers := s.liveAnswer(at); answers {
		return answer
	}
	if s.host.LiveIsOld {
		return d.Effort
	}
	effort, level := d.Effort, cmp.Or(at.Effort, s.levelOf(plain, at))
	if at.Model == "" && (d.Model.ByLive || s.hasOurModel()) {
		effort, level = s.keeping(effort, at)
	}
	return s.underCeiling(effort, level, at)
}

// levelOf gives a request's level, which is the session's where it follows that.
func (s subject) levelOf(request hostdef.Request, at Spawn) resolver.Effort {
	if hostdef.FallbackOf(request).Follows == hostdef.TheSession {
		return at.SessionEffort
	}
	return request.Effort
}

// keeping gives an agent whose model we change the level that it had on its author's, since the host would reset it.
func (s subject) keeping(effort Effort, at Spawn) (Effort, resolver.Effort) {
	spawn := s.hostsSpawn()
	spawn.Model = s.agent.Authors.Model
	had := s.request(spawn)
	level := s.levelOf(had, at)
	isToldLater := hostdef.FallbackOf(had).Follows == hostdef.TheSession && s.host.live().SeesSession
	if kept, isKept := s.liveLevel(hostdef.Setting(level, "the level that it had", ""), at); isKept {
		effort.Live = kept.Live
	} else if isToldLater && s.host.TakesEffortSafely(s.modelAt(at)) {
		effort.Follows = hostdef.TheSession
	}
	return effort, cmp.Or(level, at.Effort, s.request(s.hostsSpawn()).Effort)
}

// underCeiling lowers a level that is above the ceiling, and never raises one. The level is "" if it is not known yet.
func (s subject) underCeiling(effort Effort, level resolver.Effort, at Spawn) Effort {
	ceiling := s.policy.InForce.Ceiling()
	if !ceiling.IsSet() {
		return effort
	}
	switch capped, isAllowed := s.liveLevel(ceiling, at); {
	case !isAllowed:
	case level.Rank() > capped.Live.Rank():
		return capped
	case level == "" && s.host.live().SeesSession:
		effort.AtMost = capped.Live
	}
	return effort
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
	call := resolver.Invocation{Agent: s.agent.Agent, Runtime: s.host.ID, Ladder: at.Offered, Attempt: at.Attempt}
	if len(at.Offered) == 0 {
		call.Ladder = s.host.Rungs(config, model)
	}
	return s.liveLevel(config.Execution(call).Effort, at)
}

// liveLevel fits a level to the spawn's model. It says false for one that the extension must not give.
func (s subject) liveLevel(level resolver.Sourced[resolver.Effort], at Spawn) (Effort, bool) {
	config, model := s.policy.InForce, s.modelAt(at)
	effort := s.fit(config, level, model)
	if len(at.Offered) == 0 && model == "" && s.host.Carrier.NeedsPin {
		at.Offered = resolver.Span(resolver.Low, resolver.Max) // few models that a session runs on have minimal
	}
	if len(at.Offered) > 0 {
		clamped := at.Offered.Clamp(level.Value)
		effort.Wanted = hostdef.Fit{Requested: level.Value, Level: clamped, Written: clamped}
	}
	effort.ByLive = true
	effort.Live = effort.Wanted.Level
	isAllowed := s.host.TakesEffortSafely(model) && !hostdef.PassesCeiling(config, level.Value, effort.Live)
	return effort, level.Value.Rank() >= 0 && isAllowed
}

// modelAt gives the model that the spawn will run on, as far as anyone can tell.
func (s subject) modelAt(at Spawn) resolver.Model {
	if !s.host.live().BeatsFiles {
		at.Model = cmp.Or(s.agent.File.Model, at.Model) // there a file's model beats the call's too
	}
	spawn := s.hostsSpawn()
	spawn.SessionModel = at.SessionModel
	return cmp.Or(at.RunsOn, at.Model, s.host.Settings.Model(spawn), at.SessionModel, s.host.UsualModel())
}
