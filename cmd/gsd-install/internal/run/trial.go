package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/process"
)

// feedbackBytes is how much of a failed check's output the next attempt is shown.
const feedbackBytes = 8 << 10

// A trial is how one start of the host, or of the check, came out. The zero value is a pass.
type trial struct {
	failure  string
	feedback string // for the next prompt
	hopeless string
}

func (t trial) into(outcome Outcome) Outcome {
	outcome.Failure = t.failure
	outcome.Hopeless = t.hopeless
	return outcome
}

func (j Job) launch(attempt Attempt, feedback string) (args []string, stdin string) {
	return j.Host.Launcher.Command(host.Call{
		Agent:  j.File,
		Effort: attempt.Effort.Level,
		Model:  attempt.Model,
		Prompt: j.Prompt + feedback,
		Extra:  j.Extra,
	})
}

// checkSyntax refuses a check that could never pass, before any host is paid for.
func (j Job) checkSyntax() error {
	if j.Until == "" {
		return nil
	}
	if err := process.CheckShell(j.Until); err != nil {
		return fmt.Errorf("--until is no valid shell command: %w", err)
	}
	return nil
}

// try starts the host and, if that passes, the check.
func (j Job) try(ctx context.Context, attempt Attempt, feedback string) (trial, error) {
	if j.Missing != nil {
		return trial{}, j.Missing
	}
	args, stdin := j.launch(attempt, feedback)
	complaint := &process.Tail{Limit: feedbackBytes}
	h := process.Command(j.Program, args)
	h.Dir = j.Dir
	h.Env = host.LaunchEnv(j.Host, j.HostEnv, attempt.Effort.Level)
	h.Stdin = strings.NewReader(stdin)
	h.Stdout = j.Stdout
	h.Stderr = io.MultiWriter(complaint, j.Stderr)
	failure, err := failureOf(j.Host.Program, process.Run(ctx, h))
	switch {
	case err != nil:
		return trial{}, err
	case failure != "":
		advice, _ := j.Host.Launcher.Mistake(complaint.String())
		return trial{failure: failure, feedback: feedback, hopeless: advice}, nil
	case j.Until == "":
		return trial{}, nil
	}
	return j.check(ctx)
}

func (j Job) check(ctx context.Context) (trial, error) {
	tail := &process.Tail{Limit: feedbackBytes}
	check := process.Shell(j.Until)
	check.Dir = j.Dir
	check.Env = j.Env
	check.Stdout = io.MultiWriter(tail, j.Stderr)
	check.Stderr = check.Stdout
	failure, err := failureOf("the --until check", process.Run(ctx, check))
	result := trial{failure: failure, feedback: fmt.Sprintf(
		"\n\nThe last attempt at this task did not pass its check, `%s`. The check's output ended with:\n\n%s",
		j.Until, strings.ToValidUTF8(tail.String(), ""))}
	if process.ShellFoundNothing(check.ProcessState.ExitCode()) {
		result.hopeless = "the shell could not run it; mend the --until command"
	}
	return result, err
}

func failureOf(what string, err error) (string, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Sprintf("%s failed (%v)", what, exit), nil
	} else if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", what, err)
	}
	return "", nil
}
