package run

import (
	"cmp"
	"fmt"
	"strings"

	"gsd-install/generator/decide"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// An Attempt is one start of the host.
type Attempt struct {
	Number int // from 1
	Effort host.Fit
	Model  resolver.Model // "" leaves it to the host
	Why    string         // what decided the effort
	After  string         // how the attempt before it failed
	Notes  []string
}

// A retryPolicy decides each attempt of a run, without starting any.
type retryPolicy interface {
	// next gives the attempt that follows so many failed ones, if there is to be one.
	next(failed int) (Attempt, bool)
	// ending is how the run ends once next has said no.
	ending() Ending
	// doubt takes back a claim that the work was done before any attempt, so that next starts over.
	doubt()
	finish(ending Ending, attempts int) Outcome
}

func (j Job) retryPolicy() retryPolicy {
	if j.Slice == nil {
		return routed{j}
	}
	return &governed{Job: j, slice: *j.Slice, policy: j.Config.Governance()}
}

// attempt resolves one start. routing is the attempt's number for dynamic routing, or nil.
func (j Job) attempt(failed int, effort resolver.Sourced[resolver.Effort], routing *int) Attempt {
	occasion := decide.Run{Override: effort, Attempt: routing, Retries: j.Attempts - 1}
	d := j.Decide(j.Agent, occasion)

	a := Attempt{Number: failed + 1, Effort: d.Effort.Wanted, Model: d.Model.Sent, Why: d.Effort.Source.String()}
	if d.State == decide.LeftAlone {
		a.Why = "your config says nothing of it"
	}
	if routed := d.Model.Wanted; routed != "" && !j.Host.AcceptsModel(routed) {
		a.Notes = append(a.Notes, fmt.Sprintf("routing chose the model %q, which %s cannot take", routed, j.Host.Title))
	}
	a.Notes = append(a.Notes, a.Effort.Notes()...)
	return a
}

// routed follows dynamic_routing.
type routed struct{ Job }

func (r routed) next(failed int) (Attempt, bool) {
	return r.attempt(failed, r.Effort, &failed), failed < cmp.Or(r.Attempts, 1+r.Config.MaxEscalations())
}

func (routed) doubt() {}

func (routed) ending() Ending { return NeverPassed }

func (routed) finish(ending Ending, attempts int) Outcome {
	return Outcome{Ending: ending, Attempts: attempts}
}

// governed follows the governance contract.
type governed struct {
	Job
	slice  governance.Slice
	policy resolver.Policy
	last   governance.Decision
	record governance.Record
}

func (g *governed) next(failed int) (Attempt, bool) {
	if failed == 0 {
		// A first attempt is no revision, so a budget of none must not forbid it.
		policy := g.policy
		policy.MaxRevisionLoops = max(policy.MaxRevisionLoops, 1)
		g.last = governance.Decide(g.slice, policy)
		g.record = governance.NewRecord(g.slice, g.last)
	} else {
		// The slice's own signals have had their step; the failure is the new evidence.
		g.slice.Depth = g.last.Depth
		g.slice.Signals = []governance.Signal{governance.ValidationFailure}
		g.slice.Blocking = nil
		g.last = governance.Decide(g.slice, g.policy)
		g.record.Follow(g.last)
		g.slice.RevisionLoops++
	}
	if g.Effort.IsSet() {
		return g.attempt(failed, g.Effort, nil), !g.stopped()
	}
	attempt := g.attempt(failed, resolver.FromFlag(g.last.Effort, "--slice"), nil)
	action := fmt.Sprintf("governance: %s at depth %s", g.last.Action, g.last.Depth)
	attempt.Why = strings.Join(append([]string{action}, g.last.Reasons...), ", ")
	return attempt, !g.stopped()
}

func (g *governed) doubt() { g.slice.Signals = nil }

func (g *governed) stopped() bool {
	return g.last.Action == governance.Stop || g.last.Action == governance.Checkpoint
}

func (g *governed) ending() Ending {
	switch {
	case g.last.HumanCheckpoint:
		return NeedsHuman
	case *g.last.StopReason == governance.SufficientQuality:
		return Passed
	}
	return NeverPassed
}

func (g *governed) finish(ending Ending, attempts int) Outcome {
	record := &g.record
	outcome := Outcome{Ending: ending, Attempts: attempts, Record: record}
	record.FloorMaintained = ending == Passed || ending == NeedsHuman && attempts == 0
	switch {
	case ending == Passed && record.ToolIterations > g.policy.MaxToolIterations:
		record.StopReason = governance.BudgetExhausted // the contract allows no quiet success over budget
	case ending == Passed:
		record.StopReason = governance.SufficientQuality
	case ending == Interrupted || !g.stopped():
		record.StopReason = governance.HumanDecisionRequired
	default:
		record.StopReason = *g.last.StopReason
	}
	if g.stopped() && (ending != Passed || attempts == 0) {
		outcome.Stop = &g.last
	}
	if attempts > 1 && g.Until != "" {
		record.ContextExpansion = "targeted" // the check's output was added to the prompt
	}
	return outcome
}
