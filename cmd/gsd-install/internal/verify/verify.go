// Package verify checks what a real host sends to the model. It runs the user's own copy of the host in a throwaway
// home folder, points it at a recorder on the loopback interface, and has it spawn each agent.
//
// AgentJobs and SkillJobs work out what to expect of each agent, and Verify runs the jobs that they return.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"gsd-install/hosts/host"
	"gsd-install/internal/process"
	"gsd-install/resolver"
)

// agentsPerStart is the most agents that one start of a host is asked to spawn. It is below every host's limit on
// agents that run at once.
const agentsPerStart = 20

// An Expectation is an agent or a skill to verify, and what its request should have.
type Expectation struct {
	Name string
	// Path names the agent in messages. For a built-in agent it is a description and not a path.
	Path string
	File host.File
	Want host.Fit
	// Live reports whether the effort comes from the live extension and not from the file.
	Live bool
	// Overridden describes the user's setting or file that is expected to override the wanted effort, if any.
	Overridden string
	// Remedy is the advice to give if the file is out of date. The default is to run effort-sync.
	Remedy string
	// Problem is the reason that the file cannot be loaded, if one is known.
	Problem error
	// Refusal is why the agent is not started: a setting that the sandbox does not get would change the outcome.
	Refusal string
	// Predicted is what list predicts for the request: a level, a host.Follows value, or NoSpawn. It is empty if list
	// makes no prediction for this setup.
	Predicted string
	// WantModel is the model that the policy gives the agent, if any.
	WantModel resolver.Model
	// AliasMeans is the name that the user's settings or the provider have for WantModel, if any.
	AliasMeans resolver.Model
	// ModelRemedy is the advice to give if the request goes to another model.
	ModelRemedy string
	// AtMost, if set, is a ceiling that the agent must not exceed, whatever the session's level is.
	AtMost resolver.Effort
	// IsSkill reports whether this is a skill, which is typed as a command and not spawned.
	IsSkill bool
	// IsLeftAlone reports whether neither the policy nor the file gives the agent an effort, so that any level passes.
	IsLeftAlone bool
	// AwaitsTrust reports whether the agent is verified as if the user had trusted a project or a hook that they have not
	// trusted yet.
	AwaitsTrust bool
}

// NoSpawn is the prediction for an agent that the host will not load.
const NoSpawn = "no spawn"

// A Job is a set of agents to verify on one host.
type Job struct {
	Host *host.Host
	// Program is the absolute path of the host's program.
	Program string
	// ProgramErr is the reason that there is no program. If it is set, every agent fails.
	ProgramErr error
	Agents     []Expectation
	// SystemEnv is the only part of the user's environment that the host gets unfiltered. It is enough for the host to
	// find its interpreter.
	SystemEnv []string
	// Timeout limits each start of the host. Zero means the host's default.
	Timeout time.Duration
	// Progress, if not nil, is called each time an agent makes its request or is refused. It may be called from any
	// goroutine.
	Progress func()
	// Live reports whether the live extension is staged.
	Live bool
	// Stage returns the user's setup, rebuilt below the throwaway folder root.
	Stage func(root string) *host.Stage
}

// A Status is the outcome for one agent.
type Status string

const (
	// Proven means that the request had the wanted effort and model.
	Proven Status = "ok"
	// Mismatch means that the request had another effort or model.
	Mismatch Status = "mismatch"
	// NotApplied means that the host or the model cannot take the effort, as install had reported. It is neither a pass
	// nor a mismatch.
	NotApplied Status = "not_applied"
	// Overridden means that another setting or file of the user's decided the effort.
	Overridden Status = "overridden"
	// Failed means that no request was seen.
	Failed Status = "error"
)

// A Result compares what was wanted of one agent with what its request had.
type Result struct {
	Agent     string
	Want      resolver.Effort
	Got       string // empty if the request had no effort, or there was no request
	Model     string
	WantModel resolver.Model
	Status    Status
	Cause     string
	LeftOut   []string // the keys that were left out of the staged copy of the agent's file
	// WrongPrediction describes how list was wrong about the agent. It is empty if list was right.
	WrongPrediction string
	AwaitsTrust     bool
}

// A Report has the host's version, and a result for each agent of a Job, in the same order.
type Report struct {
	Version string
	Results []Result
}

// ErrInterrupted is the error that Verify returns, after cleaning up, if a signal ended the run.
var ErrInterrupted = errors.New("interrupted")

// Verify runs the jobs concurrently, and returns a report for each. It kills their processes and removes their folders
// before it returns.
func Verify(ctx context.Context, jobs []Job) ([]Report, error) {
	signalled, release := process.UntilSignal(ctx)
	defer release()
	// A host in a throwaway home has nothing to save, so a signal is not passed on to it. The signal cancels a separate
	// context, which kills the host.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	stopWatching := context.AfterFunc(signalled, cancel)
	defer stopWatching()

	reports := make([]Report, len(jobs))
	errs := make([]error, len(jobs))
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

// run verifies the job's agents, in batches that share a session effort. If the host fails, the agents that remain get
// the status Failed. The error is only for a failure to create or remove the sandbox.
func (j Job) run(ctx context.Context) (report Report, err error) {
	j.Timeout = cmp.Or(j.Timeout, j.Host.Probe.Timeout)
	if !j.Host.CanProbe() {
		j.ProgramErr = fmt.Errorf("verify has no way to start %s", j.Host.Title)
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
	bySessionEffort := map[resolver.Effort][]int{}
	for i, expected := range j.Agents {
		report.Results[i] = box.newResult(expected)
		if report.Results[i].Status == "" {
			session := j.sessionEffort(expected)
			bySessionEffort[session] = append(bySessionEffort[session], i)
		}
	}
	hostErr := j.ProgramErr
	if hostErr == nil && len(bySessionEffort) > 0 {
		report.Version, hostErr = box.version(ctx)
	}
	perStart := agentsPerStart
	if slices.ContainsFunc(j.Agents, func(expected Expectation) bool { return expected.IsSkill }) {
		perStart = 1 // a prompt can have only one command
	}
	for _, session := range resolver.Efforts() {
		for batch := range slices.Chunk(bySessionEffort[session], perStart) {
			if hostErr == nil {
				hostErr = box.runBatch(ctx, batch, session, report.Results)
			}
		}
	}
	for i := range report.Results {
		if result := &report.Results[i]; result.Status == "" {
			result.Status = Failed
			result.Cause = hostErr.Error()
		}
	}
	return report, nil
}

// newResult returns a result with the fields that are known before the host runs. Its status is set only if the agent
// cannot be verified.
func (s *sandbox) newResult(expected Expectation) Result {
	result := Result{
		Agent:       expected.Name,
		Want:        expected.Want.Level,
		WantModel:   expected.WantModel,
		AwaitsTrust: expected.AwaitsTrust,
		LeftOut:     s.staged.LeftOut[expected.Path],
	}
	if expected.Refusal != "" {
		result.Status = Failed
		result.Cause = expected.Path + ": " + expected.Refusal
	} else if !s.Host.Probe.Reaches(expected.File.Model) {
		result.Status = Failed
		result.Cause = fmt.Sprintf(
			"%s: the recorder cannot stand in for the provider of %q",
			expected.Path,
			expected.File.Model,
		)
	}
	return result
}

// sessionEffort returns the effort to start the session at. It differs from both the wanted effort and the effort in
// the agent's file. Otherwise a host that ignored the file could pass just by giving the agent the session's effort.
func (j Job) sessionEffort(expected Expectation) resolver.Effort {
	if !j.Host.Probe.SessionHasEffort {
		return resolver.Inherit
	}
	if expected.AtMost != "" {
		// A ceiling needs a high level to hold down. Every model that has an effort accepts xhigh, or is sent less.
		return resolver.XHigh
	}
	for _, level := range []resolver.Effort{resolver.Medium, resolver.Low, resolver.High} {
		if level != expected.Want.Level && string(level) != expected.File.Effort {
			return level
		}
	}
	return resolver.Inherit
}

// runBatch starts the host once, and fills in the results of the agents whose indexes are in batch. It returns an error
// if the host ended before it had spawned or refused them all. The results of those that it missed then have no status.
func (s *sandbox) runBatch(ctx context.Context, batch []int, sessionEffort resolver.Effort, results []Result) error {
	var names []string
	for _, i := range batch {
		names = append(names, s.Agents[i].Name)
	}
	r := newRecorder(s.Host.Probe, names, s.Progress)
	if first := s.Agents[batch[0]]; first.IsSkill {
		// A skill is the prompt itself, so the session makes no request from which to read its effort.
		r.prompt = "/" + first.Name + " " + r.agentMarker(0)
		r.session.effort = string(sessionEffort)
	}
	printed, exitErr := s.record(ctx, r, func(url string) (start host.Start) {
		start.Args, start.Env = s.Host.Probe.Command(host.ProbeRun{
			URL:    url,
			Prompt: r.prompt,
			Effort: sessionEffort,
			Agents: len(r.observations),
			Live:   s.Live,
			Inline: s.staged.Inline,
		})
		return start
	})
	observations, session := r.observed()
	var hostErr error
	for n, i := range batch {
		expected := s.Agents[i]
		got := observations[n]
		result := &results[i]
		if !got.isComplete() {
			hostErr = fmt.Errorf("%s: %w", s.Program, exitErr)
			continue
		}
		result.WrongPrediction = checkPrediction(expected, got, session)
		if !got.hasRequest {
			result.Status = Failed
			result.Cause = s.whyRefused(expected, got.refusal, printed)
			continue
		}
		if expected.Want.Written == resolver.Ultra {
			expected.Want.Level = s.Host.Sent(resolver.Ultra, resolver.Model(got.model))
			result.Want = expected.Want.Level
		}
		result.Got = got.effort
		result.Model = got.model
		result.Status, result.Cause = checkEffort(expected, got, session)
		if wrongModel := s.checkModel(expected, got, session); wrongModel != "" {
			result.Status = Mismatch
			if result.Cause != "" {
				result.Cause += "; "
			}
			result.Cause += wrongModel
		}
	}
	return hostErr
}
