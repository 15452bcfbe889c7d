package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/hosts/host"
	"gsd-install/internal/process"
	"gsd-install/resolver"
)

// A hostRunner is a Runner that runs each trial with a real host, in a fresh copy of the repository.
type hostRunner struct {
	*copies
	commands
	suite        Suite
	host         *host.Host
	surroundings host.Surroundings
	program      string
	// model has all that the trials have in common.
	model host.Trial
	// trees has every spelling of the real repository's folders, the longest first.
	trees []string
	// env is the environment of the setup commands and the checks, and hostEnv is that of the host.
	env, hostEnv []string
	meter        *costMeter
	store        *Store
	// rehearsed has the model that each level went to in its rehearsal.
	rehearsed map[Level]resolver.Model
	// judge compares each answer to a logged task with the one at today.
	judge resolver.Model
	today Level
}

// CheckTask runs the setup commands and the task's check in a fresh copy, without the agent. It returns an error unless
// the setup succeeds, and the check can run and fails.
func (r *hostRunner) CheckTask(ctx context.Context, task Task) error {
	if task.spawn != nil {
		return nil
	}
	return r.inFreshCopy(task, func(p place) error {
		if setup, line := r.setUp(ctx, p, task); setup.hasFailed() {
			return r.suite.errorAt(line, "setup failed: %s", setup)
		}
		switch check := r.shell(ctx, p.dir(), r.env, task.Check, ""); {
		case !check.hasFailed():
			return r.suite.errorAt(task.Line,
				"the check of %s passes with no work done; make it stricter, or give an earlier ref", task.Name)
		case !check.couldRun() || process.CheckShell(task.Check) != nil:
			return r.suite.errorAt(task.Line,
				"the check of %s cannot run: %s; a copy has only committed files, and setup can make others", task.Name, check)
		}
		return nil
	})
}

// setUp runs the file's setup command and then the task's. It also returns the line of the last one that ran.
func (r *hostRunner) setUp(ctx context.Context, p place, task Task) (result commandResult, line int) {
	if result = r.shell(ctx, p.dir(), r.env, r.suite.Setup, ""); result.hasFailed() {
		return result, r.suite.SetupLine
	}
	return r.shell(ctx, p.dir(), r.env, task.Setup, ""), task.Line
}

// RunTrial runs the setup commands, the host and the task's check in a fresh copy.
func (r *hostRunner) RunTrial(ctx context.Context, task Task, trial *Trial, budget float64) error {
	trial.Started = time.Now().UTC().Round(0)
	if trial.Step != "" {
		return r.runJudge(ctx, task, trial, budget)
	}
	return r.inFreshCopy(task, func(p place) error {
		if setup, _ := r.setUp(ctx, p, task); setup.hasFailed() {
			trial.Invalid = "setup failed: " + setup.String()
			return context.Cause(ctx)
		}
		root, err := os.OpenRoot(p.copy())
		if err != nil {
			return err
		}
		defer root.Close()
		if task.spawn != nil {
			if err := errors.Join(r.store.keepTask(task), r.rebuild(root, task.spawn)); err != nil {
				return err
			}
		}
		saved := saveNamedFiles(root, p.start, task)
		answer, err := r.runAgent(ctx, p, task, trial, budget)
		if err != nil || trial.Invalid != "" {
			return err
		}
		if trial.Reason == "" && r.putBack(root, p.start, saved, task) != nil {
			trial.Reason = "it left the check's files so that they cannot be put back"
		}
		if trial.Reason == "" {
			check := r.shell(ctx, p.dir(), r.env, task.Check, answer+"\n")
			if trial.Passed = !check.hasFailed(); !trial.Passed {
				trial.CheckSaid = check.String()
			}
		}
		answer = strings.ReplaceAll(answer, p.copy(), r.treesOf(task)[0])
		return errors.Join(r.store.keepAnswer(trial.Slot, answer), context.Cause(ctx))
	})
}

// putBack restores the files that the check names, and removes those that were added to its tests.
func (r *hostRunner) putBack(root *os.Root, startDir string, saved []savedFile, task Task) error {
	const warning = "the agent changed %s, which the check of %s names, so it was put back first; " +
		"if the task is to change it, list it under may_change"
	for _, file := range saved {
		wasChanged, err := file.restore(root)
		if err != nil {
			return err
		}
		if wasChanged {
			r.warn(fmt.Sprintf(warning, file.path, task.Name))
		}
	}
	for _, path := range addedTests(root, startDir, task, saved) {
		if err := root.Remove(path); err != nil {
			return err
		}
		if !strings.Contains(path, "__pycache__") {
			r.warn(fmt.Sprintf(warning, path, task.Name))
		}
	}
	return nil
}

// treesOf returns the real folders that a task may name, its own first.
func (r *hostRunner) treesOf(task Task) []string {
	if task.spawn == nil {
		return r.trees
	}
	return append([]string{task.spawn.tree}, r.trees...)
}

// trialIn returns the description of a trial for the host.
func (r *hostRunner) trialIn(p place, task Task, level Level, budget float64) host.Trial {
	trial := r.model
	trial.Effort, trial.Model = level.Effort, level.Model
	trial.Prompt = replacePaths(task.Prompt, r.treesOf(task), p.copy())
	trial.Copy, trial.Scratch, trial.Shared, trial.Private = p.copy(), p.scratch(), p.shared(), p.private()
	trial.Dir, trial.ShortTemp = p.dir(), p.shortTemp
	trial.Account = filepath.Join(p.private(), "account")
	trial.Hidden = append(slices.Clip(trial.Hidden), p.all)
	if p.shortTemp != "" {
		trial.Hidden = append(trial.Hidden, filepath.Dir(p.shortTemp))
	}
	trial.Readable = append(slices.Clip(trial.Readable), p.seed)
	if !r.meter.hasOwnPrices {
		trial.Budget = budget
	}
	return trial
}

// runAgent runs the host, and fills in the trial's cost and time. If the agent gave no answer, it also fills in why, as
// Invalid or as Reason.
func (r *hostRunner) runAgent(
	ctx context.Context, p place, task Task, trial *Trial, budget float64,
) (answer string, err error) {
	description := r.trialIn(p, task, trial.Level, budget)
	start := r.host.Trials.Start(r.surroundings, description)
	defer func() { err = errors.Join(err, removeAll(start.Leftovers...)) }()
	if description.Access != host.Unconfined {
		// The user's own caches are out of reach.
		start.Env = append(start.Env, "XDG_CACHE_HOME="+p.scratch(), "GOCACHE="+filepath.Join(p.scratch(), "go"))
	}
	report, outcome, err := r.runHost(ctx, p.dir(), start, trial, budget, func(stdout string) host.Report {
		account, _ := os.ReadFile(description.Account) // there is none before the first request
		return r.host.Trials.Read(stdout, account)
	})
	switch {
	case err != nil:
		return "", err
	case errors.Is(outcome.err, errTimeout) && trial.Cost > 0:
		trial.Reason, trial.TimedOutAfter = outcome.err.Error(), r.timeout.Seconds()
	case errors.Is(outcome.err, errTimeout):
		trial.Invalid = outcome.err.Error() + " to get a first reply, whose cost is unknown"
	case report.Failure != "":
		trial.Reason = report.Failure
	case report.Fault != "" && outcome.hasFailed():
		trial.Invalid = fmt.Sprintf("%s: %s; %s", r.host.Title, report.Fault, outcome)
	case report.Fault != "":
		trial.Invalid = r.host.Title + ": " + report.Fault
	case trial.Cost == 0 && !r.meter.hasOwnPrices:
		return "", errors.New("what a trial cost is unknown, so --max-cost cannot be kept")
	case len(report.Requests) > 0 && r.meter.areOtherModels(r.rehearsed[trial.Level], report.Requests[0].Model):
		trial.Invalid = fmt.Sprintf("%s answered in place of %s", report.Requests[0].Model, r.rehearsed[trial.Level])
	}
	return report.Answer, nil
}

// runHost runs the host until it ends or has spent the budget, and fills in the trial's cost and time. read returns
// the report for what the host has printed.
func (r *hostRunner) runHost(
	ctx context.Context, dir string, start host.Start, trial *Trial, budget float64, read func(string) host.Report,
) (host.Report, commandResult, error) {
	const maxOutputBytes = 64 << 20
	if err := verify.WriteFiles(start.Files); err != nil {
		return host.Report{}, commandResult{}, err
	}
	started := time.Now()
	costOf := func(report host.Report) (float64, error) {
		return r.meter.costOf(r.meter.requestsOf(report, dir, started), report.Cost)
	}
	watched, stop := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	soFar := *trial
	costSoFar := func() (float64, error) {
		cost, err := costOf(read(""))
		if cost > soFar.Cost {
			soFar.Cost = cost
			err = errors.Join(err, r.store.noteRunning(soFar))
		}
		return cost, err
	}
	watching.Go(func() { stop(watchCost(watched, budget, costSoFar)) })
	stdout := &process.Tail{Limit: maxOutputBytes}
	cmd := process.Command(r.program, start.Args)
	cmd.Env = slices.Concat(r.hostEnv, start.Env)
	cmd.Stdout = stdout
	outcome := r.run(watched, cmd, dir, start.Stdin)
	stopErr := context.Cause(watched)
	stop(nil)
	watching.Wait()

	trial.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	report := read(stdout.String())
	var err error
	trial.Cost, err = costOf(report)
	isFinished := report.Fault == "" && report.Failure == "" // its last request may have been the one that was too much
	if report.IsOverBudget && stopErr == nil {
		stopErr = ErrOverBudget
	}
	if isFinished && errors.Is(stopErr, ErrOverBudget) {
		stopErr = nil
	}
	return report, outcome, cmp.Or(err, stopErr)
}

// watchCost returns why a trial must be stopped, or nil once ctx is done. It spends at most a fifth of its time
// looking.
func watchCost(ctx context.Context, budget float64, costSoFar func() (float64, error)) error {
	const shortestPause = 50 * time.Millisecond
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		started := time.Now()
		if cost, err := costSoFar(); err != nil {
			return err
		} else if cost >= budget {
			return ErrOverBudget
		}
		pause = max(shortestPause, 4*time.Since(started))
	}
}
