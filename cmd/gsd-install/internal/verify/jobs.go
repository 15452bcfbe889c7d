package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// AgentJobs returns the jobs that verify the named agents, and the target of each job. With no names, it covers the
// agents that effort-sync covers, and those to which live gives a level or a model. It returns an error if a name
// matches no agent, or if there is nothing to verify.
func AgentJobs(
	ws *workspace.Workspace,
	names, include []string,
	programs workspace.Programs,
) ([]Job, []inventory.Target, error) {
	targets, err := agents.TargetsFor(ws, names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := agents.Select(ws, targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		hasName := func(agent inventory.HostAgent) bool { return agent.IsNamed(name) }
		if !slices.ContainsFunc(slices.Concat(covered...), hasName) {
			return nil, nil, agents.NotFoundError(ws, name, workspace.HostsOf(targets))
		}
	}
	var jobs []Job
	var jobTargets []inventory.Target
	for i, target := range targets {
		p := newPlanner(ws, target)
		if len(names) == 0 && agents.IsFirstOfItsHost(targets, i) && p.liveLoads() {
			covered[i] = append(covered[i], p.reachedOnlyByLive()...)
		}
		if len(covered[i]) == 0 {
			// An empty target is an error if the user asked for its host, and each host has only one target.
			isOnlyTargetOfNamedHost := len(ws.Options.Hosts) > 0 && len(targets) == len(ws.Options.Hosts)
			if len(names) == 0 && isOnlyTargetOfNamedHost {
				return nil, nil, agents.NothingInstalledError(ws, []inventory.Target{target})
			}
			continue
		}
		if p.isNotSearched {
			ws.Warn(fmt.Sprintf("%s does not look in %s when it starts in %s; start it, and verify, in %s",
				target.Host.Title, target.Dir, ws.Dir, cmp.Or(target.Project, ws.Project)))
		}
		for _, job := range p.jobs(covered[i]) {
			job.Program, job.ProgramErr = p.program(programs)
			jobs = append(jobs, job)
			jobTargets = append(jobTargets, target)
		}
	}
	if len(jobs) == 0 {
		return nil, nil, agents.NothingInstalledError(ws, targets)
	}
	return jobs, jobTargets, nil
}

// SkillJobs is like AgentJobs, but for the named skills. With no names, it covers all skills that the config has a
// level for.
func SkillJobs(
	ws *workspace.Workspace,
	names []string,
	programs workspace.Programs,
) ([]Job, []inventory.Target, error) {
	skills, err := agents.NamedSkills(ws, names)
	if err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		skills = slices.DeleteFunc(agents.AllSkills(ws), func(o *agents.Outcome) bool { return !o.IsWanted() })
	}
	if len(skills) == 0 {
		return nil, nil, errors.New("your policy gives no skill a level; name one to see what it sends")
	}
	target, err := ws.Target(skills[0].Target.Host, workspace.Global)
	if err != nil {
		return nil, nil, err
	}
	p := newPlanner(ws, target)
	p.hasSkills = true
	job := p.job(nil, actualTrust)
	for _, skill := range skills {
		expected := p.expectation(*skill)
		expected.IsSkill = true
		job.Agents = append(job.Agents, expected)
	}
	job.Program, job.ProgramErr = p.program(programs)
	return []Job{job}, []inventory.Target{target}, nil
}

// A planner makes the jobs for one target.
type planner struct {
	agents.View
	ws *workspace.Workspace
	// hasSkills reports whether skills are staged too.
	hasSkills bool
	// isNotSearched reports whether the host, started in the working folder, does not look for agents in the target.
	isNotSearched bool
}

// newPlanner returns a planner for the target. It treats a hook that the user has yet to trust as trusted, because
// nobody ever trusts a hook on a CI runner.
func newPlanner(ws *workspace.Workspace, target inventory.Target) planner {
	snapshot := ws.Snapshot(target.Host)
	view := agents.NewView(snapshot.With(target), ws.Config)
	if view.Live.BlockedBy == inventory.AwaitsTrust {
		view = view.WithLive()
	}
	return planner{View: view, ws: ws, isNotSearched: !snapshot.LooksIn(target)}
}

// program returns the path of the host's program. It returns an error if there is none, or if running it against the
// recorder would not show what it sends in the user's setup.
func (p planner) program(programs workspace.Programs) (string, error) {
	if why := p.Settings.Unprovable; why != "" {
		return "", errors.New("this cannot be proven, because " + why + "; `usage` shows what was sent")
	}
	return programs.Find(p.Host)
}

// liveLoads reports whether the host will run the live extension during verification.
func (p planner) liveLoads() bool { return p.Decider.Live == decide.LiveLoads }

// reachedOnlyByLive returns the unmanaged agents that get an effort or a model from live, except for the built-in
// agents that the recorder cannot spawn.
func (p planner) reachedOnlyByLive() []inventory.HostAgent {
	return slices.DeleteFunc(p.All(), func(agent inventory.HostAgent) bool {
		o := p.Outcome(agent)
		return agent.IsManaged() || slices.Contains(p.Host.Unprovable, agent.Name) || !usesLive(o)
	})
}

// usesLive reports whether live supplies the agent's effort or its model.
func usesLive(o agents.Outcome) bool { return o.Effort.ByLive || o.Model.ByLive }

// jobs returns up to two jobs for the agents. Those that will load only once the user trusts their project get a job of
// their own, because trusting the project can change the other agents too.
func (p planner) jobs(selected []inventory.HostAgent) []Job {
	trusting := p
	trusting.Snapshot = p.Trusted()
	onceTrusted := map[string]inventory.HostAgent{}
	for _, agent := range trusting.All() {
		onceTrusted[agent.Path] = agent
	}
	isUntrusted := func(agent inventory.HostAgent) bool { return agent.Facts().BlockedBy.Kind == decide.Untrusted }
	var others, awaitingTrust []inventory.HostAgent
	for _, agent := range selected {
		if isUntrusted(agent) && !isUntrusted(onceTrusted[agent.Path]) {
			awaitingTrust = append(awaitingTrust, onceTrusted[agent.Path])
		} else {
			others = append(others, agent)
		}
	}
	jobs := []Job{p.job(others, actualTrust), trusting.job(awaitingTrust, assumedTrust)}
	return slices.DeleteFunc(jobs, func(job Job) bool { return len(job.Agents) == 0 })
}

// A trustMode says whether a project is staged with the trust that the user has really given, or as trusted.
type trustMode bool

const (
	actualTrust  trustMode = false
	assumedTrust trustMode = true
)

// job returns a job for the agents. The caller sets its Program.
func (p planner) job(selected []inventory.HostAgent, trust trustMode) Job {
	job := Job{Host: p.Host, Live: p.Live.ProgramFound && p.Live.BlockedBy != inventory.NotIntact}
	// These variables are all that a host needs to start. npm's launchers look for node on PATH.
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value := p.ws.Getenv(name); value != "" {
			job.SystemEnv = append(job.SystemEnv, name+"="+value)
		}
	}
	if p.Live.BlockedBy == inventory.AwaitsTrust {
		p.ws.Warn(p.Host.Title + ": verified as if the hook were trusted, but " + agents.WhyLiveIsBlocked(p.Live))
	}
	running := map[string]inventory.HostAgent{}
	for _, agent := range p.All() {
		if agent.Runs() {
			running[agent.Name] = agent
		}
	}
	for _, agent := range selected {
		o := p.Outcome(agent)
		expected := p.expectation(o)
		// If this agent does not load but another of the same name does, the spawn starts that one.
		if winner, runs := running[agent.Name]; runs && expected.Predicted == NoSpawn {
			expected.Predicted = prediction(p.Outcome(winner))
			expected.Overridden = fmt.Sprintf("the host runs %s instead: %s", cmp.Or(winner.Path, "its own"), o.Summary())
		}
		needsUntrustedHook := usesLive(o) && p.Live.BlockedBy == inventory.AwaitsTrust
		expected.AwaitsTrust = trust == assumedTrust || needsUntrustedHook
		if trust == assumedTrust || p.isNotSearched {
			// list makes no prediction for trust that was not given, or for a folder that the host does not look in.
			expected.Predicted = ""
		}
		job.Agents = append(job.Agents, expected)
	}
	withLive := job.Live
	job.Stage = func(root string) *host.Stage {
		stage := p.stage(root, trust)
		if withLive {
			p.stageLive(stage)
		}
		return stage
	}
	return job
}

// prediction returns the value of Expectation.Predicted for an outcome.
func prediction(o agents.Outcome) string {
	return cmp.Or(string(o.Effort.Sent), string(o.Effort.Follows), NoSpawn)
}

// expectation returns what is wanted of an agent, and what list predicts for it. The prediction is used only to explain
// a failure.
func (p planner) expectation(o agents.Outcome) Expectation {
	expected := Expectation{
		Name:      o.Name,
		Path:      cmp.Or(o.Path, "the built-in agent "+o.Name),
		File:      o.File,
		Want:      o.Effort.Wanted,
		Live:      o.Effort.ByLive,
		WantModel: o.Model.Wanted,
		AtMost:    o.Effort.AtMost,
		Problem:   o.Problem,
		Refusal:   p.Settings.HostFor(o.Model.Sent).Models.Refusal,
		Predicted: prediction(o),
	}
	if o.State == decide.Unknown && o.Model.Sent == "" && p.Host.Carrier.NeedsModel {
		expected.Refusal = "this cannot be proven on a stand-in for your session's model: " + o.Reason()
	}
	expected.File.Effort = string(p.Host.ReadLevel(o.File.Effort))
	if o.Effort.Wanted.Level == "" {
		// The policy gives no level, so expect the one in the agent's file.
		fileEffort := p.Host.ReadLevel(o.File.Effort)
		expected.Want = host.Fit{Level: cmp.Or(fileEffort, resolver.Inherit), Written: fileEffort}
		expected.IsLeftAlone = fileEffort == ""
		if fileEffort != "" && o.Effort.Sent != fileEffort && o.State == decide.LeftAlone {
			expected.Want.Loss = o.Reason()
		}
	}
	if o.Model.Wanted != "" && !o.Cause.IsAboutModel && (o.Model.ByLive || o.File.Model == o.Model.Wanted) &&
		!p.Settings.ModelBlockedBy(host.Spawn{Name: o.Name, Model: o.Model.Wanted}).IsSet() {
		expected.AliasMeans = o.Model.Sent
	}
	switch {
	case o.Cause.IsAboutModel && o.State != decide.InStep:
		expected.ModelRemedy = cmp.Or(agents.ProblemOf(p.ws, p.View, o).Advice(), o.Summary())
	case o.State == decide.Overridden || o.State == decide.Hidden:
		expected.Overridden = o.Summary()
	case o.State == decide.NotApplied:
		expected.Want.Loss = cmp.Or(expected.Want.Loss, o.Reason())
	case o.State == decide.Unreadable && o.Problem == nil:
		expected.Problem = errors.New(o.Reason())
	case o.State == decide.Stale || o.State == decide.NeedsLive:
		expected.Remedy = agents.ProblemOf(p.ws, p.View, o).Advice()
	}
	return expected
}
