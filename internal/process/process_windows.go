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

// Command returns a command that runs program with exactly these arguments.
//
// The arguments of a batch file pass through cmd.exe, which interprets % anywhere, and & and the other operators
// outside quotes. So each argument is quoted. An argument cannot be passed safely if it has a % or a line break, or
// both a quote and an operator. The command then fails to start.
func Command(program string, args []string) *exec.Cmd {
	extension := strings.ToLower(filepath.Ext(program))
	if extension != ".cmd" && extension != ".bat" {
		return exec.Command(program, args...)
	}
	words := slices.Concat([]string{program}, args)
	var err error
	for i, word := range words {
		mayExposeOperator := strings.Contains(word, `"`) && strings.ContainsAny(word, "&|<>^()")
		if mayExposeOperator || strings.ContainsAny(word, "%\r\n") {
			err = errors.New("a batch file cannot be given this argument safely: " + word + "; pass --bin with the .exe")
		}
		words[i] = quoteAlways(word)
	}
	cmd := Shell(strings.Join(words, " "))
	cmd.Err = errors.Join(cmd.Err, err)
	return cmd
}

// quoteAlways is like syscall.EscapeArg, but adds quotes even to a word that has no space.
func quoteAlways(word string) string {
	// Add a space to force the quotes, and then remove it along with the closing quote.
	unclosed := strings.TrimSuffix(syscall.EscapeArg(word+" "), ` "`)
	// Backslashes before the closing quote must be doubled for the program that the batch file starts.
	trailingBackslashes := word[len(strings.TrimRight(word, `\`)):]
	return unclosed + trailingBackslashes + `"`
}

// Shell returns a command that runs a command line in the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /D /V:OFF /S /C "` + line + `"`}
	return cmd
}

// CheckShell always returns nil, because cmd.exe cannot check a line without running it.
func CheckShell(string) error { return nil }

func isolate(*exec.Cmd) {}

// A group is a program and all its descendants. They are in a job object, which kills them when its last handle is
// closed.
type group struct {
	leader *os.Process
	job    windows.Handle
}

// newGroup puts leader in a new job object. If the system refuses to create one, the group has only the leader.
func newGroup(leader *os.Process) *group {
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

// signal kills the group, because Windows has no signals to forward. It ignores errors, since both calls fail once
// there is nothing left to kill.
func (g *group) signal(os.Signal) {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = g.leader.Kill()
}

// release kills whatever is left of the group, and closes the job object.
func (g *group) release() {
	g.signal(os.Kill)
	_ = windows.CloseHandle(g.job)
}
