package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"gsd-install/cmd/gsd-install/internal/run"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

type runFlags struct {
	location                     locationFlags
	effort, until, slice, record string
	bins                         []string
	attempts                     int
	dryRun, confirmed            bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run AGENT PROMPT [-- HOST_ARGS...]",
		Short: "Run an agent on a real host, and retry with more effort",
		Long: "Starts a host (" + hostTitles(canLaunch) + `) as one of your agents, with its effort.
A PROMPT of - is read from stdin. This uses your own login and tokens.

An attempt fails when the host or the --until command does. There is one, unless
--attempts, --slice or the config's dynamic_routing allows more. The exit code
is 2 if no attempt passed, and 3 if a human must decide.`,
		Example:           `gsd-install run fixer "Fix the tests" --until "go test ./..." --attempts 3`,
		Args:              checkRunArgs,
		ValidArgsFunction: a.completeAgents(&f.location, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("attempts") && f.attempts < 1 {
				return errors.New("--attempts must be 1 or more")
			}
			return a.run(cmd.Context(), &f, args)
		},
	}
	flags := cmd.Flags()
	flags.Var(stringFlag{value: &f.effort, placeholder: "LEVEL"}, "effort", "use this effort on every attempt")
	flags.Var(stringFlag{value: &f.until, placeholder: "CMD"}, "until",
		"a shell command that exits 0 once the task is done")
	flags.IntVar(&f.attempts, "attempts", 0, "make up to `N` attempts, each with more effort than the last")
	flags.Var(stringFlag{value: &f.slice, placeholder: "FILE"}, "slice",
		"govern the run by this description of the work; see govern decide --help")
	flags.Var(stringFlag{value: &f.record, placeholder: "FILE"}, "record",
		"with --slice, append a record of the run to this log")
	addConfirmedFlag(cmd, &f.confirmed)
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the first attempt's command, and start nothing")
	completeWith(cmd, "effort", resolver.Efforts)
	a.addLaunchFlags(cmd, &f.location, &f.bins)
	setFlagUsage(cmd, "json", "with --dry-run, print the command as JSON")
	return cmd
}

// addLaunchFlags adds the flags that run and tune share, as commands that start one host.
func (a *app) addLaunchFlags(cmd *cobra.Command, location *locationFlags, bins *[]string) {
	addBinFlag(cmd, bins)
	location.addHostFlags(cmd)
	location.addFollowLinksFlag(cmd)
	a.addOutputFlags(cmd)
	setFlagUsage(cmd, "host", "the `HOST` to start (default: the first that has the agent)")
}

// run runs the agent args[0] with the prompt args[1]. The remaining args are passed to the host.
func (a *app) run(ctx context.Context, f *runFlags, args []string) error {
	switch {
	case f.record != "" && f.slice == "":
		return errors.New("--record needs --slice, which describes the work that is recorded")
	case f.attempts > 0 && f.slice != "":
		return errors.New("--attempts and --slice exclude each other; a slice's budget is max_revision_loops")
	case f.slice == "-" && args[1] == "-":
		return errors.New("the prompt and the slice cannot both be stdin; put one in a file")
	}
	ws, err := a.open(&f.location)
	if err != nil {
		return err
	}
	job, err := a.newRunJob(ws, f, args)
	if err != nil {
		return err
	}
	if f.dryRun {
		return a.printFirstAttempt(job)
	}
	log, err := run.OpenRecordLog(ws, f.record)
	if err != nil {
		return err
	}
	a.flushWarnings()
	outcome, runErr := job.Run(ctx)
	logErr := log.AppendAndClose(outcome.Record, job.Agent.Spec)
	if err := errors.Join(runErr, logErr); err != nil {
		return err
	}
	err = a.reportRun(outcome)
	failedOnce := outcome.Ending == run.NeverPassed && outcome.Attempts == 1 && outcome.NoRetryReason == ""
	if failedOnce && f.attempts == 0 && f.slice == "" {
		a.note("--attempts 3 would retry with more effort each time")
	}
	return err
}

// newRunJob returns the job that the flags and arguments describe. It reads the slice and the prompt.
func (a *app) newRunJob(ws *workspace.Workspace, f *runFlags, args []string) (job run.Job, err error) {
	effort, err := parseEffortFlag(f.effort)
	if err != nil {
		return job, err
	}
	programs, err := parseBins(ws, f.bins)
	if err != nil {
		return job, err
	}
	job, err = run.NewJob(ws, args[0], programs)
	if err != nil {
		return job, err
	}
	job.Effort = effort
	job.Until = f.until
	job.Attempts = f.attempts
	job.Extra = args[2:]
	job.Stdout = a.stdout
	job.Stderr = a.stderr
	job.Announce = a.printAttempt
	launcher := job.Host.Launcher
	for _, name := range launcher.OverridingVars() {
		if a.Getenv(name) != "" {
			a.note("%s would beat the effort, so the host does not get it when one is passed", name)
		}
	}
	if f.slice != "" {
		slice, err := a.readSlice(ws, f.slice, f.confirmed)
		if err != nil {
			return job, err
		}
		job.Slice = &slice
	}
	job.Prompt, err = a.readPrompt(args[1])
	return job, err
}

func canLaunch(h *host.Host) bool { return h.Launcher != nil }
