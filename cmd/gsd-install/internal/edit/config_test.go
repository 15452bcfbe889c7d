package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

const (
	levelOfA = "effort.agent_overrides.a"
	modelOfA = "effort.agent_models.claude.a"
)

func TestAnEditGoesToTheRightFile(t *testing.T) {
	for _, c := range []struct {
		name          string
		prepare       step
		dir           string
		options       options
		personal      bool
		want, wantErr string
	}{
		{"the home's by default", file("/p/.git/HEAD", "x"), "/p", options{}, false, home, ""},
		{"a project with a config", file(project, "{}"), "/p/sub", options{}, false, project, ""},
		{"a project with an install", installed(local(only("claude"))), "/p", options{}, false, project, ""},
		{"a project with gsd-core's install", gsdCoreIn("/p/.claude"), "/p", options{}, false, project, ""},
		{
			"the parent's config", all(file(project, `{"multiRepo": true}`), file("/p/sub/.git/HEAD", "x")), "/p/sub", options{},
			false, project, "",
		},
		{"--global", file(project, "{}"), "/p", options{Global: true}, false, home, ""},
		{"--local", nil, "/p", options{Local: true}, false, project, ""},
		{"--config", all(file(project, "{}"), file("/c.json", "{}")), "/p", options{Config: "/c.json"}, false, "/c.json", ""},
		{"--personal", nil, "/p", options{}, true, personal, ""},
		{"--personal --global", nil, "/p", options{Global: true}, true, "", "--personal excludes"},
		{"--personal --local", nil, "/p", options{Local: true}, true, "", "--personal excludes"},
		{"--personal --config", file("/c.json", "{}"), "/p", options{Config: "/c.json"}, true, "", "--personal excludes"},
		{"--personal in the home folder", nil, "/home", options{}, true, "", "never a project"},
		{"--local in the home folder", nil, "/home", options{Local: true}, false, "", "never a project"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare).in(c.dir)
			ws := m.open(c.options)
			e := editOf("effort.default", "low")
			e.Personal = c.personal
			result, err := edit.Config(ws, []edit.Edit{e}, writeOptions{})
			m.has("error", message(err), c.wantErr)
			m.equal("path", result.Path, c.want)
			if err == nil {
				m.has("content", m.read(c.want), `"low"`)
				m.equal("the file of the value in force", ws.Config.Value(e.Key).Source.File, c.want)
			}
		})
	}
}

func TestAnEditNeedsAHomeFolderOrAProject(t *testing.T) {
	m := inMemory(t)
	m.env = []string{workspace.HomeVariable() + "="}
	_, err := edit.Config(m.open(options{}), []edit.Edit{editOf("effort.default", "low")}, writeOptions{})
	m.has("error", message(err), "there is no home folder")
}

func TestAnEditChangesOnlyItsOwnKey(t *testing.T) {
	for _, c := range []struct {
		name          string
		before        string
		edits         []edit.Edit
		want, changed string
	}{
		{
			"a new value", `{ "x":1, "effort": {"default":  "max"} }`, []edit.Edit{editOf("effort.default", "low")},
			`{ "x":1, "effort": {"default":  "low"} }`, "[true]",
		},
		{"a removal", `{"x": 1, "runtime": "codex"}`, []edit.Edit{editOf("runtime", "")}, `{"x": 1}`, "[true]"},
		{
			"another spelling of the key", `{"effort": {"routing_tier_defaults": {"Heavy": "max"}}}`,
			[]edit.Edit{editOf("effort.routing_tier_defaults.heavy", "low")},
			`{"effort": {"routing_tier_defaults": {"Heavy": "low"}}}`, "[true]",
		},
		{
			"two edits", `{"effort": {"default": "max", "ceiling": "max"}}`,
			[]edit.Edit{editOf("effort.default", "low"), editOf("effort.ceiling", "max")},
			`{"effort": {"default": "low", "ceiling": "max"}}`, "[true false]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, file(home, c.before))
			result := testkit.Must(edit.Config(m.open(options{}), c.edits, writeOptions{}))
			m.equal("file", m.read(home), c.want)
			m.equal("Before", result.Before, c.before)
			m.equal("After", result.After, c.want)
			m.equal("Changed", fmt.Sprint(result.Changed), c.changed)
		})
	}
}

func TestAnEditThatFailsOrChangesNothingWritesNothing(t *testing.T) {
	for _, c := range []struct {
		name       string
		prepare    step
		key, value string
		dryRun     bool
		wantErr    string
	}{
		{"a dry run", agent(globalA, ""), levelOfA, "low", true, ""},
		{"removing what is not set", nil, levelOfA, "", false, ""},
		{"an unknown agent", nil, levelOfA, "low", false, `no host has an agent "a"`},
		{"an unknown skill", nil, "effort.skill_overrides.nope", "low", false, "nope"},
		{"broken JSON", file(home, "{"), "effort.default", "low", false, "nothing was changed"},
		{"not UTF-8", file(home, "{\"x\": \"\xff\"}"), "effort.default", "low", false, "is not UTF-8"},
		{
			"a file at the size limit", file(home, `{"x": "`+strings.Repeat("x", resolver.MaxConfigBytes-9)+`"}`),
			"effort.default", "low", false, "would grow past the limit",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			before := m.tree()
			_, err := edit.Config(m.open(options{}), []edit.Edit{editOf(c.key, c.value)}, writeOptions{DryRun: c.dryRun})
			m.has("error", message(err), c.wantErr)
			if m.tree() != before {
				t.Error("the disk has changed")
			}
		})
	}
}

func TestEveryEditIsCheckedUnlessItIsForced(t *testing.T) {
	m := inMemory(t)
	edits := []edit.Edit{editOf("effort.default", "high"), editOf(levelOfA, "low")}
	_, err := edit.Config(m.open(options{}), edits, writeOptions{})
	m.has("error", message(err), "no host has an agent")
	m.equal("config", m.read(home), "")
	edits[1].Force = true
	testkit.Must(edit.Config(m.open(options{}), edits, writeOptions{}))
	m.has("config", m.read(home), `"a": "low"`)
}

func TestAnEditRepeatsNoOldWarningOfTheConfig(t *testing.T) {
	m := inMemory(t, file(home, `{"model_profile": "budget", "effort": {"default": "hgih"}}`))
	ws := m.open(options{Local: true})
	testkit.Must(edit.Config(ws, []edit.Edit{editOf("effort.ceiling", "max")}, writeOptions{}))
	got := warnings(ws)
	m.has("the new warning", got, "model_profile")
	if strings.Contains(got, "hgih") {
		t.Errorf("got %q", got)
	}
}

func TestThePersonalConfigIsKeptOutOfGit(t *testing.T) {
	const (
		exclude = "/p/.git/info/exclude"
		line    = "**/.planning/config.local.json\n"
	)
	for _, c := range []struct {
		name     string
		prepare  step
		personal bool
		want     string
	}{
		{"a new exclude file", file("/p/.git/HEAD", "x"), true, line},
		{"a last line without an end", all(file("/p/.git/HEAD", "x"), file(exclude, "*.log")), true, "*.log\n" + line},
		{"a last line with one", all(file("/p/.git/HEAD", "x"), file(exclude, "*.log\n")), true, "*.log\n" + line},
		{"already listed", all(file("/p/.git/HEAD", "x"), file(exclude, line)), true, line},
		{"no repository", nil, true, ""},
		{"a .git file that leads nowhere", file("/p/.git", "gitdir: .git"), true, ""},
		{"the shared config", all(file("/p/.git/HEAD", "x"), file(project, "{}")), false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			e := editOf("effort.default", "low")
			e.Personal = c.personal
			testkit.Must(edit.Config(m.open(options{}), []edit.Edit{e}, writeOptions{}))
			m.equal("exclude", m.read(exclude), c.want)
		})
	}
}

func TestARefusedPersonalConfigLeavesTheExcludeFileAlone(t *testing.T) {
	// git cannot read this repository, so the guard treats every link in it as tracked.
	m := onDisk(t, file("/p/.git/HEAD", "x"), file("/p/.git/index", "x"), file("/out/", ""))
	m.link("/p/.planning", "/out")
	before := m.tree()
	e := editOf("effort.default", "low")
	e.Personal = true
	_, err := edit.Config(m.open(options{}), []edit.Edit{e}, writeOptions{})
	m.has("error", message(err), "--follow-links")
	m.equal("disk", m.tree(), before)
}
