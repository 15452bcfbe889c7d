package testkit

import (
	"os"
	"os/exec"
	"runtime"
	"testing"
)

// A Reporter is a *testing.T or a *rapid.T.
type Reporter interface {
	Skip(args ...any)
	Helper()
	Fatalf(format string, args ...any)
}

// Symlink creates name as a symbolic link to target. On Windows it skips the test if no link comes of it: that takes a
// privilege there, and Wine reports success and makes nothing.
func Symlink(t Reporter, target, name string) {
	t.Helper()
	err := os.Symlink(target, name)
	if _, missing := os.Lstat(name); runtime.GOOS == "windows" && missing != nil {
		t.Skip("this system makes no links")
	}
	if err != nil {
		t.Fatalf("making a link: %v", err)
	}
}

// NeedGit skips the test on a system without git. Call it before a property, whose cases cannot skip the test around
// them.
func NeedGit(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this test needs git")
	}
}
