// Package verify proves what a real host sends: it runs the user's own program in
// a throwaway home, against a recorder on loopback, and has it spawn each agent.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gsd-install/hosts/host"
	"gsd-install/internal/process"
	"gsd-install/resolver"
)

// agentsPerStart is under every host's limit on agents running at once.
const agentsPerStart = 20

// An Expectation is an installed file, and the effort that the config wants of it.
type Expectation struct {
	Name string
	Path string
	File host.File
	Want host.Fit
	// Live says that the extension, not the file, is to give the effort.
	Live bool
	// Overridden says which of the user's settings or files is expected to beat the wanted effort.
	Overridden string
	// Remedy replaces the advice to run effort-sync.
	Remedy string
	// Problem is why the file cannot be loaded.
	Problem error
	// Predicted is what list says of the request: a level, what the agent follows, or NoSpawn. It may be empty.
	Predicted string
	// WantModel is the model that the policy gives, if it gives one. AliasMeans is what the user's settings make of it,
	// and ModelRemedy what to do if it is not sent.
	WantModel, AliasMeans resolver.Model
	ModelRemedy           string
	// AtMost is a ceiling that the agent must keep to, whatever the session's level.
	AtMost resolver.Effort
	// IsSkill says that it is typed as a command, and not spawned.
	IsSkill bool
	// IsLeftAlone says that nothing is wanted of the agent, so that any request passes.
	IsLeftAlone bool
	// AwaitsTrust says that the agent is proven as if the user had given a trust that they have not.
	AwaitsTrust bool
}

// NoSpawn is foretold of an agent that the host will not load.
const NoSpawn = "no spawn"

// A Job is the agents to prove on one host.
type Job struct {
	Host    *host.Host
	Program string // its absolute path
	Missing error  // why there is no program, which fails every agent
	Agents  []Expectation
	// SystemEnv is all that the host gets of the user's environment: enough to find its own interpreter.
	SystemEnv []string
	Timeout   time.Duration // for each start of the host; 0 is the host's own
	Progress  func()        // called as each agent is accounted for, from any goroutine
	// Live says that our extension is staged.
	Live bool
	// Stage rebuilds the user's whole setup below a throwaway folder.
	Stage func(root string) *host.Stage
}

// A Status is the outcome for one agent.
type Status string

// The outcomes. NotApplied is an effort that we had said would not reach the model: no pass, and no mismatch.
const (
	Proven     Status = "ok"
	Mismatch   Status = "mismatch"
	NotApplied Status = "not_applied"
	Overridden Status = "overridden"
	Failed     Status = "error"
)

// A Result is what was wanted and what was seen on the agent's request.
type Result struct {
	Agent     string
	Want      resolver.Effort
	Got       string // "" for no effort, or no request
	Model     string
	WantModel resolver.Model
	Status    Status
	Cause     string
	LeftOut   []string // keys that the probe's copy did not have
	// WrongPrediction says how list was wrong about the agent, if it was.
	WrongPrediction string
	AwaitsTrust     bool
}

// A Report has a result for each agent of a Job, in order.
type Report struct {
	Version string
	Results []Result
}

// ErrInterrupted says that a signal ended the run. Everything was cleaned up.
var ErrInterrupted = errors.New("interrupted")

// Verify runs the jobs side by side. No process or folder of theirs outlives it.
func Verify(ctx context.Context, jobs []Job) ([]Report, error) {
	signalled, release := process.UntilSignal(ctx)
	defer release()
	// A throwaway host has nothing to save, so it is killed, not signalled.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(signalled, cancel)()

	reports, errs := make([]Report, len(jobs)), make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		running.Go(func() { reports[i], errs[i] = job.run(ctx) })
	}
	running.Wait()
	err := errors.Join(errs...)
	if signalled.Err() != nil {
		return nil, errors.Join(ErrInterrupted, err)
	}
	return reports, err
}

func (j Job) run(ctx context.Context) (report Report, err error) {
	j.Timeout = cmp.Or(j.Timeout, j.Host.Probe.Timeout)
	if !j.Host.CanProbe() {
		j.Missing = fmt.Errorf("verify has no way to start %s", j.Host.Title)
	}
	if j.Progress == nil {
		j.Progress = func() {}
	}
	box, err := newSandbox(j)
	if err != nil {
		return Report{}, fmt.Errorf("cannot make a throwaway home: %w", err)
	}
	defer func() { err = errors.Join(err, box.remove()) }()

	report.Results = make([]Result, len(j.Agents))
	bySession := map[resolver.Effort][]int{}
	for i, agent := range j.Agents {
		report.Results[i] = box.prepare(agent)
		if report.Results[i].Status == "" {
			session := j.sessionEffort(agent)
			bySession[session] = append(bySession[session], i)
		}
	}
	broken := j.Missing
	if broken == nil && len(bySession) > 0 {
		report.Version, broken = box.version(ctx)
	}
	perStart := agentsPerStart
	if slices.ContainsFunc(j.Agents, func(agent Expectation) bool { return agent.IsSkill }) {
		perStart = 1 // a prompt holds one command
	}
	for _, session := range resolver.Efforts() {
		for batch := range slices.Chunk(bySession[session], perStart) {
			if broken == nil {
				broken = box.probe(ctx, batch, session, report.Results)
			}
		}
	}
	for i := range report.Results {
		if result := &report.Results[i]; result.Status == "" {
			result.Status = Failed
			result.Cause = broken.Error()
		}
	}
	return report, nil
}

// prepare returns the start of the agent's result. It has a status only if the agent cannot be probed.
func (s *sandbox) prepare(agent Expectation) Result {
	result := Result{
		Agent:       agent.Name,
		Want:        agent.Want.Level,
		WantModel:   agent.WantModel,
		AwaitsTrust: agent.AwaitsTrust,
		LeftOut:     s.staged.LeftOut[agent.Path],
	}
	if !s.Host.Probe.Reaches(agent.File.Model) {
		result.Status = Failed
		result.Cause = fmt.Sprintf("%s: the recorder cannot stand in for the provider of %q", agent.Path, agent.File.Model)
	}
	return result
}

// sessionEffort is one that the agent neither should have nor says it has.
// Otherwise a host that ignored the file would pass by handing down its own.
func (j Job) sessionEffort(agent Expectation) resolver.Effort {
	if j.Host.Probe.SessionHasEffort && agent.AtMost != "" {
		return resolver.XHigh // every model that has an effort takes it, or is given less
	}
	if j.Host.Probe.SessionHasEffort {
		for _, level := range []resolver.Effort{resolver.Medium, resolver.Low, resolver.High} {
			if level != agent.Want.Level && string(level) != agent.File.Effort {
				return level
			}
		}
	}
	return resolver.Inherit
}

// probe judges a batch. It fails, leaving some unjudged, if the host did not see it through.
func (s *sandbox) probe(ctx context.Context, batch []int, session resolver.Effort, results []Result) error {
	var names []string
	for _, i := range batch {
		names = append(names, s.Agents[i].Name)
	}
	r := newRecorder(s.Host.Probe, names, s.Progress)
	if first := s.Agents[batch[0]]; first.IsSkill {
		r.prompt = "/" + first.Name + " " + r.agentMark(0)
		r.session.effort = string(session)
	}
	printed, ended := s.record(ctx, r, session)
	sightings, sessions := r.findings()
	var broken error
	for n, i := range batch {
		switch seen, result := sightings[n], &results[i]; {
		case seen.seen:
			result.Got = seen.effort
			result.Model = seen.model
			result.WrongPrediction = surprise(s.Agents[i], seen, sessions)
			result.Status, result.Cause = judge(s.Agents[i], seen, sessions)
			if fault := s.modelFault(s.Agents[i], seen, sessions); fault != "" {
				result.Status = Mismatch
				result.Cause = strings.TrimPrefix(result.Cause+"; "+fault, "; ")
			}
		case seen.settled():
			result.WrongPrediction = surprise(s.Agents[i], seen, sessions)
			result.Status, result.Cause = Failed, s.whyRefused(s.Agents[i], seen.refusal, printed)
		default:
			broken = fmt.Errorf("%s: %w", s.Program, ended)
		}
	}
	return broken
}
