package edit

import (
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// Sync sets the effort of the managed agents, and adopts those that include fits.
func Sync(ws *workspace.Workspace, include []string, options workspace.WriteOptions) (generator.Plan, error) {
	targets, err := ws.SyncTargets(len(include) > 0)
	if err != nil {
		return generator.Plan{}, err
	}
	job, err := generator.Sync(ws.Disk, ws.Config, targets, include)
	if err != nil {
		return generator.Plan{}, err
	}
	plan, err := ws.Apply(job, options)
	if err != nil {
		return plan, err
	}
	if !slices.ContainsFunc(plan.Folders, func(f *generator.FolderPlan) bool { return len(f.Steps) > 0 }) &&
		!slices.ContainsFunc(targets, func(target inventory.Target) bool { return hasAdoptions(ws, target) }) {
		return plan, agents.NothingInstalledError(ws, targets)
	}
	warnOfCrossedConfig(ws, targets)
	return withUnmatchedKeys(ws, plan), nil
}

// hasAdoptions holds for a folder whose adopted agents may all be away, as on another branch.
func hasAdoptions(ws *workspace.Workspace, target inventory.Target) bool {
	folder, err := inventory.Open(ws.Disk, target)
	return err == nil && len(folder.Manifest.Adoptions) > 0
}

// A RuntimeSync is the result of gsd-core's form of a sync.
type RuntimeSync struct {
	AgentsDir string
	// Skipped says why there is no plan.
	Skipped string
	Plan    generator.Plan
}

// SyncRuntime syncs one host, and like gsd-core covers every agent named gsd-*.
func SyncRuntime(
	ws *workspace.Workspace,
	runtime resolver.Runtime,
	options workspace.WriteOptions,
) (RuntimeSync, error) {
	host := hosts.ForRuntime(runtime)
	if !host.HasFiles() {
		return RuntimeSync{Skipped: fmt.Sprintf("the runtime %q has no agent files that take an effort", runtime)}, nil
	}
	target, err := ws.Target(host, ws.Scope(ws.HasAnyInstall))
	if err != nil {
		return RuntimeSync{}, err
	}
	for _, moved := range ws.MovedGSDCoreInstalls() {
		if moved.Host.ID == host.ID && workspace.ScopeOf(target) == workspace.Global {
			target = moved
		}
	}
	result := RuntimeSync{AgentsDir: target.AgentsDir()}
	if !ws.Disk.IsDir(result.AgentsDir) {
		result.Skipped = "agents directory not found"
		return result, nil
	}
	job, err := generator.Sync(ws.Disk, ws.Config, []inventory.Target{target}, []string{"gsd-*"})
	if err == nil {
		result.Plan, err = ws.Apply(job, options)
	}
	result.Plan = withUnmatchedKeys(ws, result.Plan)
	return result, err
}
