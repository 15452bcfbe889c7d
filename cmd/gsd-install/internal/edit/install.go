package edit

import (
	"slices"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
)

// Install writes the selected templates for each host.
func Install(
	ws *workspace.Workspace,
	selection generator.Selection,
	force bool,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	targets, err := ws.Targets(ws.Scope(ws.HasOurInstall), ws.HasOurInstall)
	if err != nil {
		return generator.Plan{}, err
	}
	if selection.Update || selection.Change != nil { // a scope has one list, and one commit of each source
		for _, peer := range peersOf(ws, targets[0]) {
			if !slices.ContainsFunc(targets, func(t inventory.Target) bool { return t.Dir == peer.Dir }) {
				targets = append(targets, peer)
			}
		}
	}
	return install(ws, targets, selection, force, options)
}

// A Checked is what an install would do.
type Checked struct {
	generator.Plan
	// IsGSDCoresAlone says that only gsd-core has installed here, so that the plan is of built-in agents that nobody
	// asked for.
	IsGSDCoresAlone bool
}

// Check plans an install, and also covers the folders that have only adopted agents or the extension.
func Check(ws *workspace.Workspace, selection generator.Selection) (Checked, error) {
	selection.NoDefault = true
	has := ws.HasOurManifest
	if len(selection.Templates) > 0 {
		has = ws.HasOurInstall
	}
	// A project that only has adopted agents is checked, unless that would pass over a global manifest.
	scope := ws.Scope(ws.HasOurInstall)
	if len(ws.TargetsWith(workspace.Global, nil, ws.HasOurManifest)) == 0 {
		scope = ws.Scope(has)
	}
	targets, err := ws.Targets(scope, has)
	if err != nil {
		return Checked{}, err
	}
	installs := ws.TargetsWith(ws.Scope(ws.HasAnyInstall), ws.Options.Hosts, ws.HasAnyInstall)
	gsdCores := slices.DeleteFunc(installs, ws.HasOurInstall)
	for _, target := range gsdCores {
		ws.Warn(
			target.Dir + ": has only gsd-core's install, for which the gate is `" + ws.Advice("effort-sync", "--check") + "`",
		)
	}
	isAskedFor := len(selection.Templates) > 0 || slices.ContainsFunc(targets, ws.HasOurManifest)
	plan, err := install(ws, targets, selection, false, workspace.WriteOptions{DryRun: true})
	return Checked{Plan: plan, IsGSDCoresAlone: len(gsdCores) > 0 && !isAskedFor}, err
}

func install(
	ws *workspace.Workspace,
	targets []inventory.Target,
	selection generator.Selection,
	force bool,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	others := ws.TargetsWith(workspace.ScopeOf(targets[0]), nil, ws.HasOurManifest)
	for _, target := range targets {
		if err := target.CheckApart(ws.Disk, others); err != nil && ws.Options.ConfigDir == "" {
			return generator.Plan{}, err
		}
	}
	if len(ws.Options.Hosts) > 0 || selection.Change != nil || len(targets) > len(others) {
		selection.Peers = peersOf(ws, targets[0])
	}
	job, err := generator.Install(ws.Disk, ws.Config, targets, selection, force)
	if err != nil {
		return generator.Plan{}, err
	}
	plan, err := ws.Apply(job, options)
	if err != nil {
		return plan, err
	}
	if !options.DryRun {
		git.Prune(selection.Git.CacheDir, time.Now())
	}
	warnOfCrossedConfig(ws, targets)
	for _, folder := range plan.Folders {
		warnOfClashes(ws, folder)
	}
	return withUnmatchedKeys(ws, plan), nil
}
