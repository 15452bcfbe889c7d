// Package cli is the command line of gsd-install. It parses flags, calls the package that does the work (such as edit,
// agents or verify), and prints the result as text or JSON. It decides nothing about agents itself.
//
// Each command is in the file of its name: effort-sync is in effort_sync.go. Subcommands and longer parts of a command
// are in files that start with that name, such as config_get.go and tune_print.go. The list of commands is in root.go.
package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"time"

	"golang.org/x/term"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/store"
	"gsd-install/internal/process"
)

// A world is everything that the program can see of the outside. Tests pass their own to execute.
type world struct {
	workspace.Environment
	stdin          io.Reader
	stdout, stderr io.Writer
	// isInteractive reports whether a person can be asked a question: stdin and stderr are terminals.
	isInteractive bool
	// stamped is the version that a release build sets, or "".
	stamped string
	now     func() time.Time
	// quit ends the program at once, with exit code 0.
	quit func()
	// program returns the path by which this program can be started again.
	program func() (string, error)
	// ancestorArgs returns the arguments of the named program, if that has started this one.
	ancestorArgs func(name string) []string
}

// Main runs the process's command line and returns its exit code. stamped is the version that a release build sets, or
// "".
func Main(stamped string) int {
	paceGC(0)
	dir, _ := os.Getwd() // if this fails, each use of a relative path reports its own error
	return execute(os.Args[1:], world{
		Environment:   workspace.Environment{Disk: store.OSDisk(), Environ: os.Environ(), Dir: dir},
		stdin:         os.Stdin,
		stdout:        os.Stdout,
		stderr:        os.Stderr,
		isInteractive: isTerminal(os.Stdin) && isTerminal(os.Stderr),
		stamped:       stamped,
		program:       executablePath,
		ancestorArgs:  process.AncestorArgs,
		now:           time.Now,
		quit:          func() { os.Exit(0) },
	})
}

// versionOf returns the version to show. That is the stamped one if there is one, or else the module's version, or else
// the commit, or else "dev".
func versionOf(stamped string, readBuildInfo func() (*debug.BuildInfo, bool)) string {
	if stamped != "" {
		return stamped
	}
	info, ok := readBuildInfo()
	if !ok {
		return "dev"
	}
	if version := info.Main.Version; version != "" && version != "(devel)" {
		return version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return "dev"
}

// executablePath returns the path of the running program. If the program was started through a link, it returns the
// link, because a package manager keeps that the same from one version to the next.
func executablePath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	invoked, _ := exec.LookPath(os.Args[0]) // "" if it is not found, which is not the same file as anything
	if isSameFile(executable, invoked) {
		return filepath.Abs(invoked)
	}
	return executable, nil
}

// isSameFile reports whether both paths exist and lead to the same file.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth returns the width of the terminal that stream writes to, or 0 if it is not a terminal.
func terminalWidth(stream io.Writer) (width int) {
	if file, ok := stream.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd())) // fails, and returns no width, if it is not a terminal
	}
	return max(width, 0)
}
