package edit_test

import (
	"path/filepath"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

// sources returns each source with its agents, as "/src: a b".
func (m machine) sources(o options) string {
	var lines []string
	for _, source := range testkit.Must(edit.Sources(m.open(o))) {
		lines = append(lines, source.Name+": "+strings.Join(source.Agents, " "))
	}
	return strings.Join(lines, ", ")
}

func added(source string, names ...string) step {
	return func(m machine) {
		testkit.Must(edit.Add(m.open(only("claude")), m.from(source), names, false, writeOptions{}))
	}
}

func moreTemplates(m machine) { all(agent("/more/d.md", ""), agent("/more/c.md", ""))(m) }

func TestAddKeepsWhatIsInstalledAndReachesEveryHost(t *testing.T) {
	for _, c := range []struct {
		name  string
		names []string
		want  string
	}{
		{"every agent", nil, "/src: a b, /more: c d"},
		{"one agent", []string{"d"}, "/src: a b, /more: d"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, installed(options{}), moreTemplates, added("/more", c.names...))
			m.equal("Claude Code", m.sources(only("claude")), c.want)
			m.equal("Codex", m.sources(only("codex")), c.want)
		})
	}
}

func TestSourcesMergesTheAgentsOfAllHosts(t *testing.T) {
	m := inMemory(t, installed(options{}), agent("/src/c.md", ""))
	testkit.Must(edit.Install(m.open(only("codex")), generator.Selection{}, false, writeOptions{}))
	m.equal("all hosts", m.sources(options{}), "/src: a b c")
	m.equal("Claude Code", m.sources(only("claude")), "/src: a b")
}

func TestOfferedIsSortedByName(t *testing.T) {
	m := inMemory(t, agent("/more/1/d.md", ""), agent("/more/2/c.md", ""))
	var names []string
	for _, template := range testkit.Must(edit.Offered(m.open(options{}), m.from("/more"))) {
		names = append(names, template.Name)
	}
	m.equal("names", strings.Join(names, " "), "c d")
}

func TestRemoveTakesSourcesOrAgents(t *testing.T) {
	for _, c := range []struct {
		name          string
		prepare       step
		names         []string
		want, wantErr string
	}{
		{"a source by a relative path", nil, []string{"../more"}, "/src: a b", ""},
		{"an agent", nil, []string{"a"}, "/src: b, /more: c d", ""},
		{"a glob over two sources", nil, []string{"[bc]"}, "/src: a, /more: d", ""},
		{"a source and an agent", nil, []string{"../more", "b"}, "/src: a", ""},
		{
			"an extended agent, whose base does not come back",
			all(file("/ext/a.md", "---\nextends: a\n---\nMore.\n"), added("/ext")), []string{"a"}, "/src: b, /more: c d, /ext: ",
			"",
		},
		{"an unknown name", nil, []string{"a", "nothing"}, "/src: a b, /more: c d", "`gsd-install sources` lists them"},
		{
			"a hand-written agent", agent("/home/.claude/agents/mine.md", ""), []string{"mine"}, "/src: a b, /more: c d",
			"`gsd-install unset mine` takes back",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, installed(only("claude")), moreTemplates, added("/more"), c.prepare)
			_, err := edit.Remove(m.open(options{}), generator.Selection{}, c.names, writeOptions{})
			m.has("error", message(err), c.wantErr)
			m.equal("sources", m.sources(options{}), c.want)
		})
	}
}

func TestRemoveFindsAProjectsSourceFromASubfolder(t *testing.T) {
	m := inMemory(
		t,
		file("/p/.git/HEAD", "x"),
		installed(local(only("claude"))),
		agent("/p/own/c.md", ""),
		added("/p/own"),
	)
	plan := testkit.Must(
		edit.Remove(m.in("/p/sub").open(options{}), generator.Selection{}, []string{"../own"}, writeOptions{}),
	)
	m.equal("changes", changes(plan), "delete /p/.claude/agents/c.md")
}

func TestRemoveMatchesAURLAtAnyRef(t *testing.T) {
	for _, c := range []struct {
		name           string
		typed, wantErr string
	}{
		{"the repository", "repo", ""},
		{"with its ref", "repo#v1", ""},
		{"another ref", "repo#v", "is neither a source nor an agent"},
		{"the start of its name", "rep", "is neither a source nor an agent"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := onDisk(t, installed(only("claude")))
			folderURL := "file://" + filepath.ToSlash(m.path("/gone")) + "/"
			const manifest = "/home/.claude/" + store.ManifestName
			withURL := `"sources": [{"source": "` + folderURL + `repo#v1"},`
			m.write(files{manifest: strings.Replace(m.read(manifest), `"sources": [`, withURL, 1)})
			ws := m.open(options{})
			selection := testkit.Must(ws.ResolveSources(generator.Selection{}))
			_, err := edit.Remove(ws, selection, []string{folderURL + c.typed}, writeOptions{})
			m.has("error", message(err), c.wantErr)
			if isKept := strings.Contains(m.read(manifest), "repo#v1"); isKept != (c.wantErr != "") {
				t.Errorf("the source is kept: %t", isKept)
			}
		})
	}
}
