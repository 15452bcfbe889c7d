//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the program a session, not only a group: a background group that
// touched our terminal would be suspended.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func signalGroup(leader *os.Process, signal os.Signal) {
	if number, ok := signal.(syscall.Signal); ok {
		_ = syscall.Kill(-leader.Pid, number) // fails only when the group is already gone
	}
}

// Shell gives the command that runs a line of the user's in the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
