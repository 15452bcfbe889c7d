package edit

import (
	"slices"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
)

// Install writes the selected templates for each host. With force, it backs up and replaces files that conflict.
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
	// All the hosts in a scope share one list of sources and one commit of each, so --host cannot limit these changes.
	if selection.Update || selection.Change != nil {
		for _, peer := range peersOf(ws, targets[0]) {
			targets = appendIfMissing(targets, peer)
		}
	}
	guard := ws.NewSourceGuard()
	selection.Guard = guard
	plan, err := installInto(ws, targets, selection, force, options)
	if err != nil {
		return plan, err
	}
	if !options.DryRun {
		guard.Remember()
	}
	warnOfAgentsAboveCeiling(ws, plan)
	return plan, nil
}

// A CheckResult is the result of Check: the plan that an install would carry out.
type CheckResult struct {
	generator.Plan
	// OnlyGSDCoreInstalled reports whether only gsd-core has installed here and the user named no templates. The plan is
	// then for the built-in agents, which nobody asked for.
	OnlyGSDCoreInstalled bool
	// OnlyAdopted reports whether the plan is only about agents that we did not install, so that a sync carries it out.
	OnlyAdopted bool
}

// Check plans an install and writes nothing. Unless the selection names templates, it also covers the folders that have
// only adopted agents or the live extension.
func Check(ws *workspace.Workspace, selection generator.Selection) (CheckResult, error) {
	selection.NoDefault = true
	filter := ws.HasOurManifest
	if len(selection.Templates) > 0 {
		filter = ws.HasOurInstall
	}
	// A project with adopted agents but no install is checked only if there is no global manifest to check.
	scope := ws.Scope(ws.HasOurInstall)
	if len(ws.TargetsWith(workspace.Global, nil, ws.HasOurManifest)) == 0 {
		scope = ws.Scope(filter)
	}
	targets, err := ws.Targets(scope, filter)
	if err != nil {
		return CheckResult{}, err
	}
	installs := ws.TargetsWith(ws.Scope(ws.HasAnyInstall), ws.Options.Hosts, ws.HasAnyInstall)
	gsdCoreOnly := slices.DeleteFunc(installs, ws.HasOurInstall)
	for _, target := range gsdCoreOnly {
		gate := ws.Advice("effort-sync", "--check")
		ws.Warn(target.Dir + ": has only gsd-core's install, for which the gate is `" + gate + "`")
	}
	isAskedFor := len(selection.Templates) > 0 || slices.ContainsFunc(targets, ws.HasOurManifest)
	plan, err := installInto(ws, targets, selection, false, workspace.WriteOptions{DryRun: true})
	return CheckResult{
		Plan:                 plan,
		OnlyGSDCoreInstalled: len(gsdCoreOnly) > 0 && !isAskedFor,
		OnlyAdopted:          isAskedFor && len(selection.Templates) == 0 && !slices.ContainsFunc(targets, ws.HasOurInstall),
	}, err
}

// installInto plans an install into the targets, which are all in one scope, and carries it out unless it is a dry run.
func installInto(
	ws *workspace.Workspace,
	targets []inventory.Target,
	selection generator.Selection,
	force bool,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	withManifest := ws.TargetsWith(workspace.ScopeOf(targets[0]), nil, ws.HasOurManifest)
	for _, target := range targets {
		if err := target.CheckNotShared(ws.Disk, withManifest); err != nil && ws.Options.ConfigDir == "" {
			return generator.Plan{}, err
		}
	}
	// A host that is new to the scope takes its sources from the hosts that already have an install.
	if len(ws.Options.Hosts) > 0 || selection.Change != nil || len(targets) > len(withManifest) {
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
	warnOfConfigUnknownToLive(ws, targets)
	for _, folder := range plan.Folders {
		warnOfClashes(ws, folder)
	}
	return withUnmatchedKeys(ws, plan), nil
}
