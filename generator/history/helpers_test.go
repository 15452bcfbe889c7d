package history

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

// A tree maps slash-separated paths to contents. A path that ends in a slash is an empty folder.
type tree map[string]string

// A fixture is a home folder with a history in state/gsd.
type fixture struct {
	History
	t    *testing.T
	home string
}

func inMemory(t *testing.T, files tree) fixture {
	return newFixture(t, store.Disk{Fs: afero.NewMemMapFs()}, filepath.FromSlash("/home"), files)
}

func onDisk(t *testing.T, files tree) fixture {
	return newFixture(t, store.OSDisk(), testkit.Must(filepath.EvalSymlinks(t.TempDir())), files)
}

func newFixture(t *testing.T, disk store.Disk, home string, files tree) fixture {
	x := fixture{History{Disk: disk, Dir: filepath.Join(home, "state", "gsd")}, t, home}
	x.must(disk.Fs.MkdirAll(home, 0o777))
	for name, content := range files {
		x.put(name, content)
	}
	return x
}

func (x fixture) must(err error) {
	x.t.Helper()
	if err != nil {
		x.t.Fatal(err)
	}
}

func (x fixture) path(name string) string { return filepath.Join(x.home, filepath.FromSlash(name)) }

func (x fixture) put(name, content string) {
	if strings.HasSuffix(name, "/") {
		x.must(x.Disk.Fs.MkdirAll(x.path(name), 0o777))
		return
	}
	x.must(x.Disk.Fs.MkdirAll(filepath.Dir(x.path(name)), 0o777))
	x.must(afero.WriteFile(x.Disk.Fs, x.path(name), []byte(content), 0o644))
}

func (x fixture) link(name, target string) {
	testkit.Symlink(x.t, x.path(target), x.path(name))
}

func (x fixture) mode(path string) fs.FileMode {
	return testkit.Must(x.Disk.Fs.Stat(path)).Mode().Perm()
}

func (x fixture) tree() tree {
	found := tree{}
	x.must(afero.Walk(x.Disk.Fs, x.home, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == x.home {
			return err
		}
		name := filepath.ToSlash(testkit.Must(filepath.Rel(x.home, path)))
		if !info.IsDir() {
			found[name], _ = x.Disk.ReadFile(path)
		} else if testkit.Must(afero.IsEmpty(x.Disk.Fs, path)) {
			found[name+"/"] = ""
		}
		return nil
	}))
	return found
}

// run records and makes changes, as a command in the project would. A change is "path=content" to write a file,
// "path/" to create a folder, or "-path" to remove either. The changes also serve as the step's command.
func (x fixture) run(project string, changes ...string) {
	recorder := x.Record(changes, time.Unix(1000, 0), func(error) {})
	recorder.SetProject(project)
	for _, change := range changes {
		name, content, isWrite := strings.Cut(change, "=")
		switch {
		case isWrite:
			recorder.WillWrite(x.path(name), []byte(content))
			x.put(name, content)
		case strings.HasPrefix(name, "-"):
			recorder.WillRemove(x.path(name[1:]))
			x.must(x.Disk.Fs.Remove(x.path(name[1:])))
		default:
			recorder.WillMakeFolder(x.path(name))
			x.put(name, "")
		}
	}
	x.must(recorder.Close())
}

func (x fixture) steps(project string) []Step {
	var steps []Step
	for step, err := range x.Steps(project) {
		x.must(err)
		steps = append(steps, step)
	}
	return steps
}

func (x fixture) newest() Step { return x.steps("")[0] }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func needModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this system has no permission bits")
	}
}

// stepPath returns the file of a finished step that changed only global files.
func (x fixture) stepPath(number int) string {
	return x.newStepFile(int64(number), ownerOf(""), recorded).path
}
