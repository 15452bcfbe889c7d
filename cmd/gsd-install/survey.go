package main

import (
	"cmp"
	"fmt"
	"slices"

	"gsd-install/generator"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// survey reads a target's installed agents. With names it gives only those, hand-written ones too.
func (ws *workspace) survey(target generator.Target, include, names []string) ([]generator.Installed, error) {
	for _, name := range names {
		include = append(slices.Clip(include), templates.FileName(name))
	}
	installed, err := generator.Survey(ws.disk, ws.config, target, include)
	return slices.DeleteFunc(installed, func(i generator.Installed) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return isNamed(name)(i.Agent) })
	}), err
}

// warnOfOverrides reports what, outside the installed files, defeats the effort in them.
func (ws *workspace) warnOfOverrides(target generator.Target, installed []generator.Installed) {
	if len(installed) == 0 {
		return
	}
	host := target.Host
	ws.warn(host.Overrides(ws.surroundings(target, scopeOf(target) == localScope, ws.getenv))...)
	winning := localScope
	if host.GlobalWins {
		winning = globalScope
	}
	if rival, ok := ws.usualTarget(host, winning); ok && scopeOf(target) != winning && rival.Dir != target.Dir {
		ws.warnGrouped(ws.hiddenBy(rival, installed))
	}
}

func (ws *workspace) surroundings(target generator.Target, loadsProjectAgents bool, getenv func(string) string) hosts.Surroundings {
	global := target
	if scopeOf(target) == localScope {
		global, _ = ws.usualTarget(target.Host, globalScope)
	}
	return hosts.Surroundings{
		GlobalDir: global.Dir, Project: ws.project, Local: loadsProjectAgents, Getenv: getenv,
		ReadFile: func(path string) []byte {
			if content, err := ws.disk.ReadFile(path); err == nil {
				return []byte(content)
			}
			return nil
		},
	}
}

func (ws *workspace) hiddenBy(rival generator.Target, installed []generator.Installed) []templates.Problem {
	rivals, err := generator.Survey(ws.disk, ws.config, rival, []string{"*"})
	if err != nil {
		return []templates.Problem{{Message: err.Error()}}
	}
	names := map[string]bool{}
	for _, agent := range installed {
		names[agent.Agent.Name] = true
	}
	var problems []templates.Problem
	for _, agent := range rivals {
		if agent.Problem == nil && names[agent.Agent.Name] {
			problems = append(problems, templates.Problem{Path: agent.Path, Message: fmt.Sprintf(
				"this %s agent hides the other one of its name, so %s takes its effort instead; remove one", scopeOf(rival), rival.Host.Title)})
		}
	}
	return problems
}

// noSuchAgent is the error for a name that is installed in none of the targets.
func (ws *workspace) noSuchAgent(name string, targets []generator.Target) error {
	var names []string
	for _, target := range targets {
		agents, _ := target.Agents(ws.disk) // only a hint depends on it
		names = append(names, agentNames(agents)...)
	}
	return fmt.Errorf("no agent %q is installed in %s%s", name, agentsDirs(targets),
		cmp.Or(resolver.Suggest(name, names), "; run install first, or see `gsd-install explain` for the names"))
}
