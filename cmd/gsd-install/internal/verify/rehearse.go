package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Sent is what the first request of a rehearsed trial had.
type Sent struct {
	// Effort is empty if the request had none.
	Effort resolver.Effort
	Model  resolver.Model
	// Err is why there was no request.
	Err error
}

// Rehearse starts each trial in a throwaway home, against the recorder, and returns what each one sent. It costs
// nothing. It fills in the trials' folders, prompts and recorder.
func Rehearse(
	ctx context.Context, ws *workspace.Workspace, target inventory.Target, program string, trials []host.Trial,
) (sent []Sent, err error) {
	p := newPlanner(ws, target)
	job := p.job(nil, actualTrust)
	job.Program = program
	job.Timeout = job.Host.Probe.Timeout
	box, err := newSandbox(job)
	if err != nil {
		return nil, fmt.Errorf("cannot make a throwaway home: %w", err)
	}
	defer func() { err = errors.Join(err, box.remove()) }()
	for i, trial := range trials {
		r := newRecorder(job.Host.Probe, []string{trial.Agent.Name}, func() {})
		trial.Prompt = r.agentMarker(0)
		trial.Copy = box.staged.StagedPath(box.staged.Start)
		trial.Dir = trial.Copy
		trial.Scratch = box.path("tmp")
		trial.Shared = box.path("shared" + strconv.Itoa(i))
		trial.Private = box.path("private" + strconv.Itoa(i))
		trial.Account = filepath.Join(trial.Private, "account")
		printed, exitErr := box.record(ctx, r, func(url string) host.Start {
			trial.Recorder = url
			start := job.Host.Trials.Start(p.Surroundings, trial)
			_, env := job.Host.Probe.Command(host.ProbeRun{URL: url, Effort: resolver.Inherit})
			start.Env = append(start.Env, env...)
			return start
		})
		observations, _ := r.observed()
		next := Sent{Effort: resolver.Effort(observations[0].effort), Model: resolver.Model(observations[0].model)}
		if !observations[0].hasRequest {
			next.Err = exitErr
			if account, err := os.ReadFile(trial.Account); err == nil {
				next.Err = errors.New(job.Host.Trials.Read(printed.stdout, account).Fault)
			}
		}
		sent = append(sent, next)
	}
	return sent, context.Cause(ctx)
}
