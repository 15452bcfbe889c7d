package run_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"testing"
	"time"

	"pgregory.net/rapid"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/generator/decide"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
)

func TestMain(m *testing.M) {
	testkit.SeedProperties(400)
	m.Run()
}

func drawSlice(t *rapid.T) *governance.Slice {
	signals := rapid.SampledFrom([]governance.Signal{
		"security_privacy_or_compliance_risk", "irreversible_or_external_action", "risk_exceeds_authority", "low_confidence",
		"missing_required_context", "answer_sufficient_without_more_tools", "scope_became_local",
	})
	return &governance.Slice{
		ID: "s",
		Classification: governance.Classification{
			Reversibility: "high",
			Uncertainty:   "low",
			RiskOfError:   rapid.SampledFrom([]governance.Grade{"low", "high"}).Draw(t, "risk"),
			BlastRadius:   "local",
			ContextNeed:   "none",
			ToolNeed:      "none",
		},
		Intent: governance.UserIntent{
			Priority: rapid.SliceOfN(rapid.SampledFrom([]governance.Intent{"safety", "speed"}), 0, 1).Draw(t, "intent"),
		},
		Depth:   rapid.SampledFrom(append(resolver.Depths(), "")).Draw(t, "depth"),
		Signals: rapid.SliceOfN(signals, 0, 2).Draw(t, "signals"),
		Actions: rapid.SampledFrom(
			[][]governance.HumanAction{nil, nil, nil, nil, {"irreversible_action"}},
		).Draw(t, "actions"),
		ToolIterations: rapid.SampledFrom([]int{0, 0, 0, 3, 9}).Draw(t, "tools"),
		RevisionLoops:  rapid.IntRange(0, 2).Draw(t, "loops"),
	}
}

func TestACheckpointStartsNoHostAndEveryRunLeavesAStrictlyValidRecord(t *testing.T) {
	ctx, endings := t.Context(), map[run.Ending]int{}
	rapid.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(0, 3).Draw(t, "budget")
		config, _ := resolver.Load(
			resolver.Inputs{
				Home: resolver.File{Data: fmt.Appendf(nil, `{"effort":{"governance":{"max_revision_loops":%d}}}`, budget)},
			},
		)
		var started []run.Attempt
		job := run.Job{
			Decider: decide.Decider{Config: config, Host: hosts.ForRuntime("claude")},
			Slice:   drawSlice(t), Stdout: io.Discard, Stderr: io.Discard,
			Announce: func(a run.Attempt) { started = append(started, a) },
		}
		job.Program, job.ProgramErr = exec.LookPath(
			rapid.SampledFrom([]string{"true", "false", "false", "no-such-host"}).Draw(t, "host"),
		)
		outcome, err := job.Run(ctx)
		endings[outcome.Ending]++

		first := governance.Decide(*job.Slice, config.Governance())
		if budget > 0 && first.HumanCheckpoint != (outcome.Ending == run.NeedsHuman) ||
			outcome.Ending == run.NeedsHuman && (len(started) > 0 || err != nil) {
			t.Fatalf("decision %+v, yet %+v after %d starts, error %v", first, outcome, len(started), err)
		}
		if len(started) > budget+1 || outcome.Ending == run.NeverPassed && outcome.Record.FloorMaintained {
			t.Fatalf("%d starts on a budget of %d: %+v", len(started), budget, outcome.Record)
		}
		outcome.Record.Timestamp = time.Unix(0, 0).UTC()
		line, _ := json.Marshal(outcome.Record)
		for verdict, err := range governance.Validate("record", bytes.NewReader(line), config.Governance()) {
			if err != nil || len(verdict.Faults)+len(verdict.Breaches) > 0 {
				t.Fatalf("%s: %+v, %v", line, verdict, err)
			}
		}
	})
	if len(endings) != 4 {
		t.Errorf("not every ending was tried: %v", endings)
	}
}
