package agents_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Paths within a machine.
const (
	homeConfig     = "home/.gsd/defaults.json"
	projectConfig  = "work/.planning/config.json"
	personalConfig = "work/.planning/config.local.json"
	claudeAgent    = "home/.claude/agents/a.md"
	claudeSettings = "home/.claude/settings.json"
	claudeManifest = "home/.claude/gsd-install.lock.json"
	program        = "bin/gsd-install"
)

// files maps a path within a machine to its content.
type files = map[string]string

// A memoryFs is like a real disk in that the empty path does not exist. afero treats that path as the root.
type memoryFs struct{ *afero.MemMapFs }

func (m memoryFs) Stat(name string) (fs.FileInfo, error) {
	if name == "" {
		return nil, fs.ErrNotExist
	}
	return m.MemMapFs.Stat(name)
}

// A machine has a home folder "home", a project "work" and a folder of templates "t", all in memory.
type machine struct {
	disk afero.Fs
	root string
}

func newMachine(t *testing.T, contents files) machine {
	m := machine{memoryFs{new(afero.MemMapFs)}, t.TempDir()}
	m.write("work/.git/HEAD", "")
	m.writeAll(contents)
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) write(name, content string) {
	must(0, afero.WriteFile(m.disk, m.path(name), []byte(content), 0o644))
}

func (m machine) writeAll(contents files) {
	for name, content := range contents {
		m.write(name, content)
	}
}

func (m machine) remove(name string) { must(0, m.disk.Remove(m.path(name))) }

// locate returns a workspace in the project, with no config loaded yet.
func (m machine) locate(options workspace.Options) *workspace.Workspace {
	options.Home = m.path("home")
	return must(workspace.Locate(workspace.Environment{Disk: store.Disk{Fs: m.disk}, Dir: m.path("work")}, options))
}

func (m machine) openWith(options workspace.Options) *workspace.Workspace {
	ws := m.locate(options)
	must(0, ws.LoadConfig())
	return ws
}

// open returns a workspace as if --host had named these hosts.
func (m machine) open(ids ...resolver.Runtime) *workspace.Workspace {
	return m.openWith(workspace.Options{Hosts: hostsOf(ids...)})
}

func (m machine) templates() generator.Selection {
	return generator.Selection{Templates: []string{m.path("t")}}
}

// install installs the templates globally.
func (m machine) install(ids ...resolver.Runtime) {
	m.installWith(workspace.Options{Hosts: hostsOf(ids...), Global: true})
}

func (m machine) installWith(options workspace.Options) {
	must(edit.Install(m.openWith(options), m.templates(), false, workspace.WriteOptions{}))
}

func (m machine) liveOn(id resolver.Runtime) {
	m.write(program, "")
	ws := m.open(id)
	target := must(ws.Target(hosts.ForRuntime(id), workspace.Global))
	must(ws.Apply(generator.LiveOn(ws.Disk, []inventory.Target{target}, m.path(program)), workspace.WriteOptions{}))
}

// addPlugin gives Claude Code the plugin "kit", which has the agent "kit:p" at max.
func (m machine) addPlugin() {
	m.write("home/.claude/skills/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	m.write("home/.claude/skills/kit/agents/p.md", agentFile("p", "effort: max\n"))
}

func (m machine) row(t *testing.T, id resolver.Runtime, name string) *agents.Outcome {
	t.Helper()
	rows := must(agents.List(m.open(id), agents.Filter{Globs: []string{name}}))
	if len(rows) == 0 {
		t.Fatalf("%s has no agent %s", id, name)
	}
	return rows[0]
}

func hostsOf(ids ...resolver.Runtime) []*host.Host {
	var found []*host.Host
	for _, id := range ids {
		found = append(found, hosts.ForRuntime(id))
	}
	return found
}

func agentFile(name, extra string) string {
	return "---\nname: " + name + "\ndescription: d\n" + extra + "---\nThe prompt.\n"
}

// effort returns a config whose "effort" object has these members.
func effort(members string) string { return `{"effort": {` + members + `}}` }

// override returns a config that gives one agent a level.
func override(name, level string) string {
	return effort(fmt.Sprintf(`"agent_overrides": {%q: %q}`, name, level))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

// checkError checks that the error contains part, or that it is nil if part is empty.
func checkError(t *testing.T, err error, part string) {
	t.Helper()
	if (err == nil) != (part == "") || err != nil && !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, want one with %q", err, part)
	}
}

// checkEach checks that there are as many lines as parts, and that each line contains its part.
func checkEach(t *testing.T, lines []string, parts ...string) {
	t.Helper()
	ok := len(lines) == len(parts)
	for i := 0; ok && i < len(lines); i++ {
		ok = strings.Contains(lines[i], parts[i])
	}
	if !ok {
		t.Errorf("got %q, want lines with %q", lines, parts)
	}
}
