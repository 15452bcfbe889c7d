package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
)

// A Scope is whose folders a command works on.
type Scope string

// The scopes.
const (
	Global Scope = "global"
	Local  Scope = "local"
)

// ScopeOf gives a target's scope.
func ScopeOf(target inventory.Target) Scope {
	if target.Project != "" {
		return Local
	}
	return Global
}

// UsualTarget gives the host's folder in a scope, if the scope has a place here.
func (w *Workspace) UsualTarget(h *host.Host, scope Scope) (inventory.Target, bool) {
	if scope == Local {
		return inventory.Target{Host: h, Dir: filepath.Join(w.Project, h.LocalDir), Project: w.Project}, w.Project != ""
	}
	dir := h.GlobalDir(w.Home, w.DirFromEnv)
	return inventory.Target{Host: h, Dir: dir}, w.Home != "" || filepath.IsAbs(dir)
}

func (w *Workspace) Target(h *host.Host, scope Scope) (inventory.Target, error) {
	target, hasPlace := w.UsualTarget(h, scope)
	if w.Options.ConfigDir != "" {
		target.Dir = w.Absolute(w.Options.ConfigDir)
		hasPlace = hasPlace || scope == Global
	}
	switch {
	case hasPlace:
		return target, nil
	case scope == Local:
		return target, fmt.Errorf(
			"%s: the home folder is never a project; use --global, or change to a project's folder", w.Cwd)
	}
	return target, fmt.Errorf("%s is not set, so there is no home folder; pass --home or --local", HomeVariable())
}

// Scopes gives the scopes that the options leave open, the project's first.
func (w *Workspace) Scopes() []Scope {
	switch {
	case w.Options.Local:
		return []Scope{Local}
	case w.Options.Global || w.Options.ConfigDir != "" || w.Project == "":
		return []Scope{Global}
	}
	return []Scope{Local, Global}
}

// A TargetFilter is what makes a command take a folder for one of its own.
type TargetFilter func(inventory.Target) bool

func AnyFolder(inventory.Target) bool { return true }

func (w *Workspace) HasOurInstall(target inventory.Target) bool  { return target.HasInstall(w.Disk) }
func (w *Workspace) HasOurManifest(target inventory.Target) bool { return target.Markers(w.Disk).Ours }

// HasAnythingOfOurs holds too for a folder whose manifest is lost, and has left a spare.
func (w *Workspace) HasAnythingOfOurs(target inventory.Target) bool {
	return w.HasOurManifest(target) || w.Disk.Exists(w.guard.SpareOf(target.ManifestPath()))
}

func (w *Workspace) HasAnyInstall(target inventory.Target) bool {
	return target.Markers(w.Disk).GSDCore || w.HasOurInstall(target)
}

func (w *Workspace) HasAnyManifest(target inventory.Target) bool {
	return target.Markers(w.Disk).GSDCore || w.HasAnythingOfOurs(target)
}

// TargetsWith gives the scope's folders that have the sign, of the named hosts or else of all.
func (w *Workspace) TargetsWith(scope Scope, among []*host.Host, has TargetFilter) []inventory.Target {
	if len(among) == 0 {
		among = hosts.All()
	}
	var targets []inventory.Target
	for _, h := range among {
		if target, err := w.Target(h, scope); err == nil && has(target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// Scope is local if the project has the sign, unless the options decide.
func (w *Workspace) Scope(has TargetFilter) Scope {
	open := w.Scopes()
	if len(open) == 1 || len(w.TargetsWith(Local, nil, has)) > 0 {
		return open[0]
	}
	return Global
}

// Targets gives the scope's folders to work on: the named hosts', else those with the sign, else the default ones'.
func (w *Workspace) Targets(scope Scope, has TargetFilter) ([]inventory.Target, error) {
	chosen := w.Options.Hosts
	if len(chosen) == 0 {
		signed := w.TargetsWith(scope, nil, has)
		for _, h := range hosts.All() {
			isSigned := slices.ContainsFunc(signed, func(t inventory.Target) bool { return t.Host.ID == h.ID })
			// A host that a killed run had not finished is one that it meant.
			target, err := w.Target(h, scope)
			if isSigned || len(signed) == 0 && h.Default || err == nil && target.Markers(w.Disk).Unfinished {
				chosen = append(chosen, h)
			}
		}
	}
	targets := make([]inventory.Target, len(chosen))
	for i, h := range chosen {
		var err error
		if targets[i], err = w.Target(h, scope); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

// SyncTargets gives the folders that effort-sync, explain and verify cover: the scope's, and those elsewhere that
// have only adopted agents, or an install of gsd-core's that a variable has moved.
func (w *Workspace) SyncTargets(adopts bool) ([]inventory.Target, error) {
	scope := w.Scope(w.HasAnyInstall)
	has := w.HasAnyManifest
	if adopts && len(w.TargetsWith(scope, nil, w.HasAnyInstall)) == 0 {
		has = func(target inventory.Target) bool { return target.Host.Default || w.HasAnyManifest(target) }
	}
	targets, err := w.Targets(scope, has)
	if err != nil {
		return nil, err
	}
	for _, other := range w.Scopes() {
		if other != scope {
			targets = append(targets, w.TargetsWith(other, w.Options.Hosts, func(target inventory.Target) bool {
				return w.HasOurManifest(target) && !w.HasAnyInstall(target)
			})...)
		}
	}
	if scope == Global {
		targets = append(targets, w.MovedGSDCoreInstalls()...)
	}
	return targets, nil
}

func (w *Workspace) MovedGSDCoreInstalls() []inventory.Target {
	var moved []inventory.Target
	for _, usual := range w.TargetsWith(Global, w.Options.Hosts, AnyFolder) {
		for _, variable := range usual.Host.Layout.GSDCoreDirVars {
			target := inventory.Target{Host: usual.Host, Dir: w.DirFromEnv(variable)}
			if target.Dir == "" || w.Options.ConfigDir != "" || w.Disk.IsSameFile(target.Dir, usual.Dir) {
				continue
			}
			if target.Markers(w.Disk).GSDCore {
				moved = append(moved, target)
				w.Warn(fmt.Sprintf("%s: gsd-core installed here for %s, which %s ignores; set %s to it too",
					target.Dir, variable, usual.Host.Title, usual.Host.DirVars()[0]))
			}
		}
	}
	return moved
}

func AgentsDirs(targets []inventory.Target) string {
	dirs := make([]string, len(targets))
	for i, target := range targets {
		dirs[i] = target.AgentsDir()
	}
	return strings.Join(dirs, ", ")
}

// InScope reports whether --global and --local leave the target in.
func (w *Workspace) InScope(target inventory.Target) bool {
	return slices.Contains(w.Scopes(), ScopeOf(target))
}
