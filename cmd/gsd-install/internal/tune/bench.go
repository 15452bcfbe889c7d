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

// A HostBench runs each trial with a real host, in a fresh copy of the repository. It works on the real disk, since
// real programs do.
type HostBench struct {
	Suite
	Host    *host.Host
	Program string
	Agent   host.File
	// Extra has the user's own arguments for the host.
	Extra []string
	// Env is that of the setup and the checks.
	Env, HostEnv []string
	// Timeout bounds the host, and each command, in a trial.
	Timeout time.Duration
	// TempDir is where the copies go. Start is the folder, within a copy, that everything starts in.
	TempDir, Start string
	// Seed prepares a commit in a folder, once, and Plant makes a copy of that.
	Seed  func(dir, commit string) error
	Plant func(seed, dir string) error
	// Settle completes a host's report from its logs, with a cost at least.
	Settle func(run Run) (host.Report, error)

	root   string
	seeds  map[string]string
	copies int
}

// A Run is one start of the host.
type Run struct {
	host.Report
	Level
	Dir     string
	Started time.Time
}

// Rehearse is Bench's.
func (b *HostBench) Rehearse(ctx context.Context, task Task) error {
	return b.inACopy(task, func(dir string) error {
		if setup := b.shell(ctx, dir, b.Setup, ""); setup.hasFailed() {
			return b.Fault(b.SetupLine, "setup failed: %s", setup)
		}
		switch check := b.shell(ctx, dir, task.Check, ""); {
		case !check.hasFailed():
			return b.Fault(
				task.Line,
				"the check of %s passes with no work done; make it stricter, or give an earlier ref",
				task.Name,
			)
		case !check.hasRun() || process.CheckShell(task.Check) != nil:
			return b.Fault(task.Line, "the check of %s cannot run: %s", task.Name, check)
		}
		return nil
	})
}

// Try is Bench's.
func (b *HostBench) Try(ctx context.Context, task Task, trial *Trial) error {
	return b.inACopy(task, func(dir string) error {
		if setup := b.shell(ctx, dir, b.Setup, ""); setup.hasFailed() {
			trial.Invalid = "setup failed: " + setup.String()
			return nil
		}
		run := Run{Level: trial.Level, Dir: dir, Started: time.Now()}
		run.Report = b.start(ctx, run, task.Prompt)
		trial.Seconds = time.Since(run.Started).Round(time.Millisecond).Seconds()
		report, err := b.Settle(run)
		if err != nil {
			return err
		}
		trial.Cost = *report.Cost
		if report.Fault != "" {
			trial.Invalid = b.Host.Title + ": " + report.Fault
		} else {
			trial.Passed = !b.shell(ctx, dir, task.Check, report.Answer+"\n").hasFailed()
		}
		return nil
	})
}

func (b *HostBench) start(ctx context.Context, run Run, prompt string) host.Report {
	const mostBytes = 64 << 20
	parts := b.Host
	args, stdin := parts.Launcher.Command(host.Call{
		Agent:  b.Agent,
		Effort: run.Effort,
		Model:  run.Model,
		Prompt: prompt,
		Extra:  slices.Concat(parts.Trials.Args, b.Extra),
	})
	stdout := &process.Tail{Limit: mostBytes}
	cmd := process.Command(b.Program, args)
	cmd.Env = host.LaunchEnv(b.Host, b.HostEnv, run.Effort)
	cmd.Stdout = stdout
	ended := b.run(ctx, cmd, run.Dir, stdin)
	report := parts.Trials.Read(stdout.String())
	if ended.hasFailed() && (report.Fault == "" || report.Cost == nil) {
		report.Fault = strings.TrimPrefix(report.Fault+"; "+ended.String(), "; ")
	}
	return report
}

// An ending is how a program ended, with the last that it said.
type ending struct {
	err  error
	said string
}

func (e ending) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%v: %s", e.err, strings.Join(strings.Fields(e.said), " ")), ": ")
}

func (e ending) hasFailed() bool { return e.err != nil }

func (e ending) hasRun() bool {
	exit, hasExited := errors.AsType[*exec.ExitError](e.err)
	return hasExited && !process.ShellFoundNothing(exit.ExitCode())
}

func (b *HostBench) shell(ctx context.Context, dir, line, stdin string) ending {
	if line == "" {
		return ending{}
	}
	cmd := process.Shell(line)
	cmd.Env = b.Env
	return b.run(ctx, cmd, dir, stdin)
}

func (b *HostBench) run(ctx context.Context, cmd *exec.Cmd, dir, stdin string) ending {
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		b.Timeout,
		fmt.Errorf("it took longer than the --timeout of %s", b.Timeout),
	)
	defer cancel()
	said := &process.Tail{Limit: 300}
	cmd.Dir = dir
	cmd.Env = append(slices.Clip(cmd.Env), "PWD="+dir)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = said
	if cmd.Stdout == nil {
		cmd.Stdout = said
	}
	err := process.Run(ctx, cmd)
	return ending{err, strings.ToValidUTF8(said.String(), "")}
}
