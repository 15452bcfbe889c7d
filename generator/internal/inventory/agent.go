package inventory

import (
	"cmp"
	"errors"
	"strings"

	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// An Agent is one row of the inventory: an agent that a host would load here, or a file that it would not.
type Agent struct {
	Installed
	// Target is the folder that it lies in. For an agent with no file there, it has only the host and the scope.
	Target Target

	plugin string
	// isRole says that a settings file defines it.
	isRole bool
	// rival is the agent of the same name that the host takes instead, and replacedBy the setting, if one made it so.
	rival      *Agent
	replacedBy resolver.Source
	// distrust says why the host loads nothing from its folder.
	distrust string
	// borrowedFrom names what gave File its effort, where the file itself has none.
	borrowedFrom string
}

// isLoaded says that the host reads the agent, though it may still prefer another.
func (a Agent) isLoaded() bool { return a.Problem == nil && a.Dropped == "" && a.distrust == "" }

// borrow fills in the model and the effort that the agent's own file lacks.
func (a *Agent) borrow(from hosts.File, source string) {
	a.File.Model = cmp.Or(a.File.Model, from.Model)
	if !a.File.HasEffort && from.HasEffort {
		a.File.Effort = from.Effort
		a.File.HasEffort = true
		a.borrowedFrom = source
	}
}

// Facts gives what a decision needs of the agent.
func Facts(agent Agent) decide.Agent {
	facts := FactsOfFile(agent.Installed, agent.Target)
	facts.Lender = agent.borrowedFrom
	facts.Bar = agent.bar()
	if agent.isRole {
		facts.Standing = decide.OutOfReach
	}
	if agent.rival != nil {
		facts.Rival = new(Facts(*agent.rival))
	}
	return facts
}

// bar says why the host does not run the agent, if it does not.
func (a Agent) bar() decide.Cause {
	switch {
	case errors.Is(a.Problem, ErrMissing):
		return decide.Cause{Kind: decide.FileMissing, Detail: a.Problem.Error()}
	case a.Problem != nil:
		return decide.Cause{Kind: decide.FileBroken, Detail: a.Problem.Error()}
	case a.Dropped != "":
		return decide.Cause{Kind: decide.FileDropped, Detail: a.Dropped}
	case a.distrust != "":
		return decide.Cause{Kind: decide.Distrusted, Detail: a.distrust}
	case a.rival == nil:
		return decide.Cause{}
	case a.rival.replacedBy.Key != "":
		return decide.Cause{Kind: decide.HostSetting, Source: a.rival.replacedBy}
	}
	return decide.Cause{Kind: decide.Namesake, Source: resolver.Source{File: a.rival.Path}, Detail: string(a.rival.Origin)}
}

// Runs says that the host would run this very agent under its name.
func Runs(agent Agent) bool { return agent.isLoaded() && agent.rival == nil }

// RivalOf gives the agent of the same name that the host takes instead, or nil.
func RivalOf(agent Agent) *Agent { return agent.rival }

// PluginOf names the plugin that brings the agent, if one does.
func PluginOf(agent Agent) string { return agent.plugin }

// IsRole says that a settings file defines the agent.
func IsRole(agent Agent) bool { return agent.isRole }

// Trusted gives the agent as it would be if the host trusted its project.
func Trusted(agent Agent) Agent {
	agent.distrust = ""
	return agent
}

// Unlisted gives an agent that the host has named, and that no folder shows.
func Unlisted(host *hosts.Host, name string) Agent {
	agent := elsewhere(host, BuiltIn, name, "", hosts.File{})
	if at := strings.LastIndexByte(name, ':'); at >= 0 {
		agent.Agent.BareName = name[at+1:]
	}
	return agent
}

// elsewhere gives an agent that has no file in an agents folder.
func elsewhere(host *hosts.Host, origin Origin, name, path string, file hosts.File) Agent {
	return Agent{Target: Target{Host: host}, Installed: Installed{
		Agent:  AgentOfFile(host, name, path, file),
		Name:   name,
		Origin: origin,
		Path:   path,
		File:   file,
		record: Record{Authors: file},
	}}
}
