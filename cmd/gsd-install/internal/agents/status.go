package agents

import (
	"slices"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A HostStatus counts one host's agents. An agent that another of the same name hides is not counted.
type HostStatus struct {
	Host *host.Host
	// Agents is the number of agents that the host runs, and SetByPolicy how many of them run as the policy wants.
	Agents, SetByPolicy int
	// Broken is the number of files that the host cannot load.
	Broken int
	// Unknown has the agents whose level cannot be told, by cause. Nothing is known to be wrong with them.
	Unknown generator.Notes
	Live    LiveState
}

// A LiveState is the state of live on a host, as it appears in JSON: "unavailable", "off", "awaits_trust",
// "not_loading" or "on".
type LiveState string

func liveStateOf(view View) LiveState {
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

// Status returns the counts of each host, and every problem, those of a broken config included. It starts no program
// and writes nothing.
func Status(ws *workspace.Workspace) ([]HostStatus, []Problem, error) {
	outcomes, err := List(ws, Filter{})
	if err != nil {
		return nil, nil, err
	}
	problems := drift(ws)
	remaining := withoutFixedByInstall(outcomes, problems)
	problems = append(problems, Problems(ws, remaining)...)
	var statuses []HostStatus
	for _, h := range ws.Hosts() {
		view := ViewOf(ws, h)
		statuses = append(statuses, countAgents(view, outcomes))
		for _, problem := range hostProblems(ws, view) {
			// The planned install may have met the same damaged manifest.
			isSame := func(other Problem) bool { return other.Kind == driftProblem && other.Message == problem.Message }
			if !slices.ContainsFunc(problems, isSame) {
				problems = append(problems, problem)
			}
		}
	}
	problems = append(problems, SaverProblems(ws)...)
	for _, target := range ws.ExposedBackups() {
		problems = append(problems, Problem{
			Host: target.Host, Kind: driftProblem, Fix: append(ws.CommandFor(target, "effort-sync"), "--no-defaults"),
			Message: "git would take the backups that an earlier release made in " + target.Dir,
		})
	}
	problems = append(problems, configProblems(ws, outcomes)...)
	return statuses, problems, nil
}

// withoutFixedByInstall returns the outcomes without those of stale or missing files that a drift problem already
// advises an install for. The install fixes both, so the user is told once.
func withoutFixedByInstall(outcomes []*Outcome, drifted []Problem) []*Outcome {
	type agentOnHost struct {
		host resolver.Runtime
		name string
	}
	isInstallAdvised := map[agentOnHost]bool{}
	for _, problem := range drifted {
		for _, name := range problem.Agents {
			isInstallAdvised[agentOnHost{problem.Host.ID, name}] = problem.Fix != nil
		}
	}
	return slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool {
		needsWriting := o.State == decide.Stale || o.Cause.Kind == decide.FileMissing
		return needsWriting && o.IsManaged() && isInstallAdvised[agentOnHost{o.Target.Host.ID, o.Spec.Name}]
	})
}

// hostProblems returns the problems with the host's extension, its skills and its manifests.
func hostProblems(ws *workspace.Workspace, view View) []Problem {
	var problems []Problem
	if view.Live.BlockedBy != 0 {
		_, fix := adviseLive(ws, view)
		message := WhyLiveIsBlocked(view.Live)
		problems = append(problems, Problem{Host: view.Host, Kind: liveProblem, Message: message, Fix: fix})
	} else if view.Live.IsOld {
		message, fix := adviseLive(ws, view)
		problems = append(problems, Problem{Host: view.Host, Kind: oldLiveProblem, Message: message, Fix: fix})
	}
	skills := slices.DeleteFunc(view.skillOutcomes(), func(o *Outcome) bool { return !ws.InScope(o.Target) })
	problems = append(problems, Problems(ws, skills)...)
	for _, err := range view.Errors {
		problems = append(problems, Problem{Host: view.Host, Kind: driftProblem, Message: err.Error()})
	}
	return problems
}

// countAgents counts those of the outcomes that belong to the view's host.
func countAgents(view View, outcomes []*Outcome) HostStatus {
	status := HostStatus{Host: view.Host, Live: liveStateOf(view)}
	for _, o := range outcomes {
		if o.Target.Host.ID != view.Host.ID || o.State == decide.Hidden {
			continue
		}
		if o.State == decide.Unreadable {
			status.Broken++
			continue
		}
		status.Agents++
		if o.State == decide.InStep {
			status.SetByPolicy++
		}
		if o.State == decide.Unknown {
			status.Unknown.Add(o.Name, o.Summary())
		}
	}
	return status
}

// configProblems returns a problem for each warning about the config, each key that matches no agent, and each error
// in ws.ConfigErr.
func configProblems(ws *workspace.Workspace, outcomes []*Outcome) []Problem {
	specs := make([]resolver.Agent, len(outcomes))
	for i, o := range outcomes {
		specs[i] = o.Spec
	}
	messages := slices.Concat(ws.Config.Warnings, UnmatchedOverrides(ws, specs, ws.PresentHosts()))
	for _, err := range text.SplitErrors(ws.ConfigErr) {
		messages = append(messages, err.Error())
	}
	problems := make([]Problem, len(messages))
	for i, message := range messages {
		problems[i] = Problem{Kind: configProblem, Message: message}
	}
	return problems
}
