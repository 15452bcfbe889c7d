package governance

import (
	"slices"

	"gsd-install/resolver"
)

// A Move is what governance tells a slice to do next.
type Move string

// The moves.
const (
	Continue   Move = "continue"
	Escalate   Move = "escalate"
	Deescalate Move = "deescalate"
	Stop       Move = "stop"
	Checkpoint Move = "checkpoint"
)

// A Decision is the next step of a slice.
type Decision struct {
	Action Move `json:"action"`
	// StartDepth is the depth before this decision: the slice's own, or else the one that its classification suggests. It
	// is raised to the lowest depth that the user's intent allows.
	StartDepth      resolver.Depth  `json:"start_depth"`
	Depth           resolver.Depth  `json:"depth"`
	Effort          resolver.Effort `json:"effort"`
	Reasons         []string        `json:"reasons"` // signals, strongest first, then actions
	StopReason      *StopReason     `json:"stop_reason"`
	HumanCheckpoint bool            `json:"human_checkpoint"`
	IntentOrder     []Intent        `json:"intent_order"`
}

// Decide returns the next step for the slice, from the first of the contract's rules that applies to it.
func Decide(slice Slice, policy resolver.Policy) Decision {
	start := slice.startDepth(policy)
	d := Decision{
		Action:      Continue,
		StartDepth:  start,
		Depth:       start,
		Reasons:     []string{},
		IntentOrder: presentIn(intents(), slice.Intent.Priority),
	}
	forHuman := presentIn(needsHuman(), slice.Signals)
	urgent := presentIn(alwaysEscalate(), slice.Signals)
	escalating := slices.Concat(
		urgent,
		presentIn(escalateBeforeDeescalate(), slice.Signals),
		presentIn(conditionalEscalation(), slice.Blocking),
	)
	deescalating := presentIn(deescalationSignals(), slice.Signals)
	isSufficient := len(escalating) == 0 && slices.Contains(deescalating, answerSufficient)
	isBudgetSpent := slice.ToolIterations >= policy.MaxToolIterations || slice.RevisionLoops >= policy.MaxRevisionLoops
	canRise := start.Rank() < policy.MaxDepth.Rank()

	switch {
	case len(forHuman) > 0 || len(slice.Actions) > 0:
		reasons := append(resolver.Strings(forHuman), resolver.Strings(presentIn(humanActions(), slice.Actions))...)
		d.checkpoint(humanStop(slice), reasons)
		if len(forHuman) > 0 && canRise {
			d.moveDepth(+1)
		}
	case len(urgent) > 0 && (!canRise || isBudgetSpent):
		d.checkpoint(HumanDecisionRequired, resolver.Strings(urgent))
	case isBudgetSpent && !isSufficient:
		d.stop(BudgetExhausted)
	case len(escalating) > 0:
		d.Reasons = resolver.Strings(escalating)
		if canRise {
			d.Action = Escalate
			d.moveDepth(+1)
		}
	case len(deescalating) > 0:
		d.Reasons = resolver.Strings(deescalating)
		d.deescalate(start.Rank() > slice.minDepth().Rank(), isSufficient)
	}
	if slice.AwaitsConfirmation() && d.Action != Stop && d.Action != Checkpoint {
		d.checkpoint(HumanDecisionRequired, []string{string(askBeforeWrite)})
	}
	d.Effort = policy.DepthEffort[d.Depth]
	return d
}

func (d *Decision) moveDepth(by int) { d.Depth = resolver.Depths()[d.Depth.Rank()+by] }

func (d *Decision) stop(reason StopReason) {
	d.Action = Stop
	d.StopReason = &reason
}

func (d *Decision) checkpoint(stop StopReason, reasons []string) {
	d.Action = Checkpoint
	d.StopReason = &stop
	d.HumanCheckpoint = true
	for _, reason := range reasons {
		if !slices.Contains(d.Reasons, reason) {
			d.Reasons = append(d.Reasons, reason)
		}
	}
}

// deescalate lowers the depth if canFall is true, and sets the stop reason if the answer is sufficient. If both hold,
// the action is Deescalate.
func (d *Decision) deescalate(canFall, isSufficient bool) {
	if isSufficient {
		d.stop(SufficientQuality)
	}
	if canFall {
		d.Action = Deescalate
		d.moveDepth(-1)
	}
}

// humanStop returns the stop reason for a slice that has a signal or an action that needs a human.
func humanStop(slice Slice) StopReason {
	switch {
	case slices.Contains(slice.Signals, beyondAuthority) || slices.Contains(slice.Actions, beyondAuthorityAction):
		return RiskExceedsAuthority
	case slices.Contains(slice.Actions, irreversibleAction):
		return NotReversible
	}
	return HumanDecisionRequired
}

// minDepth returns the lowest depth that the user's intent allows, which is the quality floor. No config key lowers it.
func (s Slice) minDepth() resolver.Depth {
	wants := func(intent Intent) bool { return slices.Contains(s.Intent.Priority, intent) }
	if wants(safety) || (wants(precision) && s.Classification.RiskOfError != low) {
		return resolver.StandardDepth
	}
	return resolver.Lite
}

func (s Slice) startDepth(policy resolver.Policy) resolver.Depth {
	depth := s.Depth
	if depth == "" {
		c := s.Classification
		depth = resolver.StandardDepth
		isTrivial := c.Reversibility == high && c.BlastRadius == localRadius && c.Uncertainty == low && c.RiskOfError == low
		if isTrivial || policy.MaxDepth == resolver.Lite {
			depth = resolver.Lite
		}
	}
	return resolver.Depths()[max(depth.Rank(), s.minDepth().Rank())]
}
