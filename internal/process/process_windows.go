package process

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Command gives the command that runs a program with these very arguments. A batch file's go through cmd, which would
// act on & and its kin outside quotes, and on % and " anywhere. Those two cannot be passed, and are refused.
func Command(program string, args []string) *exec.Cmd {
	extension := strings.ToLower(filepath.Ext(program))
	if extension != ".cmd" && extension != ".bat" {
		return exec.Command(program, args...)
	}
	words := slices.Concat([]string{program}, args)
	var err error
	for i, word := range words {
		if strings.ContainsAny(word, "%\r\n") || strings.Contains(word, `"`) && strings.ContainsAny(word, "&|<>^()") {
			err = errors.New("a batch file cannot be given this argument safely: " + word + "; pass --bin with the .exe")
		}
		// Backslashes before a quote are doubled for the program that the batch file starts.
		escaped := syscall.EscapeArg(word + " ")
		words[i] = strings.TrimSuffix(escaped, ` "`) + word[len(strings.TrimRight(word, `\`)):] + `"`
	}
	cmd := Shell(strings.Join(words, " "))
	cmd.Err = errors.Join(cmd.Err, err)
	return cmd
}

// Shell gives the command that runs a line of the user's in the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /D /V:OFF /S /C "` + line + `"`}
	return cmd
}

// CheckShell has nothing to do: cmd cannot read a line without running it.
func CheckShell(string) error { return nil }

func isolate(*exec.Cmd) {}

// A group is a program and all that it starts, in a job that ends them when its last handle is closed.
type group struct {
	leader *os.Process
	job    windows.Handle
}

// tie leaves the leader alone in its group if the system refuses a job.
func tie(leader *os.Process) *group {
	g := &group{leader: leader}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return g
	}
	g.job = job
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = leader.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return g
}

// signal kills, since Windows has no signal to forward. Either call fails once there is nothing left to kill.
func (g *group) signal(os.Signal) {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.leader.Kill()
}

func (g *group) release() {
	g.signal(os.Kill)
	_ = windows.CloseHandle(g.job)
}
