package inventory

import (
	"cmp"
	"slices"

	"gsd-install/hosts"
	"gsd-install/internal/hostdef"
)

// gather puts agents of every origin in the order in which they win, and settles the clashes.
func (s *Snapshot) gather(read func(*View) []Installed, wantsPlugin func(hosts.Plugin) bool) []Agent {
	var agents []Agent
	for i, layer := range s.layers {
		var files []Installed
		if layer.view != nil {
			files = read(layer.view)
		}
		agents = slices.Grow(append(agents, s.definedIn(i, files)...), len(files))
		for _, file := range files {
			if !file.IsTwin() {
				agents = append(agents, Agent{Installed: file, Target: layer.target, layer: i, distrust: s.distrustOf(layer, file)})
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
		if winner := cmp.Or(agents[i].rival, &agents[i]); winner.isLoaded() {
			winner.Dropped = s.whyOff(*winner)
		}
	}
	return agents
}

func (s *Snapshot) distrustOf(layer layer, file Installed) string {
	distrusts := hostdef.ReadingOf(s.Settings).Distrusts
	switch {
	case layer.Project != "" && s.isTrusted:
		return ""
	case layer.Project != "" && distrusts != nil:
		return distrusts(file.Name, file.Path)
	}
	return layer.Distrust
}

func (s *Snapshot) whyOff(agent Agent) string {
	if setting, isOff := hostdef.ReadingOf(s.Settings).Disabled[agent.Name]; isOff {
		return setting.String() + " turns it off"
	}
	if agent.File.Disabled == "true" {
		return "it is disabled"
	}
	return ""
}

// definedIn gives the agents that a layer's settings define, but for those that only point to one of its files.
func (s *Snapshot) definedIn(layer int, files []Installed) []Agent {
	var agents []Agent
	for _, definition := range s.layers[layer].Definitions {
		isItsFile := func(file Installed) bool {
			return file.Name == definition.File.Name && s.disk.IsSameFile(file.Path, definition.Path)
		}
		if !slices.ContainsFunc(files, isItsFile) {
			agent := elsewhere(s.Host, HandWritten, definition.File.Name, definition.Path, definition.File)
			agent.definition = &definition
			agent.layer = layer
			agents = append(agents, agent)
		}
	}
	return agents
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
