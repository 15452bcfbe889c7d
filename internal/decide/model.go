package decide

import (
	"cmp"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// modelOf gives the model that the policy wants of a spawn, and the one that it gets.
func (s subject) modelOf(at Spawn) Model {
	model := s.modelInFile(s.configOfFile())
	model.Written = s.agent.File.Model
	if live, isGiven := s.liveModel(at); isGiven && s.host.Live == LiveLoads && !s.host.LiveIsOld {
		model.Wanted = live.Value
		model.Source = live.Source
		model.ByLive = true
	}
	model.Sent = s.host.Settings.Model(s.on(model).hostsSpawn())
	return model
}

// on gives the subject as it is on the model that live gives it.
func (s subject) on(model Model) subject {
	if model.ByLive {
		s.agent.File.Model = model.Wanted
	}
	return s
}

// liveModel gives the model that the extension would give. It says false where that must not be sent.
func (s subject) liveModel(at Spawn) (resolver.Sourced[resolver.Model], bool) {
	chosen, live := hostdef.ChosenModel(s.host.Host, s.policy.InForce, s.agent.Agent), s.host.live()
	if !chosen.IsSet() || live == nil || at.Model != "" || at.IsFork || !live.BeatsFiles && s.agent.File.Model != "" {
		return chosen, false
	}
	spawn := s.hostsSpawn()
	spawn.Model = chosen.Value
	if !live.BeatsFiles {
		spawn.Effort = cmp.Or(spawn.Effort, at.CallersEffort)
	}
	return chosen, hostdef.ModelBar(s.host.Settings, spawn).Key == "" && !hostdef.Refuses(s.host.Host, spawn)
}

// judgeModel takes a decision whose effort needs nothing done, and judges its model.
func (s subject) judgeModel(d Decision) Decision {
	wanted, spawn := d.Model.Wanted, s.hostsSpawn()
	byPolicy := Cause{Kind: ThePolicy, Source: d.Model.Source}
	spawn.Model = wanted
	switch bar := hostdef.ModelBar(s.host.Settings, spawn); {
	case wanted == "" && s.hasOurModel():
		return d.ending(Stale, Cause{Kind: ThePolicy, Source: resolver.Source{Key: "its author's model"}})
	case wanted == "":
		return d
	case bar.Key != "":
		return d.ending(Overridden, Cause{Kind: HostSetting, Source: bar})
	case (d.Model.ByLive || s.agent.File.Model == wanted) && d.State == LeftAlone:
		return d.ending(InStep, byPolicy)
	case d.Model.ByLive || s.agent.File.Model == wanted:
		return d
	case s.agent.Standing != OutOfReach && s.agent.ModelInFile == wanted:
		return d.ending(Overridden, Cause{Kind: HostSetting, Source: resolver.Source{Key: "a definition of its name"}})
	case s.agent.Standing != OutOfReach:
		return d.ending(Stale, byPolicy)
	}
	_, isGiven := s.liveModel(Spawn{})
	return d.ending(s.needingLive(isGiven, byPolicy))
}
