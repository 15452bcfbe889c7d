// Package cli turns flags into calls of the workspace, and its answers into text or JSON. It has a file per command,
// and decides nothing about agents.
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
)

// A world is all that the program can see of the outside.
type world struct {
	workspace.Environment
	stdin          io.Reader
	stdout, stderr io.Writer
	version        string
	now            func() time.Time
	// program gives the path by which this program can be started again.
	program func() (string, error)
}

// Main runs the process's command line, and gives its exit code. stamped is a release's version, or empty.
func Main(stamped string) int {
	paceCollector(0)
	dir, _ := os.Getwd() // without one, relative paths fail with their own errors
	return execute(os.Args[1:], world{
		Environment: workspace.Environment{Disk: store.OSDisk(), Environ: os.Environ(), Dir: dir},
		stdin:       os.Stdin,
		stdout:      os.Stdout,
		stderr:      os.Stderr,
		version:     versionOf(stamped, debug.ReadBuildInfo),
		program:     ownPath,
		now:         time.Now,
	})
}

// versionOf falls back on the module's version, and then on the commit.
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

// ownPath prefers the link that the program was started by, which a package manager keeps from version to version.
func ownPath() (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	invoked, _ := exec.LookPath(os.Args[0]) // without one, the two are not the same file
	invokedInfo, invokedErr := os.Stat(invoked)
	if info, err := os.Stat(executable); err == nil && invokedErr == nil && os.SameFile(info, invokedInfo) {
		return filepath.Abs(invoked)
	}
	return executable, nil
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func widthOf(stream io.Writer) (width int) {
	if file, ok := stream.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd())) // what is no terminal has none
	}
	return max(width, 0)
}
