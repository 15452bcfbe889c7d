package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gsd-install/generator"
	"gsd-install/generator/internal/git"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Manner is how a job is carried out.
type Manner struct{ DryRun, Diff bool }

// CarryOut plans a job and, unless it is a dry run, applies it.
func (w *Workspace) CarryOut(job generator.Job, manner Manner) (generator.Plan, error) {
	if !manner.DryRun {
		defer clear(w.snapshots)
	}
	job = job.Knowing(w.lentModels)
	switch {
	case manner.DryRun:
		return job.Lean().Plan()
	case manner.Diff:
		return job.Apply()
	}
	return job.Lean().Apply()
}

// Select completes a choice of templates whose paths are as the user typed them.
func (w *Workspace) Select(selection generator.Selection) (generator.Selection, error) {
	selection.Templates = slices.Clone(selection.Templates)
	for i, source := range selection.Templates {
		if source == "" {
			return selection, errors.New("--templates is blank; name a folder, a file, a git URL or builtin")
		}
		selection.Templates[i] = w.placeOfSource(source)
	}
	selection.Git.CacheDir = w.cacheDir()
	selection.Git.Environ = w.Environ
	return selection, nil
}

// Install writes the selected templates for each host.
func (w *Workspace) Install(selection generator.Selection, force bool, manner Manner) (generator.Plan, error) {
	targets, err := w.targets(w.scope(w.hasOurInstall), w.hasOurInstall)
	if err != nil {
		return generator.Plan{}, err
	}
	if selection.Update || selection.Change != nil { // a scope has one list, and one commit of each source
		for _, peer := range w.peersOf(targets[0]) {
			if !slices.ContainsFunc(targets, func(t generator.Target) bool { return t.Dir == peer.Dir }) {
				targets = append(targets, peer)
			}
		}
	}
	return w.install(targets, selection, force, manner)
}

// A Checked is what an install would do.
type Checked struct {
	generator.Plan
	// IsGSDCoresAlone says that only gsd-core has installed here, so that the plan is of built-in agents that nobody
	// asked for.
	IsGSDCoresAlone bool
}

// Check plans an install, and also covers the folders that have only adopted agents or the extension.
func (w *Workspace) Check(selection generator.Selection) (Checked, error) {
	selection.NoDefault = true
	has := w.hasOurManifest
	if len(selection.Templates) > 0 {
		has = w.hasOurInstall
	}
	// A project that only has adopted agents is checked, unless that would pass over a global manifest.
	scope := w.scope(w.hasOurInstall)
	if len(w.targetsWith(Global, nil, w.hasOurManifest)) == 0 {
		scope = w.scope(has)
	}
	targets, err := w.targets(scope, has)
	if err != nil {
		return Checked{}, err
	}
	installs := w.targetsWith(w.scope(w.hasAnyInstall), w.options.Hosts, w.hasAnyInstall)
	gsdCores := slices.DeleteFunc(installs, w.hasOurInstall)
	for _, target := range gsdCores {
		w.warn(
			target.Dir + ": has only gsd-core's install, for which the gate is `" + w.Advice("effort-sync", "--check") + "`",
		)
	}
	isAskedFor := len(selection.Templates) > 0 || slices.ContainsFunc(targets, w.hasOurManifest)
	plan, err := w.install(targets, selection, false, Manner{DryRun: true})
	return Checked{Plan: plan, IsGSDCoresAlone: len(gsdCores) > 0 && !isAskedFor}, err
}

func (w *Workspace) install(
	targets []generator.Target, selection generator.Selection, force bool, manner Manner,
) (generator.Plan, error) {
	others := w.targetsWith(ScopeOf(targets[0]), nil, w.hasOurManifest)
	for _, target := range targets {
		if err := target.CheckApart(w.Disk, others); err != nil && w.options.ConfigDir == "" {
			return generator.Plan{}, err
		}
	}
	if len(w.options.Hosts) > 0 || selection.Change != nil || len(targets) > len(others) {
		selection.Peers = w.peersOf(targets[0])
	}
	job, err := generator.Install(w.Disk, w.Config, targets, selection, force)
	if err != nil {
		return generator.Plan{}, err
	}
	plan, err := w.CarryOut(job, manner)
	if err != nil {
		return plan, err
	}
	if !manner.DryRun {
		git.Prune(selection.Git.CacheDir, time.Now())
	}
	w.warnOfCrossedConfig(targets)
	for _, folder := range plan.Folders {
		w.warnOfRivals(folder)
	}
	return w.reviewed(plan), nil
}

// warnOfRivals says what will defeat the agents of an install.
func (w *Workspace) warnOfRivals(folder *generator.FolderPlan) {
	snapshot := w.snapshot(folder.Host).With(folder.Target)
	if folder.Host.Carrier.Channel == hosts.InSettings {
		w.warnOfOverrides(snapshot, folder.Target, nil)
	}
	if snapshot.IsAllOurs() {
		return
	}
	for _, agent := range snapshot.Names() {
		if agent.Target.Dir == folder.Dir && inventory.RivalOf(agent) != nil &&
			agent.Origin == generator.OursInstalled {
			w.warnOfHiding(agent)
		}
	}
}

// reviewed takes back a plan's warnings of keys that fit none of its own agents, but do fit another that is here.
func (w *Workspace) reviewed(plan generator.Plan) generator.Plan {
	suspects := w.Config.UnmatchedOverrides(plan.Agents)
	if len(suspects) == 0 {
		return plan
	}
	isSuspect := func(warning templates.Problem) bool { return slices.Contains(suspects, warning.Message) }
	plan.Warnings = slices.DeleteFunc(plan.Warnings, isSuspect)
	for _, warning := range w.unmatchedOverrides(plan.Agents, w.everyPresentHost()) {
		plan.Warnings = append(plan.Warnings, templates.Problem{Message: warning})
	}
	return plan
}

// Sync sets the effort of the managed agents, and adopts those that include fits.
func (w *Workspace) Sync(include []string, manner Manner) (generator.Plan, error) {
	targets, err := w.syncTargets(len(include) > 0)
	if err != nil {
		return generator.Plan{}, err
	}
	job, err := generator.Sync(w.Disk, w.Config, targets, include)
	if err != nil {
		return generator.Plan{}, err
	}
	plan, err := w.CarryOut(job, manner)
	if err != nil {
		return plan, err
	}
	if !slices.ContainsFunc(plan.Folders, func(f *generator.FolderPlan) bool { return len(f.Steps) > 0 }) &&
		!slices.ContainsFunc(targets, w.hasAdoptions) {
		return plan, w.nothingInstalled(targets)
	}
	w.warnOfCrossedConfig(targets)
	return w.reviewed(plan), nil
}

func (w *Workspace) nothingInstalled(targets []generator.Target) error {
	return fmt.Errorf(
		"found no agent that you have set or installed in %s; start with `%s`, or name agents with --include",
		agentsDirs(targets),
		w.Advice("set", "AGENT", "LEVEL"),
	)
}

// A RuntimeSync is the result of gsd-core's form of a sync.
type RuntimeSync struct {
	AgentsDir string
	// Skipped says why there is no plan.
	Skipped string
	Plan    generator.Plan
}

// SyncRuntime syncs one host, and like gsd-core covers every agent named gsd-*.
func (w *Workspace) SyncRuntime(runtime resolver.Runtime, manner Manner) (RuntimeSync, error) {
	host := hosts.ForRuntime(runtime)
	if !host.HasFiles() {
		return RuntimeSync{Skipped: fmt.Sprintf("the runtime %q has no agent files that take an effort", runtime)}, nil
	}
	target, err := w.target(host, w.scope(w.hasAnyInstall))
	if err != nil {
		return RuntimeSync{}, err
	}
	for _, moved := range w.movedGSDCoreInstalls() {
		if moved.Host.ID == host.ID && ScopeOf(target) == Global {
			target = moved
		}
	}
	result := RuntimeSync{AgentsDir: target.AgentsDir()}
	if !w.Disk.IsDir(result.AgentsDir) {
		result.Skipped = "agents directory not found"
		return result, nil
	}
	job, err := generator.Sync(w.Disk, w.Config, []generator.Target{target}, []string{"gsd-*"})
	if err == nil {
		result.Plan, err = w.CarryOut(job, manner)
	}
	result.Plan = w.reviewed(result.Plan)
	return result, err
}

// Uninstall gives the job, and says whether it removes a global install only because this project has none.
func (w *Workspace) Uninstall(force bool) (job generator.Job, fallsBack bool, err error) {
	scope := w.scope(w.hasAnythingOfOurs)
	targets, err := w.targets(
		scope,
		func(t generator.Target) bool { return w.hasAnythingOfOurs(t) || w.hasAnyManifest(t) },
	)
	fallsBack = scope == Global && len(w.scopes()) > 1 && w.IsInAProject() &&
		slices.ContainsFunc(targets, w.hasOurManifest)
	if scope == Global {
		targets = append(targets, w.movedGSDCoreInstalls()...)
	}
	return generator.Uninstall(w.Disk, targets, force).Tolerant(), fallsBack, err
}

// cacheDir is empty where there is no folder to keep a cache in.
func (w *Workspace) cacheDir() string {
	cache := cmp.Or(w.movedBy("XDG_CACHE_HOME"), w.movedBy("LOCALAPPDATA"))
	switch {
	case cache != "":
		return filepath.Join(cache, "gsd-install")
	case w.Home != "":
		return filepath.Join(w.Home, ".cache", "gsd-install")
	}
	return ""
}

// hasAdoptions holds for a folder whose adopted agents may all be away, as on another branch.
func (w *Workspace) hasAdoptions(target generator.Target) bool {
	folder, err := inventory.Open(w.Disk, target)
	return err == nil && len(folder.Manifest.Adoptions) > 0
}
