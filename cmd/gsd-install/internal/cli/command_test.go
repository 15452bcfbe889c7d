//go:build unix || heavy

package cli

import (
	"os/exec"
	"testing"
	"time"
)

// The tests that need the program as a process of its own, such as to send it a signal, share these.

// command prepares a command line as a process of its own.
func (s *scratch) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gsd-install", args...)
	cmd.Dir, cmd.Env = s.path("work"), s.env
	return cmd
}

// eventually waits until something holds, and fails after a minute.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}
