package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/tune"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/process"
	"gsd-install/resolver"
)

type tuneFlags struct {
	location     locationFlags
	request      tune.Request
	models, bins []string
	repeat, jobs int
	since, judge string
	maxCost      float64
	yes, dryRun  bool
}

func (a *app) tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune AGENT --max-cost DOLLARS [--tasks FILE] [-- ARGS...]",
		Short: "Find the cheapest level that is good enough for your tasks",
		Long: `Runs the agent on each task at today's level and at cheaper ones, each time in a
fresh copy of this repository, and changes nothing. It spends your money, so it
asks first. A rerun goes on from the trials that you have paid for.

With no --tasks, it takes the agent's past tasks from the host's logs, and a
model compares the answers. With --tasks, your checks decide. FILE is like this:
  setup: go mod download          # optional; runs in each copy
  tasks:
    - name: find-retry
      prompt: Which function decides whether a request is retried?
      check: grep -q shouldRetry  # exits 0 if good; the answer is on stdin

The agent can reach only its copy. With --unconfined it has your permissions,
and the host gets the ARGS.`,
		Example: "gsd-install tune Explore --models haiku --max-cost 10",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return argsBetween(1, 1, "one agent's name")(cmd, args)
		},
		ValidArgsFunction: a.completeAgents(&f.location, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd); err != nil {
				return usageError(cmd, err)
			}
			if f.request.Tasks == "" && !cmd.Flags().Changed("jobs") {
				f.jobs = 4 // there is no check, and so no port or file that trials could share
			}
			f.request.Judge = resolver.Model(strings.TrimSpace(f.judge))
			f.request.Agent = args[0]
			f.request.Extra = args[1:]
			return a.tune(cmd.Context(), &f)
		},
	}
	flags := cmd.Flags()
	flags.Var(stringFlag{value: &f.request.Tasks, placeholder: "FILE"}, "tasks", "the tasks, each with its check")
	flags.Float64Var(&f.maxCost, "max-cost", 0, "stop once so many `DOLLARS` are spent")
	addChoicesFlag(cmd, &f.request.Efforts, "levels", "the levels to try beside today's", resolver.Levels())
	setFlagUsage(cmd, "levels", "`LEVELS` to try beside today's, joined by commas (default: those below it)")
	flags.StringSliceVar(&f.models, "models", nil, "`MODELS` to try beside today's, joined by commas")
	flags.IntVar(&f.repeat, "repeat", 0, "give a task at most `N` times at each level")
	flags.IntVar(&f.jobs, "jobs", 1, "run up to `N` trials at once; with no --tasks, 4")
	flags.Var(stringFlag{value: &f.judge, placeholder: "MODEL"}, "judge", "the model that compares the answers")
	flags.BoolVar(&f.request.IsUnconfined, "unconfined", false, "give the agent your own permissions")
	flags.DurationVar(&f.request.Timeout, "timeout", 15*time.Minute, "how long the host, or a check, may take in a trial")
	flags.Var(stringFlag{value: &f.request.Record, placeholder: "FILE"}, "record",
		"keep each trial in FILE too, and resume from it")
	f.since = fmt.Sprint(tune.DefaultDays, "d")
	flags.Var(stringFlag{value: &f.since, placeholder: "WHEN"}, "since", "look at the logs from a date or a span ago")
	addPricesFlag(cmd, &f.request.PriceFile)
	flags.BoolVar(&f.yes, "yes", false, "start without asking")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the plan, and start nothing")
	a.addLaunchFlags(cmd, &f.location, &f.bins)
	return cmd
}

// check returns an error if a required flag is missing, or if a value is out of range.
func (f *tuneFlags) check(cmd *cobra.Command) error {
	const maxRepeats, maxJobs = 1000, 32
	hasBudget := f.maxCost > 0 // false for NaN too
	switch {
	case f.request.Tasks == "" && f.request.IsUnconfined:
		return errors.New("a task from the logs is always confined; --unconfined needs --tasks FILE")
	case f.request.Tasks != "" && f.judge != "":
		return errors.New("with --tasks the checks decide, so leave out --judge")
	case !hasBudget && (!f.dryRun || cmd.Flags().Changed("max-cost")) || math.IsInf(f.maxCost, 0):
		return errors.New("tune spends money, so it needs --max-cost with an amount in dollars above 0")
	case f.repeat < 1 && cmd.Flags().Changed("repeat") || f.repeat > maxRepeats:
		return fmt.Errorf("--repeat must be from 1 to %d", maxRepeats)
	case f.jobs < 1 || f.jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	case f.request.Timeout <= 0:
		return errors.New("--timeout must be above 0, as in 10m")
	}
	return nil
}

func (a *app) tune(ctx context.Context, f *tuneFlags) error {
	ws, err := a.open(&f.location)
	if err != nil {
		return err
	}
	f.request.Programs, err = parseBins(ws, f.bins)
	if err != nil {
		return err
	}
	for _, model := range f.models {
		f.request.Models = append(f.request.Models, resolver.Model(strings.TrimSpace(model)))
	}
	var printing sync.Mutex // trials warn from their own goroutines
	f.request.Warn = func(message string) {
		printing.Lock()
		defer printing.Unlock()
		a.progress("")
		a.warn(message)
	}
	if f.request.Since, _, err = parseWhen(f.since, time.Now()); err != nil {
		return fmt.Errorf("--since: %w", err)
	}
	tuning, err := tune.Prepare(ws, f.request)
	if err != nil {
		return err
	}
	tuning.Rounds, tuning.MaxCost, tuning.Jobs = f.repeat, f.maxCost, f.jobs
	if f.dryRun {
		return a.printTuningPlan(tuning)
	}
	if err := a.agreeOnTuning(ctx, ws, tuning, f.yes); err != nil {
		return err
	}
	if err := tuning.Store.Open(ws); err != nil {
		return errors.Join(err, tuning.Store.Close())
	}
	result, err := tuning.Run(ctx, func(soFar tune.Result) error {
		printing.Lock()
		defer printing.Unlock()
		a.printTrialProgress(tuning, soFar)
		return tuning.Store.Append(soFar.Trials[len(soFar.Trials)-1])
	})
	a.progress("")
	return a.reportTuning(ws, tuning, result, errors.Join(err, tuning.Store.Close()))
}

// agreeOnTuning rehearses the levels and asks whether to start, unless there is nothing left to run.
func (a *app) agreeOnTuning(ctx context.Context, ws *workspace.Workspace, tuning *tune.Tuning, hasAgreed bool) error {
	if len(tuning.Find(tuning.Earlier()).Wanted) == 0 {
		return nil
	}
	if tuning.ProgramErr != nil {
		return tuning.ProgramErr
	}
	ctx, release := process.UntilSignal(ctx)
	a.progress("rehearsing the levels")
	err := tuning.Rehearse(ctx, ws)
	a.progress("")
	wasInterrupted := ctx.Err() != nil
	release()
	if wasInterrupted {
		return exitInterrupted
	}
	if err != nil {
		return err
	}
	ws.OnAlert() // the warnings must be seen before the question
	return a.confirmPlan(describeTuningPlan(tuning), hasAgreed)
}

// confirmPlan prints the plan and asks whether to start, unless the user has already agreed with --yes. It returns an
// error if the trials must not start.
func (a *app) confirmPlan(plan []string, hasAgreed bool) error {
	if !hasAgreed || !a.quiet {
		for _, line := range plan {
			a.logf("%s", line)
		}
	}
	if hasAgreed {
		return nil
	}
	if !isTerminal(a.stdin) {
		return errors.New("nothing was started, because there is no terminal to ask on; pass --yes")
	}
	if !a.confirm("Start?") {
		return errors.New("nothing was started; --dry-run only shows the plan")
	}
	return nil
}

// reportTuning prints the result, and returns the command's error or exit code. The trials that finished are printed
// even if runErr ended the tuning early, because the user has paid for them.
func (a *app) reportTuning(
	ws *workspace.Workspace,
	tuning *tune.Tuning,
	result tune.Result,
	runErr error,
) error {
	interrupted := errors.Is(runErr, tune.ErrInterrupted)
	if runErr != nil && !interrupted && len(result.Trials) == len(tuning.Earlier().Trials) {
		return runErr
	}
	if runErr != nil {
		result.Stopped = cmp.Or(result.Stopped, runErr.Error())
	}
	err := a.printTuning(ws, tuning, result)
	if interrupted {
		return exitInterrupted
	}
	if err != nil {
		return err
	}
	return exitDiffersIf(result.Stopped != "")
}
