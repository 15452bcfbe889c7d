// Package governance implements the effort governance contract. The contract says when a slice, which is one piece of
// work, gets more effort, less effort or a human's decision, and how that is recorded. It never chooses a model. The
// vocabulary is that of the AletheIA project, so that records can be exchanged with it.
package governance

import "slices"

// A Signal is an observable reason to change a slice's depth.
type Signal string

// ValidationFailure is the signal that a failed attempt raises.
const ValidationFailure Signal = "test_or_validation_failure"

const (
	irreversibleSignal Signal = "irreversible_or_external_action"
	beyondAuthority    Signal = "risk_exceeds_authority"
	answerSufficient   Signal = "answer_sufficient_without_more_tools"
)

// The signal catalog, in its fixed order of priority. Decisions, the record's
// schema and the statement in prompts are all made from these lists.

func alwaysEscalate() []Signal {
	return []Signal{"security_privacy_or_compliance_risk", irreversibleSignal, beyondAuthority, "quality_floor_at_risk"}
}

func escalateBeforeDeescalate() []Signal {
	return []Signal{ValidationFailure, "conflicting_requirements", "low_confidence"}
}

func conditionalEscalation() []Signal {
	return []Signal{"multi_file_dependency_detected", "missing_required_context"}
}

func deescalationSignals() []Signal {
	return []Signal{answerSufficient, "scope_became_local", "risk_confirmed_low", "required_context_found"}
}

func escalationSignals() []Signal {
	return slices.Concat(alwaysEscalate(), escalateBeforeDeescalate(), conditionalEscalation())
}

// needsHuman returns the signals that call for a human, because more reasoning cannot resolve them.
func needsHuman() []Signal { return []Signal{irreversibleSignal, beyondAuthority} }

// An Intent is something that the user wants of a slice.
type Intent string

const (
	safety    Intent = "safety"
	precision Intent = "precision"
	autonomy  Intent = "autonomy"
)

// intents returns the intents, strongest first.
func intents() []Intent { return []Intent{safety, precision, autonomy, "speed", "cost_saving"} }

// A HumanAction is something that only a human may decide to do.
type HumanAction string

const (
	irreversibleAction    HumanAction = "irreversible_action"
	beyondAuthorityAction HumanAction = "risk_exceeds_authority"
)

func humanActions() []HumanAction {
	return []HumanAction{
		irreversibleAction,
		"external_side_effect",
		"high_cost_change",
		"ambiguous_tradeoff",
		beyondAuthorityAction,
	}
}

// A StopReason says why work on a slice ended.
type StopReason string

// The stop reasons.
const (
	SufficientQuality     StopReason = "sufficient_quality_reached"
	BudgetExhausted       StopReason = "budget_exhausted"
	HumanDecisionRequired StopReason = "human_decision_required"
	RiskExceedsAuthority  StopReason = "risk_exceeds_authority"
	NotReversible         StopReason = "next_action_is_not_reversible"
)

func stopReasons() []StopReason {
	return []StopReason{SufficientQuality, BudgetExhausted, HumanDecisionRequired, RiskExceedsAuthority, NotReversible}
}

// breachStops returns the stop reasons that are valid for a slice that breached the quality floor without a checkpoint.
func breachStops() []StopReason {
	return []StopReason{HumanDecisionRequired, RiskExceedsAuthority, BudgetExhausted}
}

// checkpointStops returns the stop reasons that hand the slice to a human.
func checkpointStops() []StopReason {
	return []StopReason{HumanDecisionRequired, RiskExceedsAuthority, NotReversible}
}

// A Grade is low, medium or high.
type Grade string

const (
	low    Grade = "low"
	medium Grade = "medium"
	high   Grade = "high"
)

// The remaining vocabularies of a slice and its record.
type (
	// A TaskType is the kind of work that a slice is.
	TaskType string
	// A BlastRadius is how far a mistake would reach.
	BlastRadius string
	// A ContextNeed is how much must be read first.
	ContextNeed string
	// A ToolNeed is the most that the work does with tools.
	ToolNeed string
	// A ConfirmationStyle is when the user wants to be asked.
	ConfirmationStyle string
	// An Expansion is how far the context grew during the slice.
	Expansion string
)

const localRadius BlastRadius = "local"

// presentIn returns the elements of catalog that are in present, in the catalog's order. It modifies catalog.
func presentIn[T comparable](catalog, present []T) []T {
	return slices.DeleteFunc(catalog, func(item T) bool { return !slices.Contains(present, item) })
}
