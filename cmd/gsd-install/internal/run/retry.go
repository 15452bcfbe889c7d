package run

import (
	"cmp"
	"fmt"

	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// An Attempt is one start of the host.
type Attempt struct {
	// Number counts from 1.
	Number int
	Effort host.Fit
	// Model is empty if the host is to choose.
	Model resolver.Model
	// Reason names the key or the rule that decided the effort.
	Reason string
	// PreviousFailure describes how the previous attempt failed. It is empty if nothing has failed yet.
	PreviousFailure string
	// Notes describe the settings that the host changes or cannot apply.
	Notes []string
}

// A retryPolicy decides each attempt of a run, without starting any.
type retryPolicy interface {
	// next returns the attempt to make after this many have failed. It returns false if the run should end instead.
	next(failed int) (Attempt, bool)
	// ending returns how the run ends. It is valid only after next has returned false.
	ending() Ending
	// assumeUnfinished discards the slice's claim that the work needs no attempt, so that next(0) decides afresh.
	assumeUnfinished()
	// finish returns the outcome of a run that ended in this way after this many attempts.
	finish(ending Ending, attempts int) Outcome
}

func (j Job) retryPolicy() retryPolicy {
	if j.Slice == nil {
		return routedRetries{j}
	}
	return &governedRetries{Job: j, slice: *j.Slice, policy: j.Config.Governance()}
}

// planAttempt decides the effort and the model of the attempt that follows this many failed ones. override is final if
// it is set. routingAttempt is the attempt's number for dynamic routing, from 0, or nil to leave routing out.
func (j Job) planAttempt(failed int, override resolver.Sourced[resolver.Effort], routingAttempt *int) Attempt {
	occasion := decide.Run{Override: override, Attempt: routingAttempt, Retries: j.Attempts - 1, HostArgs: j.Extra}
	d := j.Decide(j.Agent, occasion)

	a := Attempt{Number: failed + 1, Effort: d.Effort.Wanted, Model: d.Model.Sent, Reason: d.Effort.Source.String()}
	if d.State == decide.LeftAlone {
		a.Reason = "your config says nothing of it"
	}
	if routed := d.Model.Wanted; routed != "" && !j.Host.AcceptsShared(j.Config, routed) {
		a.Notes = append(a.Notes, fmt.Sprintf("routing chose the model %q, which %s cannot take", routed, j.Host.Title))
	}
	a.Notes = append(a.Notes, a.Effort.Notes()...)
	return a
}

// routedRetries is the retryPolicy of a job with no slice. It follows Job.Attempts, or else dynamic_routing.
type routedRetries struct{ Job }

func (r routedRetries) next(failed int) (Attempt, bool) {
	maxAttempts := cmp.Or(r.Attempts, 1+r.Config.MaxEscalations())
	return r.planAttempt(failed, r.Effort, &failed), failed < maxAttempts
}

func (routedRetries) assumeUnfinished() {}

func (routedRetries) ending() Ending { return NeverPassed }

func (routedRetries) finish(ending Ending, attempts int) Outcome {
	return Outcome{Ending: ending, Attempts: attempts}
}
