package governance_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"gsd-install/resolver/governance"
)

// fields are a record's members, as JSON. An empty one is left out.
type fields map[string]string

func record(changes fields) string {
	all := fields{
		"slice_id":                   `"s"`,
		"task_type":                  `"edit"`,
		"classification":             strings.TrimPrefix(trivial, `"classification":`),
		"user_intent":                `{"priority":["speed"]}`,
		"initial_effort":             `"lite"`,
		"final_effort":               `"lite"`,
		"escalation_count":           "0",
		"deescalation_count":         "0",
		"tool_iterations":            "1",
		"escalation_reasons":         "[]",
		"deescalation_reasons":       "[]",
		"stop_reason":                `"sufficient_quality_reached"`,
		"human_checkpoint_triggered": "false",
		"quality_floor_maintained":   "true",
		"context_expansion_level":    `"none"`,
		"timestamp":                  `"2026-01-31T09:30:00Z"`,
	}
	maps.Copy(all, changes)
	var members []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name] != "" {
			members = append(members, fmt.Sprintf("%q:%s", name, all[name]))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func validate(text string) ([]governance.Verdict, error) {
	var verdicts []governance.Verdict
	for verdict, err := range governance.Validate("log", strings.NewReader(text), policyOf("")) {
		if err != nil {
			return verdicts, err
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

func judge(t interface{ Fatal(...any) }, text string) governance.Verdict {
	verdicts, err := validate(text)
	if err != nil || len(verdicts) != 1 {
		t.Fatal(text, verdicts, err)
	}
	return verdicts[0]
}

func fieldsOf(faults []governance.Fault) string {
	var names []string
	for _, fault := range faults {
		names = append(names, fault.Field)
	}
	return strings.Join(names, " ")
}

func standardValidator(t *testing.T, assertFormat bool) func(string) bool {
	t.Helper()
	text, err := governance.RecordSchema()
	document, unreadable := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if assertFormat {
		compiler.AssertFormat()
	}
	if err != nil || unreadable != nil || compiler.AddResource("record.json", document) != nil {
		t.Fatal(err, unreadable)
	}
	schema := compiler.MustCompile("record.json")
	return func(text string) bool {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		return err == nil && schema.Validate(value) == nil
	}
}

func reasons(count int) string {
	return "[" + strings.TrimSuffix(strings.Repeat(`"low_confidence",`, count), ",") + "]"
}

func TestGuardrailsAndStrictChecks(t *testing.T) {
	accepts := standardValidator(t, false)
	const human = `"human_decision_required"`
	for _, c := range []struct {
		changes          fields
		faults, breaches string
	}{
		{nil, "", ""},
		{fields{"escalation_count": "2", "escalation_reasons": reasons(2)}, "", ""},
		{fields{"escalation_count": "1", "escalation_reasons": `["scope_became_local"]`}, "escalation_reasons[0]", ""},
		{fields{"deescalation_count": "1.0", "deescalation_reasons": `["scope_became_local"]`}, "", ""},
		{fields{"deescalation_count": "1", "deescalation_reasons": reasons(1)}, "deescalation_reasons[0]", ""},
		{fields{"escalation_count": "1"}, "escalation_count", ""},
		{fields{"deescalation_reasons": `["risk_confirmed_low"]`}, "deescalation_count", ""},
		{fields{"escalation_count": "100", "escalation_reasons": reasons(100)}, "", ""},
		{fields{"escalation_count": "101", "escalation_reasons": reasons(101)}, "escalation_reasons", ""},

		{fields{"final_effort": `"standard"`}, "", "final_effort"},
		{fields{"final_effort": `"standard"`, "escalation_count": "1", "escalation_reasons": reasons(1)}, "", ""},
		{
			fields{"initial_effort": `"standard"`, "escalation_count": "1", "escalation_reasons": reasons(1)},
			"",
			"final_effort",
		},
		{
			fields{"initial_effort": `"standard"`, "deescalation_count": "1", "deescalation_reasons": `["risk_confirmed_low"]`},
			"",
			"",
		},
		{
			fields{"escalation_count": "1", "escalation_reasons": `["risk_exceeds_authority"]`},
			"",
			"human_checkpoint_triggered",
		},
		{
			fields{"escalation_count": "1", "escalation_reasons": `["irreversible_or_external_action"]`},
			"",
			"human_checkpoint_triggered",
		},
		{
			fields{
				"escalation_count":           "1",
				"escalation_reasons":         `["risk_exceeds_authority"]`,
				"human_checkpoint_triggered": "true",
				"stop_reason":                human,
			},
			"",
			"",
		},
		{fields{"tool_iterations": "3"}, "", ""},
		{fields{"tool_iterations": "4"}, "", "tool_iterations"},
		{fields{"tool_iterations": "4", "stop_reason": `"budget_exhausted"`}, "", ""},

		{
			fields{"slice_id": `""`, "timestamp": "", "extra": "1", "quality_floor_maintained": "null"},
			"slice_id quality_floor_maintained timestamp extra",
			"",
		},
		{fields{"user_intent": `{"priority":[],"Priority":1}`}, "user_intent.priority user_intent.Priority", ""},
	} {
		text := record(c.changes)
		v := judge(t, text)
		if fieldsOf(v.Faults) != c.faults || fieldsOf(v.Breaches) != c.breaches || accepts(text) != (c.faults == "") {
			t.Errorf("%.200v: faults %v, breaches %v, schema accepts: %t", c.changes, v.Faults, v.Breaches, accepts(text))
		}
	}
}

func TestAllCombinationsOfStopFloorAndCheckpoint(t *testing.T) {
	accepts := standardValidator(t, false)
	invalid := []string{
		"sufficient_quality_reached floor=true checkpoint=true", "sufficient_quality_reached floor=false checkpoint=true",
		"sufficient_quality_reached floor=false checkpoint=false", "budget_exhausted floor=true checkpoint=true",
		"budget_exhausted floor=false checkpoint=true", "next_action_is_not_reversible floor=false checkpoint=false",
	}
	valid := 0
	for stop := range strings.FieldsSeq(stops) {
		for _, pair := range [][2]string{{"true", "true"}, {"true", "false"}, {"false", "true"}, {"false", "false"}} {
			name := fmt.Sprintf("%s floor=%s checkpoint=%s", stop, pair[0], pair[1])
			text := record(
				fields{"stop_reason": `"` + stop + `"`, "quality_floor_maintained": pair[0], "human_checkpoint_triggered": pair[1]},
			)
			ok := len(judge(t, text).Faults) == 0
			if ok == slices.Contains(invalid, name) || ok != accepts(text) {
				t.Errorf("%s: ours %t, the schema's %t", name, ok, accepts(text))
			}
			if ok {
				valid++
			}
		}
	}
	if valid != 14 {
		t.Errorf("%d of 20 are valid, want 14", valid)
	}
}

func TestAStandardValidatorAgreesOnRandomRecords(t *testing.T) {
	lenient, exacting := standardValidator(t, false), standardValidator(t, true)
	names := fields{
		"slice_id":       `"x" ""`,
		"task_type":      `"plan" "Plan"`,
		"final_effort":   `"standard" "deep"`,
		"classification": `{} {"reversibility":"low"}`,
		"user_intent": `{"priority":["safety","safety"],"confirmation_style":"ask_on_risk"} {"priority":[]} ` +
			`{"priority":["speed"],"x":1} {"priority":["fast"]}`,
		"escalation_count":           "0 1 2 1e0 -0",
		"deescalation_count":         "0 1",
		"tool_iterations":            "9 1e3 0.5",
		"escalation_reasons":         reasons(1) + " " + reasons(2) + ` ["risk_confirmed_low"] [null]`,
		"deescalation_reasons":       `["risk_confirmed_low"] []`,
		"stop_reason":                `"` + strings.ReplaceAll(stops, " ", `" "`) + `"`,
		"human_checkpoint_triggered": "true false",
		"quality_floor_maintained":   "true false",
		"context_expansion_level":    `"broad" "wide"`,
		"unknown":                    "1",
		"timestamp": `"2024-02-29T23:59:59.5+05:30" "2100-02-29T00:00:00Z" "2000-02-29t00:00:00z" "2026-04-31T00:00:00Z" ` +
			`"2026-01-01T00:00:00" ` +
			`"2026-01-01T24:00:00Z" "2016-12-31T23:59:60Z" "2026-01-01" "2026-01-01T00:00:00+0100"`,
	}
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		changes := fields{}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(names))), 1, 4).Draw(t, "fields") {
			if changes[name] = one[string](t, names[name]); rapid.IntRange(0, 9).Draw(t, "spoil") == 9 {
				changes[name] = rapid.SampledFrom([]string{"", "null", "-1", `"1"`, "[]", "{}", "true"}).Draw(t, "junk")
			}
		}
		text := record(changes)
		ours := len(judge(t, text).Faults) == 0
		if verdicts[ours]++; ours != lenient(text) || ours != exacting(text) {
			t.Fatalf("ours %t, standard %t, with formats %t: %s", ours, lenient(text), exacting(text), text)
		}
	})
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("the sample is lopsided: %v", verdicts)
	}
}

func TestInputForms(t *testing.T) {
	one := record(nil)
	spread := strings.ReplaceAll(one, `,"s`, ",\n\"s")
	for text, want := range map[string]string{
		one: "[1] <nil>",
		"\ufeff" + one + "\r\n\r\n" + one + "\r\n": "[1 3] <nil>",
		"[\n" + one + ",\n\n" + one + "\n]\n":      "[2 4] <nil>",
		spread + "\n" + one:                        "[1 4] <nil>",
		"":                                         "[] log: holds no record",
		"\t[ ]\n":                                  "[] log: holds no record",
		one + "\n{\"a\":\n" + one:                  "[1] log:2: broken JSON",
		one + "\nnot json\n":                       "[1] log:2: broken JSON",
		"[" + one + ",":                            "[1] log:1: broken JSON",
		"[" + one:                                  "[1] log:1: broken JSON",
		one + "]":                                  "[1] log:1: broken JSON",
		"{\x00\"\x00":                              "[] log:1: holds NUL bytes",
		one + "\n" + record(fields{"slice_id": `"` + strings.Repeat("x", 1<<20) + `"`}): "[1] log:2: the " +
			"record is larger than the limit of 1 MiB",
		one + "\n" + record(fields{"slice_id": strings.Repeat("[", 32) + strings.Repeat("]", 32)}): "[1] log:2: the " +
			"record is nested deeper than the limit of 32",
		one + "\n{\"a\":" + strings.Repeat("[", 500_000): "[1] log:2: the " +
			"record is nested deeper than the limit of 32",
	} {
		verdicts, err := validate(text)
		lines := []int{}
		for _, v := range verdicts {
			lines = append(lines, v.Line)
		}
		if got := fmt.Sprint(lines, " ", err); !strings.HasPrefix(got, want) {
			t.Errorf("%.30q...%q: got %s, want %s", text, text[max(0, len(text)-20):], got, want)
		}
	}
}

func FuzzValidate(f *testing.F) {
	f.Add(record(nil) + "\n[" + record(fields{"x": "[1]"}) + ", 2]")
	f.Fuzz(func(t *testing.T, text string) {
		if verdicts, err := validate(text); len(verdicts) == 0 && err == nil {
			t.Error("neither a record nor an error")
		}
	})
}
