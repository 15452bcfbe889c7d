//go:build heavy

package cli

import (
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
)

// A dyingFs accepts a fixed number of changes and then fails, as if the program were killed.
type dyingFs struct {
	afero.OsFs
	left *atomic.Int64
}

func (d dyingFs) unlessDead(change func() error) error {
	if d.left.Add(-1) < 0 {
		return syscall.EIO
	}
	return change()
}

func (d dyingFs) Rename(from, to string) error {
	return d.unlessDead(func() error { return os.Rename(from, to) })
}

func (d dyingFs) RemoveAll(name string) error {
	return d.unlessDead(func() error { return os.RemoveAll(name) })
}

func (d dyingFs) Remove(name string) error {
	return d.unlessDead(func() error { return os.Remove(name) })
}

func (d dyingFs) MkdirAll(name string, mode os.FileMode) error {
	return d.unlessDead(func() error { return os.MkdirAll(name, mode) })
}

func (d dyingFs) OpenFile(name string, flags int, mode os.FileMode) (afero.File, error) {
	if flags&os.O_CREATE != 0 && d.left.Add(-1) < 0 {
		return nil, syscall.EIO
	}
	return d.OsFs.OpenFile(name, flags, mode)
}

func TestACommandThatDiesAtAnyChangeCanBeUndone(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"set mine low", "install --force --templates t --host claude,gemini",
		"live on --codex"} {
		for changes, survived := int64(0), false; !survived; changes++ {
			s := newScratch(t)
			s.template("mine", "")
			s.write(claudeAgents+"mine.md", agentTemplate("mine", "effort: high\n"))
			before, dying := s.tree(), dyingFs{left: &atomic.Int64{}}
			dying.left.Store(changes)
			s.disk.Fs = dying
			s.call(strings.Fields(line)...)
			s.disk.Fs, survived = afero.NewOsFs(), dying.left.Load() >= 0
			s.call("undo")
			if diff := cmp.Diff(before, s.tree()); diff != "" {
				t.Fatalf("%s, dead after %d changes:\n%.2000s", line, changes, diff)
			}
		}
	}
}
