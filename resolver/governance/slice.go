package governance

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"gsd-install/resolver"
)

// A Classification is what is known of a slice before the work starts.
type Classification struct {
	Reversibility Grade       `json:"reversibility"`
	Uncertainty   Grade       `json:"uncertainty"`
	RiskOfError   Grade       `json:"risk_of_error"`
	BlastRadius   BlastRadius `json:"blast_radius"`
	ContextNeed   ContextNeed `json:"context_need"`
	ToolNeed      ToolNeed    `json:"tool_need"`
}

// A UserIntent is what the user wants of a slice.
type UserIntent struct {
	Priority          []Intent          `json:"priority"`
	ConfirmationStyle ConfirmationStyle `json:"confirmation_style,omitempty"`
}

// A Slice is the current state of one piece of work. Only Classification is required.
type Slice struct {
	ID             string
	TaskType       TaskType
	Classification Classification
	Intent         UserIntent
	Depth          resolver.Depth
	Signals        []Signal
	Blocking       []Signal // those of the conditional signals that block quality
	Actions        []HumanAction
	ToolIterations int
	RevisionLoops  int
	// Confirmed reports whether the user has agreed to the write that they wanted to be asked about.
	Confirmed bool
}

const askBeforeWrite ConfirmationStyle = "ask_before_write"

// AwaitsConfirmation reports whether the slice would write or execute, and its user wants to be asked first and has not
// yet agreed.
func (s Slice) AwaitsConfirmation() bool {
	changesThings := s.Classification.ToolNeed == "write" || s.Classification.ToolNeed == "execute"
	return s.Intent.ConfirmationStyle == askBeforeWrite && changesThings && !s.Confirmed
}

// sharedProperties returns the fields that a slice and its record have in common.
func sharedProperties() []property {
	grade := oneOf(low, medium, high)
	priority := listOf(oneOf(intents()...))
	priority.MinItems = 1
	return []property{
		{"classification", object(6,
			property{"reversibility", grade}, property{"uncertainty", grade}, property{"risk_of_error", grade},
			property{"blast_radius", oneOf(localRadius, "multi_file", "systemic", "external_system")},
			property{"context_need", oneOf("none", "local", "project", "external")},
			property{"tool_need", oneOf("none", "read_only", "write", "execute")})},
		{"slice_id", &shape{Type: "string", MinLength: 1}},
		{"task_type", oneOf("answer", "edit", "plan", "code_change", "review", "research", "automation")},
		{"user_intent", object(1,
			property{"priority", priority},
			property{"confirmation_style", oneOf(askBeforeWrite, "ask_on_risk", "autonomous_with_summary")})},
	}
}

func sliceShape() *shape {
	return object(1, append(sharedProperties(),
		property{"depth", oneOf(resolver.Depths()...)},
		property{"signals", listOf(oneOf(slices.Concat(escalationSignals(), deescalationSignals())...))},
		property{"blocking", listOf(oneOf(conditionalEscalation()...))},
		property{"actions", listOf(oneOf(humanActions()...))},
		property{"tool_iterations", count()},
		property{"revision_loops", count()},
	)...)
}

// ReadSlice reads exactly one slice from input. Its error lists every fault, each prefixed with name and a line number.
func ReadSlice(name string, input io.Reader) (Slice, error) {
	var found []entry
	for e, err := range entries(name, input) {
		if err != nil {
			return Slice{}, err
		}
		found = append(found, e)
		if len(found) > 1 {
			return Slice{}, fmt.Errorf("%s:%d: a second slice starts here; give one at a time", name, e.line)
		}
	}
	if len(found) == 0 {
		return Slice{}, fmt.Errorf("%s: holds no slice; it needs a JSON object with a classification", name)
	}
	var errs []error
	for _, f := range append(found[0].repeated, check(sliceShape(), found[0].value)...) {
		errs = append(errs, fmt.Errorf("%s:%d: %w", name, found[0].line, f))
	}
	members, _ := found[0].value.(map[string]any)
	return sliceFrom(members), errors.Join(errs...)
}

func sliceFrom(members jsonObject) Slice {
	class, intent := members.child("classification"), members.child("user_intent")
	return Slice{
		ID:       stringField[string](members, "slice_id"),
		TaskType: stringField[TaskType](members, "task_type"),
		Classification: Classification{
			Reversibility: stringField[Grade](class, "reversibility"),
			Uncertainty:   stringField[Grade](class, "uncertainty"),
			RiskOfError:   stringField[Grade](class, "risk_of_error"),
			BlastRadius:   stringField[BlastRadius](class, "blast_radius"),
			ContextNeed:   stringField[ContextNeed](class, "context_need"),
			ToolNeed:      stringField[ToolNeed](class, "tool_need"),
		},
		Intent: UserIntent{
			stringsField[Intent](intent, "priority"),
			stringField[ConfirmationStyle](intent, "confirmation_style"),
		},
		Depth:          stringField[resolver.Depth](members, "depth"),
		Signals:        stringsField[Signal](members, "signals"),
		Blocking:       stringsField[Signal](members, "blocking"),
		Actions:        stringsField[HumanAction](members, "actions"),
		ToolIterations: members.number("tool_iterations"),
		RevisionLoops:  members.number("revision_loops"),
	}
}
