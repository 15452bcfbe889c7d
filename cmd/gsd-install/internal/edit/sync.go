package edit

import (
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// Sync brings the effort and the model in each managed agent's file into line with the config. It also adopts the
// hand-written agents that the config or sync.Include names. It returns an error if there is no agent to sync.
func Sync(ws *workspace.Workspace, sync generator.SyncOptions, options workspace.WriteOptions) (generator.Plan, error) {
	targets, err := ws.SyncTargets(len(sync.Include) > 0)
	if err != nil {
		return generator.Plan{}, err
	}
	if ws.Config.NamesAny() {
		targets, sync.OnlyHandWritten = appendTargetsOf(ws, targets, func(agent inventory.HostAgent) bool {
			return agent.Origin == inventory.HandWritten && agents.ViewOf(ws, agent.Target.Host).Decider.IsNamed(agent.Facts())
		})
	}
	sync.IsCarriedByLive = carriedByLive(ws)
	job, err := generator.Sync(ws.Disk, ws.Config, targets, sync)
	if err != nil {
		return generator.Plan{}, err
	}
	plan, err := ws.Apply(job, options)
	if err != nil {
		return plan, err
	}
	if len(plan.Agents) == 0 && !hasAdoptions(ws, targets) && !hasSteps(plan) {
		return plan, agents.NothingInstalledError(ws, targets)
	}
	warnOfConfigUnknownToLive(ws, targets)
	return withUnmatchedKeys(ws, plan), nil
}

func hasSteps(plan generator.Plan) bool {
	return slices.ContainsFunc(plan.Folders, func(f *generator.FolderPlan) bool { return len(f.Steps) > 0 })
}

// hasAdoptions reports whether the manifest of any target lists an adopted agent. It may do so while the agent's file
// is missing, for example because another branch is checked out.
func hasAdoptions(ws *workspace.Workspace, targets []inventory.Target) bool {
	return slices.ContainsFunc(targets, func(target inventory.Target) bool {
		folder, err := inventory.Open(ws.Disk, target)
		return err == nil && len(folder.Manifest.Adoptions) > 0
	})
}

// A RuntimeSync is the result of SyncRuntime.
type RuntimeSync struct {
	AgentsDir string
	// Skipped is why nothing was synced, or "" if there is a plan.
	Skipped string
	Plan    generator.Plan
}

// SyncRuntime is the sync behind gsd-core's `effort sync`. It syncs one host and, like gsd-core, covers every agent
// named gsd-*, whoever wrote it.
func SyncRuntime(
	ws *workspace.Workspace,
	runtime resolver.Runtime,
	options workspace.WriteOptions,
) (RuntimeSync, error) {
	h := hosts.ForRuntime(runtime)
	if !h.HasFiles() {
		return RuntimeSync{Skipped: fmt.Sprintf("the runtime %q has no agent files that take an effort", runtime)}, nil
	}
	target, err := ws.Target(h, ws.Scope(ws.HasAnyInstall))
	if err != nil {
		return RuntimeSync{}, err
	}
	for _, moved := range ws.MovedGSDCoreInstalls() {
		if moved.Host.ID == h.ID && workspace.ScopeOf(target) == workspace.Global {
			target = moved
		}
	}
	result := RuntimeSync{AgentsDir: target.AgentsDir()}
	if !ws.Disk.IsDir(result.AgentsDir) {
		result.Skipped = "agents directory not found"
		return result, nil
	}
	sync := generator.SyncOptions{Include: []string{"gsd-*"}, Writer: decide.GSDCoreSync}
	job, err := generator.Sync(ws.Disk, ws.Config, []inventory.Target{target}, sync)
	if err == nil {
		result.Plan, err = ws.Apply(job, options)
	}
	result.Plan = withUnmatchedKeys(ws, result.Plan)
	return result, err
}
