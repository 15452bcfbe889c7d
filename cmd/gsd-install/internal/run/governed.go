package run

import (
	"fmt"
	"strings"

	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// governedRetries is the retryPolicy of a job with a slice. It follows the governance contract, and keeps a record.
type governedRetries struct {
	Job
	// slice is a copy of the job's slice, which each failure updates.
	slice  governance.Slice
	policy resolver.Policy
	// last is the most recent decision.
	last   governance.Decision
	record governance.Record
}

func (g *governedRetries) next(failed int) (Attempt, bool) {
	if failed == 0 {
		g.decideFirst()
	} else {
		g.decideRetry()
	}
	if g.Effort.IsSet() {
		return g.planAttempt(failed, g.Effort, nil), !g.isStopped()
	}
	attempt := g.planAttempt(failed, resolver.FromFlag(g.last.Effort, "--slice"), nil)
	action := fmt.Sprintf("governance: %s at depth %s", g.last.Action, g.last.Depth)
	attempt.Reason = strings.Join(append([]string{action}, g.last.Reasons...), ", ")
	return attempt, !g.isStopped()
}

// decideFirst makes the decision for the first attempt, and starts the record.
func (g *governedRetries) decideFirst() {
	// The first attempt is not a revision, so max_revision_loops: 0 must not forbid it.
	policy := g.policy
	policy.MaxRevisionLoops = max(policy.MaxRevisionLoops, 1)
	g.last = governance.Decide(g.slice, policy)
	g.record = governance.NewRecord(g.slice, g.last)
}

// decideRetry makes the decision that follows a failed attempt, and adds it to the record.
func (g *governedRetries) decideRetry() {
	// The slice's own signals were counted in the first decision. The failure is the only new one.
	g.slice.Depth = g.last.Depth
	g.slice.Signals = []governance.Signal{governance.ValidationFailure}
	g.slice.Blocking = nil
	g.last = governance.Decide(g.slice, g.policy)
	g.record.AddDecision(g.last)
	g.slice.RevisionLoops++
}

func (g *governedRetries) assumeUnfinished() { g.slice.Signals = nil }

// isStopped reports whether the last decision forbids another attempt.
func (g *governedRetries) isStopped() bool {
	return g.last.Action == governance.Stop || g.last.Action == governance.Checkpoint
}

func (g *governedRetries) ending() Ending {
	switch {
	case g.last.HumanCheckpoint:
		return NeedsHuman
	case *g.last.StopReason == governance.SufficientQuality:
		return Passed
	}
	return NeverPassed
}

func (g *governedRetries) finish(ending Ending, attempts int) Outcome {
	record := &g.record
	outcome := Outcome{Ending: ending, Attempts: attempts, Record: record}
	askedBeforeStarting := ending == NeedsHuman && attempts == 0
	record.FloorMaintained = ending == Passed || askedBeforeStarting
	switch {
	case ending == Passed && record.ToolIterations > g.policy.MaxToolIterations:
		record.StopReason = governance.BudgetExhausted // the contract requires this even of a run that passed
	case ending == Passed:
		record.StopReason = governance.SufficientQuality
	case ending == Interrupted || !g.isStopped():
		record.StopReason = governance.HumanDecisionRequired
	default:
		record.StopReason = *g.last.StopReason
	}
	anAttemptPassed := ending == Passed && attempts > 0
	if g.isStopped() && !anAttemptPassed {
		outcome.Stop = &g.last
	}
	if attempts > 1 && g.Until != "" {
		record.ContextExpansion = "targeted" // the check's output was added to the prompt
	}
	return outcome
}
