package tune

import (
	"time"

	"gsd-install/resolver"
)

// A Level is an effort on a model. An empty model is the host's choice.
type Level struct {
	Effort resolver.Effort `json:"effort"`
	Model  resolver.Model  `json:"model"`
}

// A Slot names one trial.
type Slot struct {
	Task string `json:"task"`
	// Key is a hash of all else that the outcome depends on: the agent, the task and its commit.
	Key string `json:"key"`
	Level
	// Round counts the times that the task has been given at this level, from 1.
	Round int `json:"round"`
	// Step is empty for a run of the agent.
	Step Step `json:"step,omitempty"`
}

// A Step is a question to the judge about the answer in a slot.
type Step string

// The steps. The first two compare the answer with today's, and the others test the judge with an answer that is empty.
const (
	ShownFirst   Step = "shown_first"
	ShownSecond  Step = "shown_second"
	TestedFirst  Step = "tested_first"
	TestedSecond Step = "tested_second"
)

func (s Slot) at(step Step) Slot {
	s.Step = step
	return s
}

// A Trial is one paid run of the agent or of the judge, and one line of a record.
type Trial struct {
	Slot
	// Passed reports whether the work passed its check or, if it is to be judged, whether the agent finished.
	Passed bool `json:"passed"`
	// Invalid is why the trial says nothing about the level, such as a failure of the host. It is empty for a valid
	// trial.
	Invalid string  `json:"invalid,omitempty"`
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
	// Started tells apart two invalid trials of one slot.
	Started time.Time `json:"started,omitzero"`
	// Judge is the model that answered a Step.
	Judge resolver.Model `json:"judge,omitempty"`
	// Against is the level that was today's when the judge was asked.
	Against Level `json:"against,omitzero"`
	// Worse is the answer that the judge found worse.
	Worse Side `json:"worse,omitempty"`
	// Reason is the judge's reason, or else why the agent failed without a check.
	Reason string `json:"reason,omitempty"`
	// CheckSaid is the end of the output of a check that failed.
	CheckSaid string `json:"check_said,omitempty"`
	// TimedOutAfter is the --timeout in seconds, if the agent ran out of it.
	TimedOutAfter float64 `json:"timed_out_after,omitempty"`
}

// A Side is one of the two answers that the judge is shown.
type Side string

// The sides. ThisAnswer is the one in the trial's own slot.
const (
	ThisAnswer  Side = "this"
	OtherAnswer Side = "other"
	Neither     Side = "neither"
)

// A Tally has the totals of some trials.
type Tally struct {
	Trials, Passed, Invalid int
	Cost, Seconds           float64
	// validCost is the part of Cost that the valid trials have.
	validCost float64
}

// Valid returns the number of trials that are not invalid.
func (t Tally) Valid() int { return t.Trials - t.Invalid }

// CostOfEach returns the mean cost of the valid trials, of which there must be one.
func (t Tally) CostOfEach() float64 { return t.validCost / float64(t.Valid()) }

// A Result has the trials of a run, including those of earlier runs that it went on from.
type Result struct {
	Trials []Trial
	// Stopped is why the run stopped before it had every verdict that it could reach. It is empty if it did not.
	Stopped string
}

// Sum returns the totals of the trials for which include returns true.
func (r Result) Sum(include func(Trial) bool) (sum Tally) {
	for _, trial := range r.Trials {
		if !include(trial) {
			continue
		}
		sum.Trials++
		sum.Cost += trial.Cost
		sum.Seconds += trial.Seconds
		if trial.Invalid != "" {
			sum.Invalid++
			continue
		}
		sum.validCost += trial.Cost
		if trial.Passed {
			sum.Passed++
		}
	}
	return sum
}

// Total returns the totals of all the trials, and of the judge's.
func (r Result) Total() Tally { return r.Sum(func(Trial) bool { return true }) }

// At returns the totals of the agent's trials at one level.
func (r Result) At(level Level) Tally {
	return r.Sum(func(t Trial) bool { return t.Level == level && t.Step == "" })
}

// evidence has the valid trial of each slot that has one.
type evidence map[Slot]Trial

func (r Result) evidence() evidence {
	valid := make(evidence, len(r.Trials))
	for _, trial := range r.Trials {
		if _, isTaken := valid[trial.Slot]; !isTaken && trial.Invalid == "" {
			valid[trial.Slot] = trial
		}
	}
	return valid
}

// lacking returns those of the slots that have no valid trial.
func (e evidence) lacking(slots ...Slot) (missing []Slot) {
	for _, slot := range slots {
		if _, exists := e[slot]; !exists {
			missing = append(missing, slot)
		}
	}
	return missing
}
