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

// maxInvalidAtStart is the number of trials after which a run stops if all of them were invalid.
const maxInvalidAtStart = 3

// A Job is the trials of one agent on one host.
type Job struct {
	Suite
	// Agent is the agent's name.
	Agent string
	// Identity has the host, the name, and the agent's file without its effort. A recorded trial is reused only if it
	// had the same identity.
	Identity string
	// Levels has the levels to try, which include Today. Those of each model are in order from the lowest.
	Levels []Level
	// Today is the level that the agent runs at now.
	Today Level
	// Repeat is the number of times that each task is tried at each level.
	Repeat int
	// MaxCost is the amount in dollars at which no further trial is started.
	MaxCost float64
	// Recorded has the trials of earlier runs, from the --record file.
	Recorded []Trial
	Runner
}

// A Runner runs the trials that a job plans.
type Runner interface {
	// CheckTask returns an error unless the task's check can run, and fails when no work has been done.
	CheckTask(ctx context.Context, task Task) error
	// RunTrial runs the trial and fills in its outcome. It returns an error only for a problem that would affect every
	// later trial too.
	RunTrial(ctx context.Context, task Task, trial *Trial) error
	// Close removes everything that the runner has created.
	Close() error
}

// A Pending is a trial that has yet to run.
type Pending struct {
	Trial
	task Task
}

// Plan returns the trials that are already recorded, and the others in the order in which to run them. The levels take
// turns, so that their results are comparable if the run stops early.
func (j Job) Plan() (done Result, pending []Pending) {
	recorded := map[Trial]Trial{}
	for _, trial := range j.Recorded {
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

// ErrInterrupted is returned by Job.Run if a signal ended the run. The result then has the trials that had finished.
var ErrInterrupted = errors.New("interrupted")

// Run checks the tasks, runs the pending trials and closes the runner. After each trial it calls finished with the
// result so far, in which that trial is the last.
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
	if err := j.checkTasks(ctx, pending); err != nil {
		return result, err
	}
	resumed := len(result.Trials)
	for i, next := range pending {
		if result.Total().Cost >= j.MaxCost {
			result.Stopped = "--max-cost is reached; to go on, raise it and pass the same --record"
			break
		}
		if err := j.RunTrial(ctx, next.task, &next.Trial); err != nil || ctx.Err() != nil {
			return result, err
		}
		result.Trials = append(result.Trials, next.Trial)
		if err := finished(result); err != nil {
			return result, err
		}
		thisRun := Result{Trials: result.Trials[resumed:]}
		if i+1 == min(maxInvalidAtStart, len(pending)) && thisRun.Total().Valid() == 0 {
			result.Stopped = "the first trials were all invalid"
			break
		}
	}
	return result, nil
}

// checkTasks calls CheckTask for each task that has a pending trial, and returns all the errors.
func (j Job) checkTasks(ctx context.Context, pending []Pending) error {
	var errs []error
	for _, task := range j.Tasks {
		if slices.ContainsFunc(pending, func(p Pending) bool { return p.task == task }) && ctx.Err() == nil {
			errs = append(errs, j.CheckTask(ctx, task))
		}
	}
	return errors.Join(errs...)
}
