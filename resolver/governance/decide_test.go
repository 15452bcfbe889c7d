package governance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

// The catalog is spelt out again here, so that a typo in the code's copy fails a test.
const (
	always = "security_privacy_or_compliance_risk irreversible_or_external_action risk_exceeds_authority " +
		"quality_floor_at_risk"
	before       = "test_or_validation_failure conflicting_requirements low_confidence"
	conditional  = "multi_file_dependency_detected missing_required_context"
	deescalating = "answer_sufficient_without_more_tools scope_became_local risk_confirmed_low required_context_found"
	actions      = "irreversible_action external_side_effect high_cost_change ambiguous_tradeoff risk_exceeds_authority"
	intents      = "safety precision autonomy speed cost_saving"
	stops        = "sufficient_quality_reached budget_exhausted human_decision_required risk_exceeds_authority " +
		"next_action_is_not_reversible"

	trivial = `"classification":{"reversibility":"high","uncertainty":"low","risk_of_error":"low",` +
		`"blast_radius":"local","context_need":"none","tool_need":"none"}`
	ordinary = `"classification":{"reversibility":"high","uncertainty":"low","risk_of_error":"medium",` +
		`"blast_radius":"local","context_need":"none","tool_need":"none"}`
)

func policyOf(governanceJSON string) resolver.Policy {
	config, err := resolver.Load(
		resolver.Inputs{Home: resolver.File{Data: []byte(`{"effort":{"governance":{` + governanceJSON + `}}}`)}},
	)
	if err != nil {
		panic(err)
	}
	return config.Governance()
}

func TestDecide(t *testing.T) {
	for _, c := range []struct{ slice, config, want string }{
		{trivial, "", "continue lite low [] -"},
		{ordinary, "", "continue standard high [] -"},
		{ordinary, `"max_depth":"lite"`, "continue lite low [] -"},
		{trivial + `,"user_intent":{"priority":["speed","safety"]}`, `"max_depth":"lite"`, "continue standard high [] -"},
		{trivial + `,"user_intent":{"priority":["precision"]}`, "", "continue lite low [] -"},
		{
			ordinary + `,"user_intent":{"priority":["precision"]},"signals":["scope_became_local"]`,
			"",
			"continue standard high [scope_became_local] -",
		},

		{trivial + `,"actions":["high_cost_change"]`, "", "checkpoint lite low [high_cost_change] human_decision_required"},
		{trivial + `,"actions":["irreversible_action"]`, "", "checkpoint lite low [irreversible_action] " +
			"next_action_is_not_reversible"},
		{trivial + `,"actions":["irreversible_action","risk_exceeds_authority"]`, "", "checkpoint lite low " +
			"[irreversible_action risk_exceeds_authority] risk_exceeds_authority"},
		{trivial + `,"signals":["irreversible_or_external_action"]`, "", "checkpoint standard high " +
			"[irreversible_or_external_action] human_decision_required"},
		{trivial + `,"depth":"high_assurance","signals":["risk_exceeds_authority"]`, "", "checkpoint high_assurance " +
			"xhigh [risk_exceeds_authority] risk_exceeds_authority"},

		{ordinary + `,"signals":["quality_floor_at_risk"]`, `"max_depth":"standard"`, "checkpoint standard high " +
			"[quality_floor_at_risk] human_decision_required"},
		{ordinary + `,"signals":["quality_floor_at_risk"],"tool_iterations":3`, "", "checkpoint standard high " +
			"[quality_floor_at_risk] human_decision_required"},

		{ordinary + `,"revision_loops":2,"signals":["low_confidence"]`, "", "stop standard high [] budget_exhausted"},
		{ordinary + `,"tool_iterations":3,"signals":["answer_sufficient_without_more_tools"]`, "", "deescalate lite low " +
			"[answer_sufficient_without_more_tools] sufficient_quality_reached"},
		{ordinary + `,"tool_iterations":3,"signals":["answer_sufficient_without_more_tools",` +
			`"low_confidence"]`, "", "stop standard high [] budget_exhausted"},
		{ordinary + `,"tool_iterations":3`, `"max_tool_iterations":4`, "continue standard high [] -"},

		{ordinary + `,"signals":["risk_confirmed_low","low_confidence","quality_floor_at_risk"],` +
			`"user_intent":{"priority":["cost_saving"]}`,
			`"depth_effort":{"high_assurance":"max"}`, "escalate high_assurance max [quality_floor_at_risk low_confidence] -"},
		{ordinary + `,"depth":"high_assurance","signals":["low_confidence"]`, "", "continue high_assurance xhigh " +
			"[low_confidence] -"},
		{ordinary + `,"signals":["missing_required_context"]`, "", "continue standard high [] -"},
		{
			ordinary + `,"signals":["missing_required_context"],"blocking":["missing_required_context"]`,
			"",
			"escalate high_assurance xhigh [missing_required_context] -",
		},

		{ordinary + `,"signals":["missing_required_context","risk_confirmed_low"]`, "", "deescalate lite low " +
			"[risk_confirmed_low] -"},
		{trivial + `,"signals":["answer_sufficient_without_more_tools"]`, "", "stop lite low " +
			"[answer_sufficient_without_more_tools] sufficient_quality_reached"},
	} {
		slice, err := governance.ReadSlice("slice", strings.NewReader("{"+c.slice+"}"))
		if err != nil {
			t.Fatal(err)
		}
		d, stop := governance.Decide(slice, policyOf(c.config)), governance.StopReason("-")
		if d.StopReason != nil {
			stop = *d.StopReason
		}
		got := fmt.Sprintf("%s %s %s %v %s", d.Action, d.Depth, d.Effort, d.Reasons, stop)
		if got != c.want || d.HumanCheckpoint != (d.Action == "checkpoint") {
			t.Errorf("%s with %s:\n got %s\nwant %s", c.slice[len(trivial):], c.config, got, c.want)
		}
	}
}

func TestASliceWithAnUndefinedNameIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"{" + trivial + `,"signals":["low_confidnce"]}`:   `s.json:1: signals[0]: "low_confidnce" is not one of`,
		"{" + trivial + `,"blocking":["low_confidence"]}`: "blocking[0]",
		"{" + trivial + `,"signal":[]}`:                   `signal: is not a field of the contract; did you mean "signals"?`,
		`{"depth":"lite"}`:                                "classification: is missing",
		"{" + trivial + "}\n{}":                           "s.json:2: a second slice",
		"":                                                "holds no slice",
	} {
		_, err := governance.ReadSlice("s.json", strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func some[T ~string](t *rapid.T, words string, most int) []T {
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) T { return one[T](t, words) }), 0, most).Draw(t, "some")
}

func one[T ~string](t *rapid.T, words string) T {
	return T(rapid.SampledFrom(strings.Fields(words)).Draw(t, "one"))
}

func drawCase(t *rapid.T) (governance.Slice, resolver.Policy) {
	const grades, depths, levels = "low medium high", "lite standard high_assurance", "minimal low medium high xhigh max"
	slice := governance.Slice{
		Classification: governance.Classification{
			Reversibility: one[governance.Grade](t, grades), Uncertainty: one[governance.Grade](t, grades),
			RiskOfError: one[governance.Grade](t, grades), BlastRadius: one[governance.BlastRadius](t, "local systemic"),
		},
		Intent:   governance.UserIntent{Priority: some[governance.Intent](t, intents, 3)},
		Depth:    rapid.SampledFrom(append(resolver.Depths(), "")).Draw(t, "depth"),
		Signals:  some[governance.Signal](t, strings.Join([]string{always, before, conditional, deescalating}, " "), 3),
		Blocking: some[governance.Signal](t, conditional, 1),
		Actions:  some[governance.HumanAction](t, actions, rapid.IntRange(0, 1).Draw(t, "actions")),

		ToolIterations: rapid.IntRange(0, 4).Draw(t, "tools"), RevisionLoops: rapid.IntRange(0, 2).Draw(t, "loops"),
	}
	return slice, policyOf(fmt.Sprintf(`"max_depth":%q,"depth_effort":{"lite":%q,"standard":%q,"high_assurance":%q}`,
		one[string](t, depths), one[string](t, levels), one[string](t, levels), one[string](t, levels)))
}

func TestNoIntentOverridesTheQualityFloor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		slice, policy := drawCase(t)
		d := governance.Decide(slice, policy)
		wants := func(intent governance.Intent) bool { return slices.Contains(slice.Intent.Priority, intent) }
		if d.Depth == resolver.Lite && (wants("safety") || wants("precision") && slice.Classification.RiskOfError != "low") {
			t.Fatalf("below the floor: %+v", d)
		}
		slice.Intent.Priority = append([]governance.Intent{"cost_saving", "speed", "autonomy"}, slice.Intent.Priority...)
		hurried := governance.Decide(slice, policy)
		if hurried.Action != d.Action || hurried.Depth != d.Depth ||
			hurried.IntentOrder[len(hurried.IntentOrder)-1] != "cost_saving" {
			t.Fatalf("haste changed %+v to %+v", d, hurried)
		}
	})
}

func TestDepthNeverMovesWithoutAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		slice, policy := drawCase(t)
		d := governance.Decide(slice, policy)
		lifted := slice.Depth == resolver.Lite &&
			d.StartDepth == resolver.StandardDepth
		if slice.Depth != "" && d.StartDepth != slice.Depth && !lifted {
			t.Fatalf("started at %s, not %s", d.StartDepth, slice.Depth)
		}
		move := d.Depth.Rank() - d.StartDepth.Rank()
		if move == 0 {
			return
		}
		if move*move != 1 || len(d.Reasons) == 0 || strings.Contains(deescalating, d.Reasons[0]) != (move < 0) ||
			!slices.Contains(slices.Concat(slice.Signals, slice.Blocking), governance.Signal(d.Reasons[0])) {
			t.Fatalf("moved %d for %v", move, d.Reasons)
		}
	})
}

func TestAnAlwaysEscalateSignalNeverEndsInLessEffort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		slice, policy := drawCase(t)
		slice.Signals = append(slice.Signals, one[governance.Signal](t, always))
		d := governance.Decide(slice, policy)
		if d.Effort.Rank() < policy.DepthEffort[d.StartDepth].Rank() || d.Depth.Rank() < slice.Depth.Rank() ||
			d.Action != "escalate" && d.Action != "checkpoint" {
			t.Fatalf("got %+v", d)
		}
	})
}

func TestTheStatementNamesTheWholeCatalog(t *testing.T) {
	statement := governance.Statement(policyOf(`"max_tool_iterations":7`))
	for word := range strings.FieldsSeq(strings.Join([]string{
		always, before, conditional, deescalating, actions, intents, stops, "7",
	}, " ")) {
		if !strings.Contains(statement, word) {
			t.Errorf("the statement lacks %s", word)
		}
	}
}
