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
	// StartDepth is the slice's depth, or the one that it is classified into, lifted to the quality floor.
	StartDepth      resolver.Depth  `json:"start_depth"`
	Depth           resolver.Depth  `json:"depth"`
	Effort          resolver.Effort `json:"effort"`
	Reasons         []string        `json:"reasons"` // signals, strongest first, then actions
	StopReason      *StopReason     `json:"stop_reason"`
	HumanCheckpoint bool            `json:"human_checkpoint"`
	IntentOrder     []Intent        `json:"intent_order"`
}

// Decide applies the first of the contract's rules that fits the slice.
func Decide(slice Slice, policy resolver.Policy) Decision {
	start := slice.startDepth(policy)
	d := Decision{
		Action:      Continue,
		StartDepth:  start,
		Depth:       start,
		Reasons:     []string{},
		IntentOrder: among(intents(), slice.Intent.Priority),
	}
	forHuman, urgent := among(needsHuman(), slice.Signals), among(alwaysEscalate(), slice.Signals)
	rising := slices.Concat(
		urgent,
		among(escalateBeforeDeescalate(), slice.Signals),
		among(conditionalEscalation(), slice.Blocking),
	)
	falling := among(deescalationSignals(), slice.Signals)
	sufficient := len(rising) == 0 && slices.Contains(falling, answerSufficient)
	spent := slice.ToolIterations >= policy.MaxToolIterations || slice.RevisionLoops >= policy.MaxRevisionLoops
	canRise := start.Rank() < policy.MaxDepth.Rank()

	switch {
	case len(forHuman) > 0 || len(slice.Actions) > 0:
		reasons := append(resolver.Strings(forHuman), resolver.Strings(among(humanActions(), slice.Actions))...)
		d.checkpoint(humanStop(slice), reasons)
		if len(forHuman) > 0 && canRise {
			d.step(+1)
		}
	case len(urgent) > 0 && (!canRise || spent):
		d.checkpoint(HumanDecisionRequired, resolver.Strings(urgent))
	case spent && !sufficient:
		d.stop(BudgetExhausted)
	case len(rising) > 0:
		d.Reasons = resolver.Strings(rising)
		if canRise {
			d.Action = Escalate
			d.step(+1)
		}
	case len(falling) > 0:
		d.Reasons = resolver.Strings(falling)
		d.windDown(start.Rank() > slice.floor().Rank(), sufficient)
	}
	if slice.AwaitsConfirmation() && d.Action != Stop && d.Action != Checkpoint {
		d.checkpoint(HumanDecisionRequired, []string{string(askBeforeWrite)})
	}
	d.Effort = policy.DepthEffort[d.Depth]
	return d
}

func (d *Decision) step(by int) { d.Depth = resolver.Depths()[d.Depth.Rank()+by] }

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

func (d *Decision) windDown(canFall, sufficient bool) {
	if sufficient {
		d.stop(SufficientQuality)
	}
	if canFall {
		d.Action = Deescalate
		d.step(-1)
	}
}

func humanStop(slice Slice) StopReason {
	switch {
	case slices.Contains(slice.Signals, beyondAuthority) || slices.Contains(slice.Actions, beyondAuthorityAction):
		return RiskExceedsAuthority
	case slices.Contains(slice.Actions, irreversibleAction):
		return NotReversible
	}
	return HumanDecisionRequired
}

// floor is the lowest depth that the user's intent allows. No config lowers it.
func (s Slice) floor() resolver.Depth {
	wants := func(intent Intent) bool { return slices.Contains(s.Intent.Priority, intent) }
	if wants(safety) || wants(precision) && s.Classification.RiskOfError != low {
		return resolver.StandardDepth
	}
	return resolver.Lite
}

func (s Slice) startDepth(policy resolver.Policy) resolver.Depth {
	depth, c := s.Depth, s.Classification
	if depth == "" {
		depth = resolver.StandardDepth
		trivial := c.Reversibility == high && c.BlastRadius == localRadius && c.Uncertainty == low && c.RiskOfError == low
		if trivial || policy.MaxDepth == resolver.Lite {
			depth = resolver.Lite
		}
	}
	return resolver.Depths()[max(depth.Rank(), s.floor().Rank())]
}
