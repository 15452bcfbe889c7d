// Package process starts programs so that they, and all that they start, can be stopped.
package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"
)

// grace is how long a program gets between a signal and being killed.
const grace = 5 * time.Second

// Interrupted is the cause of a context that a signal ended.
type Interrupted struct{ Signal os.Signal }

func (i Interrupted) Error() string { return "stopped by a signal (" + i.Signal.String() + ")" }

// Run runs cmd in a process group of its own. When ctx ends, the group gets the
// signal that ended it, or else is killed. Nothing in the group outlives Run,
// even if this program is killed.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	isolate(cmd)
	cmd.WaitDelay = time.Second // for pipes that a stray child holds open
	if err := cmd.Start(); err != nil {
		return err
	}
	group := tie(cmd.Process)
	defer group.release()
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	select {
	case err := <-done:
		if errors.Is(err, exec.ErrWaitDelay) {
			return nil
		}
		return err
	case <-ctx.Done():
	}
	signal := os.Kill
	if interrupted, ok := errors.AsType[Interrupted](context.Cause(ctx)); ok {
		signal = interrupted.Signal
	}
	group.signal(signal)
	killer := time.AfterFunc(grace, func() { group.signal(os.Kill) })
	<-done //nolint:errcheck // the signal is the cause, whatever the program made of it
	killer.Stop()
	return context.Cause(ctx)
}

// Tail keeps the end of what is written to it.
type Tail struct {
	Limit int
	data  []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-t.Limit):]
	return len(p), nil
}

func (t *Tail) String() string { return string(t.data) }

// ShellFoundNothing holds for a shell's exit codes for a program that it cannot start or find. The last is cmd's.
func ShellFoundNothing(code int) bool { return slices.Contains([]int{126, 127, 9009}, code) }
