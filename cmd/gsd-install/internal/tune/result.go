package tune

import (
	"math"

	"gsd-install/resolver"
)

// ThinEvidence is the number of valid trials at a level below which a result may well be chance.
const ThinEvidence = 10

// A Level is an effort on a model. An empty model is the host's choice.
type Level struct {
	Effort resolver.Effort `json:"effort"`
	Model  resolver.Model  `json:"model"`
}

// A Trial is one run of the agent on one task, and one line of a record.
type Trial struct {
	Task string `json:"task"`
	// Key is a hash of the agent's identity, the setup command, and the task's prompt, check and commit.
	Key string `json:"key"`
	Level
	Round  int  `json:"round"`
	Passed bool `json:"passed"`
	// Invalid is why the trial says nothing about the level, such as a failure of the host. It is empty for a valid trial.
	Invalid string  `json:"invalid,omitempty"`
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
}

// A Tally has the totals of some trials.
type Tally struct {
	Trials, Passed, Invalid int
	Cost, Seconds           float64
}

// Valid returns the number of trials that are not invalid.
func (t Tally) Valid() int { return t.Trials - t.Invalid }

// A Result has the trials of a run, including those that it took from the record.
type Result struct {
	Trials []Trial
	// Stopped is why the run stopped before its last trial. It is empty if the run was complete.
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
		} else if trial.Passed {
			sum.Passed++
		}
	}
	return sum
}

// Total returns the totals of all the trials.
func (r Result) Total() Tally { return r.Sum(func(Trial) bool { return true }) }

// At returns the totals of the trials at one level.
func (r Result) At(level Level) Tally { return r.Sum(func(t Trial) bool { return t.Level == level }) }

// Recommend returns the cheapest level that passes every task at least as often as today's level does. Of levels that
// cost the same, it returns the first. It returns false if today's level passes nothing, or has no valid trial of some
// task.
func (r Result) Recommend(tasks []Task, levels []Level, today Level) (best Level, found bool) {
	if r.At(today).Passed == 0 {
		return Level{}, false
	}
	const roundingError = 1e-9
	lowestCost := math.Inf(1)
	for _, level := range levels {
		cost, isAsGood := r.compare(tasks, level, today)
		if isAsGood && cost < lowestCost-roundingError {
			best = level
			lowestCost = cost
			found = true
		}
	}
	return best, found
}

// compare reports whether level passes every task at least as often as today does. If so, it also returns the mean cost
// of running each task once at level. Only valid trials count, and both levels need one of each task.
func (r Result) compare(tasks []Task, level, today Level) (cost float64, isAsGood bool) {
	for _, task := range tasks {
		atLevel := r.validTrials(task, level)
		atToday := r.validTrials(task, today)
		if atLevel.Trials == 0 || atToday.Trials == 0 {
			return 0, false
		}
		// This compares the two pass rates without dividing.
		if atLevel.Passed*atToday.Trials < atToday.Passed*atLevel.Trials {
			return 0, false
		}
		cost += atLevel.Cost / float64(atLevel.Trials)
	}
	return cost, true
}

func (r Result) validTrials(task Task, level Level) Tally {
	return r.Sum(func(t Trial) bool { return t.Task == task.Name && t.Level == level && t.Invalid == "" })
}
