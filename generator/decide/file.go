package decide

import (
	"cmp"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A NewFile is the occasion of writing an agent's file from its template.
type NewFile struct{}

func (NewFile) decide(e evaluation) Decision { return e.newFile(e.ConfigForFile(e.agent)) }

func (e evaluation) newFile(config *resolver.Config) Decision {
	setup := host.NewSetup(e.Host, config, e.agent.Spec)
	effort := e.fitForFile(config, config.Effort(e.agent.Spec), setup.Model)
	setup.Effort = effort.Wanted
	return Decision{
		Effort: effort,
		Model:  Model{Wanted: cmp.Or(setup.Chosen, setup.Pin), Written: setup.Model},
		Setup:  setup,
	}
}

// A File is the occasion of setting the effort and the model in a file that exists.
type File struct{}

func (File) decide(e evaluation) Decision {
	config := e.ConfigForFile(e.agent)
	return Decision{Effort: e.effortInFile(config), Model: e.modelInFile(config)}
}

// modelInFile returns, as Written, the model that the agent has once it is synced.
func (e evaluation) modelInFile(config *resolver.Config) Model {
	return e.modelInFileFor(host.ChosenModel(e.Host, config, e.agent.Spec))
}

// modelInFileFor is like modelInFile, for a model that has been chosen already.
func (e evaluation) modelInFileFor(chosen resolver.Sourced[resolver.Model]) Model {
	model := Model{Wanted: chosen.Value, Source: chosen.Source, Written: e.agent.File.Model}
	switch {
	case chosen.IsSet() && e.agent.Ownership != NotEditable:
		model.Written = chosen.Value
	case e.agent.hasOurModel() || e.agent.Ownership == Installed:
		// An installed file ignores a model from another agent of its name, so that it is the same on every machine.
		model.Written = e.agent.Original.Model
	}
	return model
}

// effortInFile returns the effort that the file should have. It is fitted to the model in the file, because that is
// the one that the host will run.
func (e evaluation) effortInFile(config *resolver.Config) Effort {
	return e.effortInFileOn(config, e.modelInFile(config))
}

// effortInFileOn is like effortInFile, for a model that has been decided already.
func (e evaluation) effortInFileOn(config *resolver.Config, model Model) Effort {
	effort := e.fitForFile(config, e.wantedLevel(config), model.Written)
	original := resolver.Sourced[resolver.Effort]{
		Value:  e.Host.ReadLevel(e.agent.Original.Effort),
		Source: resolver.Source{Key: "effort", File: e.agent.Path, Kind: resolver.OwnEffort},
	}
	if model.Wanted != "" && effort.Wanted.Level == "" && original.Value.Rank() >= 0 {
		// The new model may lack the author's level.
		refitted := e.fit(config, original, model.Written)
		if written := refitted.Wanted.Written; written != original.Value && written != "" {
			return refitted
		}
	}
	if !e.keepsOriginal(config, effort) {
		return effort
	}
	level := cmp.Or(original.Value, resolver.Inherit)
	effort.Wanted = host.Fit{Requested: level, Level: level, Written: original.Value}
	effort.Source = cmp.Or(effort.Source, original.Source)
	effort.KeepsOriginal = true
	return effort
}

// fitForFile fits a level by our own tables, so that a file is the same on every machine. Only a user's own file goes
// by the host's list of models instead, and only if the host would otherwise refuse to start the agent.
func (e evaluation) fitForFile(
	config *resolver.Config, level resolver.Sourced[resolver.Effort], model resolver.Model,
) Effort {
	effort := e.fit(config, level, model)
	if e.Host.Models.Strict == nil || e.UserSettings == nil || e.agent.IsLocal || e.agent.Ownership == NotEditable {
		return effort
	}
	settings := e.UserSettings()
	spawn := e.spawnOf(e.agent)
	spawn.Effort = effort.Wanted.Written
	spawn.Model = model
	spawn.Model = settings.Model(spawn)
	e.Host = settings.HostFor(spawn.Model)
	if !host.RefusesSpawn(e.Host, spawn) {
		return effort
	}
	return e.fit(config, level, spawn.Model)
}

// keepsOriginal reports whether someone else's agent that we manage should keep the effort that its author wrote. It
// should if the config has no level for it, or if the config's level cannot be written and the author's would be lost.
func (e evaluation) keepsOriginal(config *resolver.Config, wanted Effort) bool {
	hasOriginal := e.agent.Original.Effort != ""
	mayKeep := e.agent.Ownership == Adopted || e.agent.Ownership == Included && hasOriginal
	if !mayKeep {
		return false
	}
	if hasOriginal && wanted.Wanted.Written == "" && wanted.Wanted.Loss != "" {
		return true
	}
	return !e.orOwnAboveCeiling(config, e.configuredLevel(config)).IsSet()
}
