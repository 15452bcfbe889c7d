package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/hosts"
)

// A scope is whose folders a command works on.
type scope string

const (
	globalScope scope = "global"
	localScope  scope = "local"
)

func scopeOf(target generator.Target) scope {
	if target.Project != "" {
		return localScope
	}
	return globalScope
}

// An evidence says which manifests count as an install.
type evidence func(generator.Traces) bool

func ourManifest(t generator.Traces) bool { return t.Ours }
func anyManifest(t generator.Traces) bool { return t.Ours || t.GSDCore }

// usualTarget gives the host's folder in a scope, if the scope has a place here.
func (ws *workspace) usualTarget(host *hosts.Host, s scope) (generator.Target, bool) {
	if s == localScope {
		return generator.Target{Host: host, Dir: filepath.Join(ws.project, host.LocalDir), Project: ws.project}, ws.project != ""
	}
	dir := host.GlobalDir(ws.home, ws.movedBy)
	return generator.Target{Host: host, Dir: dir}, ws.home != "" || filepath.IsAbs(dir)
}

func (ws *workspace) target(host *hosts.Host, s scope) (generator.Target, error) {
	target, ok := ws.usualTarget(host, s)
	if ws.flags.configDir != "" {
		target.Dir, ok = ws.absolute(ws.flags.configDir), ok || s == globalScope
	}
	switch {
	case ok:
		return target, nil
	case s == localScope:
		return target, fmt.Errorf("%s: the home folder is never a project; use --global, or change to a project's folder", ws.cwd)
	}
	return target, fmt.Errorf("%s is not set, so there is no home folder; pass --home or --local", homeVariable())
}

// scopes gives the scopes that the flags leave open, the project's first.
func (ws *workspace) scopes() []scope {
	switch {
	case ws.flags.local:
		return []scope{localScope}
	case ws.flags.global || ws.flags.configDir != "" || ws.project == "":
		return []scope{globalScope}
	}
	return []scope{localScope, globalScope}
}

// scope is local if the project has an install, unless the flags decide.
func (ws *workspace) scope(installed evidence) scope {
	open := ws.scopes()
	if len(open) == 1 || len(ws.hostsWith(localScope, installed)) > 0 {
		return open[0]
	}
	return globalScope
}

func (ws *workspace) hostsWith(s scope, installed evidence) []*hosts.Host {
	return slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool {
		target, err := ws.target(host, s)
		return err != nil || !installed(target.Traces(ws.disk))
	})
}

// targets gives the folders to work on: the named hosts', else the installed ones', else the default ones'.
func (ws *workspace) targets(installed evidence) ([]generator.Target, error) {
	s := ws.scope(installed)
	chosen, err := ws.flags.namedHosts()
	switch {
	case err != nil:
		return nil, err
	case ws.flags.configDir != "" && len(chosen) != 1:
		return nil, errors.New("--config-dir is the folder of a single host; name that host, as in --host codex")
	case len(chosen) == 0:
		// A host that a killed run had not finished is one that it meant.
		none := len(ws.hostsWith(s, installed)) == 0
		meant := ws.hostsWith(s, func(t generator.Traces) bool { return installed(t) || t.Unfinished })
		chosen = slices.DeleteFunc(hosts.All(), func(host *hosts.Host) bool {
			wanted := none && host.Default || slices.ContainsFunc(meant, func(m *hosts.Host) bool { return m.ID == host.ID })
			return !wanted
		})
	}
	targets := make([]generator.Target, len(chosen))
	for i, host := range chosen {
		if targets[i], err = ws.target(host, s); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// placesOf gives the folders that a host loads agents from, the one that wins a clash of names first.
func (ws *workspace) placesOf(host *hosts.Host) []generator.Target {
	var targets []generator.Target
	for _, s := range ws.scopes() {
		if target, err := ws.target(host, s); err == nil && host.HasFiles() {
			targets = append(targets, target)
		}
	}
	if host.GlobalWins {
		slices.Reverse(targets)
	}
	return targets
}

// openTargets is the start of every command that works on host folders.
func (a *app) openTargets(flags *placeFlags, installed evidence) (*workspace, []generator.Target, error) {
	ws, err := a.open(flags)
	if err != nil {
		return nil, nil, err
	}
	targets, err := ws.targets(installed)
	return ws, targets, err
}

// warnOfCrossedConfig says when one scope's config shapes the other's files.
func (ws *workspace) warnOfCrossedConfig(s scope) {
	if path, shapes := ws.config.ProjectShapesFiles(); shapes && s == globalScope && ws.flags.config == "" {
		ws.warn(path + ": this project's config shapes your global agents; use --local to keep it to the project")
	}
	if path, shapes := ws.config.HomeShapesFiles(); shapes && s == localScope {
		ws.warn(path + ": your home config shapes this project's agents, and CI will not have it; move the keys to " + planningDir + "/config.json")
	}
}

func agentsDirs(targets []generator.Target) string {
	dirs := make([]string, len(targets))
	for i, target := range targets {
		dirs[i] = target.AgentsDir()
	}
	return strings.Join(dirs, ", ")
}
