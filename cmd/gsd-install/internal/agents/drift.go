package agents

import (
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
)

// drift returns a problem for each agent file that an install would change or refuse to change. It covers every scope
// in which we have installed agents.
func drift(ws *workspace.Workspace) []Problem {
	var problems []Problem
	for _, scope := range ws.Scopes() {
		targets := ws.TargetsWith(scope, ws.Options.Hosts, ws.HasOurInstall)
		if len(targets) == 0 {
			continue
		}
		plan, err := planInstall(ws, targets)
		if err != nil {
			problems = append(problems, Problem{Host: targets[0].Host, Kind: driftProblem, Message: err.Error()})
		}
		for _, folder := range plan.Folders {
			problems = append(problems, driftIn(ws, folder)...)
		}
	}
	return mergeProblems(problems)
}

// planInstall plans an install from the sources that the targets' manifests record, without using the network.
func planInstall(ws *workspace.Workspace, targets []inventory.Target) (generator.Plan, error) {
	recorded := generator.Selection{NoDefault: true, Git: git.Client{Offline: true}}
	selection, _ := ws.ResolveSources(recorded) // only a blank source is an error, and the selection names none
	job, err := generator.Install(ws.Disk, ws.Config, targets, selection, false)
	if err != nil {
		return generator.Plan{}, err
	}
	return ws.Apply(job, workspace.WriteOptions{DryRun: true})
}

// driftIn returns the problems in one folder's plan.
func driftIn(ws *workspace.Workspace, folder *generator.FolderPlan) []Problem {
	var problems []Problem
	for _, step := range folder.Steps {
		if !step.IsAgent {
			continue
		}
		problem := Problem{Host: folder.Host, Agents: []string{step.Agent}, Kind: driftProblem}
		switch step.Action {
		case entry.Conflict:
			problem.Message = "its file " + step.Reason
		case entry.Create, entry.Update, entry.Delete:
			problem.Message = "its file is not what its template and your policy give"
			problem.Fix = ws.CommandFor(folder.Target, "install")
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}
