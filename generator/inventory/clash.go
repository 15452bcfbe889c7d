package inventory

import (
	"cmp"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// settleClashes gives each loser its rival. Where the host merges namesakes, a definition is no agent of its own
// beside a file, and goes.
func (s *Snapshot) settleClashes(agents []HostAgent) []HostAgent {
	first, clashes := make(map[string]int, len(agents)), map[string][]*HostAgent{}
	for i := range agents {
		agent := &agents[i]
		switch at, isTaken := first[agent.Name]; {
		case !agent.isLoaded():
		case !isTaken:
			first[agent.Name] = i
		case clashes[agent.Name] == nil:
			clashes[agent.Name] = []*HostAgent{&agents[at], agent}
		default:
			clashes[agent.Name] = append(clashes[agent.Name], agent)
		}
	}
	for _, namesakes := range clashes {
		winner := s.winnerOf(namesakes)
		if s.Host.Layout.Merges && winner.Origin != BuiltIn {
			s.merge(winner, namesakes)
		}
		rival := *winner
		for _, loser := range namesakes {
			if loser != winner {
				loser.ShadowedBy = &rival
			}
		}
	}
	return slices.DeleteFunc(
		agents,
		func(agent HostAgent) bool { return agent.definition != nil && agent.ShadowedBy != nil },
	)
}

// winnerOf takes namesakes with the strongest first.
func (s *Snapshot) winnerOf(namesakes []*HostAgent) *HostAgent {
	winner := namesakes[0]
	for _, next := range namesakes[1:] {
		switch {
		case winner.definition == nil:
		case s.Host.Layout.Merges && next.definition == nil, winner.definition.Yields && next.layer > winner.layer:
			winner = next
		}
	}
	return winner
}

// merge lays the stronger definitions over the winner's keys, and fills in what it lacks from the weaker namesakes.
func (s *Snapshot) merge(winner *HostAgent, namesakes []*HostAgent) {
	at := slices.Index(namesakes, winner)
	for _, stronger := range slices.Backward(namesakes[:at]) {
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
	for i := at + 1; i < len(namesakes); i++ {
		if s.lends(*namesakes[i], namesakes[:i]) {
			winner.borrow(*namesakes[i])
		}
	}
}

// lends is false for a namesake that a stronger one replaces whole: one in its folder, or one of its file's name.
func (s *Snapshot) lends(weaker HostAgent, stronger []*HostAgent) bool {
	return !slices.ContainsFunc(stronger, func(other *HostAgent) bool {
		if s.Host.ReplacesByFileName {
			return host.StemOf(other.Relative) == host.StemOf(weaker.Relative)
		}
		return other.layer == weaker.layer
	})
}

// borrow fills in the keys that the agent's own file lacks.
func (a *HostAgent) borrow(from HostAgent) {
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

// Models gives, by their paths, the model of each file that has it from a namesake.
func (s *Snapshot) Models() map[string]resolver.Model {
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
