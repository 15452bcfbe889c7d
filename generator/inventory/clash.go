package inventory

import (
	"cmp"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// resolveClashes picks a winner among the loaded agents of each name, and sets ShadowedBy on the others. A definition
// in a settings file that loses is dropped, since it is not an agent of its own. The agents must be in order of
// priority, the highest first.
func (s *Snapshot) resolveClashes(agents []HostAgent) []HostAgent {
	for _, sameName := range findClashes(agents) {
		winner := s.winnerOf(sameName)
		if s.Host.Layout.Merges && winner.Origin != BuiltIn {
			s.merge(winner, sameName)
		}
		winnerCopy := *winner // DeleteFunc below moves the elements of agents
		for _, loser := range sameName {
			if loser != winner {
				loser.ShadowedBy = &winnerCopy
			}
		}
	}
	return slices.DeleteFunc(agents, func(agent HostAgent) bool {
		return agent.definition != nil && agent.ShadowedBy != nil
	})
}

// findClashes returns the loaded agents of each name that more than one of them has, in their original order.
func findClashes(agents []HostAgent) map[string][]*HostAgent {
	first := make(map[string]int, len(agents))
	clashes := map[string][]*HostAgent{}
	for i := range agents {
		agent := &agents[i]
		if !agent.isLoaded() {
			continue
		}
		at, isTaken := first[agent.Name]
		switch {
		case !isTaken:
			first[agent.Name] = i
		case clashes[agent.Name] == nil:
			clashes[agent.Name] = []*HostAgent{&agents[at], agent}
		default:
			clashes[agent.Name] = append(clashes[agent.Name], agent)
		}
	}
	return clashes
}

// winnerOf returns the agent that the host runs, among agents of one name in order of priority. That is the first,
// unless the first is a definition in a settings file. On a host that merges, a definition gives way to a file, whose
// keys it then overrides. A definition marked Yields gives way to any agent in a later layer.
func (s *Snapshot) winnerOf(sameName []*HostAgent) *HostAgent {
	winner := sameName[0]
	for _, next := range sameName[1:] {
		if winner.definition == nil {
			break
		}
		mergesIntoNext := s.Host.Layout.Merges && next.definition == nil
		yieldsToNext := winner.definition.Yields && next.layer > winner.layer
		if mergesIntoNext || yieldsToNext {
			winner = next
		}
	}
	return winner
}

// merge combines the keys of the agents of one name into the winner. The definitions before the winner override its
// keys, and the agents after it supply the keys that it lacks.
func (s *Snapshot) merge(winner *HostAgent, sameName []*HostAgent) {
	at := slices.Index(sameName, winner)
	for _, stronger := range slices.Backward(sameName[:at]) {
		winner.File.Model = cmp.Or(stronger.File.Model, winner.File.Model)
		winner.File.Option = cmp.Or(stronger.File.Option, winner.File.Option)
		winner.File.Disabled = cmp.Or(stronger.File.Disabled, winner.File.Disabled)
		if stronger.File.HasEffort {
			winner.forced = resolver.Sourced[resolver.Effort]{
				Value:  resolver.Effort(stronger.File.Effort),
				Source: stronger.definition.Source,
			}
		}
	}
	for i := at + 1; i < len(sameName); i++ {
		if s.passesOnKeys(*sameName[i], sameName[:i]) {
			winner.inheritFrom(*sameName[i])
		}
	}
}

// passesOnKeys reports whether the winner can inherit keys from the weaker agent. It cannot if a stronger agent
// replaces that one entirely: depending on the host, one with the same file name or one in the same layer.
func (s *Snapshot) passesOnKeys(weaker HostAgent, stronger []*HostAgent) bool {
	return !slices.ContainsFunc(stronger, func(other *HostAgent) bool {
		if s.Host.ReplacesByFileName {
			return host.StemOf(other.Relative) == host.StemOf(weaker.Relative)
		}
		return other.layer == weaker.layer
	})
}

// inheritFrom fills in the keys that the agent lacks from another agent of the same name.
func (a *HostAgent) inheritFrom(from HostAgent) {
	a.File.Model = cmp.Or(a.File.Model, from.File.Model)
	a.File.Option = cmp.Or(a.File.Option, from.File.Option)
	a.File.Disabled = cmp.Or(a.File.Disabled, from.File.Disabled)
	if a.File.HasEffort || !from.File.HasEffort {
		return
	}
	a.File.Effort = from.File.Effort
	a.File.HasEffort = true
	a.inheritedFrom = resolver.Source{Key: from.Path}
	if from.definition != nil {
		a.inheritedFrom = from.definition.Source
	}
}

// InheritedModels returns the models that agents get from another agent of the same name, and not from their own file.
// The keys are the paths of the agents' files.
func (s *Snapshot) InheritedModels() map[string]resolver.Model {
	if !s.Host.Layout.Merges || s.IsAllOurs() {
		return nil
	}
	models := map[string]resolver.Model{}
	for _, agent := range s.All() {
		if agent.File.Model != agent.ModelInFile {
			models[agent.Path] = agent.File.Model
		}
	}
	return models
}
