package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// LiveReaches reports whether the host's extension could give the agent a level, if it were on.
func (d Decider) LiveReaches(agent AgentFacts) bool {
	live := d.Host.Live
	if live == nil || agent.File.HasEffort && !live.BeatsFiles {
		return false
	}
	spawn := d.spawnOf(agent)
	return spawn.Effort != host.NoLevel && !d.Settings.ForcesEffort(spawn)
}

// effortWithLive returns the effort once the extension has answered. plain is what the host would send without it.
// An effort that the caller or a script has chosen is never changed.
func (e evaluation) effortWithLive(d Decision, at Spawn, plain host.Request) Effort {
	scriptChose := at.IsScripted && at.Effort != "" && at.Effort != at.SessionEffort && at.Effort != plain.Effort
	if at.CallersEffort != "" || scriptChose || !e.LiveReaches(e.agent) {
		return d.Effort
	}
	current := cmp.Or(at.Effort, levelOf(plain, at))
	effort, isAnswered := e.liveAnswer(at)
	if !isAnswered && e.LiveIsOld {
		return d.Effort
	}
	if !isAnswered {
		effort = d.Effort
		if at.Model == "" && (d.Model.ByLive || e.agent.hasOurModel()) {
			effort, current = e.keptEffort(effort, at)
		}
		effort = e.limitByLive(effort, current, at)
	}
	return e.limitBySaver(effort, current, at)
}

// levelOf returns a request's level, which is the session's if the request follows that.
func levelOf(request host.Request, at Spawn) resolver.Effort {
	if request.Fallback.Follows == host.TheSession {
		return at.SessionEffort
	}
	return request.Effort
}

// keptEffort returns the effort that the agent had on its original model, so that a new model does not reset it.
// It also returns the level that the spawn then has, as far as that is known.
func (e evaluation) keptEffort(effort Effort, at Spawn) (Effort, resolver.Effort) {
	spawn := e.spawnOf(e.agent)
	spawn.Model = e.agent.Original.Model
	original := e.request(spawn)
	level := levelOf(original, at)
	kept := resolver.Sourced[resolver.Effort]{Value: level, Source: resolver.Source{Kind: resolver.OwnEffort}}
	learnsSessionLater := original.Fallback.Follows == host.TheSession && e.Host.Live.SeesSession
	if fitted, ok := e.fitForLive(kept, at); ok {
		effort.Live = fitted.Live
	} else if learnsSessionLater && e.Host.TakesEffortSafely(e.modelAt(at)) {
		effort.Follows = host.TheSession
	}
	return effort, cmp.Or(level, at.Effort, e.request(e.spawnOf(e.agent)).Effort)
}

// liveAnswer returns the config's level as the extension would answer it. It returns false if there is no answer.
func (e evaluation) liveAnswer(at Spawn) (Effort, bool) {
	wanted := e.wantedLevel(e.Config)
	if !e.LiveReaches(e.agent) || !wanted.IsSet() {
		return Effort{}, false
	}
	call := resolver.Invocation{Agent: e.agent.Spec, Runtime: e.Host.ID, Ladder: at.Offered, Attempt: at.Attempt}
	if len(at.Offered) == 0 {
		model := e.modelAt(at)
		call.Ladder = e.Settings.HostFor(model).DistinctLevels(e.Config, model)
	}
	level := e.Config.Execution(call).Effort
	if level.Value == resolver.Inherit && wanted.Value != resolver.Inherit {
		level = wanted // the ceiling forbids that inherit, and has to lower the agent's own level
	}
	if level.Value == resolver.Inherit {
		return Effort{}, false
	}
	answer, ok := e.fitForLive(level, at)
	return answer, ok && (e.isAskedFor(level.Source) || !e.mayRaise(answer.Live))
}

// isAskedFor reports whether the user has asked for the level from this source: with a key, a tier or a retry.
func (e evaluation) isAskedFor(source resolver.Source) bool {
	if source.RaisedFrom != "" || !source.IsBuiltIn() && source.Kind != resolver.OwnEffort {
		return true
	}
	return source.IsBuiltIn() && e.Config.ConfiguredTier(e.agent.Spec).IsSet()
}

// mayRaise reports whether the level could be above what the agent's file makes it run at. A file may have less than
// the built-in rules give, and only a sync, whose output shows the rise, may change that.
func (e evaluation) mayRaise(level resolver.Effort) bool {
	file := e.agent.File
	if file.HasEffort {
		return level.Rank() > e.levelIn(file.Effort).Rank()
	}
	// The last sync wanted the level there, if gsd-core has removed it since or if the file could not hold it.
	canHoldLevel := e.Host.Fit(e.Config, level, file.Model).Written != ""
	return canHoldLevel && !e.agent.IsRewritten
}

// fitForLive fits a level to the spawn's model. It returns false if the extension must not answer with the result.
func (e evaluation) fitForLive(level resolver.Sourced[resolver.Effort], at Spawn) (Effort, bool) {
	model := e.modelAt(at)
	e.Host = e.Settings.HostFor(model)
	effort := e.fit(e.Config, level, model)
	requested := effort.Wanted.Requested
	offered := at.Offered
	if len(offered) == 0 && model == "" && e.Host.Carrier.NeedsModel {
		offered = resolver.Span(resolver.Low, resolver.Max) // few models that a session runs on have minimal
	}
	if len(offered) > 0 {
		clamped := offered.Clamp(requested)
		effort.Wanted = host.Fit{Requested: requested, Level: clamped, Written: clamped}
	}
	effort.ByLive = true
	effort.Live = effort.Wanted.Level
	isSafe := e.Host.TakesEffortSafely(model) && effort.Wanted.Written != "" &&
		!isRaisedAboveCeiling(e.Config, effort.Wanted)
	return effort, requested.Rank() >= 0 && isSafe
}

// modelAt returns the model that the spawn will run on, as far as that is known.
func (e evaluation) modelAt(at Spawn) resolver.Model {
	called := at.Model
	if !e.Host.Live.BeatsFiles {
		called = cmp.Or(e.agent.File.Model, called) // on such a host, the file's model also beats the call's
	}
	spawn := e.spawnOf(e.agent)
	spawn.SessionModel = at.SessionModel
	return cmp.Or(at.RunsOn, called, e.Settings.Model(spawn), at.SessionModel, e.Host.UsualModel())
}
