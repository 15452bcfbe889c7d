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

// A Scope is where a host's folder is: in the user's home folder, or in a project.
type Scope string

// The scopes.
const (
	Global Scope = "global"
	Local  Scope = "local"
)

// ScopeOf returns the scope that a target is in.
func ScopeOf(target inventory.Target) Scope {
	if target.Project != "" {
		return Local
	}
	return Global
}

// UsualTarget returns the host's folder in a scope, ignoring --config-dir. It returns false if there is no project for
// the local scope, or neither a home folder nor a variable for the global scope.
func (w *Workspace) UsualTarget(h *host.Host, scope Scope) (inventory.Target, bool) {
	if scope == Local {
		return inventory.Target{Host: h, Dir: filepath.Join(w.Project, h.LocalDir), Project: w.Project}, w.Project != ""
	}
	dir := h.GlobalDir(w.Home, w.DirFromEnv)
	return inventory.Target{Host: h, Dir: dir, Home: w.Home}, w.Home != "" || filepath.IsAbs(dir)
}

// Target returns the host's folder in a scope, which --config-dir replaces. It returns an error if the scope needs a
// project or a home folder and there is none.
func (w *Workspace) Target(h *host.Host, scope Scope) (inventory.Target, error) {
	target, ok := w.UsualTarget(h, scope)
	if w.Options.ConfigDir != "" {
		target.Dir = w.Absolute(w.Options.ConfigDir)
		ok = ok || scope == Global
	}
	switch {
	case ok:
		return target, nil
	case scope == Local:
		return target, fmt.Errorf(
			"%s: the home folder is never a project; use --global, or change to a project's folder", w.Cwd)
	}
	return target, fmt.Errorf("%s is not set, so there is no home folder; pass --home or --local", HomeVariable())
}

// Scopes returns the scopes that the options allow, with Local first. --config-dir implies Global unless --local is
// passed.
func (w *Workspace) Scopes() []Scope {
	switch {
	case w.Options.Local:
		return []Scope{Local}
	case w.Options.Global || w.Options.ConfigDir != "" || w.Project == "":
		return []Scope{Global}
	}
	return []Scope{Local, Global}
}

// A TargetFilter reports whether a command should work on a folder, usually by what is installed in it.
type TargetFilter func(inventory.Target) bool

// AnyFolder is the TargetFilter that accepts every folder, even one that does not exist.
func AnyFolder(inventory.Target) bool { return true }

// HasOurInstall reports whether we have installed agents in the folder. A manifest that lists only adopted agents or
// the live extension does not count, but a damaged one does, so that it gets reported.
func (w *Workspace) HasOurInstall(target inventory.Target) bool { return target.HasInstall(w.Disk) }

// HasOurManifest reports whether the folder has our manifest, whatever that lists.
func (w *Workspace) HasOurManifest(target inventory.Target) bool { return target.Markers(w.Disk).Ours }

// HasOurManifestOrSpare is like HasOurManifest, but also accepts a folder whose manifest was deleted, if the history
// still has a spare copy of it. Spare copies are only seen after BeginStep.
func (w *Workspace) HasOurManifestOrSpare(target inventory.Target) bool {
	if w.HasOurManifest(target) {
		return true
	}
	spare := w.guard.SpareOf(target.ManifestPath())
	return spare != "" && w.Disk.Exists(spare) && w.Disk.IsDir(target.Dir)
}

// HasAnyInstall reports whether we or gsd-core have installed agents in the folder.
func (w *Workspace) HasAnyInstall(target inventory.Target) bool {
	return target.Markers(w.Disk).GSDCore || w.HasOurInstall(target)
}

// HasAnyManifest is like HasOurManifestOrSpare, but also accepts a folder that has gsd-core's manifest.
func (w *Workspace) HasAnyManifest(target inventory.Target) bool {
	return target.Markers(w.Disk).GSDCore || w.HasOurManifestOrSpare(target)
}

// TargetsWith returns the folders in a scope that the filter accepts. It looks at the given hosts, or at all hosts if
// among is empty.
func (w *Workspace) TargetsWith(scope Scope, among []*host.Host, filter TargetFilter) []inventory.Target {
	if len(among) == 0 {
		among = hosts.All()
	}
	var targets []inventory.Target
	for _, h := range among {
		if target, err := w.Target(h, scope); err == nil && filter(target) && !w.isAlsoGlobal(target) {
			targets = append(targets, target)
		}
	}
	return targets
}

// isAlsoGlobal reports whether a project's folder is the one that the global folder links to, as in a repository of
// dotfiles. It then counts as the global one.
func (w *Workspace) isAlsoGlobal(target inventory.Target) bool {
	if !target.IsLocal() || w.Options.Local || w.Options.ConfigDir != "" {
		return false
	}
	global, exists := w.UsualTarget(target.Host, Global)
	return exists && w.Disk.IsSameFile(global.Dir, target.Dir)
}

// Scope returns the one scope that a command works on. If the options allow both, that is Local when the filter accepts
// one of the project's folders, and Global otherwise.
func (w *Workspace) Scope(filter TargetFilter) Scope {
	allowed := w.Scopes()
	if len(allowed) == 1 {
		return allowed[0]
	}
	if len(w.TargetsWith(Local, nil, filter)) > 0 {
		return Local
	}
	return Global
}

// Targets returns the folders in a scope that a command works on. They are the folders of the hosts that --host names,
// or else those that the filter accepts, or else those of the default hosts.
func (w *Workspace) Targets(scope Scope, filter TargetFilter) ([]inventory.Target, error) {
	chosen := w.Options.Hosts
	if len(chosen) == 0 {
		chosen = w.chooseHosts(scope, filter)
	}
	targets := make([]inventory.Target, len(chosen))
	for i, h := range chosen {
		target, err := w.Target(h, scope)
		if err != nil {
			return nil, err
		}
		targets[i] = target
	}
	return targets, nil
}

// chooseHosts returns the hosts for Targets when the user has named none. It includes any host in whose folder a run
// was interrupted, so that the next run finishes the work.
func (w *Workspace) chooseHosts(scope Scope, filter TargetFilter) []*host.Host {
	accepted := w.TargetsWith(scope, nil, filter)
	var chosen []*host.Host
	for _, h := range hosts.All() {
		isAccepted := slices.ContainsFunc(accepted, func(t inventory.Target) bool { return t.Host.ID == h.ID })
		isFallback := len(accepted) == 0 && h.Default
		if isAccepted || isFallback {
			chosen = append(chosen, h)
			continue
		}
		if target, err := w.Target(h, scope); err == nil && target.Markers(w.Disk).Unfinished {
			chosen = append(chosen, h)
		}
	}
	return chosen
}

// SyncTargets returns the folders that effort-sync, explain and verify cover. They are the folders with a manifest in
// the chosen scope, those in the other scope that have our manifest but no install, and in the global scope those of
// MovedGSDCoreInstalls. Set adopts if the command may adopt agents: where nothing is installed, the default hosts are
// then covered too.
func (w *Workspace) SyncTargets(adopts bool) ([]inventory.Target, error) {
	scope := w.Scope(w.HasAnyInstall)
	filter := w.HasAnyManifest
	if adopts && len(w.TargetsWith(scope, nil, w.HasAnyInstall)) == 0 {
		filter = func(target inventory.Target) bool { return target.Host.Default || w.HasAnyManifest(target) }
	}
	targets, err := w.Targets(scope, filter)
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

// MovedGSDCoreInstalls returns the global folders that gsd-core installed into because of a variable that the host
// itself ignores, and warns about each. It returns nil with --config-dir.
func (w *Workspace) MovedGSDCoreInstalls() []inventory.Target {
	var moved []inventory.Target
	for _, usual := range w.TargetsWith(Global, w.Options.Hosts, AnyFolder) {
		for _, variable := range usual.Host.Layout.GSDCoreDirVars {
			target := inventory.Target{Host: usual.Host, Dir: w.DirFromEnv(variable), Home: w.Home}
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

// AgentsDirs returns the agents folders of the targets as a comma-separated list, for a message.
func AgentsDirs(targets []inventory.Target) string {
	dirs := make([]string, len(targets))
	for i, target := range targets {
		dirs[i] = target.AgentsDir()
	}
	return strings.Join(dirs, ", ")
}

// InScope reports whether the target is in one of the Scopes.
func (w *Workspace) InScope(target inventory.Target) bool {
	return slices.Contains(w.Scopes(), ScopeOf(target))
}
