// Package process runs programs in such a way that they can be stopped together with all their descendants.
package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"
)

// gracePeriod is how long a program has to exit after a signal, before it is killed.
const gracePeriod = 5 * time.Second

// Interrupted is the cause of a context that was canceled by a signal. See [UntilSignal].
type Interrupted struct{ Signal os.Signal }

func (i Interrupted) Error() string { return "stopped by a signal (" + i.Signal.String() + ")" }

// Run runs cmd in a process group of its own, and waits for it. No process in the group outlives Run, even if this
// program is killed.
//
// If ctx ends first, Run stops the group and returns the context's cause. If that cause is [Interrupted], the group
// gets the same signal and a few seconds to exit. Otherwise it is killed at once.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	isolate(cmd)
	cmd.WaitDelay = time.Second // a leftover child may keep the output pipes open
	if err := cmd.Start(); err != nil {
		return err
	}
	group := newGroup(cmd.Process)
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
	killer := time.AfterFunc(gracePeriod, func() { group.signal(os.Kill) })
	<-done //nolint:errcheck // the context's cause is reported, however the program exited
	killer.Stop()
	return context.Cause(ctx)
}

// A Tail is an io.Writer that keeps only the last Limit bytes that were written to it.
type Tail struct {
	Limit int
	data  []byte
}

// Write appends p and drops whatever then exceeds the limit. It never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-t.Limit):]
	return len(p), nil
}

// String returns the bytes that were kept.
func (t *Tail) String() string { return string(t.data) }

// IsCommandNotFound reports whether an exit code means that a shell could not find or start a program. POSIX shells use
// 126 and 127, and cmd.exe uses 9009.
func IsCommandNotFound(code int) bool { return slices.Contains([]int{126, 127, 9009}, code) }
