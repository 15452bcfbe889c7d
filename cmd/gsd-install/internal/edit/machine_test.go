package edit_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

const (
	home     = "/home/.gsd/defaults.json"
	project  = "/p/.planning/config.json"
	personal = "/p/.planning/config.local.json"

	globalA = "/home/.claude/agents/a.md"
	localA  = "/p/.claude/agents/a.md"
	program = "/bin/gsd-install"
)

// files maps a path to its content. A path that ends in a slash is a folder.
type files = map[string]string

type (
	options      = workspace.Options
	writeOptions = workspace.WriteOptions
)

// A machine is a disk with a home folder at /home. Paths that start with a slash are taken from its own root folder.
type machine struct {
	t    *testing.T
	disk store.Disk
	root string
	// dir is the working folder, and env is added to the environment.
	dir string
	env []string
}

// A step prepares a machine for a test case.
type step func(machine)

func inMemory(t *testing.T, steps ...step) machine {
	root := testkit.Must(filepath.Abs(filepath.FromSlash("/machine")))
	return newMachine(t, store.Disk{Fs: afero.NewMemMapFs()}, root, steps)
}

func onDisk(t *testing.T, steps ...step) machine {
	return newMachine(t, store.OSDisk(), testkit.Must(filepath.EvalSymlinks(t.TempDir())), steps)
}

func newMachine(t *testing.T, disk store.Disk, root string, steps []step) machine {
	m := machine{t: t, disk: disk, root: root, dir: "/p"}
	m.write(files{"/home/": "", "/p/": "", program: ""})
	all(steps...)(m)
	return m
}

func all(steps ...step) step {
	return func(m machine) {
		for _, s := range steps {
			if s != nil {
				s(m)
			}
		}
	}
}

func file(path, content string) step { return func(m machine) { m.write(files{path: content}) } }

// agent writes a Markdown agent that is named after its file.
func agent(path, header string) step {
	return file(path, testkit.Agent(strings.TrimSuffix(filepath.Base(path), ".md"), header))
}

// installed installs the templates a and b from /src.
func installed(o options) step {
	return func(m machine) {
		all(agent("/src/a.md", ""), agent("/src/b.md", ""))(m)
		testkit.Must(edit.Install(m.open(o), m.from("/src"), false, writeOptions{}))
	}
}

// gsdCoreIn puts gsd-core's manifest into a host's folder.
func gsdCoreIn(dir string) step { return file(dir+"/"+inventory.GSDCoreManifest, `{"files": {}}`) }

func wasSet(o options, key, value string) step {
	return func(m machine) {
		testkit.Must(edit.Config(m.open(o), []edit.Edit{editOf(key, value)}, writeOptions{}))
	}
}

func liveIsOn(m machine) {
	ws := m.open(only("claude"))
	testkit.Must(ws.Apply(testkit.Must(edit.LiveOn(ws, m.path(program))), writeOptions{}))
}

// editOf returns the edit that sets a key, or removes it if the value is empty.
func editOf(key, value string) edit.Edit {
	e := edit.Edit{Key: testkit.Must(resolver.ParseKeyPath(key, hosts.IDs()))}
	if value != "" {
		e.Value = testkit.Must(e.Key.Encode(value))
	}
	return e
}

// only returns the options that name these hosts.
func only(ids ...resolver.Runtime) options {
	var o options
	for _, id := range ids {
		o.Hosts = append(o.Hosts, hosts.ForRuntime(id))
	}
	return o
}

func local(o options) options {
	o.Local = true
	return o
}

func (m machine) path(name string) string {
	if !strings.HasPrefix(name, "/") {
		return name
	}
	return filepath.Join(m.root, name)
}

// short removes the root folder from the paths in a text.
func (m machine) short(text string) string {
	return strings.ReplaceAll(filepath.ToSlash(text), filepath.ToSlash(m.root), "")
}

func (m machine) write(written files) {
	for name, content := range written {
		if strings.HasSuffix(name, "/") {
			testkit.Must(0, m.disk.Fs.MkdirAll(m.path(name), 0o777))
			continue
		}
		testkit.Must(0, m.disk.Fs.MkdirAll(filepath.Dir(m.path(name)), 0o777))
		testkit.Must(0, afero.WriteFile(m.disk.Fs, m.path(name), []byte(content), 0o644))
	}
}

func (m machine) read(name string) string { return string(store.ReadOrNil(m.disk, m.path(name))) }

func (m machine) link(name, target string) {
	testkit.Symlink(m.t, m.path(target), m.path(name))
}

// tree returns every file and folder with its content, to check that nothing has changed.
func (m machine) tree() string {
	var tree strings.Builder
	testkit.Must(0, afero.Walk(m.disk.Fs, m.root, func(path string, _ fs.FileInfo, err error) error {
		fmt.Fprintf(&tree, "%s %s\n", path, store.ReadOrNil(m.disk, path))
		return err
	}))
	return m.short(tree.String())
}

func (m machine) in(dir string) machine {
	m.write(files{dir + "/": ""})
	m.dir = dir
	return m
}

func (m machine) from(source string) generator.Selection {
	return generator.Selection{Templates: []string{m.path(source)}}
}

// open returns a workspace with its config loaded, and without the warnings that came of loading it.
func (m machine) open(o options) *workspace.Workspace {
	env := workspace.Environment{Disk: m.disk, Dir: m.path(m.dir)}
	env.Environ = []string{workspace.HomeVariable() + "=" + m.path("/home")}
	for _, pair := range m.env {
		name, value, _ := strings.Cut(pair, "=")
		env.Environ = append(env.Environ, name+"="+m.path(value))
	}
	o.Config = m.path(o.Config)
	o.ConfigDir = m.path(o.ConfigDir)
	ws := testkit.Must(workspace.Locate(env, o))
	_ = ws.LoadConfig() // some cases have a broken config on purpose
	ws.TakeWarnings()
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

// changes returns the plan's steps that change or refuse something, as "update /home/.claude/agents/a.md low".
func changes(plan generator.Plan) string {
	var lines []string
	for _, folder := range plan.Folders {
		for _, s := range folder.Steps {
			if s.IsAgent && s.Action != entry.Unchanged {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", s.Action, folder.Path(s), s.To)))
			}
		}
	}
	return strings.Join(lines, ", ")
}

func foldersOf(plan generator.Plan) string {
	var dirs []string
	for _, folder := range plan.Folders {
		dirs = append(dirs, folder.Dir)
	}
	return strings.Join(dirs, " ")
}

func message(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func warnings(ws *workspace.Workspace) string { return strings.Join(ws.TakeWarnings(), "\n") }
