package workspace

import (
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// A HostStatus counts one host's agents.
type HostStatus struct {
	Host *hosts.Host
	// Agents are those that run, SetByPolicy those of them that have its level, and Broken the files that do not load.
	Agents, SetByPolicy, Broken int
	Live                        LiveWord
}

// A LiveWord says how live stands on a host.
type LiveWord string

func liveWordOf(j judge) LiveWord {
	switch {
	case hostdef.PartsOf(j.Host).Live == nil:
		return "unavailable"
	case j.Live.Program == "":
		return "off"
	case j.Live.Hindrance == inventory.AwaitsTrust:
		return "awaits_trust"
	case j.Live.Hindrance != 0:
		return "not_loading"
	}
	return "on"
}

// Status gives each host's counts, and every problem. It starts no program, and writes nothing.
func (w *Workspace) Status(configErr error) ([]HostStatus, []Problem, error) {
	outcomes, err := w.List(Filter{})
	if err != nil {
		return nil, nil, err
	}
	problems := w.drift()
	installs := map[[2]string]bool{} // an install also mends a stale agent
	for _, problem := range problems {
		for _, agent := range problem.Agents {
			installs[[2]string{string(problem.Host.ID), agent}] = problem.Fix != nil
		}
	}
	problems = append(problems, w.Problems(slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool {
		isMended := o.State == Stale || o.cause.Kind == decide.FileMissing
		return isMended && o.IsManaged() && installs[[2]string{string(o.Target.Host.ID), o.Agent.Agent.Name}]
	}))...)
	var statuses []HostStatus
	for _, host := range w.presentHosts() {
		j := w.judgeFor(host)
		statuses = append(statuses, countOn(j, outcomes))
		if j.Live.Hindrance != 0 {
			_, fix := w.liveFor(j)
			problems = append(problems, Problem{Host: host, Kind: liveProblem, Message: obstacleOf(j.Live), Fix: fix})
		}
		if j.Live.IsOld && j.Live.Hindrance == 0 {
			message, fix := w.liveFor(j)
			problems = append(problems, Problem{Host: host, Kind: oldLiveProblem, Message: message, Fix: fix})
		}
		problems = append(problems, w.Problems(slices.DeleteFunc(j.skillOutcomes(), func(o *Outcome) bool {
			return !w.isInScope(o.Agent)
		}))...)
		for _, err := range j.Errors {
			problems = append(problems, Problem{Host: host, Kind: driftProblem, Message: err.Error()})
		}
	}
	return statuses, append(problems, w.configProblems(configErr, outcomes)...), nil
}

func countOn(j judge, outcomes []*Outcome) HostStatus {
	status := HostStatus{Host: j.Host, Live: liveWordOf(j)}
	for _, o := range outcomes {
		switch {
		case o.Target.Host.ID != j.Host.ID || o.State == Hidden:
		case o.State == Unreadable:
			status.Broken++
		case o.State == InStep:
			status.SetByPolicy++
			status.Agents++
		default:
			status.Agents++
		}
	}
	return status
}

func (w *Workspace) configProblems(configErr error, outcomes []*Outcome) []Problem {
	agents := make([]resolver.Agent, len(outcomes))
	for i, o := range outcomes {
		agents[i] = o.Agent.Agent
	}
	messages := slices.Concat(w.Config.Warnings, w.unmatchedOverrides(agents, w.everyPresentHost()))
	if configErr != nil {
		messages = append(messages, strings.Split(configErr.Error(), "\n")...)
	}
	problems := make([]Problem, len(messages))
	for i, message := range messages {
		problems[i] = Problem{Kind: configProblem, Message: message}
	}
	return problems
}

// drift gives what an install would change, in each scope that has one.
func (w *Workspace) drift() []Problem {
	var problems []Problem
	for _, scope := range w.scopes() {
		targets := w.targetsWith(scope, w.options.Hosts, w.hasOurInstall)
		if len(targets) == 0 {
			continue
		}
		remembered := generator.Selection{NoDefault: true, Git: generator.Git{Offline: true}}
		selection, _ := w.Select(remembered) // it names no source
		job, err := generator.Install(w.Disk, w.Config, targets, selection, false)
		var plan generator.Plan
		if err == nil {
			plan, err = w.CarryOut(job, Manner{DryRun: true})
		}
		if err != nil {
			problems = append(problems, Problem{Host: targets[0].Host, Kind: driftProblem, Message: err.Error()})
		}
		for _, folder := range plan.Folders {
			problems = append(problems, w.driftIn(folder)...)
		}
	}
	return w.joined(problems)
}

func (w *Workspace) driftIn(folder *generator.FolderPlan) []Problem {
	var problems []Problem
	for _, step := range folder.Steps {
		problem := Problem{Host: folder.Host, Agents: []string{step.Agent}, Kind: driftProblem}
		switch {
		case !step.IsAgent:
		case step.Action == generator.Conflict:
			problem.Message = "its file " + step.Reason
			problems = append(problems, problem)
		case step.Action == generator.Create || step.Action == generator.Update || step.Action == generator.Delete:
			problem.Message = "its file is not what its template and your policy give"
			problem.Fix = w.fixIn(folder.Target, "install")
			problems = append(problems, problem)
		}
	}
	return problems
}
