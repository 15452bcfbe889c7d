package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/afero"

	"gsd-install/internal/testkit"
)

// A tree maps slash-separated paths to contents. A path that ends in a slash is an empty folder, and a content that
// starts with "-> " is a link.
type tree map[string]string

// A fixture is a folder on a disk. It is also the disk's Watcher.
type fixture struct {
	t    *testing.T
	disk Disk
	dir  string

	refused string // the path that Allow refuses
	spare   string // the path of the manifest's spare, if one is kept

	mutex            sync.Mutex
	events, warnings []string
}

var errRefused = errors.New("refused by the watcher")

func inMemory(t *testing.T, files tree) *fixture {
	return newFixture(t, Disk{Fs: afero.NewMemMapFs()}, filepath.FromSlash("/host"), files)
}

func onDisk(t *testing.T, files tree) *fixture {
	return newFixture(t, OSDisk(), testkit.Must(filepath.EvalSymlinks(t.TempDir())), files)
}

func newFixture(t *testing.T, disk Disk, dir string, files tree) *fixture {
	x := &fixture{t: t, dir: dir}
	x.disk = Watch(disk, x)
	x.must(disk.Fs.MkdirAll(dir, 0o777))
	x.write(files)
	return x
}

func (x *fixture) must(err error) {
	x.t.Helper()
	if err != nil {
		x.t.Fatal(err)
	}
}

func (x *fixture) path(name string) string { return filepath.Join(x.dir, filepath.FromSlash(name)) }

func (x *fixture) relative(path string) string {
	return filepath.ToSlash(testkit.Must(filepath.Rel(x.dir, path)))
}

func (x *fixture) write(files tree) {
	for name, content := range files {
		x.must(x.disk.Fs.MkdirAll(filepath.Dir(x.path(name)), 0o777))
		target, isLink := strings.CutPrefix(content, "-> ")
		switch {
		case strings.HasSuffix(name, "/"):
			x.must(x.disk.Fs.MkdirAll(x.path(name), 0o777))
		case isLink:
			testkit.Symlink(x.t, filepath.FromSlash(target), x.path(name))
		default:
			x.must(afero.WriteFile(x.disk.Fs, x.path(name), []byte(content), 0o644))
		}
	}
}

func (x *fixture) tree() tree {
	found := tree{}
	x.must(afero.Walk(x.disk.Fs, x.dir, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || path == x.dir:
			return err
		case info.Mode()&fs.ModeSymlink != 0:
			found[x.relative(path)] = "-> " + filepath.ToSlash(testkit.Must(os.Readlink(path)))
		case !info.IsDir():
			found[x.relative(path)] = string(testkit.Must(afero.ReadFile(x.disk.Fs, path)))
		case testkit.Must(afero.IsEmpty(x.disk.Fs, path)):
			found[x.relative(path)+"/"] = ""
		}
		return nil
	}))
	return found
}

func (x *fixture) mode(name string) fs.FileMode {
	return testkit.Must(x.disk.Fs.Stat(x.path(name))).Mode().Perm()
}

// change plans to write the content to a file, or to remove the file if the content is empty.
func (x *fixture) change(name, content string) *Change {
	change := &Change{Path: name, Current: testkit.Must(x.disk.Inspect(x.path(name), &bytes.Buffer{}))}
	if content != "" {
		change.Content = func(buffer *bytes.Buffer) error {
			buffer.WriteString(content)
			return nil
		}
	}
	return change
}

// apply carries out the transaction in the fixture's folder, with a change added for each of the files.
func (x *fixture) apply(t Transaction, files tree) error {
	t.Folder = testkit.Must(Open(x.disk, x.dir))
	for name, content := range files {
		t.Changes = append(t.Changes, x.change(name, content))
	}
	return Apply([]*Transaction{&t})
}

func (x *fixture) log(event, path string) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.events = append(x.events, event+" "+x.relative(path))
}

// logged returns the events that start with one of the prefixes, in order.
func (x *fixture) logged(prefixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(x.events), func(event string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(event, prefix) })
	})
}

func (x *fixture) Allow(path string) error {
	if x.relative(path) == x.refused {
		return errRefused
	}
	return nil
}

func (x *fixture) WillWrite(path string, content []byte) {
	x.log("will write "+string(content)+" to", path)
}
func (x *fixture) WillRemove(path string)     { x.log("will remove", path) }
func (x *fixture) WillMakeFolder(path string) { x.log("will make", path) }
func (*fixture) KeepPrivate(string) error     { return nil }
func (x *fixture) Warn(message string)        { x.warnings = append(x.warnings, message) }

func (x *fixture) SpareOf(string) string {
	if x.spare == "" {
		return ""
	}
	return x.path(x.spare)
}

// intercept calls before ahead of every operation that changes or flushes the disk. An error fails the operation.
func (x *fixture) intercept(before func(operation, path string) error) {
	x.disk.Fs = interceptedFs{x.disk.Fs, before}
}

type interceptedFs struct {
	afero.Fs
	before func(operation, path string) error
}

func (i interceptedFs) do(operation, path string, action func() error) error {
	if err := i.before(operation, path); err != nil {
		return err
	}
	return action()
}

func (i interceptedFs) Rename(from, to string) error {
	return i.do("rename", to, func() error { return i.Fs.Rename(from, to) })
}

func (i interceptedFs) Remove(path string) error {
	return i.do("remove", path, func() error { return i.Fs.Remove(path) })
}

func (i interceptedFs) RemoveAll(path string) error {
	return i.do("remove", path, func() error { return i.Fs.RemoveAll(path) })
}

func (i interceptedFs) Open(path string) (afero.File, error) { return i.OpenFile(path, os.O_RDONLY, 0) }

func (i interceptedFs) OpenFile(path string, flag int, mode fs.FileMode) (afero.File, error) {
	if flag&os.O_CREATE == 0 {
		flag = os.O_RDONLY // the memory filesystem takes any other flag for a write
	} else if err := i.before("create", path); err != nil {
		return nil, err
	}
	file, err := i.Fs.OpenFile(path, flag, mode)
	if err != nil {
		return nil, err
	}
	return interceptedFile{file, i}, nil
}

type interceptedFile struct {
	afero.File
	fs interceptedFs
}

func (f interceptedFile) Sync() error { return f.fs.before("sync", f.Name()) }

func (f interceptedFile) Write(content []byte) (int, error) {
	if err := f.fs.before("write", f.Name()); err != nil {
		written, _ := f.File.Write(content[:len(content)/2])
		return written, err
	}
	return f.File.Write(content)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// wantError checks that the error contains the text, or that there is no error if the text is empty.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func needModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this system has no permission bits")
	}
}
