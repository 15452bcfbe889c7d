//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

const shell = "/bin/sh"

// Command returns a command that runs program with exactly these arguments.
func Command(program string, args []string) *exec.Cmd { return exec.Command(program, args...) }

// Shell returns a command that runs a command line in the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command(shell, "-c", line) }

// CheckShell returns the shell's error message if line has a syntax error. It does not run the line.
func CheckShell(line string) error {
	output, err := exec.Command(shell, "-n", "-c", line).CombinedOutput()
	if err != nil && len(output) > 0 {
		return errors.New(strings.TrimSpace(string(output)))
	}
	return nil
}

// isolate makes cmd start in a new session. A new process group would not be enough: it would be a background group,
// and would be suspended if it touched our terminal.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// A group is a program and all its descendants.
type group struct {
	leader      int
	watchdog    *exec.Cmd
	suspensions chan os.Signal
}

// newGroup returns the group that leader leads, and arranges for it to be suspended, continued and killed along with
// this program. SIGKILL cannot be caught, so a watchdog process waits for its pipe from us to close, and then kills the
// group.
func newGroup(leader *os.Process) *group {
	g := &group{leader: leader.Pid, suspensions: make(chan os.Signal, 2)}
	g.watchdog = startWatchdog(leader.Pid)
	signal.Notify(g.suspensions, syscall.SIGTSTP, syscall.SIGCONT)
	go func() {
		for received := range g.suspensions {
			if received == syscall.SIGCONT {
				g.signal(syscall.SIGCONT)
				continue
			}
			g.signal(syscall.SIGSTOP)
			_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP) // a process may always signal itself
		}
	}()
	return g
}

// startWatchdog starts a process that kills leader's group when this program ends. It returns nil if it cannot.
func startWatchdog(leader int) *exec.Cmd {
	watchdog := exec.Command(shell, "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(leader))
	isolate(watchdog)
	// Nothing is written to the pipe. The Cmd keeps it open until Wait is called or this program ends.
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil
	}
	if err := watchdog.Start(); err != nil {
		return nil
	}
	return watchdog
}

func (g *group) signal(signal os.Signal) {
	if number, ok := signal.(syscall.Signal); ok {
		_ = syscall.Kill(-g.leader, number) // fails only when the group is already gone
	}
}

// release kills whatever is left of the group, and undoes newGroup.
func (g *group) release() {
	signal.Stop(g.suspensions)
	close(g.suspensions)
	g.signal(os.Kill)
	if g.watchdog != nil {
		_ = g.watchdog.Process.Kill() // fails only if it has already exited
		_ = g.watchdog.Wait()         // reports only that it was killed
	}
}
