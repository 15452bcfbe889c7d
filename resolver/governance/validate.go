package governance

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Verdict is what is wrong with one record.
type Verdict struct {
	Number int // among the input's records, from 1
	Line   int
	// Faults make the record invalid.
	Faults []Fault
	// Breaches go against the contract, though the record's schema lets them through.
	Breaches []Fault
}

// Validate streams a verdict for each record in the input, in flat memory. Input
// that cannot be read, or that holds no record, ends it with an error.
func Validate(name string, input io.Reader, policy resolver.Policy) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		contract, number := recordShape(), 0
		for e, err := range entries(name, input) {
			if err != nil {
				yield(Verdict{}, err)
				return
			}
			number++
			verdict := judge(contract, e, policy)
			verdict.Number = number
			verdict.Line = e.line
			if !yield(verdict, nil) {
				return
			}
		}
		if number == 0 {
			yield(Verdict{}, fmt.Errorf("%s: holds no record; give a JSON object, a list of them, or JSON Lines", name))
		}
	}
}

// A judgement applies each rule whose fields are sound, so one bad field gives one fault.
type judgement struct {
	Verdict
	record  checked
	unsound []Fault
}

func judge(contract *shape, e entry, policy resolver.Policy) Verdict {
	faults := slices.Concat(e.repeated, check(contract, e.value))
	record, isObject := e.value.(map[string]any)
	j := judgement{Verdict: Verdict{Faults: faults}, record: record, unsound: faults}
	if isObject {
		j.checkCount("escalation_count", "escalation_reasons")
		j.checkCount("deescalation_count", "deescalation_reasons")
		j.checkStop()
		j.checkDepthMoves()
		j.checkAuthority()
		j.checkBudget(policy.MaxToolIterations)
	}
	return j.Verdict
}

func (j *judgement) sound(names ...string) bool {
	return !slices.ContainsFunc(j.unsound, func(f Fault) bool { return slices.Contains(names, f.Field) })
}

func (j *judgement) checkCount(count, reasons string) {
	n, listed := j.record.number(count), len(wordList[Signal](j.record, reasons))
	if n != listed && j.sound(count, reasons) {
		j.Faults = append(j.Faults,
			Fault{count, fmt.Sprintf("is %d, but %s lists %d; every move needs its reason", n, reasons, listed)})
	}
}

func (j *judgement) checkStop() {
	if !j.sound("stop_reason", "human_checkpoint_triggered") {
		return
	}
	stop, checkpoint := word[StopReason](j.record, "stop_reason"), j.record.flag("human_checkpoint_triggered")
	breached := !j.record.flag("quality_floor_maintained") && j.sound("quality_floor_maintained")
	if breached && !checkpoint && !slices.Contains(breachStops(), stop) {
		j.Faults = append(
			j.Faults,
			Fault{
				"quality_floor_maintained",
				"a breached floor needs a checkpoint, or a stop_reason of " + either(breachStops()),
			},
		)
	}
	if checkpoint && !slices.Contains(checkpointStops(), stop) {
		j.Faults = append(j.Faults, Fault{"stop_reason", "a checkpoint needs a stop_reason of " + either(checkpointStops())})
	}
}

func (j *judgement) checkDepthMoves() {
	initial, final := word[resolver.Depth](j.record, "initial_effort"), word[resolver.Depth](j.record, "final_effort")
	verb, reasons := "rose", "escalation_reasons"
	if final.Rank() < initial.Rank() {
		verb = "fell"
		reasons = "deescalation_reasons"
	}
	if initial != final && len(wordList[Signal](j.record, reasons)) == 0 &&
		j.sound("initial_effort", "final_effort", reasons) {
		j.Breaches = append(j.Breaches,
			Fault{"final_effort", fmt.Sprintf("the depth %s from %s to %s with no %s", verb, initial, final, reasons)})
	}
}

func (j *judgement) checkAuthority() {
	named := among(needsHuman(), wordList[Signal](j.record, "escalation_reasons"))
	if len(named) > 0 && !j.record.flag("human_checkpoint_triggered") && j.sound("human_checkpoint_triggered") {
		j.Breaches = append(j.Breaches,
			Fault{"human_checkpoint_triggered", fmt.Sprintf("is false, but the reason %s needs a human", named[0])})
	}
}

func (j *judgement) checkBudget(budget int) {
	used := j.record.number("tool_iterations")
	if used > budget && word[StopReason](j.record, "stop_reason") == SufficientQuality {
		j.Breaches = append(
			j.Breaches,
			Fault{
				"tool_iterations",
				fmt.Sprintf("%d is over the budget of %d, yet the stop_reason is %s", used, budget, SufficientQuality),
			},
		)
	}
}

func either[T ~string](words []T) string {
	all := resolver.Strings(words)
	return strings.Join(all[:len(all)-1], ", ") + " or " + all[len(all)-1]
}
