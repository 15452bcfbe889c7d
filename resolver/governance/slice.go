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

// A Slice is one piece of work, as it stands now. Only Classification is required.
type Slice struct {
	ID             string
	TaskType       TaskType
	Classification Classification
	Intent         UserIntent
	Depth          resolver.Depth
	Signals        []Signal
	Blocking       []Signal // the conditional signals that really block quality
	Actions        []HumanAction
	ToolIterations int
	RevisionLoops  int
	// Confirmed says that the user, who asked to be asked before a write, has said yes.
	Confirmed bool
}

const askBeforeWrite ConfirmationStyle = "ask_before_write"

// AwaitsConfirmation says that the slice would write or execute, and that its user wants to be asked first.
func (s Slice) AwaitsConfirmation() bool {
	changesThings := s.Classification.ToolNeed == "write" || s.Classification.ToolNeed == "execute"
	return s.Intent.ConfirmationStyle == askBeforeWrite && changesThings && !s.Confirmed
}

// identity gives the fields that a slice and its record share.
func identity() []property {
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
	return object(1, append(identity(),
		property{"depth", oneOf(resolver.Depths()...)},
		property{"signals", listOf(oneOf(slices.Concat(escalationSignals(), deescalationSignals())...))},
		property{"blocking", listOf(oneOf(conditionalEscalation()...))},
		property{"actions", listOf(oneOf(humanActions()...))},
		property{"tool_iterations", count()},
		property{"revision_loops", count()},
	)...)
}

// ReadSlice reads one slice. Its error lists every fault, each starting with name.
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

func sliceFrom(c checked) Slice {
	class, intent := c.child("classification"), c.child("user_intent")
	return Slice{
		ID:       word[string](c, "slice_id"),
		TaskType: word[TaskType](c, "task_type"),
		Classification: Classification{
			Reversibility: word[Grade](class, "reversibility"),
			Uncertainty:   word[Grade](class, "uncertainty"),
			RiskOfError:   word[Grade](class, "risk_of_error"),
			BlastRadius:   word[BlastRadius](class, "blast_radius"),
			ContextNeed:   word[ContextNeed](class, "context_need"),
			ToolNeed:      word[ToolNeed](class, "tool_need"),
		},
		Intent: UserIntent{
			wordList[Intent](intent, "priority"),
			word[ConfirmationStyle](intent, "confirmation_style"),
		},
		Depth:          word[resolver.Depth](c, "depth"),
		Signals:        wordList[Signal](c, "signals"),
		Blocking:       wordList[Signal](c, "blocking"),
		Actions:        wordList[HumanAction](c, "actions"),
		ToolIterations: c.number("tool_iterations"),
		RevisionLoops:  c.number("revision_loops"),
	}
}
