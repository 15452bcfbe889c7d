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

// A result is what came of running the host or the check once. An empty failure means that it passed.
type result struct {
	failure string
	// feedback is appended to the prompt of the next attempt.
	feedback string
	// whyRetryIsUseless is set for a failure that more effort cannot fix.
	whyRetryIsUseless string
}

// hostCommand returns the arguments and the standard input that start the host for an attempt.
func (j Job) hostCommand(attempt Attempt, feedback string) (args []string, stdin string) {
	call := j.Call
	call.Effort = attempt.Effort.Level
	call.Model = attempt.Model
	call.Prompt = j.Prompt + feedback
	call.Extra = j.Extra
	return j.Host.Launcher.Command(call)
}

// validateCheck returns an error if the check has a syntax error, so that no tokens are spent on attempts that could
// never pass.
func (j Job) validateCheck() error {
	if j.Until == "" {
		return nil
	}
	if err := process.CheckShell(j.Until); err != nil {
		return fmt.Errorf("--until is no valid shell command: %w", err)
	}
	return nil
}

// runAttempt runs the host and, if that succeeds, the check. It returns an error if either could not be started.
func (j Job) runAttempt(ctx context.Context, attempt Attempt, feedback string) (result, error) {
	if j.ProgramErr != nil {
		return result{}, j.ProgramErr
	}
	args, stdin := j.hostCommand(attempt, feedback)
	stdoutTail := &process.Tail{Limit: feedbackBytes}
	stderrTail := &process.Tail{Limit: feedbackBytes}
	cmd := process.Command(j.Program, args)
	cmd.Dir = j.Dir
	cmd.Env = host.LaunchEnv(j.Host, j.HostEnv, attempt.Effort.Level)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = io.MultiWriter(stdoutTail, j.Stdout)
	cmd.Stderr = io.MultiWriter(stderrTail, j.Stderr)
	failure, err := describeExit(j.Host.Program, process.Run(ctx, cmd))
	switch {
	case err != nil:
		return result{}, err
	case failure != "":
		advice, _ := j.Host.Launcher.DiagnoseFailure(stdoutTail.String(), stderrTail.String())
		return result{failure: failure, feedback: feedback, whyRetryIsUseless: advice}, nil
	case j.Until == "":
		return result{}, nil
	}
	return j.runCheck(ctx)
}

// runCheck runs the --until command, and keeps the end of its output as feedback for the next attempt.
func (j Job) runCheck(ctx context.Context) (result, error) {
	tail := &process.Tail{Limit: feedbackBytes}
	cmd := process.Shell(j.Until)
	cmd.Dir = j.Dir
	cmd.Env = j.Env
	cmd.Stdout = io.MultiWriter(tail, j.Stderr)
	cmd.Stderr = cmd.Stdout
	failure, err := describeExit("the --until check", process.Run(ctx, cmd))
	feedback := fmt.Sprintf(
		"\n\nThe last attempt at this task did not pass its check, `%s`. The check's output ended with:\n\n%s",
		j.Until, strings.ToValidUTF8(tail.String(), ""))
	checked := result{failure: failure, feedback: feedback}
	if process.IsCommandNotFound(cmd.ProcessState.ExitCode()) {
		checked.whyRetryIsUseless = "the shell could not run it; fix the --until command"
	}
	return checked, err
}

// describeExit interprets the error from running a program. It returns a failure if the program ran and did not
// succeed, an error if it could not be run, and neither if it succeeded.
func describeExit(program string, runErr error) (failure string, err error) {
	if runErr == nil {
		return "", nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](runErr); ok {
		return fmt.Sprintf("%s failed (%v)", program, exit), nil
	}
	return "", fmt.Errorf("cannot run %s: %w", program, runErr)
}
