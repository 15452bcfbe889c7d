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
	// Breaches are violations of the contract that the record's schema allows.
	Breaches []Fault
}

// Validate returns an iterator over the verdict for each record in input. Its memory use does not grow with the input.
// It ends with an error if the input cannot be read or has no record.
func Validate(name string, input io.Reader, policy resolver.Policy) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		contract := recordShape()
		number := 0
		for e, err := range entries(name, input) {
			if err != nil {
				yield(Verdict{}, err)
				return
			}
			number++
			verdict := validateRecord(contract, e, policy)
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

// A recordChecker applies the rules that involve several fields. It skips a rule if one of those fields has failed the
// schema, so that one bad field causes only one fault.
type recordChecker struct {
	Verdict
	record       jsonObject
	schemaFaults []Fault
}

func validateRecord(contract *shape, e entry, policy resolver.Policy) Verdict {
	faults := slices.Concat(e.repeated, check(contract, e.value))
	record, isObject := e.value.(map[string]any)
	c := recordChecker{Verdict: Verdict{Faults: faults}, record: record, schemaFaults: faults}
	if isObject {
		c.checkCount("escalation_count", "escalation_reasons")
		c.checkCount("deescalation_count", "deescalation_reasons")
		c.checkStop()
		c.checkDepthMoves()
		c.checkAuthority()
		c.checkBudget(policy.MaxToolIterations)
	}
	return c.Verdict
}

// areValid reports whether all the named fields have passed the schema.
func (c *recordChecker) areValid(names ...string) bool {
	return !slices.ContainsFunc(c.schemaFaults, func(f Fault) bool { return slices.Contains(names, f.Field) })
}

func (c *recordChecker) checkCount(count, reasons string) {
	n := c.record.number(count)
	listed := len(stringsField[Signal](c.record, reasons))
	if n != listed && c.areValid(count, reasons) {
		c.Faults = append(c.Faults,
			Fault{count, fmt.Sprintf("is %d, but %s lists %d; every move needs its reason", n, reasons, listed)})
	}
}

func (c *recordChecker) checkStop() {
	if !c.areValid("stop_reason", "human_checkpoint_triggered") {
		return
	}
	stop := stringField[StopReason](c.record, "stop_reason")
	checkpoint := c.record.flag("human_checkpoint_triggered")
	breached := !c.record.flag("quality_floor_maintained") && c.areValid("quality_floor_maintained")
	if breached && !checkpoint && !slices.Contains(breachStops(), stop) {
		c.Faults = append(
			c.Faults,
			Fault{
				"quality_floor_maintained",
				"a breached floor needs a checkpoint, or a stop_reason of " + joinWithOr(breachStops()),
			},
		)
	}
	if checkpoint && !slices.Contains(checkpointStops(), stop) {
		c.Faults = append(
			c.Faults,
			Fault{"stop_reason", "a checkpoint needs a stop_reason of " + joinWithOr(checkpointStops())},
		)
	}
}

func (c *recordChecker) checkDepthMoves() {
	initial := stringField[resolver.Depth](c.record, "initial_effort")
	final := stringField[resolver.Depth](c.record, "final_effort")
	verb, reasons := "rose", "escalation_reasons"
	if final.Rank() < initial.Rank() {
		verb = "fell"
		reasons = "deescalation_reasons"
	}
	hasReason := len(stringsField[Signal](c.record, reasons)) > 0
	if initial != final && !hasReason && c.areValid("initial_effort", "final_effort", reasons) {
		c.Breaches = append(c.Breaches,
			Fault{"final_effort", fmt.Sprintf("the depth %s from %s to %s with no %s", verb, initial, final, reasons)})
	}
}

func (c *recordChecker) checkAuthority() {
	named := presentIn(needsHuman(), stringsField[Signal](c.record, "escalation_reasons"))
	if len(named) > 0 && !c.record.flag("human_checkpoint_triggered") && c.areValid("human_checkpoint_triggered") {
		c.Breaches = append(c.Breaches,
			Fault{"human_checkpoint_triggered", fmt.Sprintf("is false, but the reason %s needs a human", named[0])})
	}
}

func (c *recordChecker) checkBudget(budget int) {
	used := c.record.number("tool_iterations")
	if used > budget && stringField[StopReason](c.record, "stop_reason") == SufficientQuality {
		c.Breaches = append(
			c.Breaches,
			Fault{
				"tool_iterations",
				fmt.Sprintf("%d is over the budget of %d, yet the stop_reason is %s", used, budget, SufficientQuality),
			},
		)
	}
}

// joinWithOr returns "a, b or c". It needs at least two values.
func joinWithOr[T ~string](values []T) string {
	all := resolver.Strings(values)
	return strings.Join(all[:len(all)-1], ", ") + " or " + all[len(all)-1]
}
