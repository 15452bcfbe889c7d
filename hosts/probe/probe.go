// Package probe proves what a real host sends: it runs the user's own program in
// a throwaway home, against a recorder on loopback, and has it spawn each agent.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gsd-install/hosts"
	"gsd-install/hosts/internal/process"
	"gsd-install/resolver"
)

// agentsPerStart is under every host's limit on agents running at once.
const agentsPerStart = 20

// An Agent is an installed file, and the effort that the config wants of it.
type Agent struct {
	Name    string
	Path    string
	Content string
	File    hosts.File
	Want    hosts.Fit
	// Relative is the file's slash-separated place in the host's folder. By default it is directly in agents/.
	Relative string
	// Plugin names the plugin that the file is of, and then Relative is its place among that one's agents.
	Plugin string
	// HasNoFile is for an agent that is built in.
	HasNoFile bool
	// Live says that the extension, not the file, is to give the effort.
	Live bool
	// Overridden says what of the user's beats the wanted effort. Such an agent is not probed: the throwaway home
	// lacks those settings, and would pass it.
	Overridden string
	// Remedy replaces the advice to run effort-sync.
	Remedy string
	// Problem is why the file could not be read. Such an agent fails without being probed.
	Problem error
}

// A Job is the agents to prove on one host.
type Job struct {
	Host    *hosts.Host
	Program string // its absolute path
	Missing error  // why there is no program, which fails every agent
	Agents  []Agent
	// SystemEnv is all that the host gets of the user's environment: enough to find its own interpreter.
	SystemEnv []string
	Timeout   time.Duration // for each start of the host; 0 is the host's own
	Progress  func()        // called as each agent is accounted for, from any goroutine
	// HostFiles, HomeFiles and WorkFiles are put into the throwaway host folder, home and working folder.
	HostFiles, HomeFiles, WorkFiles map[string]string
	// Live says that HostFiles has our extension.
	Live bool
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
	Agent   string
	Want    resolver.Effort
	Got     string // "" for no effort, or no request
	Model   string
	Status  Status
	Cause   string
	LeftOut []string // keys that the probe's copy did not have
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
	for _, session := range resolver.Efforts() {
		for batch := range slices.Chunk(bySession[session], agentsPerStart) {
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

// prepare copies the agent in. Its result has a status only if the agent cannot be probed.
func (s *sandbox) prepare(agent Agent) Result {
	result := Result{Agent: agent.Name, Want: agent.Want.Level}
	err := agent.Problem
	if agent.Overridden != "" {
		result.Status = Overridden
		result.Cause = agent.Overridden
		return result
	}
	if err == nil && !s.Host.Probe.Reaches(agent.File.Model) {
		err = fmt.Errorf("the recorder cannot stand in for the provider of %q", agent.File.Model)
	}
	if err == nil && !agent.HasNoFile {
		result.LeftOut, err = s.copyIn(agent)
	}
	if err != nil {
		result.Status = Failed
		result.Cause = fmt.Sprintf("%s: %v", agent.Path, err)
	}
	return result
}

// sessionEffort is one that the agent neither should have nor says it has.
// Otherwise a host that ignored the file would pass by handing down its own.
func (j Job) sessionEffort(agent Agent) resolver.Effort {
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
	printed, ended := s.record(ctx, r, session)
	sightings, sessionEffort := r.findings()
	var broken error
	for n, i := range batch {
		switch seen, result := sightings[n], &results[i]; {
		case seen.seen:
			result.Got = seen.effort
			result.Model = seen.model
			result.Status, result.Cause = judge(s.Agents[i], seen.effort, sessionEffort)
		case seen.settled():
			result.Status, result.Cause = Failed, s.whyRefused(s.Agents[i], seen.refusal, printed)
		default:
			broken = fmt.Errorf("%s: %w", s.Program, ended)
		}
	}
	return broken
}

func judge(agent Agent, got, session string) (Status, string) {
	want, file := agent.Want, agent.File
	inStep := file.Effort == string(want.Written) || agent.Live
	switch {
	case want.Loss != "" && inStep:
		return NotApplied, want.Loss
	case want.Level == resolver.Inherit && inStep && (got == session || got == "" || agent.HasNoFile):
		return Proven, ""
	case want.Loss == "" && got == string(want.Level):
		return Proven, ""
	case !inStep:
		return Mismatch, fmt.Sprintf("%s says %s, but the config gives %s; %s",
			agent.Path, cmp.Or(file.Effort, "no effort"), cmp.Or(string(want.Written), "none"),
			cmp.Or(agent.Remedy, "run effort-sync"))
	case agent.Live:
		return Mismatch, fmt.Sprintf("live should give it %s, but the host sent %s; see `gsd-install live status`",
			want.Level, cmp.Or(got, "no effort"))
	}
	return Mismatch, fmt.Sprintf("%s is as the config wants, but the host sent %s%s",
		agent.Path, cmp.Or(got, "no effort"), faultOf(agent))
}

func faultOf(agent Agent) string {
	if agent.File.Fault == nil {
		return ""
	}
	return "; " + agent.File.Fault.Error()
}

func (s *sandbox) whyRefused(agent Agent, refusal string, printed output) string {
	said := fmt.Sprintf("%.200s", strings.Join(strings.Fields(refusal), " "))
	name := string(filepath.Separator) + filepath.Base(agent.Path)
	for _, complaint := range s.Host.Probe.Complaints(printed.stdout) {
		if strings.Contains(complaint, name) {
			said = strings.ReplaceAll(strings.Join(strings.Fields(complaint), " "), s.agentsDir()+name, agent.Path)
			break
		}
	}
	return fmt.Sprintf("%s did not spawn%s; the host said: %.600s", agent.Path, faultOf(agent), said)
}
