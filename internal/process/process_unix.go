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

// Command gives the command that runs a program with these very arguments.
func Command(program string, args []string) *exec.Cmd { return exec.Command(program, args...) }

// Shell gives the command that runs a line of the user's in the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command(shell, "-c", line) }

// CheckShell has the shell read a line without running it.
func CheckShell(line string) error {
	if complaint, err := exec.Command(shell, "-n", "-c", line).CombinedOutput(); err != nil && len(complaint) > 0 {
		return errors.New(strings.TrimSpace(string(complaint)))
	}
	return nil
}

// isolate gives the program a session, not only a group: a background group that
// touched our terminal would be suspended.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// A group is a program and all that it starts.
type group struct {
	leader      int
	watchdog    *exec.Cmd
	suspensions chan os.Signal
}

// tie makes the group follow this program when that is suspended, continued or killed. No handler sees a kill, so a
// watchdog waits for its pipe to close.
func tie(leader *os.Process) *group {
	g := &group{leader: leader.Pid, suspensions: make(chan os.Signal, 2)}
	watchdog := exec.Command(shell, "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(leader.Pid))
	isolate(watchdog)
	if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		g.watchdog = watchdog
	}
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

func (g *group) signal(signal os.Signal) {
	if number, ok := signal.(syscall.Signal); ok {
		_ = syscall.Kill(-g.leader, number) // fails only when the group is already gone
	}
}

func (g *group) release() {
	signal.Stop(g.suspensions)
	close(g.suspensions)
	g.signal(os.Kill)
	if g.watchdog != nil {
		_, _ = g.watchdog.Process.Kill(), g.watchdog.Wait() // being killed is its only error
	}
}
