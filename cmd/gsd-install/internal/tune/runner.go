package tune

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gsd-install/hosts/host"
	"gsd-install/internal/process"
)

// A HostRunner is a Runner that runs each trial with a real host, in a fresh copy of the repository. It uses the real
// filesystem, because the programs that it starts do.
type HostRunner struct {
	Suite
	Host    *host.Host
	Program string
	Agent   host.File
	// Extra has the user's own arguments for the host.
	Extra []string
	// Env is the environment of the setup command and the checks, and HostEnv is that of the host.
	Env, HostEnv []string
	// Timeout limits each program that a trial starts: the setup command, the host and the check.
	Timeout time.Duration
	// TempDir is where the copies are made. StartDir is the working directory of every program, relative to a copy.
	TempDir, StartDir string
	// CreateSeed makes a seed, which is the repository that all the copies of one commit are made from. It is called once
	// for each commit.
	CreateSeed func(dir, commit string) error
	// CopySeed makes the copy for one trial.
	CopySeed func(seed, dir string) error
	// CompleteReport fills in the host's report from its logs. Unless it fails, the report that it returns has a cost.
	CompleteReport func(run HostRun) (host.Report, error)

	root   string            // the temporary folder with all seeds and copies
	seeds  map[string]string // the folder of each commit's seed
	copies int               // the number of copies made so far
}

// A HostRun is one run of the host program, and what the host reported about it.
type HostRun struct {
	host.Report
	Level
	Dir     string
	Started time.Time
}

// CheckTask runs the setup command and the task's check in a fresh copy, without the agent. It returns an error unless
// the setup succeeds, and the check can run and fails.
func (r *HostRunner) CheckTask(ctx context.Context, task Task) error {
	return r.inFreshCopy(task, func(dir string) error {
		if setup := r.shell(ctx, dir, r.Setup, ""); setup.hasFailed() {
			return r.errorAt(r.SetupLine, "setup failed: %s", setup)
		}
		switch check := r.shell(ctx, dir, task.Check, ""); {
		case !check.hasFailed():
			return r.errorAt(
				task.Line,
				"the check of %s passes with no work done; make it stricter, or give an earlier ref",
				task.Name,
			)
		case !check.couldRun() || process.CheckShell(task.Check) != nil:
			return r.errorAt(task.Line, "the check of %s cannot run: %s", task.Name, check)
		}
		return nil
	})
}

// RunTrial runs the setup command, the host and the task's check in a fresh copy, and stores the outcome in trial.
func (r *HostRunner) RunTrial(ctx context.Context, task Task, trial *Trial) error {
	return r.inFreshCopy(task, func(dir string) error {
		if setup := r.shell(ctx, dir, r.Setup, ""); setup.hasFailed() {
			trial.Invalid = "setup failed: " + setup.String()
			return nil
		}
		run := HostRun{Level: trial.Level, Dir: dir, Started: time.Now()}
		run.Report = r.start(ctx, run, task.Prompt)
		trial.Seconds = time.Since(run.Started).Round(time.Millisecond).Seconds()
		report, err := r.CompleteReport(run)
		if err != nil {
			return err
		}
		trial.Cost = *report.Cost
		if report.Fault != "" {
			trial.Invalid = r.Host.Title + ": " + report.Fault
		} else {
			trial.Passed = !r.shell(ctx, dir, task.Check, report.Answer+"\n").hasFailed()
		}
		return nil
	})
}

// start runs the host on the prompt, and returns its report.
func (r *HostRunner) start(ctx context.Context, run HostRun, prompt string) host.Report {
	const maxOutputBytes = 64 << 20
	args, stdin := r.Host.Launcher.Command(host.Call{
		Agent:  r.Agent,
		Effort: run.Effort,
		Model:  run.Model,
		Prompt: prompt,
		Extra:  slices.Concat(r.Host.Trials.Args, r.Extra),
	})
	stdout := &process.Tail{Limit: maxOutputBytes}
	cmd := process.Command(r.Program, args)
	cmd.Env = host.LaunchEnv(r.Host, r.HostEnv, run.Effort)
	cmd.Stdout = stdout
	result := r.run(ctx, cmd, run.Dir, stdin)
	report := r.Host.Trials.Read(stdout.String())
	if result.hasFailed() && (report.Fault == "" || report.Cost == nil) {
		if report.Fault != "" {
			report.Fault += "; "
		}
		report.Fault += result.String()
	}
	return report
}

// A commandResult is how a program ended, with the end of its output.
type commandResult struct {
	err    error
	output string
}

func (e commandResult) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%v: %s", e.err, strings.Join(strings.Fields(e.output), " ")), ": ")
}

func (e commandResult) hasFailed() bool { return e.err != nil }

// couldRun reports whether a failed command exited by itself, and was not one that the shell could not find.
func (e commandResult) couldRun() bool {
	exit, hasExited := errors.AsType[*exec.ExitError](e.err)
	return hasExited && !process.IsCommandNotFound(exit.ExitCode())
}

// shell runs a line in the shell. An empty line succeeds.
func (r *HostRunner) shell(ctx context.Context, dir, line, stdin string) commandResult {
	if line == "" {
		return commandResult{}
	}
	cmd := process.Shell(line)
	cmd.Env = r.Env
	return r.run(ctx, cmd, dir, stdin)
}

func (r *HostRunner) run(ctx context.Context, cmd *exec.Cmd, dir, stdin string) commandResult {
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		r.Timeout,
		fmt.Errorf("it took longer than the --timeout of %s", r.Timeout),
	)
	defer cancel()
	output := &process.Tail{Limit: 300}
	cmd.Dir = dir
	cmd.Env = append(slices.Clip(cmd.Env), "PWD="+dir)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = output
	if cmd.Stdout == nil {
		cmd.Stdout = output
	}
	err := process.Run(ctx, cmd)
	return commandResult{err, strings.ToValidUTF8(output.String(), "")}
}
