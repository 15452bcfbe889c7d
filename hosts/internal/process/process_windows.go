package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(*exec.Cmd) {}

// signalGroup kills the tree, since Windows has no signal to forward.
func signalGroup(leader *os.Process, _ os.Signal) {
	// WithHandle fails once the process is reaped, when its id may be another's.
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
}

// Shell gives the command that runs a line of the user's in the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	return cmd
}
