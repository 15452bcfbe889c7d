package decide

import (
	"cmp"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A SkillUse is the typing or the calling of a skill, which stands in the Agent's place. No file of one is ever edited.
type SkillUse struct {
	// Turn has what the host says of the turn that the skill is part of.
	Turn Spawn
	// Fork is the agent that runs the skill, or nil for one that runs in its caller's turn.
	Fork *Agent
}

func (use SkillUse) decide(s subject) Decision {
	config, spawn := s.policy.InForce, s.hostsSpawn()
	named := config.SkillEffort(s.agent.Agent)
	if use.Fork != nil && spawn.Effort == "" && named.Value.Rank() < 0 {
		return use.asItsAgent(s)
	}
	if use.Fork != nil && spawn.Model == "" {
		// The host picks the model as it does for any spawn of that agent.
		spawn.Name = use.Fork.NameOnHost
		spawn.BuiltIn = use.Fork.IsBuiltIn
		spawn.Model = use.Fork.File.Model
	}
	spawn.IsSkill = true
	spawn.IsInline = use.Fork == nil
	at := use.Turn
	at.RunsOn = cmp.Or(at.RunsOn, s.host.Settings.Model(spawn), s.host.UsualModel())
	d := Decision{Effort: s.fit(config, named, at.RunsOn), Model: Model{Sent: s.host.Settings.Model(spawn)}}
	answer, answers := s.liveLevel(named, at)
	isReached := !s.host.Settings.Fixes(spawn)
	switch {
	case s.host.Live != LiveLoads || s.host.LiveIsOld || !isReached:
	case answers:
		d.Effort = answer
	default:
		d.Effort = s.underCeiling(d.Effort, cmp.Or(at.Effort, s.request(spawn).Effort), at)
	}
	spawn.Effort = cmp.Or(d.Effort.Live, spawn.Effort)
	request := s.request(spawn)
	d.Effort = d.Effort.sending(request)
	if use.Fork != nil && spawn.Effort == "" {
		agents := use.asItsAgent(s).Effort
		d.Effort.Sent, d.Effort.Follows, d.Effort.AtMost = agents.Sent, agents.Follows, agents.AtMost
	}
	state, cause := s.judge(d.Effort, request)
	if cause.Kind == Unreachable || state == NeedsLive {
		state, cause = s.needingLive(answers && isReached, Cause{Kind: ThePolicy, Source: named.Source})
	}
	return d.ending(state, cause)
}

// asItsAgent is for a skill that has no level, and so runs as any other spawn of its agent does.
func (use SkillUse) asItsAgent(s subject) Decision {
	use.Turn.IsFork = true
	d := Decide(*use.Fork, s.policy, s.host, use.Turn)
	d.Effort.Wanted = hostdef.Fit{}
	d.Model.Wanted = ""
	return d.ending(LeftAlone, Cause{Kind: HostsChoice, Source: resolver.Source{Key: "the agent " + use.Fork.NameOnHost}})
}
