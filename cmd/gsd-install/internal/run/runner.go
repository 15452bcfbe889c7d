// Package run starts a real host as one of the user's agents, with the effort that the policy wants. It retries a
// failed attempt with more effort first, and only then with a bigger model.
package run

import (
	"context"
	"io"

	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/internal/process"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// A Job is one task for one agent.
type Job struct {
	// Decider must be for a host that has a Launcher.
	decide.Decider
	Agent decide.AgentFacts
	// Call has the fields about the agent. Each attempt fills in the others.
	Call host.Call

	// Prompt is the task.
	Prompt string
	// Effort, if it is set, is the level of every attempt, whatever the policy says.
	Effort resolver.Sourced[resolver.Effort]
	// Until is the check: a shell command that must succeed for an attempt to pass. It may be empty.
	Until string
	// Slice, if it is not nil, makes the governance contract decide the retries, in place of dynamic routing.
	Slice *governance.Slice
	// Attempts, if it is above 0, is the most attempts to make, each with more effort, whatever dynamic routing says.
	Attempts int
	// Extra has the user's own arguments for the host.
	Extra []string

	// Program is the path of the host's executable.
	Program string
	// ProgramErr is why Program was not found. Run returns it only if it has to start the host.
	ProgramErr error
	// Dir is the working folder of the host and of the check.
	Dir string
	// Env is the environment of the check, and HostEnv that of the host.
	Env, HostEnv []string
	// Stdout and Stderr receive the host's output. All of the check's output goes to Stderr.
	Stdout, Stderr io.Writer
	// Announce is called before each attempt starts.
	Announce func(Attempt)
}

// An Ending is how a run ended.
type Ending int

// The endings.
const (
	// Passed means that an attempt passed, or that the work was already done.
	Passed Ending = iota
	// NeverPassed means that no attempt passed, and that no further one is allowed or could help.
	NeverPassed
	// NeedsHuman means that the governance contract requires a person to decide.
	NeedsHuman
	// Interrupted means that a signal stopped the run, or that a program could not be started.
	Interrupted
)

// An Outcome is the result of a run.
type Outcome struct {
	Ending Ending
	// Attempts is the number of attempts that were made.
	Attempts int
	// Failure describes how the last attempt failed, if it did.
	Failure string
	// NoRetryReason, if it is not empty, explains why more effort could not have helped, and so no retry was made.
	NoRetryReason string
	// Stop is the governance decision that ended the run, if one did.
	Stop *governance.Decision
	// Record is nil unless the job has a Slice. It has no time yet, and no ID unless the slice has one.
	Record *governance.Record
}

// Run makes attempts until one passes, no more are allowed, or a signal arrives. It returns an error if the check is
// not a valid command or a program could not be started. The Outcome has its Record even then.
func (j Job) Run(ctx context.Context) (Outcome, error) {
	ctx, release := process.UntilSignal(ctx)
	defer release()
	retries := j.retryPolicy()
	if err := j.validateCheck(); err != nil {
		retries.next(0) // a record starts with its first decision
		return retries.finish(Interrupted, 0), err
	}
	var last result
	attempts := 0
	for {
		var err error
		attempt, ok := retries.next(attempts)
		switch {
		case ok:
			attempt.PreviousFailure = last.failure
			j.Announce(attempt)
			attempts++
			last, err = j.runAttempt(ctx, attempt, last.feedback)
		case retries.ending() == Passed && j.Until != "":
			// The slice says that the work is done already, which only the check can confirm.
			last, err = j.runCheck(ctx)
			retries.assumeUnfinished()
		default:
			return retries.finish(retries.ending(), attempts).withFailure(last), nil
		}
		switch {
		case ctx.Err() != nil:
			return retries.finish(Interrupted, attempts), nil
		case err != nil:
			return retries.finish(Interrupted, attempts), err
		case last.failure == "":
			return retries.finish(Passed, attempts), nil
		case last.whyRetryIsUseless != "":
			return retries.finish(NeverPassed, attempts).withFailure(last), nil
		}
	}
}

func (o Outcome) withFailure(last result) Outcome {
	o.Failure = last.failure
	o.NoRetryReason = last.whyRetryIsUseless
	return o
}

// FirstAttempt returns the attempt that Run would start with, without running anything. If Run would start none, First
// returns nil and the run's outcome. If the slice says that the work is done and there is a check, it assumes that the
// check fails.
func (j Job) FirstAttempt() (*Attempt, Outcome) {
	retries := j.retryPolicy()
	attempt, ok := retries.next(0)
	if !ok && retries.ending() == Passed && j.Until != "" {
		retries.assumeUnfinished()
		attempt, ok = retries.next(0)
	}
	if ok {
		return &attempt, Outcome{}
	}
	return nil, retries.finish(retries.ending(), 0)
}

// Args returns the host's arguments for an attempt. The prompt is never among them, since it goes to stdin.
func (j Job) Args(attempt Attempt) []string {
	args, _ := j.hostCommand(attempt, "")
	return args
}
