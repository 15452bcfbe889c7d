package inventory

import (
	"slices"

	"gsd-install/hosts/host"
)

// gather returns the agents of every origin in order of priority, with their clashes resolved. It calls read for the
// agents of each folder, and reads only the plugins that wantsPlugin accepts.
func (s *Snapshot) gather(read func(*Listing) []HostAgent, wantsPlugin func(host.Plugin) bool) []HostAgent {
	var agents []HostAgent
	for i, layer := range s.layers {
		var files []HostAgent
		if layer.listing != nil {
			files = read(layer.listing)
		}
		agents = append(agents, s.definedIn(i, files)...)
		agents = slices.Grow(agents, len(files))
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
	agents = s.resolveClashes(s.withBuiltIns(agents))
	for i := range agents {
		winner := &agents[i]
		if winner.ShadowedBy != nil {
			winner = winner.ShadowedBy // a copy of the winner, which must be marked too
		}
		if winner.isLoaded() {
			winner.Rejection = s.whyDisabled(*winner)
		}
	}
	return agents
}

// distrustOf returns why the host does not trust an agent file in the layer, or "" if it does.
func (s *Snapshot) distrustOf(layer layer, file HostAgent) string {
	distrusts := s.Settings.AgentDistrust
	switch {
	case layer.Project != "" && s.isTrusted:
		return ""
	case layer.Project != "" && distrusts != nil:
		return distrusts(file.Name, file.Path)
	}
	return layer.Distrust
}

// whyDisabled returns why the agent is turned off, or "" if it is not.
func (s *Snapshot) whyDisabled(agent HostAgent) string {
	if setting, isOff := s.Settings.Disabled[agent.Name]; isOff {
		return setting.String() + " turns it off"
	}
	if agent.File.Disabled == "true" {
		return "it is disabled"
	}
	return ""
}

// definedIn returns the agents that a layer's settings define. It leaves out a definition that only points to one of
// the layer's files.
func (s *Snapshot) definedIn(layer int, files []HostAgent) []HostAgent {
	var agents []HostAgent
	for _, definition := range s.layers[layer].Definitions {
		isItsFile := func(file HostAgent) bool {
			return file.Name == definition.File.Name && s.disk.IsSameFile(file.Path, definition.Path)
		}
		if !slices.ContainsFunc(files, isItsFile) {
			agent := newAgentOutsideFolders(s.Host, HandWritten, definition.File.Name, definition.Path, definition.File)
			agent.definition = &definition
			agent.layer = layer
			agents = append(agents, agent)
		}
	}
	return agents
}

// withBuiltIns adds the built-in agents that no loaded agent replaces. A built-in agent with a reserved name cannot be
// replaced, and goes first so that it wins the clash.
func (s *Snapshot) withBuiltIns(agents []HostAgent) []HostAgent {
	for _, builtIn := range s.Host.BuiltIn {
		agent := newAgentOutsideFolders(s.Host, BuiltIn, builtIn.Name, "", host.File{Model: builtIn.Model})
		replacesIt := func(other HostAgent) bool { return other.Name == builtIn.Name && other.isLoaded() }
		switch {
		case s.Host.Reserves(builtIn.Name):
			agents = slices.Insert(agents, 0, agent)
		case !slices.ContainsFunc(agents, replacesIt):
			agents = append(agents, agent)
		}
	}
	return agents
}
