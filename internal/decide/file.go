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
	return Decision{Effort: effort, Model: Model{Wanted: setup.Pin, Written: setup.Model}, Setup: setup}
}

// A File is the setting of keys in the file that an agent has.
type File struct{}

func (File) decide(s subject) Decision {
	return Decision{Effort: s.effortInFile(s.policy.ForFiles(s.agent)), Model: Model{Written: s.agent.File.Model}}
}

// effortInFile takes the ladder of the model in the file, since that is what the host will run.
func (s subject) effortInFile(config *resolver.Config) Effort {
	model := s.agent.File.Model
	if s.agent.Standing == Installed {
		model = s.agent.ModelInFile // an install must give the same bytes on every machine
	}
	effort := s.fit(config, s.wantedLevel(config), model)
	own := resolver.Effort(strings.ToLower(s.agent.Authors.Effort))
	if s.agent.Standing != Adopted && (s.agent.Standing != Included || own == "") {
		return effort
	}
	cannotCarry := own != "" && effort.Wanted.Written == "" && effort.Wanted.Loss != ""
	if cannotCarry || !config.ConfiguredEffort(s.agent.Agent).IsSet() {
		level := cmp.Or(own, resolver.Inherit)
		effort.Wanted = hostdef.Fit{Requested: level, Level: level, Written: own}
		effort.Source = cmp.Or(effort.Source, resolver.Source{Key: "effort", File: s.agent.Path, Kind: resolver.OwnEffort})
		effort.IsAuthors = true
	}
	return effort
}
