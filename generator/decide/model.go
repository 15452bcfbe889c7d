package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// modelOf returns the model that the config wants of a spawn, and the one that the spawn gets.
func (e evaluation) modelOf(at Spawn) Model {
	model := e.modelInFile(e.Config)
	model.Written = e.agent.File.Model
	if chosen, ok := e.liveModel(at); ok && e.Live == LiveLoads && !e.LiveIsOld {
		model.Wanted = chosen.Value
		model.Source = chosen.Source
		model.ByLive = true
	}
	spawn := e.spawnOf(e.withModel(model).agent)
	if e.Settings.WhyUnpredictable(spawn) == "" {
		model.Sent = e.Settings.Model(spawn)
	}
	return model
}

// withModel returns the evaluation of the agent as it is once live has supplied the model.
func (e evaluation) withModel(model Model) evaluation {
	if model.ByLive {
		e.agent.File.Model = model.Wanted
	}
	return e
}

// liveModel returns the model that the extension would answer with. It returns false if it must not send one.
func (e evaluation) liveModel(at Spawn) (resolver.Sourced[resolver.Model], bool) {
	chosen := host.ChosenModel(e.Host, e.Config, e.agent.Spec)
	live := e.Host.Live
	if !chosen.IsSet() || live == nil || at.Model != "" || at.IsFork {
		return chosen, false
	}
	if !live.BeatsFiles && e.agent.File.Model != "" {
		return chosen, false
	}
	spawn := e.spawnOf(e.agent)
	spawn.Model = chosen.Value
	if !live.BeatsFiles {
		spawn.Effort = cmp.Or(spawn.Effort, at.CallersEffort)
	}
	h := e.Settings.HostFor(spawn.Model)
	isRefused := h.Models.IsOnlyForFiles || h.Models.Refusal != "" || host.RefusesSpawn(h, spawn)
	return chosen, !e.Settings.ModelBlockedBy(spawn).IsSet() && !isRefused
}

// withStateOfModel returns the decision with the state that its model puts it in. It is for a decision whose effort
// needs nothing done.
func (e evaluation) withStateOfModel(d Decision) Decision {
	wanted := d.Model.Wanted
	if wanted == "" && e.agent.hasOurModel() {
		return d.withState(Stale, Cause{Kind: OriginalModel})
	}
	if wanted == "" {
		return d
	}
	byPolicy := Cause{Kind: Policy, Source: d.Model.Source}
	spawn := e.spawnOf(e.agent)
	spawn.Model = wanted
	blockedBy := e.Settings.ModelBlockedBy(spawn)
	doubt := e.Settings.WhyUnpredictable(spawn)
	hasWanted := d.Model.ByLive || e.agent.File.Model == wanted
	switch {
	case blockedBy.IsSet():
		return d.withState(Overridden, Cause{Kind: HostSetting, Source: blockedBy})
	case hasWanted && d.Cause.Kind == Unpredictable:
		return d.withState(Unknown, d.Cause)
	case hasWanted && doubt != "":
		return d.withState(Unknown, Cause{Kind: Unpredictable, Detail: doubt})
	case hasWanted && d.State == LeftAlone:
		return d.withState(InStep, byPolicy)
	case hasWanted:
		return d
	case e.agent.Ownership != NotEditable && e.agent.ModelInFile == wanted:
		return d.withState(Overridden, Cause{Kind: ModelFromDefinition})
	case e.agent.Ownership != NotEditable && e.modelInFile(e.ConfigForFile(e.agent)).Wanted == wanted:
		return d.withState(Stale, byPolicy)
	}
	_, liveWouldAnswer := e.liveModel(Spawn{})
	if e.agent.Ownership != NotEditable {
		return d.withState(e.stateOutOfScope(liveWouldAnswer, byPolicy))
	}
	return d.withState(e.stateWithoutFile(liveWouldAnswer, byPolicy))
}
