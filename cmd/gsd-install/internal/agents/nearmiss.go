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

// A NearMissError is the error for a name that no agent has, but that shows what the user meant: a plugin's agent
// without the plugin's name, a plugin, or a skill. The command line uses it to suggest a corrected command.
type NearMissError struct {
	Message string
	// Typed is the name as the user typed it.
	Typed string
	// Meant lists the names that the user may have meant.
	Meant []string
	// IsSkill reports whether Meant has the name of a skill, and not of an agent.
	IsSkill bool
	// Glob matches all of Meant if Typed is the name of a plugin. Otherwise it is empty.
	Glob string
}

// Error returns the message.
func (n NearMissError) Error() string { return n.Message }

// nearMiss returns an error that says what the name refers to, if it is the session, a plugin's agent, a plugin or a
// skill. It returns nil for any other name.
func nearMiss(ws *workspace.Workspace, name string, among []*host.Host) error {
	if slices.Contains([]string{logs.Main, "main", "session"}, strings.ToLower(name)) {
		return sessionError(name, among)
	}
	hasBareName := func(agent inventory.HostAgent) bool { return agent.Spec.BareName == name }
	if meant := pluginAgents(ws, among, hasBareName); len(meant) > 0 {
		message := fmt.Sprintf("%q is a plugin's agent, which has the plugin's name in front", name)
		return NearMissError{Message: message, Typed: name, Meant: meant}
	}
	isInPlugin := func(agent inventory.HostAgent) bool { return strings.HasPrefix(agent.Name, name+":") }
	if meant := pluginAgents(ws, among, isInPlugin); len(meant) > 0 {
		message := fmt.Sprintf("%q is a plugin, and no agent; its agents are %s", name, strings.Join(meant, ", "))
		return NearMissError{Message: message, Typed: name, Meant: meant, Glob: name + ":*"}
	}
	skill := strings.TrimPrefix(name, "/")
	if slices.ContainsFunc(AllSkills(ws), func(o *Outcome) bool { return MatchesKey(o.Spec, skill) }) {
		message := fmt.Sprintf("%q is a skill, and no agent; set, explain and verify take one with --skill", name)
		return NearMissError{Message: message, Typed: name, Meant: []string{skill}, IsSkill: true}
	}
	return nil
}

// pluginAgents returns the names of the plugins' agents that match, each once.
func pluginAgents(ws *workspace.Workspace, among []*host.Host, matches func(inventory.HostAgent) bool) []string {
	var names []string
	for _, h := range among {
		for _, agent := range ws.Snapshot(h).AllNamesOnly() {
			if agent.Origin == inventory.Plugin && matches(agent) && !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	return names
}

// sessionError returns the error for a name that means the user's own session. It shows how to start each host at a
// chosen effort.
func sessionError(name string, among []*host.Host) error {
	var examples []string
	for _, h := range among {
		if h.HasArgv() {
			examples = append(examples, "`"+h.Program+" "+strings.Join(h.Argv(resolver.Low), " ")+"`")
		}
	}
	return fmt.Errorf("%q is your session itself, whose effort gsd-install never changes; choose it in the host, with %s",
		name, cmp.Or(strings.Join(examples, " or "), "its own settings"))
}
