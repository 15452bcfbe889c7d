package inventory

import (
	"cmp"
	"slices"

	"gsd-install/hosts/host"
)

// gather puts agents of every origin in the order in which they win, and settles the clashes.
func (s *Snapshot) gather(read func(*Listing) []HostAgent, wantsPlugin func(host.Plugin) bool) []HostAgent {
	var agents []HostAgent
	for i, layer := range s.layers {
		var files []HostAgent
		if layer.view != nil {
			files = read(layer.view)
		}
		agents = slices.Grow(append(agents, s.definedIn(i, files)...), len(files))
		for _, file := range files {
			if !file.IsCompactCopy() {
				file.layer = i
				file.Distrust = s.distrustOf(layer, file)
				agents = append(agents, file)
			}
		}
	}
	for _, plugin := range s.Settings.Plugins {
		if wantsPlugin(plugin) {
			agents = append(agents, s.pluginAgents(plugin)...)
		}
	}
	agents = s.settleClashes(s.withBuiltIns(agents))
	for i := range agents {
		if winner := cmp.Or(agents[i].ShadowedBy, &agents[i]); winner.isLoaded() {
			winner.Rejection = s.whyOff(*winner)
		}
	}
	return agents
}

func (s *Snapshot) distrustOf(layer layer, file HostAgent) string {
	distrusts := s.Settings.Distrusts
	switch {
	case layer.Project != "" && s.isTrusted:
		return ""
	case layer.Project != "" && distrusts != nil:
		return distrusts(file.Name, file.Path)
	}
	return layer.Distrust
}

func (s *Snapshot) whyOff(agent HostAgent) string {
	if setting, isOff := s.Settings.Disabled[agent.Name]; isOff {
		return setting.String() + " turns it off"
	}
	if agent.File.Disabled == "true" {
		return "it is disabled"
	}
	return ""
}

// definedIn gives the agents that a layer's settings define, but for those that only point to one of its files.
func (s *Snapshot) definedIn(layer int, files []HostAgent) []HostAgent {
	var agents []HostAgent
	for _, definition := range s.layers[layer].Definitions {
		isItsFile := func(file HostAgent) bool {
			return file.Name == definition.File.Name && s.disk.IsSameFile(file.Path, definition.Path)
		}
		if !slices.ContainsFunc(files, isItsFile) {
			agent := outsideFolders(s.Host, HandWritten, definition.File.Name, definition.Path, definition.File)
			agent.definition = &definition
			agent.layer = layer
			agents = append(agents, agent)
		}
	}
	return agents
}

// withBuiltIns adds those that no file stands in for. One whose name the host keeps for itself comes first.
func (s *Snapshot) withBuiltIns(agents []HostAgent) []HostAgent {
	for _, builtIn := range s.Host.BuiltIn {
		agent := outsideFolders(s.Host, BuiltIn, builtIn.Name, "", host.File{Model: builtIn.Model})
		switch {
		case s.Host.Reserves(builtIn.Name):
			agents = slices.Insert(agents, 0, agent)
		case !slices.ContainsFunc(agents, func(other HostAgent) bool { return other.Name == builtIn.Name && other.isLoaded() }):
			agents = append(agents, agent)
		}
	}
	return agents
}
