package inventory

import (
	"errors"
	"strings"

	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// An Agent is one row of the inventory: an agent that a host would load here, or a file that it would not.
type Agent struct {
	Installed
	// Target is the folder that it lies in. For an agent with no file there, it has only the host and the scope.
	Target Target

	// layer is the place of its folder or settings file among the host's.
	layer int
	// definition is set for an agent that a settings file defines.
	definition *hostdef.Definition
	// forced is the effort that a stronger definition lays over the file's.
	forced resolver.Sourced[resolver.Effort]
	// rival is the agent of the same name that the host takes instead.
	rival *Agent
	// distrust says why the host loads nothing from its folder.
	distrust string
	// borrowedFrom names what gave File its effort, where the file itself has none.
	borrowedFrom string
}

// isLoaded says that the host reads the agent, though it may still prefer another.
func (a Agent) isLoaded() bool { return a.Problem == nil && a.Dropped == "" && a.distrust == "" }

// Facts gives what a decision needs of the agent.
func Facts(agent Agent) decide.Agent {
	facts := FactsOfFile(agent.Installed, agent.Target)
	facts.Lender = agent.borrowedFrom
	facts.Bar = agent.bar()
	facts.Forced = agent.forced
	if agent.definition != nil {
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
	case a.rival.definition != nil:
		return decide.Cause{Kind: decide.HostSetting, Source: a.rival.definition.Source}
	}
	return decide.Cause{Kind: decide.Namesake, Source: resolver.Source{File: a.rival.Path}, Detail: string(a.rival.Origin)}
}

// Runs says that the host would run this very agent under its name.
func Runs(agent Agent) bool { return agent.isLoaded() && agent.rival == nil }

// RivalOf gives the agent of the same name that the host takes instead, or nil.
func RivalOf(agent Agent) *Agent { return agent.rival }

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
		record: Record{Authors: file, Model: file.Model},
	}}
}
