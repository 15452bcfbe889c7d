package tune

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"gsd-install/internal/process"
	"gsd-install/internal/text"
)

// fewInvalid is how many trials may be invalid, with no valid one among them, before a run stops.
const fewInvalid = 3

// A Job is the trials of one agent on one host.
type Job struct {
	Suite
	// Agent is the name, and Identity differs for any two agents that could work differently at one level.
	Agent, Identity string
	// Levels has Today, and goes from the lowest up.
	Levels  []Level
	Today   Level
	Repeat  int
	MaxCost float64
	// Earlier has the trials of the record.
	Earlier []Trial
	Bench
}

// A Bench carries out what a job plans.
type Bench interface {
	// Rehearse fails unless the task's check, with no work done, runs and does not pass.
	Rehearse(ctx context.Context, task Task) error
	// Try fills in how the trial went. It fails where no later trial could go better.
	Try(ctx context.Context, task Task, trial *Trial) error
	// Close removes all that the bench has made.
	Close() error
}

// A Pending is a trial that has yet to run.
type Pending struct {
	Trial
	task Task
}

// Plan gives the trials that the record has, and the others in their order. Levels take turns, so that a stop leaves
// them comparable.
func (j Job) Plan() (done Result, pending []Pending) {
	recorded := map[Trial]Trial{}
	for _, trial := range j.Earlier {
		recorded[Trial{Task: trial.Task, Key: trial.Key, Level: trial.Level, Round: trial.Round}] = trial
	}
	for round := 1; round <= j.Repeat; round++ {
		for _, task := range j.Tasks {
			sum := sha256.Sum256(text.JSON([]string{j.Identity, j.Setup, task.Prompt, task.Check, task.Commit}))
			for _, level := range j.Levels {
				trial := Trial{Task: task.Name, Key: hex.EncodeToString(sum[:8]), Level: level, Round: round}
				if earlier, isRecorded := recorded[trial]; isRecorded {
					done.Trials = append(done.Trials, earlier)
				} else {
					pending = append(pending, Pending{trial, task})
				}
			}
		}
	}
	return done, pending
}

// ErrInterrupted says that a signal ended the run. Its result has the trials that had finished.
var ErrInterrupted = errors.New("interrupted")

// Run tells finished of each trial, which is then the result's last.
func (j Job) Run(ctx context.Context, finished func(Result) error) (result Result, err error) {
	ctx, release := process.UntilSignal(ctx)
	defer release()
	defer func() {
		if ctx.Err() != nil {
			result.Stopped = "it was interrupted"
			err = ErrInterrupted
		}
		err = errors.Join(err, j.Close())
	}()
	result, pending := j.Plan()
	if err := j.rehearse(ctx, pending); err != nil {
		return result, err
	}
	resumed := len(result.Trials)
	for i, next := range pending {
		if result.Total().Cost >= j.MaxCost {
			result.Stopped = "--max-cost is reached; to go on, raise it and pass the same --record"
			break
		}
		if err := j.Try(ctx, next.task, &next.Trial); err != nil || ctx.Err() != nil {
			return result, err
		}
		result.Trials = append(result.Trials, next.Trial)
		if err := finished(result); err != nil {
			return result, err
		}
		if i+1 == min(fewInvalid, len(pending)) && (Result{Trials: result.Trials[resumed:]}).Total().Valid() == 0 {
			result.Stopped = "the first trials were all invalid"
			break
		}
	}
	return result, nil
}

func (j Job) rehearse(ctx context.Context, pending []Pending) error {
	var faults []error
	for _, task := range j.Tasks {
		if slices.ContainsFunc(pending, func(p Pending) bool { return p.task == task }) && ctx.Err() == nil {
			faults = append(faults, j.Rehearse(ctx, task))
		}
	}
	return errors.Join(faults...)
}
