package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gsd-install/internal/process"
	"gsd-install/resolver"
)

// maxInvalidInARow is the number of invalid trials, one after another, that stop a run.
const maxInvalidInARow = 3

// A Job is the trials of one agent on one host.
type Job struct {
	Search
	// MaxCost is the most dollars to spend, counting the Recorded trials.
	MaxCost float64
	// Jobs is the most trials to run at once.
	Jobs int
	// Timeout is how long the agent may take in a trial.
	Timeout time.Duration
	// Judge is the model that compares the answers, if one does.
	Judge resolver.Model
	// Recorded has the trials of earlier runs.
	Recorded []Trial
	Runner
}

// A Runner runs the trials that a job plans.
type Runner interface {
	// CheckTask returns an error unless the task's check can run, and fails when no work has been done.
	CheckTask(ctx context.Context, task Task) error
	// RunTrial runs the trial and fills in its outcome and its cost, whatever ends it. It stops the trial once that has
	// cost the budget, and then returns ErrOverBudget. Any other error is a problem that would affect every later trial.
	// It is called from several goroutines.
	RunTrial(ctx context.Context, task Task, trial *Trial, budget float64) error
	// Close removes everything that the runner has created.
	Close() error
}

var (
	// ErrInterrupted is returned by Job.Run if a signal ended the run.
	ErrInterrupted = errors.New("interrupted")
	// ErrOverBudget is why a trial was stopped that had spent its share of the cap.
	ErrOverBudget = errors.New("it was stopped to keep --max-cost")
)

// Earlier returns those of the recorded trials that belong to this search.
func (j Job) Earlier() (result Result) {
	levels := j.Levels()
	for _, trial := range j.Recorded {
		_, isOurs := j.taskOf(trial.Slot)
		if !isOurs || !slices.Contains(levels, trial.Level) {
			continue
		}
		// What no longer counts as evidence has still been paid for.
		switch {
		case trial.Step != "" && (trial.Judge != j.Judge || trial.Against != j.Today):
			trial.Invalid = "it was asked of another judge, or about another level"
		case trial.TimedOutAfter > 0 && trial.TimedOutAfter < j.Timeout.Seconds():
			trial.Invalid = "it had a shorter --timeout"
		}
		result.Trials = append(result.Trials, trial)
	}
	return result
}

func (j Job) taskOf(slot Slot) (Task, bool) {
	at := slices.IndexFunc(j.Tasks, func(task Task) bool { return task.Name == slot.Task && task.Key == slot.Key })
	if at < 0 {
		return Task{}, false
	}
	return j.Tasks[at], true
}

// Run checks the tasks, runs trials until the search is over or the cap is reached, and closes the runner. After each
// trial it calls finished with the result so far, in which that trial is the last.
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
	p := pool{Job: j, result: j.Earlier(), budgets: map[Slot]float64{}, ended: make(chan ending)}
	if len(j.Find(p.result).Wanted) > 0 && p.result.Total().Cost < j.MaxCost {
		err = j.checkTasks(ctx)
	}
	for {
		if err == nil && ctx.Err() == nil && p.result.Stopped == "" {
			p.startTrials(ctx)
		}
		if len(p.budgets) == 0 {
			break
		}
		// The trials that are running are paid for, so they are awaited and kept even after an error.
		err = errors.Join(err, p.await(finished))
	}
	if finding := j.Find(p.result); finding.Flaw != "" {
		p.result.Stopped = finding.Flaw
	} else if len(finding.Wanted) > 0 && p.result.Stopped == "" && err == nil {
		p.result.Stopped = "--max-cost is reached; to go on from here, run it again with a higher one"
	}
	return p.result, err
}

// checkTasks calls CheckTask for each task that may be given, and returns all the errors.
func (j Job) checkTasks(ctx context.Context) error {
	var errs []error
	for _, task := range j.Tasks[:min(len(j.Tasks), MaxPairs)] {
		if ctx.Err() == nil {
			errs = append(errs, j.CheckTask(ctx, task))
		}
	}
	return errors.Join(errs...)
}

// A pool is a job that is running. The budgets of its running trials never add up to more than is left of the cap.
type pool struct {
	Job
	result        Result
	budgets       map[Slot]float64
	ended         chan ending
	invalidInARow int
}

type ending struct {
	trial Trial
	err   error
}

// startTrials starts as many of the wanted trials as the jobs and the money allow.
func (p *pool) startTrials(ctx context.Context) {
	for _, slot := range p.Find(p.result).Wanted {
		if _, isRunning := p.budgets[slot]; isRunning {
			continue
		}
		budget := p.nextBudget()
		if budget <= 0 {
			return
		}
		p.budgets[slot] = budget
		task, _ := p.taskOf(slot)
		go func() {
			trial := Trial{Slot: slot}
			err := p.RunTrial(ctx, task, &trial, budget)
			p.ended <- ending{trial, err}
		}()
	}
}

// nextBudget returns what one more trial may spend, or 0 if none may start now. The free jobs share the free money.
// When a share is so small that it might cut a trial short, the trials run one at a time, each with all that is left.
func (p *pool) nextBudget() float64 {
	const margin, roundingError = 3, 1e-9
	free := p.MaxCost - p.result.Total().Cost
	for _, budget := range p.budgets {
		free -= budget
	}
	var costliest float64
	for _, trial := range p.result.Trials {
		costliest = max(costliest, trial.Cost)
	}
	freeJobs := p.Jobs - len(p.budgets)
	// While trials fail, one at a time is enough to find out whether they go on failing.
	if freeJobs <= 0 || free < roundingError || p.invalidInARow > 0 && len(p.budgets) > 0 {
		return 0
	}
	if share := free / float64(freeJobs); share >= margin*costliest {
		return share
	}
	if len(p.budgets) > 0 {
		return 0
	}
	return free
}

// await waits for a trial to end, and adds it to the result.
func (p *pool) await(finished func(Result) error) error {
	next := <-p.ended
	delete(p.budgets, next.trial.Slot)
	if next.err != nil {
		next.trial.Invalid = next.err.Error()
	}
	switch {
	case errors.Is(next.err, ErrOverBudget):
		next.err = nil
	case next.trial.Invalid == "":
		p.invalidInARow = 0
	default:
		p.invalidInARow++
	}
	if p.invalidInARow >= maxInvalidInARow {
		p.result.Stopped = fmt.Sprintf("%d trials in a row were invalid; run it again to go on from here", maxInvalidInARow)
	}
	if next.err != nil && next.trial.Cost == 0 {
		return next.err
	}
	p.result.Trials = append(p.result.Trials, next.trial)
	return errors.Join(next.err, finished(p.result))
}
