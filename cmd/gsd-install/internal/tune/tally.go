package tune

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"gsd-install/internal/text"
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
	// Key is the same for the trials of one task, commit and agent.
	Key string `json:"key"`
	Level
	Round  int  `json:"round"`
	Passed bool `json:"passed"`
	// Invalid says why the trial tells nothing of the level, if it does not.
	Invalid string  `json:"invalid,omitempty"`
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
}

// A Tally sums trials.
type Tally struct {
	Trials, Passed, Invalid int
	Cost, Seconds           float64
}

// Valid counts the trials that tell something.
func (t Tally) Valid() int { return t.Trials - t.Invalid }

// A Result is a run's trials, and those that it took from the record.
type Result struct {
	Trials []Trial
	// Stopped says why not every trial ran, if one did not.
	Stopped string
}

// Sum tallies the trials that fit.
func (r Result) Sum(fits func(Trial) bool) (sum Tally) {
	for _, trial := range r.Trials {
		if !fits(trial) {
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

// Total tallies all the trials.
func (r Result) Total() Tally { return r.Sum(func(Trial) bool { return true }) }

// At tallies one level.
func (r Result) At(level Level) Tally { return r.Sum(func(t Trial) bool { return t.Level == level }) }

// Recommend gives the cheapest level that passes at least as often as today's on every task, and of equals the first.
// It says false if today's passes nothing, or lacks a valid trial of some task.
func (r Result) Recommend(tasks []Task, levels []Level, today Level) (best Level, found bool) {
	least := math.Inf(1)
	for _, level := range levels {
		cost, holds := 0.0, r.At(today).Passed > 0
		for _, task := range tasks {
			its, todays := r.valid(task, level), r.valid(task, today)
			holds = holds && its.Trials > 0 && todays.Trials > 0 && its.Passed*todays.Trials >= todays.Passed*its.Trials
			cost += its.Cost / float64(max(its.Trials, 1))
		}
		const rounding = 1e-9
		if holds && cost < least-rounding {
			best, least, found = level, cost, true
		}
	}
	return best, found
}

func (r Result) valid(task Task, level Level) Tally {
	return r.Sum(func(t Trial) bool { return t.Task == task.Name && t.Level == level && t.Invalid == "" })
}

// ReadRecord gives the valid trials of a record, since an invalid one is tried again. A line that a kill cut short is
// passed over.
func ReadRecord(path, content string) (trials []Trial, err error) {
	for i, line := range strings.Split(text.TrimBOM(content), "\n") {
		var trial Trial
		line = strings.TrimSpace(line)
		isWhole := json.Unmarshal([]byte(line), &trial) == nil
		if line != "" && line[0] != '{' || isWhole && trial.Key == "" {
			return nil, fmt.Errorf("%s:%d: is no trial of tune's; give --record a file of its own", path, i+1)
		}
		if isWhole && trial.Invalid == "" {
			trials = append(trials, trial)
		}
	}
	return trials, nil
}
