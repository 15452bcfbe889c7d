package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/resolver"
)

// A NearMiss is the error for a name that is no agent's, but that tells what was meant.
type NearMiss struct {
	Message, Typed string
	// Meant has each name that could stand in its place.
	Meant []string
	// IsSkill says that those are skills, and Glob fits them all if they are all the agents of one plugin.
	IsSkill bool
	Glob    string
}

func (n NearMiss) Error() string { return n.Message }

// nearMiss gives nil if the name tells nothing.
func (w *Workspace) nearMiss(name string, among []*hosts.Host) error {
	if slices.Contains([]string{usage.Main, "main", "session"}, strings.ToLower(name)) {
		return errSession(name, among)
	}
	miss := NearMiss{Typed: name}
	miss.Meant = w.pluginAgents(among, func(agent Agent) bool { return agent.Agent.BareName == name })
	if len(miss.Meant) > 0 {
		miss.Message = fmt.Sprintf("%q is a plugin's agent, which has the plugin's name in front", name)
		return miss
	}
	miss.Meant = w.pluginAgents(among, func(agent Agent) bool { return strings.HasPrefix(agent.Name, name+":") })
	if len(miss.Meant) > 0 {
		miss.Message = fmt.Sprintf("%q is a plugin, and no agent; its agents are %s", name, strings.Join(miss.Meant, ", "))
		miss.Glob = name + ":*"
		return miss
	}
	skill := strings.TrimPrefix(name, "/")
	if slices.ContainsFunc(w.everySkill(), func(o *Outcome) bool { return isMeant(o.Agent.Agent, skill) }) {
		miss.Message = fmt.Sprintf("%q is a skill, and no agent; set, explain and verify take one with --skill", name)
		miss.Meant = []string{skill}
		miss.IsSkill = true
		return miss
	}
	return nil
}

func (w *Workspace) pluginAgents(among []*hosts.Host, fits func(Agent) bool) []string {
	var names []string
	for _, host := range among {
		for _, agent := range w.snapshot(host).Names() {
			if agent.Origin == generator.Plugin && fits(agent) && !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	return names
}

func errSession(name string, among []*hosts.Host) error {
	var starts []string
	for _, host := range among {
		if host.HasArgv() {
			starts = append(starts, "`"+host.Program+" "+strings.Join(host.Argv(resolver.Low), " ")+"`")
		}
	}
	return fmt.Errorf("%q is your session itself, whose effort gsd-install never changes; choose it in the host, with %s",
		name, cmp.Or(strings.Join(starts, " or "), "its own settings"))
}
