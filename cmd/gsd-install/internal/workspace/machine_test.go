package workspace_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// files maps a path to its content. A path that ends in a slash is a folder, and the content "-> PATH" makes a link.
type files = map[string]string

type options = workspace.Options

// A setup describes a test's machine. Paths that start with a slash are taken from the test's own root folder.
type setup struct {
	files files
	// dir is the working folder, by default /p.
	dir string
	// env is added to the environment, in which the home folder is /home unless noHome is set.
	env     []string
	noHome  bool
	options options
}

// A machine is a setup that has been put on a disk.
type machine struct {
	setup
	t    *testing.T
	disk store.Disk
	root string
}

func inMemory(t *testing.T, s setup) machine {
	root := testkit.Must(filepath.Abs(filepath.FromSlash("/machine")))
	return machine{s, t, store.Disk{Fs: afero.NewMemMapFs()}, root}.filled()
}

func onDisk(t *testing.T, s setup) machine {
	return machine{s, t, store.OSDisk(), testkit.Must(filepath.EvalSymlinks(t.TempDir()))}.filled()
}

func (m machine) filled() machine {
	m.dir = cmp.Or(m.dir, "/p")
	m.write(files{"/home/": "", m.dir + "/": ""})
	m.write(m.files)
	return m
}

func (m machine) path(name string) string {
	if !strings.HasPrefix(name, "/") {
		return name
	}
	return filepath.Join(m.root, name)
}

// short removes the root folder from the paths in a text.
func (m machine) short(text string) string {
	return filepath.ToSlash(strings.ReplaceAll(text, m.root, ""))
}

func (m machine) write(all files) {
	for name, content := range all {
		path := m.path(name)
		testkit.Must(0, m.disk.Fs.MkdirAll(filepath.Dir(path), 0o777))
		target, isLink := strings.CutPrefix(content, "-> ")
		switch {
		case strings.HasSuffix(name, "/"):
			testkit.Must(0, m.disk.Fs.MkdirAll(path, 0o777))
		case isLink:
			defer m.link(target, path) // last, since Windows needs to see whether the target is a folder
		default:
			testkit.Must(0, afero.WriteFile(m.disk.Fs, path, []byte(content), 0o644))
		}
	}
}

func (m machine) link(target, path string) {
	testkit.Symlink(m.t, m.path(target), path)
}

func (m machine) locate() (*workspace.Workspace, error) {
	env := workspace.Environment{Disk: m.disk, Dir: m.path(m.dir)}
	if !m.noHome {
		env.Environ = []string{workspace.HomeVariable() + "=" + m.path("/home")}
	}
	for _, pair := range m.env {
		name, value, _ := strings.Cut(pair, "=")
		env.Environ = append(env.Environ, name+"="+m.path(value))
	}
	o := m.options
	for _, path := range []*string{&o.Cwd, &o.Home, &o.Config, &o.ProjectDir, &o.ConfigDir} {
		*path = m.path(*path)
	}
	return workspace.Locate(env, o)
}

func (m machine) open() *workspace.Workspace {
	m.t.Helper()
	ws, err := m.locate()
	if err != nil {
		m.t.Fatal(err)
	}
	return ws
}

// equal compares got, without the root folder, with want.
func (m machine) equal(what, got, want string) {
	m.t.Helper()
	if got := m.short(got); got != want {
		m.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// has checks that got contains want. If want is empty, got must be empty too.
func (m machine) has(what, got, want string) {
	m.t.Helper()
	if got := m.short(got); !strings.Contains(got, want) || want == "" && got != "" {
		m.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func warnings(ws *workspace.Workspace) string { return strings.Join(ws.TakeWarnings(), "\n") }

func named(ids ...resolver.Runtime) []*host.Host {
	var found []*host.Host
	for _, id := range ids {
		found = append(found, hosts.ForRuntime(id))
	}
	return found
}

func idsOf(all []*host.Host) string {
	var ids []string
	for _, h := range all {
		ids = append(ids, string(h.ID))
	}
	return strings.Join(ids, " ")
}

func dirsOf(targets []inventory.Target) string {
	var dirs []string
	for _, target := range targets {
		dirs = append(dirs, target.Dir)
	}
	return strings.Join(dirs, " ")
}

func writeThrough(ws *workspace.Workspace, path string) error {
	_, err := ws.Disk.Rewrite(path, func(before string) (string, error) { return before + "written", nil })
	return err
}
