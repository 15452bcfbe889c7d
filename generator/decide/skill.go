package decide

import (
	"cmp"

	"gsd-install/hosts/host"
)

// A SkillUse is the occasion on which a skill is typed or called. The skill takes the agent's place in Decide.
// We never edit a skill's file.
type SkillUse struct {
	// Turn is what the host says about the turn that the skill is part of.
	Turn Spawn
	// Fork is the agent that runs the skill, or nil for a skill that runs in its caller's turn.
	Fork *AgentFacts
}

func (use SkillUse) decide(e evaluation) Decision {
	spawn := use.spawnIn(e)
	level := e.orOwnAboveCeiling(e.Config, unlessForbidden(e.Config, e.Config.SkillEffort(e.agent.Spec)))
	at := use.Turn
	at.RunsOn = cmp.Or(at.RunsOn, e.Settings.Model(spawn), e.Host.UsualModel())
	d := Decision{Effort: e.fit(e.Config, level, at.RunsOn), Model: Model{Sent: e.Settings.Model(spawn)}}
	if use.Fork != nil && spawn.Effort == "" && d.Effort.Wanted.Requested.Rank() < 0 {
		return use.decideAsAgent(e)
	}
	byPolicy := Cause{Kind: Policy, Source: d.Effort.Source}

	answer, hasAnswer := e.fitForLive(level, at)
	forksWithoutLevel := use.Fork != nil && spawn.Effort == "" && e.spawnOf(*use.Fork).Effort == host.NoLevel
	isReached := !e.Settings.ForcesEffort(spawn) && !forksWithoutLevel
	// An earlier extension takes a skill for a fork only if its header says so, and a built-in skill has no header.
	isTooOld := e.LiveIsOld || e.LiveLags && e.agent.IsBuiltIn && use.Fork != nil
	if e.Live == LiveLoads && !isTooOld && isReached {
		current := cmp.Or(at.Effort, e.request(spawn).Effort)
		if !hasAnswer {
			answer = e.limitByLive(d.Effort, current, at)
		}
		d.Effort = e.limitBySaver(answer, current, at)
	}

	spawn.Effort = cmp.Or(d.Effort.Live, spawn.Effort)
	request := e.request(spawn)
	d.Effort = d.Effort.withRequest(request)
	if use.Fork != nil && spawn.Effort == "" {
		d.Effort = d.Effort.sentLike(use.decideAsAgent(e).Effort)
	}
	state, cause := e.stateOf(d.Effort, request)
	if cause.Kind == Unreachable || state == NeedsLive {
		state, cause = e.stateWithoutFile(hasAnswer && isReached, byPolicy)
	}
	return d.withState(state, cause)
}

func (use SkillUse) spawnIn(e evaluation) host.Spawn {
	spawn := e.spawnOf(e.agent)
	if use.Fork != nil && spawn.Model == "" {
		// The host picks the model as it does for any spawn of that agent.
		spawn.Name = use.Fork.NameOnHost
		spawn.BuiltIn = use.Fork.IsBuiltIn
		spawn.Model = use.Fork.File.Model
	}
	spawn.IsSkill = true
	spawn.IsInline = use.Fork == nil
	return spawn
}

// decideAsAgent decides for a skill that has no level, and so runs like any other spawn of its agent.
func (use SkillUse) decideAsAgent(e evaluation) Decision {
	use.Turn.IsFork = true
	d := e.Decide(*use.Fork, use.Turn)
	d.Effort.Wanted = host.Fit{}
	d.Model.Wanted = ""
	return d.withState(LeftAlone, Cause{Kind: FollowsAgent, Detail: use.Fork.NameOnHost})
}
