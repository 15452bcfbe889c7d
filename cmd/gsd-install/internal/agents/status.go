package agents

import (
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A HostStatus counts one host's agents.
type HostStatus struct {
	Host *host.Host
	// Agents are those that run, SetByPolicy those of them that have its level, and Broken the files that do not load.
	Agents, SetByPolicy, Broken int
	Live                        LiveWord
}

// A LiveWord says how live stands on a host.
type LiveWord string

func liveWordOf(view View) LiveWord {
	switch {
	case view.Host.Live == nil:
		return "unavailable"
	case view.Live.Program == "":
		return "off"
	case view.Live.BlockedBy == inventory.AwaitsTrust:
		return "awaits_trust"
	case view.Live.BlockedBy != 0:
		return "not_loading"
	}
	return "on"
}

// Status gives each host's counts, and every problem. It starts no program, and writes nothing.
func Status(ws *workspace.Workspace, configErr error) ([]HostStatus, []Problem, error) {
	outcomes, err := List(ws, Filter{})
	if err != nil {
		return nil, nil, err
	}
	problems := drift(ws)
	installs := map[[2]string]bool{} // an install also mends a stale agent
	for _, problem := range problems {
		for _, agent := range problem.Agents {
			installs[[2]string{string(problem.Host.ID), agent}] = problem.Fix != nil
		}
	}
	problems = append(problems, Problems(ws, slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool {
		isMended := o.State == decide.Stale || o.Cause.Kind == decide.FileMissing
		return isMended && o.IsManaged() && installs[[2]string{string(o.Target.Host.ID), o.Spec.Name}]
	}))...)
	var statuses []HostStatus
	for _, h := range ws.Hosts() {
		view := ViewOf(ws, h)
		statuses = append(statuses, countOn(view, outcomes))
		if view.Live.BlockedBy != 0 {
			_, fix := adviseLive(ws, view)
			problems = append(problems, Problem{Host: h, Kind: liveProblem, Message: WhyLiveIsBlocked(view.Live), Fix: fix})
		}
		if view.Live.IsOld && view.Live.BlockedBy == 0 {
			message, fix := adviseLive(ws, view)
			problems = append(problems, Problem{Host: h, Kind: oldLiveProblem, Message: message, Fix: fix})
		}
		problems = append(problems, Problems(ws, slices.DeleteFunc(view.skillOutcomes(), func(o *Outcome) bool {
			return !ws.InScope(o.Target)
		}))...)
		for _, err := range view.Errors {
			problems = append(problems, Problem{Host: h, Kind: driftProblem, Message: err.Error()})
		}
	}
	return statuses, append(problems, configProblems(ws, configErr, outcomes)...), nil
}

func countOn(view View, outcomes []*Outcome) HostStatus {
	status := HostStatus{Host: view.Host, Live: liveWordOf(view)}
	for _, o := range outcomes {
		switch {
		case o.Target.Host.ID != view.Host.ID || o.State == decide.Hidden:
		case o.State == decide.Unreadable:
			status.Broken++
		case o.State == decide.InStep:
			status.SetByPolicy++
			status.Agents++
		default:
			status.Agents++
		}
	}
	return status
}

func configProblems(ws *workspace.Workspace, configErr error, outcomes []*Outcome) []Problem {
	agents := make([]resolver.Agent, len(outcomes))
	for i, o := range outcomes {
		agents[i] = o.Spec
	}
	messages := slices.Concat(ws.Config.Warnings, UnmatchedOverrides(ws, agents, ws.PresentHosts()))
	if configErr != nil {
		messages = append(messages, messagesOf(configErr)...)
	}
	problems := make([]Problem, len(messages))
	for i, message := range messages {
		problems[i] = Problem{Kind: configProblem, Message: message}
	}
	return problems
}

// drift gives what an install would change, in each scope that has one.
func drift(ws *workspace.Workspace) []Problem {
	var problems []Problem
	for _, scope := range ws.Scopes() {
		targets := ws.TargetsWith(scope, ws.Options.Hosts, ws.HasOurInstall)
		if len(targets) == 0 {
			continue
		}
		remembered := generator.Selection{NoDefault: true, Git: git.Client{Offline: true}}
		selection, _ := ws.ResolveSources(remembered) // it names no source
		job, err := generator.Install(ws.Disk, ws.Config, targets, selection, false)
		var plan generator.Plan
		if err == nil {
			plan, err = ws.Apply(job, workspace.WriteOptions{DryRun: true})
		}
		if err != nil {
			problems = append(problems, Problem{Host: targets[0].Host, Kind: driftProblem, Message: err.Error()})
		}
		for _, folder := range plan.Folders {
			problems = append(problems, driftIn(ws, folder)...)
		}
	}
	return join(problems)
}

func driftIn(ws *workspace.Workspace, folder *generator.FolderPlan) []Problem {
	var problems []Problem
	for _, step := range folder.Steps {
		problem := Problem{Host: folder.Host, Agents: []string{step.Agent}, Kind: driftProblem}
		switch {
		case !step.IsAgent:
		case step.Action == entry.Conflict:
			problem.Message = "its file " + step.Reason
			problems = append(problems, problem)
		case step.Action == entry.Create || step.Action == entry.Update || step.Action == entry.Delete:
			problem.Message = "its file is not what its template and your policy give"
			problem.Fix = ws.CommandFor(folder.Target, "install")
			problems = append(problems, problem)
		}
	}
	return problems
}

// messagesOf returns the message of each error that err joins.
func messagesOf(err error) []string {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []string{err.Error()}
	}
	var messages []string
	for _, each := range joined.Unwrap() {
		messages = append(messages, messagesOf(each)...)
	}
	return messages
}
