package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/probe"
	"gsd-install/internal/decide"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// Programs are the hosts' programs that the user has named, by their absolute paths.
type Programs map[resolver.Runtime]string

// Find gives the named program, or else the one on PATH.
func (p Programs) Find(host *hosts.Host) (string, error) {
	path, err := exec.LookPath(cmp.Or(p[host.ID], host.Program))
	if err != nil {
		return "", fmt.Errorf("%s was not found (%w); install it, or pass --bin %s=PATH", host.Title, err, host.ID)
	}
	return path, nil
}

// ProbeJobs gives a job for each of the targets that has an agent to prove: the named ones, or else those that
// effort-sync covers and those that live gives a level.
func (w *Workspace) ProbeJobs(names, include []string, programs Programs) ([]probe.Job, []generator.Target, error) {
	targets, err := w.targetsFor(names, include)
	if err != nil {
		return nil, nil, err
	}
	covered, err := w.covered(targets, names, include)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(slices.Concat(covered...), func(agent Agent) bool { return agent.IsNamed(name) }) {
			return nil, nil, w.noSuchAgent(name, hostsOf(targets))
		}
	}
	var jobs []probe.Job
	var probed []generator.Target
	for i, target := range targets {
		p := w.prober(target)
		if len(names) == 0 && isFirstOfItsHost(targets, i) && p.probesLive() {
			covered[i] = append(covered[i], p.reachedOnlyByLive()...)
		}
		if len(covered[i]) == 0 {
			if len(names) == 0 && len(w.options.Hosts) > 0 && len(targets) == len(w.options.Hosts) {
				return nil, nil, w.nothingInstalled([]generator.Target{target})
			}
			continue
		}
		if p.isOutOfSight {
			w.warn(fmt.Sprintf("%s does not look in %s when it starts in %s; start it, and verify, in %s",
				target.Host.Title, target.Dir, w.Dir, cmp.Or(target.Project, w.Project)))
		}
		for _, job := range p.probeJobs(covered[i]) {
			job.Program, job.Missing = programs.Find(target.Host)
			jobs = append(jobs, job)
			probed = append(probed, target)
		}
	}
	if len(jobs) == 0 {
		return nil, nil, w.nothingInstalled(targets)
	}
	return jobs, probed, nil
}

// A prober makes the job for one target.
type prober struct {
	judge
	*Workspace
	hasSkills bool
	// isOutOfSight says that the host does not look in the target when it starts in the working folder.
	isOutOfSight bool
}

// prober takes a hook that awaits the user's trust for trusted, since a CI runner never trusts one.
func (w *Workspace) prober(target generator.Target) prober {
	j := w.judgeOf(w.snapshot(target.Host).With(target))
	if j.Live.Hindrance == inventory.AwaitsTrust {
		j = j.asIfLive()
	}
	return prober{judge: j, Workspace: w, isOutOfSight: !w.snapshot(target.Host).LooksIn(target)}
}

func (p prober) probesLive() bool { return p.setUp.Live == decide.LiveLoads }

func (p prober) reachedOnlyByLive() []Agent {
	return slices.DeleteFunc(p.All(), func(agent Agent) bool {
		o := p.outcome(agent)
		return agent.IsManaged() || slices.Contains(hostdef.PartsOf(p.Host).Unprovable, agent.Name) ||
			!o.ByLive && !o.ModelByLive
	})
}

// probeJobs gives the agents of a project that awaits trust a job of their own, since trust changes the others too.
func (p prober) probeJobs(agents []Agent) []probe.Job {
	trusting := p
	trusting.Snapshot = p.Trusted()
	onceTrusted := map[string]Agent{}
	for _, agent := range trusting.All() {
		onceTrusted[agent.Path] = agent
	}
	var asTheyAre, waiting []Agent
	for _, agent := range agents {
		isDistrusted := func(agent Agent) bool { return inventory.Facts(agent).Bar.Kind == decide.Distrusted }
		if isDistrusted(agent) && !isDistrusted(onceTrusted[agent.Path]) {
			waiting = append(waiting, onceTrusted[agent.Path])
		} else {
			asTheyAre = append(asTheyAre, agent)
		}
	}
	jobs := []probe.Job{p.probeJob(asTheyAre, trustAsItIs), trusting.probeJob(waiting, trustGiven)}
	return slices.DeleteFunc(jobs, func(job probe.Job) bool { return len(job.Agents) == 0 })
}

// A trust says whether a project is staged as trusted.
type trust bool

const (
	trustAsItIs trust = false
	trustGiven  trust = true
)

func (p prober) probeJob(agents []Agent, given trust) probe.Job {
	job := probe.Job{Host: p.Host, Live: p.Live.ProgramFound && p.Live.Hindrance != inventory.NotIntact}
	// All that a host needs to start: npm's launchers look for node on PATH.
	for _, name := range []string{"PATH", "PATHEXT", "SystemRoot", "ComSpec"} {
		if value := p.Getenv(name); value != "" {
			job.SystemEnv = append(job.SystemEnv, name+"="+value)
		}
	}
	if p.Live.Hindrance == inventory.AwaitsTrust {
		p.warn(p.Host.Title + ": verified as if the hook were trusted, but " + obstacleOf(p.Live))
	}
	running := map[string]Agent{}
	for _, agent := range p.All() {
		if inventory.Runs(agent) {
			running[agent.Name] = agent
		}
	}
	for _, agent := range agents {
		o := p.outcome(agent)
		probed := p.probeAgent(o)
		if namesake, runs := running[agent.Name]; runs && probed.Foretold == probe.NoSpawn {
			probed.Foretold = foretold(p.outcome(namesake))
			probed.Overridden = fmt.Sprintf("the host runs %s instead: %s", cmp.Or(namesake.Path, "its own"), o.Cause())
		}
		probed.AwaitsTrust = given == trustGiven || (o.ByLive || o.ModelByLive) && p.Live.Hindrance == inventory.AwaitsTrust
		if given == trustGiven || p.isOutOfSight {
			probed.Foretold = "" // list speaks of the project as it is, and of the folders that the host looks in
		}
		job.Agents = append(job.Agents, probed)
	}
	job.Stage = p.stager(job, given)
	return job
}

func (p prober) stager(job probe.Job, given trust) func(root string) *hostdef.Stage {
	return func(root string) *hostdef.Stage {
		stage := p.stage(root, given)
		if job.Live {
			p.stageLive(stage)
		}
		return stage
	}
}

func foretold(o Outcome) string { return cmp.Or(string(o.Effort), string(o.Follows), probe.NoSpawn) }

// probeAgent gives what is wanted, and our prediction, which supplies no more than the cause of a failure.
func (p prober) probeAgent(o Outcome) probe.Agent {
	agent := probe.Agent{
		Name:      o.Name,
		Path:      cmp.Or(o.Path, "the built-in agent "+o.Name),
		File:      o.File,
		Want:      o.Wanted,
		HasNoFile: o.Origin == generator.BuiltIn,
		Live:      o.ByLive,
		WantModel: o.WantedModel,
		AtMost:    o.AtMost,
		Problem:   o.Problem,
		Foretold:  foretold(o),
	}
	if o.Wanted.Level == "" {
		own := resolver.Effort(strings.ToLower(o.File.Effort))
		agent.Want = hosts.Fit{Level: cmp.Or(own, resolver.Inherit), Written: own}
		agent.IsLeftAlone = own == ""
		if own != "" && o.Effort != own && o.State == LeftAlone {
			agent.Want.Loss = o.Source.String()
		}
	}
	if o.WantedModel.IsAlias() && o.State == InStep {
		agent.AliasMeans = o.Model
	}
	switch {
	case o.IsAboutModel() && o.State != InStep:
		agent.ModelRemedy = cmp.Or(p.problemOf(p.judge, o).advice(), o.Cause())
	case o.State == Overridden || o.State == Hidden:
		agent.Overridden = o.Cause()
	case o.State == NotApplied:
		agent.Want.Loss = cmp.Or(agent.Want.Loss, o.Source.String())
	case o.State == Unreadable && o.Problem == nil:
		agent.Problem = errors.New(o.Source.String())
	case o.State == Stale || o.State == NeedsLive:
		agent.Remedy = p.problemOf(p.judge, o).advice()
	}
	return agent
}
