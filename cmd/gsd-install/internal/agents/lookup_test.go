package agents_test

import (
	"path/filepath"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A machine is a home and a project in memory.
type machine struct {
	disk afero.Fs
	root string
}

func newMachine(t *testing.T, files map[string]string) machine {
	m := machine{afero.NewMemMapFs(), t.TempDir()}
	m.write("work/.git/HEAD", "")
	for name, content := range files {
		m.write(name, content)
	}
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) write(name, content string) {
	must(0, afero.WriteFile(m.disk, m.path(name), []byte(content), 0o644))
}

func (m machine) open(among ...resolver.Runtime) *workspace.Workspace {
	options := workspace.Options{Home: m.path("home")}
	for _, id := range among {
		options.Hosts = append(options.Hosts, hosts.ForRuntime(id))
	}
	ws := must(workspace.Locate(workspace.Environment{Disk: store.Disk{Fs: m.disk}, Dir: m.path("work")}, options))
	must(0, ws.LoadConfig())
	return ws
}

func agentFile(name, extra string) string {
	return "---\nname: " + name + "\ndescription: d\n" + extra + "---\nThe prompt.\n"
}

func (m machine) row(t *testing.T, h resolver.Runtime, name string) *agents.Outcome {
	t.Helper()
	rows := must(agents.List(m.open(h), agents.Filter{Globs: []string{name}}))
	if len(rows) == 0 {
		t.Fatalf("%s has no agent %s", h, name)
	}
	return rows[0]
}

func TestTheLowestOfSeveralCapsHolds(t *testing.T) {
	for _, caps := range [][2]string{{"low", "high"}, {"high", "low"}} {
		m := newMachine(t, map[string]string{
			"home/.claude/agents/a.md":   agentFile("a", "effort: max\n"),
			"home/.claude/settings.json": `{"maxEffortLevel": "` + caps[0] + `"}`,
			"work/.claude/settings.json": `{"maxEffortLevel": "` + caps[1] + `"}`,
		})
		if row := m.row(t, "claude", "a"); row.Effort.Sent != resolver.Low {
			t.Errorf("under the caps %q it runs at %s", caps, row.Effort.Sent)
		}
	}
}

func TestLiveSaysNothingBesideADamagedManifest(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.gsd/defaults.json": `{"effort": {"default": "low"}}`})
	answers := func() bool {
		return agents.AnswerLive(m.open(), hosts.ForRuntime("claude"), host.Question{Agent: "Explore"}).Effort != ""
	}
	if !answers() {
		t.Fatal("there is no answer with a sound folder")
	}
	m.write("home/.claude/gsd-install.lock.json", "{")
	if answers() {
		t.Error("there is an answer, though nobody can tell whose agents these are")
	}
}

func TestAProjectsNamesakeTakesWhatItLacksFromTheGlobalOne(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.config/opencode/agents/a.md": agentFile("a", "model: anthropic/claude-opus-4-8\nvariant: low\n"),
		"work/.opencode/agents/a.md":        agentFile("a", ""),
	})
	if row := m.row(t, "opencode", "a"); row.Effort.Sent != resolver.Low || row.Model.Sent != "anthropic/claude-opus-4-8" {
		t.Errorf("it runs at %q on %q", row.Effort.Sent, row.Model.Sent)
	}
}

func TestAnAgentIsFoundByTheHostsNameForIt(t *testing.T) {
	m := newMachine(t, map[string]string{"t/a.md": agentFile("Release v1.2", "")})
	must(
		edit.Install(
			m.open("gemini"),
			generator.Selection{Templates: []string{m.path("t")}},
			false,
			workspace.WriteOptions{},
		),
	)
	if agent, known := agents.Find(m.open("gemini"), hosts.ForRuntime("gemini"), "release-v1-2"); !known ||
		agent.Spec.Name != "Release v1.2" {
		t.Errorf("found %+v", agent)
	}
}
