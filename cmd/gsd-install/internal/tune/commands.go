package tune

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"gsd-install/internal/process"
)

var errTimeout = errors.New("it took longer than the --timeout")

// commands runs the programs of a trial, each for a limited time.
type commands struct{ timeout time.Duration }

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
func (c commands) shell(ctx context.Context, dir string, env []string, line, stdin string) commandResult {
	if line == "" {
		return commandResult{}
	}
	cmd := process.Shell(line)
	cmd.Env = env
	return c.run(ctx, cmd, dir, stdin)
}

func (c commands) run(ctx context.Context, cmd *exec.Cmd, dir, stdin string) commandResult {
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, fmt.Errorf("%w of %s", errTimeout, c.timeout))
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
