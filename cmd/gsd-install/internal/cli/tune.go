package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/tune"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

type tuneFlags struct {
	location     locationFlags
	request      tune.Request
	models, bins []string
	repeat       int
	maxCost      float64
	yes, dryRun  bool
}

func (a *app) tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune AGENT --tasks FILE --max-cost DOLLARS [-- HOST_ARGS...]",
		Short: "Find the cheapest level that is good enough for your tasks",
		Long: `Runs the agent on each task at several levels, each time in a fresh copy of this
repository, and changes nothing. It spends your money, so it asks first.
FILE is like this:

  setup: go mod download          # optional; runs in each copy
  tasks:
    - name: find-retry
      prompt: Which function decides whether a request is retried?
      check: grep -q shouldRetry  # exits 0 if good; the answer is on stdin
      ref: main                   # optional; the default is HEAD

The host gets the words after --. A task that edits files needs permission
there: --permission-mode acceptEdits, or --sandbox workspace-write.`,
		Example: "gsd-install tune scout --tasks tasks.yaml --max-cost 5",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			return argsBetween(1, 1, "one agent's name")(cmd, args)
		},
		ValidArgsFunction: a.completeAgents(&f.location, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(); err != nil {
				return usageError(cmd, err)
			}
			f.request.Agent = args[0]
			f.request.Extra = args[1:]
			return a.tune(cmd.Context(), &f)
		},
	}
	flags := cmd.Flags()
	flags.Var(stringFlag{value: &f.request.Tasks, placeholder: "FILE"}, "tasks", "the tasks, each with its check")
	flags.Float64Var(&f.maxCost, "max-cost", 0, "start no trial once so many `DOLLARS` are spent")
	addChoicesFlag(cmd, &f.request.Efforts, "levels", "the levels to try beside today's", resolver.Levels())
	setFlagUsage(cmd, "levels", "`LEVELS` to try beside today's, joined by commas (default: those below it)")
	flags.StringSliceVar(&f.models, "models", nil, "`MODELS` to try beside today's, joined by commas")
	flags.IntVar(&f.repeat, "repeat", 3, "try each task `N` times at each level")
	flags.DurationVar(&f.request.Timeout, "timeout", 15*time.Minute, "how long the host, or a check, may take in a trial")
	flags.Var(stringFlag{value: &f.request.Record, placeholder: "FILE"}, "record",
		"keep each trial in FILE, and resume from it")
	addPricesFlag(cmd, &f.request.PriceFile)
	flags.BoolVar(&f.yes, "yes", false, "start without asking")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the plan, and start nothing")
	a.addLaunchFlags(cmd, &f.location, &f.bins)
	return cmd
}

// check returns an error if a required flag is missing, or if a value is out of range.
func (f *tuneFlags) check() error {
	const maxRepeats = 1000
	hasBudget := f.maxCost > 0 // false for NaN too
	switch {
	case f.request.Tasks == "":
		return errors.New("tune needs --tasks FILE")
	case (!hasBudget && !f.dryRun) || math.IsInf(f.maxCost, 0):
		return errors.New("tune spends money, so it needs --max-cost with an amount in dollars above 0")
	case f.repeat < 1 || f.repeat > maxRepeats:
		return fmt.Errorf("--repeat must be from 1 to %d", maxRepeats)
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
	tuning, err := tune.Prepare(ws, f.request)
	if err != nil {
		return err
	}
	tuning.Repeat = f.repeat
	tuning.MaxCost = f.maxCost
	done, pending := tuning.Plan()
	if f.dryRun {
		return a.printTuningPlan(tuning, len(done.Trials), len(pending))
	}
	if len(pending) > 0 {
		if tuning.ProgramErr != nil {
			return tuning.ProgramErr
		}
		if err := a.confirmPlan(describeTuningPlan(tuning, len(done.Trials), len(pending)), f.yes); err != nil {
			return err
		}
	}
	log, err := run.OpenRecordLog(ws, f.request.Record)
	if err != nil {
		return err
	}
	result, err := tuning.Run(ctx, func(soFar tune.Result) error {
		a.printTrialProgress(soFar, len(done.Trials)+len(pending))
		return log.Append(text.JSON(soFar.Trials[len(soFar.Trials)-1]))
	})
	a.progress("")
	closeErr := log.Close()
	return a.reportTuning(ws, tuning, result, errors.Join(err, closeErr))
}

// confirmPlan prints the plan and asks whether to start, unless the user has already agreed with --yes. It returns an
// error if the trials must not start.
func (a *app) confirmPlan(plan string, hasAgreed bool) error {
	if !hasAgreed || !a.quiet {
		a.logf("%s", plan)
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
	tuning tune.Tuning,
	result tune.Result,
	runErr error,
) error {
	interrupted := errors.Is(runErr, tune.ErrInterrupted)
	if runErr != nil && !interrupted && len(result.Trials) == 0 {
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
