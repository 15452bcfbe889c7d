package decide

import (
	"testing"

	"gsd-install/resolver"
)

func skillAt(level string) string { return `"skill_overrides": {"s": "` + level + `"}` }

// skill returns a skill named "s" whose file has this effort.
func skill(own resolver.Effort) AgentFacts {
	s := agent(NotEditable, own)
	s.Spec.Name = "s"
	s.NameOnHost = "s"
	return s
}

func TestTheLevelOfASkill(t *testing.T) {
	on := func(config string) setup { return setup{home: config, live: LiveLoads} }
	fork := SkillUse{Fork: new(agent(Adoptable, "xhigh"))}
	for name, c := range map[string]struct {
		setup              setup
		skill              AgentFacts
		use                SkillUse
		wanted, live, sent resolver.Effort
		state              State
		cause              CauseKind
	}{
		"no level":      {on(""), skill(""), SkillUse{}, "", "", "", LeftAlone, HostDefault},
		"its own level": {on(""), skill("max"), SkillUse{}, "", "", "max", LeftAlone, OwnEffort},
		"keys for agents do nothing": {
			on(defaultLow + `, "agent_overrides": {"s": "low"}`), skill(""), SkillUse{}, "", "", "", LeftAlone, HostDefault,
		},
		"an override": {on(skillAt("low")), skill("max"), SkillUse{}, "low", "low", "low", InStep, Policy},
		"live is off": {
			setup{home: skillAt("low")}, skill("max"), SkillUse{}, "low", "", "max", NeedsLive, Policy,
		},
		"live is blocked": {
			setup{home: skillAt("low"), live: LiveBlocked}, skill(""), SkillUse{}, "low", "", "", NeedsLive, LiveWillNotLoad,
		},
		"live is old": {
			setup{home: skillAt("low"), live: LiveLoads, liveIsOld: true},
			skill(""), SkillUse{}, "low", "", "", NeedsLive, Policy,
		},
		"inherit cannot be applied": {
			on(skillAt("inherit")), skill("max"), SkillUse{}, "inherit", "", "max", NotApplied, CannotRemove,
		},
		"the host's level for subagents is not for skills": {
			setup{env: env("CLAUDE_CODE_SUBAGENT_EFFORT", "low")}, skill(""), SkillUse{}, "", "", "", LeftAlone, HostDefault,
		},
		"nor for a forked skill": {
			setup{env: env("CLAUDE_CODE_SUBAGENT_EFFORT", "low")},
			skill(""), SkillUse{Fork: new(agent(Adoptable, ""))}, "", "", "", LeftAlone, FollowsAgent,
		},
		"a variable wins": {
			setup{home: skillAt("low"), live: LiveLoads, env: env(effortVariable, "max")},
			skill(""), SkillUse{}, "low", "", "max", Overridden, HostSetting,
		},
		"the ceiling lowers its own level": {
			on(ceilingMid), skill("max"), SkillUse{}, "medium", "medium", "medium", InStep, Policy,
		},
		"the ceiling lowers its turn": {
			on(ceilingMid), skill(""), SkillUse{Turn: Spawn{Effort: "max"}}, "medium", "medium", "medium", InStep, Policy,
		},
		"a turn under the ceiling stays": {
			on(ceilingMid), skill(""), SkillUse{Turn: Spawn{Effort: "low"}}, "", "", "", LeftAlone, HostDefault,
		},
		"a fork runs as its agent":      {on(""), skill(""), fork, "", "", "xhigh", LeftAlone, FollowsAgent},
		"also under the agent's policy": {on(defaultLow), skill(""), fork, "", "low", "low", LeftAlone, FollowsAgent},
		"a fork with its own level":     {on(defaultLow), skill("max"), fork, "", "", "max", LeftAlone, OwnEffort},
		"a fork with an override":       {on(skillAt("low")), skill(""), fork, "low", "low", "low", InStep, Policy},
		"a fork that waits for live": {
			setup{home: skillAt("low")}, skill(""), fork, "low", "", "xhigh", NeedsLive, Policy,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.setup.decider().Decide(c.skill, c.use)
			check(t, "the wanted level", d.Effort.Wanted.Level, c.wanted)
			check(t, "live's answer", d.Effort.Live, c.live)
			check(t, "the sent level", d.Effort.Sent, c.sent)
			check(t, "the state", d.State, c.state)
			check(t, "the cause", d.Cause.Kind, c.cause)
		})
	}
}

func TestTheModelOfASkill(t *testing.T) {
	fork := new(agent(Adoptable, "").on("sonnet"))
	forSubagents := setup{env: env("CLAUDE_CODE_SUBAGENT_MODEL", "haiku")}
	for name, c := range map[string]struct {
		setup setup
		skill AgentFacts
		fork  *AgentFacts
		want  resolver.Model
	}{
		"a fork takes its agent's": {setup{}, skill("low"), fork, "sonnet"},
		"its own comes first":      {setup{}, skill("low").on("haiku"), fork, "haiku"},
		"a fork is a subagent":     {forSubagents, skill("low"), new(agent(Adoptable, "")), "haiku"},
		"an inline skill is not":   {forSubagents, skill("low"), nil, ""},
		"live does not supply its agent's choice": {
			setup{home: modelFor("claude", "haiku"), live: LiveLoads}, skill(""), fork, "sonnet",
		},
	} {
		t.Run(name, func(t *testing.T) {
			model := c.setup.decider().Decide(c.skill, SkillUse{Fork: c.fork}).Model
			check(t, "the sent model", model.Sent, c.want)
			check(t, "the wanted model", model.Wanted, "")
		})
	}
}

func TestTheCeilingLowersASkillsOverride(t *testing.T) {
	for name, c := range map[string]struct {
		setup setup
		fork  *AgentFacts
		want  resolver.Effort
	}{
		"above the ceiling":    {setup{home: skillAt("max") + "," + ceilingMid}, nil, "medium"},
		"in a fork":            {setup{home: skillAt("max") + "," + ceilingMid}, new(agent(Adoptable, "")), "medium"},
		"a project's override": {setup{home: ceilingMid, project: skillAt("max")}, nil, "medium"},
		"a project's inherit":  {setup{home: ceilingMid, project: skillAt("inherit")}, nil, ""},
		"below the ceiling":    {setup{home: skillAt("low") + "," + ceilingMid}, nil, "low"},
	} {
		t.Run(name, func(t *testing.T) {
			decider := c.setup.decider()
			use := SkillUse{Fork: c.fork}
			check(t, "the wanted level", decider.Decide(skill(""), use).Effort.Wanted.Level, c.want)
			check(t, "live's answer", decider.WithLive().Decide(skill(""), use).Effort.Live, c.want)
		})
	}
}
