package inventory

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
)

// A tree maps slash-separated paths to contents. A content that starts with "-> " is a link.
type tree map[string]string

// A fixture is a disk with a made-up host, whose global folder is "home". By default the host also loads "project",
// which wins a clash.
type fixture struct {
	t        *testing.T
	disk     store.Disk
	root     string
	host     *host.Host
	settings host.Settings
}

func inMemory(t *testing.T, files tree) *fixture {
	return newFixture(t, store.Disk{Fs: afero.NewMemMapFs()}, filepath.FromSlash("/root"), files)
}

func onDisk(t *testing.T, files tree) *fixture {
	return newFixture(t, store.OSDisk(), testkit.Must(filepath.EvalSymlinks(t.TempDir())), files)
}

func newFixture(t *testing.T, disk store.Disk, root string, files tree) *fixture {
	x := &fixture{t: t, disk: disk, root: root}
	x.host = host.Define(host.Host{
		ID: "test", Title: "Test", Suffix: ".md", Carrier: host.FileKey("effort"), Format: host.Markdown{},
		Layout: host.Layout{Subfolders: true}, ReadName: host.NamedAndDescribed,
		ReadSettings: func(host.Surroundings) host.Settings { return x.settings },
	})
	x.settings.Layers = []host.Layer{{Dir: x.path("project"), Project: root}, {Dir: x.path("home")}}
	x.write(files)
	return x
}

func (x *fixture) must(err error) {
	x.t.Helper()
	if err != nil {
		x.t.Fatal(err)
	}
}

func (x *fixture) path(name string) string { return filepath.Join(x.root, filepath.FromSlash(name)) }

func (x *fixture) relative(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, x.root+string(filepath.Separator)))
}

func (x *fixture) write(files tree) {
	for name, content := range files {
		x.must(x.disk.Fs.MkdirAll(filepath.Dir(x.path(name)), 0o777))
		target, isLink := strings.CutPrefix(content, "-> ")
		if !isLink {
			x.must(afero.WriteFile(x.disk.Fs, x.path(name), []byte(content), 0o644))
		} else {
			testkit.Symlink(x.t, x.path(target), x.path(name))
		}
	}
}

func (x *fixture) target(dir string) Target { return Target{Host: x.host, Dir: x.path(dir)} }

func (x *fixture) open() *Folder { return testkit.Must(Open(x.disk, x.target("home"))) }

func (x *fixture) snapshot() *Snapshot {
	return NewSnapshot(x.disk, x.host, host.Surroundings{GlobalDir: x.path("home"), Project: x.root})
}

// manifestOf returns the manifest of an install that wrote agent(name) for each name.
func (x *fixture) manifestOf(names ...string) entry.Manifest {
	manifest := entry.NewManifest(x.host)
	for _, name := range names {
		manifest.Sources = []entry.Source{{Name: "templates"}}
		manifest.Agents["agents/"+name+".md"] = entry.AgentFile{Agent: name, SHA256: entry.Hash([]byte(agent(name)))}
	}
	return manifest
}

func (x *fixture) save(manifest entry.Manifest) {
	x.write(tree{"home/" + store.ManifestName: manifest.Encode()})
}

// summaries returns a line for each agent: its name, its file, and why it does not run, if it does not.
func (x *fixture) summaries(agents []HostAgent) []string {
	var lines []string
	for _, a := range agents {
		line := strings.TrimSpace(a.Name + " " + x.relative(a.Path))
		switch {
		case a.ShadowedBy != nil:
			line += ": shadowed"
		case !a.Runs():
			line += ": " + a.Facts().BlockedBy.Detail
		}
		lines = append(lines, line)
	}
	return lines
}

// A spyFs records the agent files that are opened, and fails to open those in its errors.
type spyFs struct {
	afero.Fs
	errors map[string]error

	mutex  sync.Mutex
	opened []string
}

func (x *fixture) spy(errors map[string]error) *spyFs {
	spy := &spyFs{Fs: x.disk.Fs, errors: errors}
	x.disk.Fs = spy
	return spy
}

func (s *spyFs) OpenFile(path string, flag int, mode fs.FileMode) (afero.File, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name := filepath.Base(path)
	if strings.HasSuffix(name, ".md") && !slices.Contains(s.opened, name) {
		s.opened = append(s.opened, name)
		slices.Sort(s.opened)
	}
	if err := s.errors[name]; err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return s.Fs.OpenFile(path, flag, mode)
}

// agent returns the text of an agent file, with more lines in its header.
func agent(name string, header ...string) string {
	lines := ""
	for _, line := range header {
		lines += line + "\n"
	}
	return testkit.Agent(name, lines)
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
