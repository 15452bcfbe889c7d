package workspace

import (
	"cmp"
	"errors"
	"strings"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// A State is how an agent stands to the policy.
type State string

// The states.
const (
	InStep       State = "in_step"
	Stale        State = "stale"
	NotApplied   State = "not_applied"
	Unreadable   State = "unreadable"
	LeftAlone    State = "left_alone"
	NeedsLive    State = "needs_live"
	Hidden       State = "hidden"
	Overridden   State = "overridden"
	NotInstalled State = "not_installed" // only explain gives it
)

// States gives those that list can show.
func States() []State {
	return []State{InStep, Stale, NotApplied, Unreadable, LeftAlone, NeedsLive, Hidden, Overridden}
}

// An Outcome is what an agent will really run at, and why.
type Outcome struct {
	Agent
	// Effort is empty where it follows the session, or none is sent.
	Effort resolver.Effort
	// Wanted has an empty Level for an agent that is left alone.
	Wanted hosts.Fit
	Model  resolver.Model
	Source resolver.Source
	State  State
	// ByLive says that the extension gives the effort.
	ByLive bool
}

func because(reason string) resolver.Source { return resolver.Source{Key: reason} }

// outcome is the one function that says what will run. explain, list and verify all report it.
func (v *inventory) outcome(agent Agent) Outcome { return v.outcomeUnder(agent, v.live().WillLoad()) }

func (v *inventory) outcomeUnder(agent Agent, isLive bool) Outcome {
	spawn := v.spawnOf(agent)
	o := Outcome{Agent: agent, Model: v.settings.Model(spawn)}
	o.Wanted, o.Source = v.wanted(agent)
	switch {
	case agent.Problem != nil:
		return o.ending(Unreadable, because("the file "+agent.Problem.Error()))
	case agent.Dropped != "":
		return o.ending(Unreadable, because(v.host.Title+" does not load the file, because "+agent.Dropped))
	case agent.distrust != "":
		return o.ending(NotApplied, because(agent.distrust))
	case agent.rival != nil:
		o.Effort = v.outcomeUnder(*agent.rival, isLive).Effort
		if setting := agent.rival.replacedBy; setting.Key != "" {
			return o.ending(Overridden, setting)
		}
		winner := "the " + string(agent.rival.Origin) + " agent of its name"
		return o.ending(Hidden, resolver.Source{Key: winner, File: agent.rival.Path})
	}
	if answer, answers := v.liveAnswer(agent, spawnTime{}); isLive && answers {
		o.Wanted = answer.fit
		o.Source = answer.source
		o.ByLive = true
		spawn.Effort = answer.fit.Level
		spawn.Live = true
	}
	request := v.settings.Request(v.Config, spawn)
	o.Effort = request.Effort
	return v.judge(o, request)
}

func (o Outcome) ending(state State, source resolver.Source) Outcome {
	o.State = state
	o.Source = source
	return o
}

func (v *inventory) judge(o Outcome, request hosts.Request) Outcome {
	isWanted := o.Wanted.Level != ""
	isOutOfReach := !o.ByLive && !o.IsManaged() && !o.canBeAdopted()
	hasIt := o.ByLive || strings.EqualFold(o.File.Effort, string(o.Wanted.Written))
	switch {
	case request.Override.Key != "" && (request.Effort != o.Wanted.Level || !isWanted):
		return o.ending(Overridden, request.Override)
	case !isWanted && request.Loss != "":
		return o.ending(LeftAlone, because(request.Loss))
	case !isWanted && o.File.HasEffort:
		return o.ending(LeftAlone, resolver.Source{Key: "its own effort", File: cmp.Or(o.borrowedFrom, o.Path)})
	case !isWanted:
		return o.ending(LeftAlone, because("the host's own choice"))
	case !hasIt && o.borrowedFrom != "" && o.Wanted.Written == "":
		return o.ending(Overridden, because(o.borrowedFrom))
	case !hasIt && (o.IsManaged() || o.canBeAdopted()):
		return o.ending(Stale, o.Source)
	case isOutOfReach && o.Effort != o.Wanted.Level && o.Wanted.Level != resolver.Inherit:
		return v.judgeOutOfReach(o)
	case o.Wanted.Loss != "" || request.Loss != "":
		return o.ending(NotApplied, because(cmp.Or(request.Loss, o.Wanted.Loss)))
	case !hasIt:
		return o.ending(NotApplied, because("its own effort cannot be taken away, because its file is not ours to edit"))
	}
	return o.ending(InStep, o.Source)
}

// judgeOutOfReach is for an agent that the policy names, and that has no file for us to set.
func (v *inventory) judgeOutOfReach(o Outcome) Outcome {
	if _, answers := v.liveAnswer(o.Agent, spawnTime{}); !answers {
		return o.ending(NotApplied, because("it has no file of ours to edit, and live cannot reach it on "+v.host.Title))
	}
	if status := v.live(); status.On {
		return o.ending(NeedsLive, because(status.Obstacle))
	}
	return o.ending(NeedsLive, o.Source)
}

func (v *inventory) spawnOf(agent Agent) hosts.Spawn {
	return hosts.Spawn{
		Name:    agent.Name,
		Local:   ScopeOf(agent.Target) == Local,
		BuiltIn: agent.Origin == generator.BuiltIn,
		Model:   agent.File.Model,
		Effort:  resolver.Effort(strings.ToLower(agent.File.Effort)),
	}
}

// wanted gives what the policy wants of the agent without live, and what decided that.
func (v *inventory) wanted(agent Agent) (hosts.Fit, resolver.Source) {
	policy := v.Config
	if agent.IsManaged() {
		policy = v.policy(agent.Target)
		return agent.Wanted(v.host, policy), policy.Effort(agent.Agent).Source
	}
	if configured := policy.ConfiguredEffort(agent.Agent); configured.IsSet() {
		return v.host.Fit(policy, configured.Value, agent.File.Model), configured.Source
	}
	return hosts.Fit{}, resolver.Source{}
}

func (v *inventory) policy(target generator.Target) *resolver.Config {
	if v.policies[target] == nil {
		v.policies[target] = target.Policy(v.Config, v.live().On)
	}
	return v.policies[target]
}

// Cause says, in a sentence's worth of words, why the agent does not run at what is wanted.
func (o Outcome) Cause() string {
	runs := cmp.Or(string(o.Effort), "no effort of its own")
	if errors.Is(o.Problem, generator.ErrMissing) {
		return o.Source.String()
	}
	return "it runs at " + runs + ", because of " + o.Source.String()
}
