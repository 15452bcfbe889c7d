package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// wantedLevel returns the level that the config wants of the agent. It is unset for an agent that is left alone: one
// that is not ours, that no config has a level for, and whose own effort is within the ceiling.
func (e evaluation) wantedLevel(config *resolver.Config) resolver.Sourced[resolver.Effort] {
	if e.agent.Ownership.TakesBuiltInRules() {
		return config.Effort(e.agent.Spec)
	}
	return e.orOwnAboveCeiling(config, e.configuredLevel(config))
}

// configuredLevel returns the level that a config file has for someone else's agent, if any.
func (e evaluation) configuredLevel(config *resolver.Config) resolver.Sourced[resolver.Effort] {
	return unlessForbidden(config, config.ConfiguredEffort(e.agent.Spec))
}

// unlessForbidden returns the level, or nothing if it is an inherit that would get around the user's ceiling. To
// replace it with the ceiling could raise an agent whose own level, or whose session, is lower.
func unlessForbidden(
	config *resolver.Config, level resolver.Sourced[resolver.Effort],
) resolver.Sourced[resolver.Effort] {
	if level.Value == resolver.Inherit && config.Ceiling().Forbids(level) {
		return resolver.Sourced[resolver.Effort]{}
	}
	return level
}

// orOwnAboveCeiling returns the configured level if there is one. Otherwise it returns the agent's own effort if the
// ceiling has to lower that, and else nothing.
func (e evaluation) orOwnAboveCeiling(
	config *resolver.Config, configured resolver.Sourced[resolver.Effort],
) resolver.Sourced[resolver.Effort] {
	own := e.agent.Spec.OwnEffort()
	if configured.IsSet() || config.Ceiling().Allows(own.Value) {
		return configured
	}
	return own
}

// fit is the last step for every level, on every occasion. It lowers the level to the ceiling, and then to what the
// host and the model accept. An unset level yields the zero Effort.
func (e evaluation) fit(config *resolver.Config, level resolver.Sourced[resolver.Effort], model resolver.Model) Effort {
	if !level.IsSet() {
		return Effort{}
	}
	level = config.Ceiling().Limit(level)
	wanted := e.Host.Fit(config, level.Value, model)
	if isRaisedAboveCeiling(config, wanted) {
		wanted = e.Host.NoLevelBelowCeiling(config, level.Value, model)
	}
	isOwnUltra := level.Source.Kind == resolver.OwnEffort && e.agent.Spec.Effort == resolver.Ultra
	if isOwnUltra && level.Value == resolver.Max && !config.HostLevels(e.Host.ID).IsSet() && e.Host.TakesUltra(model) {
		wanted = host.Fit{Requested: level.Value, Level: level.Value, Written: resolver.Ultra}
	}
	return Effort{Wanted: wanted, Source: level.Source}
}

// isRaisedAboveCeiling reports whether the model's lowest level is above both the requested one and the ceiling.
func isRaisedAboveCeiling(config *resolver.Config, fit host.Fit) bool {
	return fit.Level.Rank() > fit.Requested.Rank() && config.Ceiling().IsExceededBy(fit.Level)
}

// limitBySaver is the very last step for a spawn or a skill that live reaches. While the quota is nearly spent, it
// lowers the level to the saver's ceiling. current is as for limitByLive.
func (e evaluation) limitBySaver(effort Effort, current resolver.Effort, at Spawn) Effort {
	isRetry := at.Attempt != nil && *at.Attempt > 0
	if !at.IsQuotaLow || isRetry || at.CallersEffort != "" {
		return effort
	}
	limited, ok := e.saversEffort(at)
	if !ok || cmp.Or(effort.Live, current).Rank() <= limited.Live.Rank() {
		return effort
	}
	limited.IsSaved = true
	return limited
}

// saversEffort returns the saver's ceiling, fitted to the spawn's model. It returns false if the saver is off, or could
// not lower the agent.
func (e evaluation) saversEffort(at Spawn) (Effort, bool) {
	saver := e.Config.Saver()
	if !saver.IsOn() || saver.Keeps(e.agent.Spec) || !e.Host.Live.SeesQuota() || !e.LiveReaches(e.agent) {
		return Effort{}, false
	}
	return e.fitForLive(saver.Ceiling, at)
}

// SaversLevel returns the level that the saver would lower the agent to, on a model or else on its usual one. It
// returns "" if the saver would leave the agent alone even with live on.
func (d Decider) SaversLevel(agent AgentFacts, model resolver.Model) resolver.Effort {
	if effort, ok := (evaluation{d, agent}).saversEffort(Spawn{RunsOn: model}); ok {
		return effort.Live
	}
	return ""
}

// limitByLive applies the ceiling, through live, to a spawn that the config has no level for. current is the level that
// the host would send, or "" if that is not known yet. It never raises a level.
func (e evaluation) limitByLive(effort Effort, current resolver.Effort, at Spawn) Effort {
	ceiling := e.Config.Ceiling()
	if !ceiling.IsSet() {
		return effort
	}
	limited, ok := e.fitForLive(ceiling.Sourced, at)
	if !ok {
		return effort
	}
	if current.Rank() > limited.Live.Rank() {
		return limited
	}
	if (current == "" || effort.Follows == host.TheSession) && e.Host.Live.SeesSession {
		effort.AtMost = limited.Live
	}
	return effort
}
