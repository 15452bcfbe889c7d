// Package run starts a real host as an installed agent, with the resolved
// effort, and retries a failed attempt with more effort before a bigger model.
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

// A Job is one task for one installed agent.
type Job struct {
	// Decider is for a host that has a Launcher.
	decide.Decider
	Agent decide.AgentFacts
	// File is the agent's file, with its prompt.
	File host.File

	Prompt string
	Effort resolver.Sourced[resolver.Effort] // the override, if any
	Until  string                            // the user's shell command that says whether an attempt passed
	Slice  *governance.Slice                 // nil leaves retries to dynamic routing
	// Attempts, if it is above 0, is how many there may be, each with more effort, whatever dynamic routing says.
	Attempts int
	Extra    []string // the user's own arguments for the host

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
	// Hopeless says why no further attempt was made, where more effort could not have helped.
	Hopeless string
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
	retries := j.retryPolicy()
	var last trial
	err := j.checkSyntax()
	for attempts := 0; err == nil; {
		attempt, goesOn := retries.next(attempts)
		switch {
		case goesOn:
			attempt.After = last.failure
			j.Announce(attempt)
			attempts++
			last, err = j.try(ctx, attempt, last.feedback)
		case retries.ending() == Passed && j.Until != "":
			// The slice says that the work is done already, which only the check can confirm.
			last, err = j.check(ctx)
			retries.doubt()
		default:
			return last.into(retries.finish(retries.ending(), attempts)), nil
		}
		switch {
		case ctx.Err() != nil:
			return retries.finish(Interrupted, attempts), nil
		case err != nil:
			return retries.finish(Interrupted, attempts), err
		case last.failure == "":
			return retries.finish(Passed, attempts), nil
		case last.hopeless != "":
			return last.into(retries.finish(NeverPassed, attempts)), nil
		}
	}
	retries.next(0) // a record starts with its first decision
	return retries.finish(Interrupted, 0), err
}

// First gives the attempt that Run would start with, or else the outcome of a run that starts none.
func (j Job) First() (*Attempt, Outcome) {
	retries := j.retryPolicy()
	attempt, goesOn := retries.next(0)
	if !goesOn && retries.ending() == Passed && j.Until != "" {
		retries.doubt()
		attempt, goesOn = retries.next(0)
	}
	if goesOn {
		return &attempt, Outcome{}
	}
	return nil, retries.finish(retries.ending(), 0)
}

// Args gives the host's arguments for an attempt. The prompt is never among them.
func (j Job) Args(attempt Attempt) []string {
	args, _ := j.launch(attempt, "")
	return args
}
