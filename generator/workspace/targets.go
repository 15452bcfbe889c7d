package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/hosts"
)

// A Scope is whose folders a command works on.
type Scope string

// The scopes.
const (
	Global Scope = "global"
	Local  Scope = "local"
)

// ScopeOf gives a target's scope.
func ScopeOf(target generator.Target) Scope {
	if target.Project != "" {
		return Local
	}
	return Global
}

// usualTarget gives the host's folder in a scope, if the scope has a place here.
func (w *Workspace) usualTarget(host *hosts.Host, scope Scope) (generator.Target, bool) {
	if scope == Local {
		return generator.Target{Host: host, Dir: filepath.Join(w.Project, host.LocalDir), Project: w.Project}, w.Project != ""
	}
	dir := host.GlobalDir(w.Home, w.movedBy)
	return generator.Target{Host: host, Dir: dir}, w.Home != "" || filepath.IsAbs(dir)
}

func (w *Workspace) target(host *hosts.Host, scope Scope) (generator.Target, error) {
	target, hasPlace := w.usualTarget(host, scope)
	if w.options.ConfigDir != "" {
		target.Dir = w.Absolute(w.options.ConfigDir)
		hasPlace = hasPlace || scope == Global
	}
	switch {
	case hasPlace:
		return target, nil
	case scope == Local:
		return target, fmt.Errorf(
			"%s: the home folder is never a project; use --global, or change to a project's folder", w.Cwd)
	}
	return target, fmt.Errorf("%s is not set, so there is no home folder; pass --home or --local", homeVariable())
}

// scopes gives the scopes that the options leave open, the project's first.
func (w *Workspace) scopes() []Scope {
	switch {
	case w.options.Local:
		return []Scope{Local}
	case w.options.Global || w.options.ConfigDir != "" || w.Project == "":
		return []Scope{Global}
	}
	return []Scope{Local, Global}
}

// A targetFilter is what makes a command take a folder for one of its own.
type targetFilter func(generator.Target) bool

func anyFolder(generator.Target) bool { return true }

func (w *Workspace) hasOurInstall(target generator.Target) bool  { return target.HasInstall(w.Disk) }
func (w *Workspace) hasOurManifest(target generator.Target) bool { return target.Traces(w.Disk).Ours }

// hasAnythingOfOurs holds too for a folder whose manifest is lost, and has left a spare.
func (w *Workspace) hasAnythingOfOurs(target generator.Target) bool {
	return w.hasOurManifest(target) || w.Disk.Exists(w.guard.SpareOf(target.ManifestPath()))
}

func (w *Workspace) hasAnyInstall(target generator.Target) bool {
	return target.Traces(w.Disk).GSDCore || w.hasOurInstall(target)
}

func (w *Workspace) hasAnyManifest(target generator.Target) bool {
	return target.Traces(w.Disk).GSDCore || w.hasAnythingOfOurs(target)
}

// targetsWith gives the scope's folders that have the sign, of the named hosts or else of all.
func (w *Workspace) targetsWith(scope Scope, among []*hosts.Host, has targetFilter) []generator.Target {
	if len(among) == 0 {
		among = hosts.All()
	}
	var targets []generator.Target
	for _, host := range among {
		if target, err := w.target(host, scope); err == nil && has(target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// scope is local if the project has the sign, unless the options decide.
func (w *Workspace) scope(has targetFilter) Scope {
	open := w.scopes()
	if len(open) == 1 || len(w.targetsWith(Local, nil, has)) > 0 {
		return open[0]
	}
	return Global
}

// lacksHostOfConfigDir says that a host's folder is given, but not the one host that it belongs to.
func (o Options) lacksHostOfConfigDir() bool { return o.ConfigDir != "" && len(o.Hosts) != 1 }

// targets gives the scope's folders to work on: the named hosts', else those with the sign, else the default ones'.
func (w *Workspace) targets(scope Scope, has targetFilter) ([]generator.Target, error) {
	if w.options.lacksHostOfConfigDir() {
		return nil, errConfigDir
	}
	chosen := w.options.Hosts
	if len(chosen) == 0 {
		signed := w.targetsWith(scope, nil, has)
		for _, host := range hosts.All() {
			isSigned := slices.ContainsFunc(signed, func(t generator.Target) bool { return t.Host.ID == host.ID })
			// A host that a killed run had not finished is one that it meant.
			target, err := w.target(host, scope)
			if isSigned || len(signed) == 0 && host.Default || err == nil && target.Traces(w.Disk).Unfinished {
				chosen = append(chosen, host)
			}
		}
	}
	targets := make([]generator.Target, len(chosen))
	for i, host := range chosen {
		var err error
		if targets[i], err = w.target(host, scope); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

var errConfigDir = errors.New("--config-dir is the folder of a single host; name that host with --host")

// syncTargets gives the folders that effort-sync, explain and verify cover: the scope's, and those elsewhere that
// have only adopted agents, or an install of gsd-core's that a variable has moved.
func (w *Workspace) syncTargets(adopts bool) ([]generator.Target, error) {
	scope := w.scope(w.hasAnyInstall)
	has := w.hasAnyManifest
	if adopts && len(w.targetsWith(scope, nil, w.hasAnyInstall)) == 0 {
		has = func(target generator.Target) bool { return target.Host.Default || w.hasAnyManifest(target) }
	}
	targets, err := w.targets(scope, has)
	if err != nil {
		return nil, err
	}
	for _, other := range w.scopes() {
		if other != scope {
			targets = append(targets, w.targetsWith(other, w.options.Hosts, func(target generator.Target) bool {
				return w.hasOurManifest(target) && !w.hasAnyInstall(target)
			})...)
		}
	}
	if scope == Global {
		targets = append(targets, w.movedGSDCoreInstalls()...)
	}
	return targets, nil
}

func (w *Workspace) movedGSDCoreInstalls() []generator.Target {
	var moved []generator.Target
	for _, usual := range w.targetsWith(Global, w.options.Hosts, anyFolder) {
		for _, variable := range usual.Host.Layout.GSDCoreDirVars {
			target := generator.Target{Host: usual.Host, Dir: w.movedBy(variable)}
			if target.Dir == "" || w.options.ConfigDir != "" || w.Disk.IsSameFile(target.Dir, usual.Dir) {
				continue
			}
			if target.Traces(w.Disk).GSDCore {
				moved = append(moved, target)
				w.warn(fmt.Sprintf("%s: gsd-core installed here for %s, which %s ignores; set %s to it too",
					target.Dir, variable, usual.Host.Title, usual.Host.DirVars()[0]))
			}
		}
	}
	return moved
}

func agentsDirs(targets []generator.Target) string {
	dirs := make([]string, len(targets))
	for i, target := range targets {
		dirs[i] = target.AgentsDir()
	}
	return strings.Join(dirs, ", ")
}
