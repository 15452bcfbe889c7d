package agents

import (
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/internal/text"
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
		problems = append(problems, problemsOfError(err, targets)...)
		for _, folder := range plan.Folders {
			problems = append(problems, driftIn(ws, folder)...)
		}
	}
	return mergeProblems(problems)
}

// problemsOfError returns a problem for each error about one of the targets' folders, and one for all the others.
func problemsOfError(err error, targets []inventory.Target) []Problem {
	var problems []Problem
	var others []string
	for _, each := range text.SplitErrors(err) {
		message := each.Error()
		at := slices.IndexFunc(targets, func(target inventory.Target) bool { return strings.HasPrefix(message, target.Dir) })
		if at < 0 {
			others = append(others, message)
		} else {
			problems = append(problems, Problem{Host: targets[at].Host, Kind: driftProblem, Message: message})
		}
	}
	if len(others) > 0 {
		problems = append(problems, Problem{Host: targets[0].Host, Kind: driftProblem, Message: strings.Join(others, "; ")})
	}
	return problems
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
