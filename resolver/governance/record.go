package governance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"gsd-install/resolver"
	"gsd-install/resolver/internal/schema"
)

// maxMoves bounds each list of reasons, so that standard JSON Schema can spell out the counts.
const maxMoves = 100

// A Record is the audit trail of one slice.
type Record struct {
	SliceID             string         `json:"slice_id"`
	TaskType            TaskType       `json:"task_type"`
	Classification      Classification `json:"classification"`
	Intent              UserIntent     `json:"user_intent"`
	InitialEffort       resolver.Depth `json:"initial_effort"`
	FinalEffort         resolver.Depth `json:"final_effort"`
	EscalationCount     int            `json:"escalation_count"`
	DeescalationCount   int            `json:"deescalation_count"`
	ToolIterations      int            `json:"tool_iterations"`
	EscalationReasons   []Signal       `json:"escalation_reasons"`
	DeescalationReasons []Signal       `json:"deescalation_reasons"`
	StopReason          StopReason     `json:"stop_reason"`
	HumanCheckpoint     bool           `json:"human_checkpoint_triggered"`
	FloorMaintained     bool           `json:"quality_floor_maintained"`
	ContextExpansion    Expansion      `json:"context_expansion_level"`
	Timestamp           time.Time      `json:"timestamp"`
}

// NewRecord starts the record of a slice from its first decision. A record needs a task type and an intent, so they
// default to automation and autonomy, neither of which changes any decision.
func NewRecord(slice Slice, first Decision) Record {
	r := Record{
		SliceID: slice.ID, TaskType: cmp.Or(slice.TaskType, "automation"),
		Classification: slice.Classification, Intent: slice.Intent,
		InitialEffort: first.StartDepth, FinalEffort: first.StartDepth, ToolIterations: slice.ToolIterations,
		EscalationReasons: []Signal{}, DeescalationReasons: []Signal{}, ContextExpansion: "none",
	}
	if len(r.Intent.Priority) == 0 {
		r.Intent.Priority = []Intent{autonomy}
	}
	r.AddDecision(first)
	return r
}

// AddDecision updates the record with a decision. A change of depth counts as one move, and is recorded with its
// strongest reason.
func (r *Record) AddDecision(d Decision) {
	switch {
	case d.Depth.Rank() > d.StartDepth.Rank():
		r.EscalationReasons = append(r.EscalationReasons, Signal(d.Reasons[0]))
	case d.Depth.Rank() < d.StartDepth.Rank():
		r.DeescalationReasons = append(r.DeescalationReasons, Signal(d.Reasons[0]))
	}
	r.EscalationCount = len(r.EscalationReasons)
	r.DeescalationCount = len(r.DeescalationReasons)
	r.FinalEffort = d.Depth
	r.HumanCheckpoint = d.HumanCheckpoint
}

// timestampPattern matches an RFC 3339 time on a date that exists. It is needed because JSON Schema validators may
// ignore "format".
func timestampPattern() *regexp.Regexp {
	const (
		monthDay = `(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31`
		byFour   = `0[48]|[2468][048]|[13579][26]`
		leapYear = `[0-9]{2}(` + byFour + `)|(00|` + byFour + `)00`
		hourMin  = `([01][0-9]|2[0-3]):[0-5][0-9]`
		fraction = `(\.[0-9]+)?`
	)
	return regexp.MustCompile(`^([0-9]{4}-(` + monthDay + `)|(` + leapYear + `)-02-29)[Tt]` +
		`(` + hourMin + `:[0-5][0-9]` + fraction + `([Zz]|[+-]` + hourMin + `)|23:59:60` + fraction + `[Zz])$`)
}

func recordShape() *shape {
	reasons := func(signals []Signal) *shape {
		list := listOf(oneOf(signals...))
		list.MaxItems = new(maxMoves)
		return list
	}
	timestamp := timestampPattern()
	depth := oneOf(resolver.Depths()...)
	flag := &shape{Type: "boolean"}
	properties := append(sharedProperties(),
		property{"initial_effort", depth},
		property{"final_effort", depth},
		property{"escalation_count", count()},
		property{"deescalation_count", count()},
		property{"tool_iterations", count()},
		property{"escalation_reasons", reasons(escalationSignals())},
		property{"deescalation_reasons", reasons(deescalationSignals())},
		property{"stop_reason", oneOf(stopReasons()...)},
		property{"human_checkpoint_triggered", flag},
		property{"quality_floor_maintained", flag},
		property{"context_expansion_level", oneOf("none", "targeted", "broad")},
		property{"timestamp", &shape{Type: "string", Format: "date-time", Pattern: timestamp.String(), Compiled: timestamp}},
	)
	return object(len(properties), properties...)
}

// RecordSchema returns a standard JSON Schema for a record. It enforces the same rules as the Faults of Validate: each
// reason is a signal of its list's direction, each count is the length of its list, and the stop reason suits a
// breached quality floor and a checkpoint.
func RecordSchema() ([]byte, error) {
	s := recordShape()
	s.Dialect = schema.Dialect
	s.Title = "Effort governance record"
	s.AllOf = []*shape{
		countMatchesReasons("escalation"),
		countMatchesReasons("deescalation"),
		{Description: "A breached quality floor needs a checkpoint, or a stop for authority or budget.", AnyOf: []*shape{
			fieldIs("quality_floor_maintained", constant("true")),
			fieldIs("human_checkpoint_triggered", constant("true")),
			fieldIs("stop_reason", oneOf(breachStops()...)),
		}},
		{Description: "A checkpoint needs a stop for authority or irreversibility.", AnyOf: []*shape{
			fieldIs("human_checkpoint_triggered", constant("false")),
			fieldIs("stop_reason", oneOf(checkpointStops()...)),
		}},
	}
	return json.MarshalIndent(s, "", "  ")
}

func constant(value string) *shape { return &shape{Const: json.RawMessage(value)} }

func fieldIs(name string, value *shape) *shape {
	return &shape{Properties: map[string]*shape{name: value}}
}

// countMatchesReasons returns a schema that requires a count to equal the length of its list. JSON Schema cannot
// compare two fields, so it lists every valid pair.
func countMatchesReasons(direction string) *shape {
	s := &shape{
		Description: fmt.Sprintf("%s_count equals the number of %[1]s_reasons, up to a maximum of %d.", direction, maxMoves),
	}
	for n := range maxMoves + 1 {
		pair := fieldIs(direction+"_count", constant(strconv.Itoa(n)))
		pair.Properties[direction+"_reasons"] = &shape{Type: "array", MinItems: n, MaxItems: &n}
		s.AnyOf = append(s.AnyOf, pair)
	}
	return s
}
