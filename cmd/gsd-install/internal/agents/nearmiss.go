package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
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
func nearMiss(ws *workspace.Workspace, name string, among []*host.Host) error {
	if slices.Contains([]string{logs.Main, "main", "session"}, strings.ToLower(name)) {
		return errSession(name, among)
	}
	miss := NearMiss{Typed: name}
	miss.Meant = pluginAgents(ws, among, func(agent inventory.HostAgent) bool { return agent.Spec.BareName == name })
	if len(miss.Meant) > 0 {
		miss.Message = fmt.Sprintf("%q is a plugin's agent, which has the plugin's name in front", name)
		return miss
	}
	miss.Meant = pluginAgents(
		ws,
		among,
		func(agent inventory.HostAgent) bool { return strings.HasPrefix(agent.Name, name+":") },
	)
	if len(miss.Meant) > 0 {
		miss.Message = fmt.Sprintf("%q is a plugin, and no agent; its agents are %s", name, strings.Join(miss.Meant, ", "))
		miss.Glob = name + ":*"
		return miss
	}
	skill := strings.TrimPrefix(name, "/")
	if slices.ContainsFunc(AllSkills(ws), func(o *Outcome) bool { return MatchesKey(o.Spec, skill) }) {
		miss.Message = fmt.Sprintf("%q is a skill, and no agent; set, explain and verify take one with --skill", name)
		miss.Meant = []string{skill}
		miss.IsSkill = true
		return miss
	}
	return nil
}

func pluginAgents(ws *workspace.Workspace, among []*host.Host, fits func(inventory.HostAgent) bool) []string {
	var names []string
	for _, h := range among {
		for _, agent := range ws.Snapshot(h).Names() {
			if agent.Origin == inventory.Plugin && fits(agent) && !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	return names
}

func errSession(name string, among []*host.Host) error {
	var starts []string
	for _, h := range among {
		if h.HasArgv() {
			starts = append(starts, "`"+h.Program+" "+strings.Join(h.Argv(resolver.Low), " ")+"`")
		}
	}
	return fmt.Errorf("%q is your session itself, whose effort gsd-install never changes; choose it in the host, with %s",
		name, cmp.Or(strings.Join(starts, " or "), "its own settings"))
}
