package decide

import (
	"cmp"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A NewFile is the writing of an agent's file from its template.
type NewFile struct{}

func (NewFile) decide(s subject) Decision { return s.newFile(s.policy.ForFiles(s.agent)) }

func (s subject) newFile(config *resolver.Config) Decision {
	setup := hostdef.Equip(s.host.Host, config, s.agent.Agent)
	effort := s.fit(config, config.Effort(s.agent.Agent), setup.Model)
	setup.Effort = effort.Wanted
	return Decision{
		Effort: effort,
		Model:  Model{Wanted: cmp.Or(setup.Chosen, setup.Pin), Written: setup.Model},
		Setup:  setup,
	}
}

// A File is the setting of keys in the file that an agent has.
type File struct{}

func (File) decide(s subject) Decision {
	config := s.policy.ForFiles(s.agent)
	return Decision{Effort: s.effortInFile(config), Model: s.modelInFile(config)}
}

// modelInFile gives, as Written, the model that the agent has once it is synced.
func (s subject) modelInFile(config *resolver.Config) Model {
	chosen := hostdef.ChosenModel(s.host.Host, config, s.agent.Agent)
	model := Model{Wanted: chosen.Value, Source: chosen.Source, Written: s.agent.File.Model}
	switch {
	case chosen.IsSet() && s.agent.Standing != OutOfReach:
		model.Written = chosen.Value
	case s.hasOurModel() || s.agent.Standing == Installed: // an install must give the same bytes on every machine
		model.Written = s.agent.Authors.Model
	}
	return model
}

func (s subject) hasOurModel() bool { return s.agent.Authors.Model != s.agent.ModelInFile }

// effortInFile takes the ladder of the model in the file, since that is what the host will run.
func (s subject) effortInFile(config *resolver.Config) Effort {
	model, own := s.modelInFile(config), resolver.Effort(strings.ToLower(s.agent.Authors.Effort))
	effort := s.fit(config, s.wantedLevel(config), model.Written)
	ownSource := resolver.Source{Key: "effort", File: s.agent.Path, Kind: resolver.OwnEffort}
	if model.Wanted != "" && own.Rank() >= 0 && !s.agent.Standing.TakesBuiltInRules() && effort.Wanted.Level == "" {
		// The new model may lack the author's level.
		if kept := s.host.Fit(config, own, model.Written); kept.Written != own && kept.Written != "" {
			return Effort{Wanted: kept, Source: ownSource}
		}
	}
	if s.agent.Standing != Adopted && (s.agent.Standing != Included || own == "") {
		return effort
	}
	cannotCarry := own != "" && effort.Wanted.Written == "" && effort.Wanted.Loss != ""
	if cannotCarry || !config.ConfiguredEffort(s.agent.Agent).IsSet() {
		level := cmp.Or(own, resolver.Inherit)
		effort.Wanted = hostdef.Fit{Requested: level, Level: level, Written: own}
		effort.Source = cmp.Or(effort.Source, ownSource)
		effort.IsAuthors = true
	}
	return effort
}
