package decide

import (
	"cmp"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A Spawn is the host's start of the agent as a subagent. The zero value is the next one, of which nothing is known.
type Spawn struct {
	// Model is the one that the call names, RunsOn the one that the host has settled on, and SessionModel the session's.
	Model, RunsOn, SessionModel resolver.Model
	// Effort is what the host is about to send, CallersEffort the call's own, and SessionEffort the session's.
	Effort, CallersEffort, SessionEffort resolver.Effort
	// Offered has the only levels that the model takes, where the host says.
	Offered resolver.Ladder
	// Attempt counts from 0, for a task that is marked as a retry.
	Attempt *int
	// IsScripted says that a script has made the call, whose own effort shows only in Effort.
	IsScripted bool
	// IsFork says that a skill runs as the agent, which live is then not asked the model of.
	IsFork bool
}

func (at Spawn) decide(s subject) Decision {
	d := Decision{Effort: s.effortWithoutLive(), Model: s.modelOf(at)}
	if bar := s.agent.Bar; bar.Kind != 0 {
		if s.agent.Rival != nil {
			rival := Decide(*s.agent.Rival, s.policy, s.host, at)
			d.Effort.Sent = rival.Effort.Sent
			d.Effort.Follows = rival.Effort.Follows
			d.Effort.AtMost = rival.Effort.AtMost
			d.Model.Sent = rival.Model.Sent
		}
		return d.ending(bar.state(), bar)
	}
	onModel := s.on(d.Model)
	d = onModel.sending(d, at)
	if d.State == InStep || d.State == LeftAlone || d.Cause.Kind == CannotTake {
		judged := s.judgeModel(d)
		judged.Cause.IsOfModel = judged.State != d.State
		return judged
	}
	return d
}

// sending follows the effort through live and the host's settings, and judges what comes of it.
func (s subject) sending(d Decision, at Spawn) Decision {
	spawn := s.hostsSpawn()
	spawn.IsSkill = at.IsFork
	if s.host.Live == LiveLoads {
		d.Effort = s.withLive(d, at, s.request(spawn))
	}
	if d.Effort.Live != "" {
		spawn.Effort = d.Effort.Live
		spawn.Live = true
	}
	request := s.request(spawn)
	if s.agent.Forced.IsSet() && !spawn.Live {
		request.Override = s.agent.Forced.Source
	}
	d.Effort = d.Effort.sending(request)
	state, cause := s.judge(d.Effort, request)
	if state == NeedsLive || state == Stale && s.host.Carrier.Channel == hostdef.InFile {
		// Neither a sync nor live is a remedy where a setting would beat the level that it gives.
		spawn.Effort = d.Effort.Wanted.Written
		if mended := s.request(spawn); mended.Override.Key != "" && mended.Effort != spawn.Effort {
			return d.ending(Overridden, Cause{Kind: HostSetting, Source: mended.Override})
		}
	}
	return d.ending(state, cause)
}

// sending keeps a Follows that live has given, unless the host will have none of it.
func (e Effort) sending(request hostdef.Request) Effort {
	follows := hostdef.FallbackOf(request).Follows
	if e.Follows == "" || follows == hostdef.Nothing {
		e.Sent = request.Effort
		e.Follows = follows
	}
	if e.Sent != "" || e.Follows == hostdef.Nothing {
		e.AtMost = ""
	}
	return e
}

func (s subject) request(spawn hostdef.Spawn) hostdef.Request {
	return s.host.Settings.Request(s.policy.InForce, spawn)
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
		Effort:  cmp.Or(s.agent.Forced.Value, resolver.Effort(strings.ToLower(s.agent.File.Effort))),
	}
}

func (s subject) effortWithoutLive() Effort { return s.effortInFile(s.configOfFile()) }

// configOfFile gives the config that shapes the agent's file, or that would once it is adopted.
func (s subject) configOfFile() *resolver.Config {
	if s.agent.Standing.IsManaged() {
		return s.policy.ForFiles(s.agent)
	}
	return s.policy.InForce
}

// A PastRequest is one that a log shows. Its decision's Effort.Sent is what the policy would have it send today.
type PastRequest struct{ Model resolver.Model }

func (past PastRequest) decide(s subject) Decision {
	d := Spawn{RunsOn: past.Model}.decide(s)
	if !d.Effort.ByLive && s.agent.Standing == OutOfReach {
		// No file fixes its model, so its level is fitted to the one that it ran on.
		d.Effort = s.fit(s.policy.InForce, s.wantedLevel(s.policy.InForce), past.Model)
	}
	d.Effort.Sent = s.host.Sent(d.Effort.Wanted.Level, past.Model)
	return d
}
