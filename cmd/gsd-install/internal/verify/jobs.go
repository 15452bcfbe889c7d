package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// AgentJobs gives a job for each of the targets that has an agent to prove: the named ones, or else those that
// effort-sync covers and those that live gives a level.
func AgentJobs(
	ws *workspace.Workspace,
	names, include []string,
	programs workspace.Programs,
) ([]Job, []inventory.Target, error) {
	targets, err := agents.TargetsFor(ws, names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := agents.Covered(ws, targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(
			slices.Concat(covered...),
			func(agent inventory.HostAgent) bool { return agent.IsNamed(name) },
		) {
			return nil, nil, agents.NotFoundError(ws, name, workspace.HostsOf(targets))
		}
	}
	var jobs []Job
	var probed []inventory.Target
	for i, target := range targets {
		p := newPlanner(ws, target)
		if len(names) == 0 && agents.IsFirstOfItsHost(targets, i) && p.probesLive() {
			covered[i] = append(covered[i], p.reachedOnlyByLive()...)
		}
		if len(covered[i]) == 0 {
			if len(names) == 0 && len(ws.Options.Hosts) > 0 && len(targets) == len(ws.Options.Hosts) {
				return nil, nil, agents.NothingInstalledError(ws, []inventory.Target{target})
			}
			continue
		}
		if p.isOutOfSight {
			ws.Warn(fmt.Sprintf("%s does not look in %s when it starts in %s; start it, and verify, in %s",
				target.Host.Title, target.Dir, ws.Dir, cmp.Or(target.Project, ws.Project)))
		}
		for _, job := range p.probeJobs(covered[i]) {
			job.Program, job.Missing = programs.Find(target.Host)
			jobs = append(jobs, job)
			probed = append(probed, target)
		}
	}
	if len(jobs) == 0 {
		return nil, nil, agents.NothingInstalledError(ws, targets)
	}
	return jobs, probed, nil
}

// SkillJobs is like AgentJobs for the named skills, or else for all skills that the config has a level for.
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
	job := p.probeJob(nil, trustAsItIs)
	for _, skill := range skills {
		expected := p.probeAgent(*skill)
		expected.IsSkill = true
		job.Agents = append(job.Agents, expected)
	}
	job.Program, job.Missing = programs.Find(target.Host)
	return []Job{job}, []inventory.Target{target}, nil
}

// A planner makes the jobs for one target.
type planner struct {
	agents.View
	ws        *workspace.Workspace
	hasSkills bool
	// isOutOfSight reports whether the host, started in the working folder, does not look in the target.
	isOutOfSight bool
}

// newPlanner treats a hook that awaits the user's trust as trusted, because a CI runner never trusts one.
func newPlanner(ws *workspace.Workspace, target inventory.Target) planner {
	snapshot := ws.Snapshot(target.Host)
	view := agents.NewView(snapshot.With(target), ws.Config)
	if view.Live.BlockedBy == inventory.AwaitsTrust {
		view = view.WithLive()
	}
	return planner{View: view, ws: ws, isOutOfSight: !snapshot.LooksIn(target)}
}

func (p planner) probesLive() bool { return p.Decider.Live == decide.LiveLoads }

func (p planner) reachedOnlyByLive() []inventory.HostAgent {
	return slices.DeleteFunc(p.All(), func(agent inventory.HostAgent) bool {
		o := p.Outcome(agent)
		return agent.IsManaged() || slices.Contains(p.Host.Unprovable, agent.Name) ||
			!o.Effort.ByLive && !o.Model.ByLive
	})
}

// probeJobs gives the agents of a project that awaits trust a job of their own, since trust changes the others too.
func (p planner) probeJobs(probed []inventory.HostAgent) []Job {
	trusting := p
	trusting.Snapshot = p.Trusted()
	onceTrusted := map[string]inventory.HostAgent{}
	for _, agent := range trusting.All() {
		onceTrusted[agent.Path] = agent
	}
	var asTheyAre, waiting []inventory.HostAgent
	for _, agent := range probed {
		isDistrusted := func(agent inventory.HostAgent) bool { return agent.Facts().BlockedBy.Kind == decide.Untrusted }
		if isDistrusted(agent) && !isDistrusted(onceTrusted[agent.Path]) {
			waiting = append(waiting, onceTrusted[agent.Path])
		} else {
			asTheyAre = append(asTheyAre, agent)
		}
	}
	jobs := []Job{p.probeJob(asTheyAre, trustAsItIs), trusting.probeJob(waiting, trustGiven)}
	return slices.DeleteFunc(jobs, func(job Job) bool { return len(job.Agents) == 0 })
}

// A trust says whether a project is staged as trusted.
type trust bool

const (
	trustAsItIs trust = false
	trustGiven  trust = true
)

func (p planner) probeJob(probed []inventory.HostAgent, given trust) Job {
	job := Job{Host: p.Host, Live: p.Live.ProgramFound && p.Live.BlockedBy != inventory.NotIntact}
	// All that a host needs to start: npm's launchers look for node on PATH.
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
	for _, agent := range probed {
		o := p.Outcome(agent)
		expected := p.probeAgent(o)
		if namesake, runs := running[agent.Name]; runs && expected.Predicted == NoSpawn {
			expected.Predicted = foretold(p.Outcome(namesake))
			expected.Overridden = fmt.Sprintf("the host runs %s instead: %s", cmp.Or(namesake.Path, "its own"), o.Summary())
		}
		expected.AwaitsTrust = given == trustGiven ||
			(o.Effort.ByLive || o.Model.ByLive) && p.Live.BlockedBy == inventory.AwaitsTrust
		if given == trustGiven || p.isOutOfSight {
			expected.Predicted = "" // list speaks of the project as it is, and of the folders that the host looks in
		}
		job.Agents = append(job.Agents, expected)
	}
	job.Stage = p.stager(job, given)
	return job
}

func (p planner) stager(job Job, given trust) func(root string) *host.Stage {
	return func(root string) *host.Stage {
		stage := p.stage(root, given)
		if job.Live {
			p.stageLive(stage)
		}
		return stage
	}
}

func foretold(o agents.Outcome) string {
	return cmp.Or(string(o.Effort.Sent), string(o.Effort.Follows), NoSpawn)
}

// probeAgent gives what is wanted, and our prediction, which supplies no more than the cause of a failure.
func (p planner) probeAgent(o agents.Outcome) Expectation {
	agent := Expectation{
		Name:      o.Name,
		Path:      cmp.Or(o.Path, "the built-in agent "+o.Name),
		File:      o.File,
		Want:      o.Effort.Wanted,
		Live:      o.Effort.ByLive,
		WantModel: o.Model.Wanted,
		AtMost:    o.Effort.AtMost,
		Problem:   o.Problem,
		Predicted: foretold(o),
	}
	if o.Effort.Wanted.Level == "" {
		own := resolver.Effort(strings.ToLower(o.File.Effort))
		agent.Want = host.Fit{Level: cmp.Or(own, resolver.Inherit), Written: own}
		agent.IsLeftAlone = own == ""
		if own != "" && o.Effort.Sent != own && o.State == decide.LeftAlone {
			agent.Want.Loss = o.Reason()
		}
	}
	if o.Model.Wanted.IsAlias() && o.State == decide.InStep {
		agent.AliasMeans = o.Model.Sent
	}
	switch {
	case o.Cause.IsAboutModel && o.State != decide.InStep:
		agent.ModelRemedy = cmp.Or(agents.ProblemOf(p.ws, p.View, o).Advice(), o.Summary())
	case o.State == decide.Overridden || o.State == decide.Hidden:
		agent.Overridden = o.Summary()
	case o.State == decide.NotApplied:
		agent.Want.Loss = cmp.Or(agent.Want.Loss, o.Reason())
	case o.State == decide.Unreadable && o.Problem == nil:
		agent.Problem = errors.New(o.Reason())
	case o.State == decide.Stale || o.State == decide.NeedsLive:
		agent.Remedy = agents.ProblemOf(p.ws, p.View, o).Advice()
	}
	return agent
}
