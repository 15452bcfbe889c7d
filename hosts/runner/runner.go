// Package runner starts a real host as an installed agent, with the resolved
// effort, and retries a failed attempt with more effort before a bigger model.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/hosts/internal/process"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// feedbackBytes is how much of a failed check's output the next attempt is shown.
const feedbackBytes = 8 << 10

// A Job is one task for one installed agent.
type Job struct {
	Config *resolver.Config
	Host   *hosts.Host // one with a Launch
	Agent  resolver.Agent
	File   hosts.File
	Prompt string
	Effort resolver.Sourced[resolver.Effort] // the override, if any
	Until  string                            // the user's shell command that says whether an attempt passed
	Slice  *governance.Slice                 // nil leaves retries to dynamic routing
	Extra  []string                          // the user's own arguments for the host

	Program        string
	Missing        error // why there is no program; it matters only once a host is to start
	Dir            string
	Env, HostEnv   []string // the check's and the host's
	Stdout, Stderr io.Writer
	// Announce is told of each attempt before it starts.
	Announce func(Attempt)
}

// An Ending is how a run came out.
type Ending int

// The endings.
const (
	Passed Ending = iota
	NeverPassed
	NeedsHuman
	Interrupted
)

// An Outcome is a run's ending and, for a governed run, its record.
type Outcome struct {
	Ending   Ending
	Attempts int
	Failure  string // how the last attempt failed, if it did
	// Stop is the decision that ended a governed run, if one did.
	Stop *governance.Decision
	// Record lacks only its time, and an id if the slice had none.
	Record *governance.Record
}

// Run sees the job through. Its error says that a program could not be started;
// the Outcome has its record even then.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	ctx, release := process.UntilSignal(ctx)
	defer release()
	course := j.course()
	var failure, feedback string
	for attempts := 0; ; {
		attempt, ok := course.next(attempts)
		if !ok {
			outcome := course.finish(course.ending(), attempts)
			outcome.Failure = failure
			return outcome, nil
		}
		attempt.After = failure
		j.Announce(attempt)
		attempts++
		var err error
		switch failure, feedback, err = j.try(ctx, attempt, feedback); {
		case ctx.Err() != nil:
			return course.finish(Interrupted, attempts), nil
		case err != nil:
			return course.finish(Interrupted, attempts), err
		case failure == "":
			return course.finish(Passed, attempts), nil
		}
	}
}

// First gives the attempt that Run would start with, or else the outcome of a run that starts none.
func (j Job) First() (*Attempt, Outcome) {
	course := j.course()
	if attempt, ok := course.next(0); ok {
		return &attempt, Outcome{}
	}
	return nil, course.finish(course.ending(), 0)
}

// Args gives the host's arguments for an attempt. The prompt is never among them.
func (j Job) Args(attempt Attempt) []string {
	args, _ := j.launch(attempt, "")
	return args
}

func (j Job) launch(attempt Attempt, feedback string) (args []string, stdin string) {
	return j.Host.Launch(hosts.Call{Agent: j.File, Effort: attempt.Effort.Level, Model: attempt.Model, Prompt: j.Prompt + feedback, Extra: j.Extra})
}

// try makes one attempt. If it fails, failure says how, and feedback is for the next prompt.
func (j Job) try(ctx context.Context, attempt Attempt, earlier string) (failure, feedback string, err error) {
	if j.Missing != nil {
		return "", "", j.Missing
	}
	args, stdin := j.launch(attempt, earlier)
	host := exec.Command(j.Program, args...)
	host.Dir, host.Env, host.Stdin, host.Stdout, host.Stderr = j.Dir, j.hostEnv(attempt), strings.NewReader(stdin), j.Stdout, j.Stderr
	if failure, err = failureOf(j.Host.Program, process.Run(ctx, host)); failure != "" || err != nil || j.Until == "" {
		return failure, earlier, err
	}
	tail := &process.Tail{Limit: feedbackBytes}
	check := process.Shell(j.Until)
	check.Dir, check.Env, check.Stdout = j.Dir, j.Env, io.MultiWriter(tail, j.Stderr)
	check.Stderr = check.Stdout
	failure, err = failureOf("the --until check", process.Run(ctx, check))
	return failure, fmt.Sprintf("\n\nThe last attempt at this task did not pass its check, `%s`. The check's output ended with:\n\n%s",
		j.Until, strings.ToValidUTF8(tail.String(), "")), err
}

// hostEnv leaves out the variable that would beat the effort we pass.
func (j Job) hostEnv(attempt Attempt) []string {
	return slices.DeleteFunc(slices.Clone(j.HostEnv), func(pair string) bool {
		return attempt.Effort.Level != resolver.Inherit && j.Host.OverrideVar != "" && strings.HasPrefix(pair, j.Host.OverrideVar+"=")
	})
}

func failureOf(what string, err error) (string, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Sprintf("%s failed (%v)", what, exit), nil
	} else if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", what, err)
	}
	return "", nil
}
