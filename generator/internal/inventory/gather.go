package inventory

import (
	"slices"

	"gsd-install/hosts"
)

// gather puts agents of every origin in the order in which they win, and settles the clashes.
func (s *Snapshot) gather(read func(*View) []Installed, wantsPlugin func(string) bool) []Agent {
	var agents []Agent
	for i, view := range s.views {
		files := read(view)
		agents = slices.Grow(agents, len(files))
		for _, file := range files {
			agent := Agent{Installed: file, Target: s.Places[i]}
			if agent.Target.Project != "" {
				agent.distrust = s.Settings.Distrust
			}
			if !file.IsTwin() {
				agents = append(agents, agent)
			}
		}
	}
	for _, role := range s.Settings.Roles {
		agents = s.withRole(agents, role)
	}
	for _, plugin := range s.Settings.Plugins {
		if wantsPlugin(plugin.Name) {
			agents = append(agents, s.pluginAgents(plugin)...)
		}
	}
	agents = s.withBuiltIns(agents)
	s.settleClashes(agents)
	return agents
}

// withRole adds an agent that the settings define, in the place of any file of its name or behind it.
func (s *Snapshot) withRole(agents []Agent, role hosts.Role) []Agent {
	isRival := func(agent Agent) bool { return agent.Name == role.Name && agent.isLoaded() }
	isTheRolesFile := func(agent Agent) bool { return isRival(agent) && s.disk.IsSameFile(agent.Path, role.Path) }
	if slices.ContainsFunc(agents, isTheRolesFile) {
		return agents
	}
	file := hosts.File{Name: role.Name, Model: role.Model, Effort: role.Effort, HasEffort: role.Effort != ""}
	agent := elsewhere(s.Host, HandWritten, role.Name, role.Path, file)
	agent.isRole = true
	switch at := slices.IndexFunc(agents, isRival); {
	case at >= 0 && role.Replaces && !agents[at].isRole:
		agent.replacedBy = role.Source
		return slices.Insert(agents, at, agent)
	case at >= 0:
		agents[at].borrow(file, role.Source.String())
		return agents
	}
	return append(agents, agent)
}

// withBuiltIns adds those that no file stands in for. One whose name the host keeps for itself comes first.
func (s *Snapshot) withBuiltIns(agents []Agent) []Agent {
	for _, builtIn := range s.Host.BuiltIn {
		agent := elsewhere(s.Host, BuiltIn, builtIn.Name, "", hosts.File{Model: builtIn.Model})
		switch {
		case s.Host.Reserves(builtIn.Name):
			agents = slices.Insert(agents, 0, agent)
		case !slices.ContainsFunc(agents, func(other Agent) bool { return other.Name == builtIn.Name && other.isLoaded() }):
			agents = append(agents, agent)
		}
	}
	return agents
}

func (s *Snapshot) settleClashes(agents []Agent) {
	winners := make(map[string]int, len(agents))
	var losers []int
	type place struct {
		name   string
		target Target
	}
	merged := map[place]bool{} // within one folder, a namesake is replaced whole
	for i, agent := range agents {
		here := place{agent.Name, agent.Target}
		switch first, isTaken := winners[agent.Name]; {
		case !agent.isLoaded():
		case !isTaken:
			winners[agent.Name] = i
			merged[here] = true
		default:
			losers = append(losers, i)
			if s.Host.Layout.Merges && !merged[here] {
				merged[here] = true
				agents[first].borrow(agent.File, agent.Path)
			}
		}
	}
	for _, i := range losers {
		winner := agents[winners[agents[i].Name]]
		agents[i].rival = &winner
	}
}
