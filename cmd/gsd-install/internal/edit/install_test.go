package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

func TestInstallChoosesItsFolders(t *testing.T) {
	for _, c := range []struct {
		name    string
		prepare step
		options options
		update  bool
		want    string
	}{
		{"the defaults", nil, options{}, false, "/home/.claude /home/.codex"},
		{"--local", nil, options{Local: true}, false, "/p/.claude /p/.codex"},
		{"the last install's", installed(only("gemini")), options{}, false, "/home/.gemini"},
		{
			"the project's first", all(installed(only("gemini")), installed(local(only("codex")))), options{}, false,
			"/p/.codex",
		},
		{"--host", installed(options{}), only("codex"), false, "/home/.codex"},
		{"an update reaches every host", installed(options{}), only("codex"), true, "/home/.codex /home/.claude"},
		{
			"except with --config-dir", installed(options{}), options{Hosts: only("codex").Hosts, ConfigDir: "/home/.codex"},
			true, "/home/.codex",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, agent("/src/a.md", ""), c.prepare)
			selection := m.from("/src")
			selection.Update = c.update
			m.equal(
				"folders",
				foldersOf(testkit.Must(edit.Install(m.open(c.options), selection, false, writeOptions{}))),
				c.want,
			)
		})
	}
}

func TestANewHostTakesTheSourcesOfTheOthers(t *testing.T) {
	m := inMemory(t, installed(only("codex")))
	plan := testkit.Must(edit.Install(m.open(only("claude")), generator.Selection{}, false, writeOptions{}))
	m.equal("changes", changes(plan), "create "+globalA+" high, create /home/.claude/agents/b.md high")
}

func TestTwoHostsCannotShareAFolder(t *testing.T) {
	m := inMemory(t, installed(only("claude")))
	m.env = []string{"COPILOT_HOME=/home/.claude"}
	_, err := edit.Install(m.open(only("copilot")), m.from("/src"), false, writeOptions{})
	m.has("error", message(err), "is also the folder of Claude Code")
}

func TestInstallReplacesSomeoneElsesFileOnlyByForce(t *testing.T) {
	for _, c := range []struct {
		name          string
		force, dryRun bool
		want          string
	}{
		{"without force", false, false, "mine"},
		{"with force", true, false, "The prompt of a."},
		{"in a dry run", true, true, "mine"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, agent("/src/a.md", ""), file(globalA, "mine"))
			testkit.Must(edit.Install(m.open(only("claude")), m.from("/src"), c.force, writeOptions{DryRun: c.dryRun}))
			m.has("agent", m.read(globalA), c.want)
		})
	}
}

func TestCheckPlansAnInstallAndWritesNothing(t *testing.T) {
	for _, c := range []struct {
		name          string
		prepare       step
		folders, want string
		onlyGSDCore   bool
	}{
		{"an install that is in step", installed(only("claude")), "/home/.claude", "", false},
		{
			"a deleted agent", all(installed(only("claude")), removed(globalA)), "/home/.claude", "create " + globalA + " high",
			false,
		},
		{
			"a project with only adoptions", all(agent(localA, ""), wasSet(options{Local: true}, levelOfA, "low")), "/p/.claude",
			"", false,
		},
		{
			"which does not hide a global install",
			all(
				installed(only("codex")), agent("/p/.claude/agents/c.md", ""),
				wasSet(options{Local: true}, "effort.agent_overrides.c", "low"),
			),
			"/home/.codex", "", false,
		},
		{"only gsd-core's install", gsdCoreIn("/home/.claude"), "/home/.claude /home/.codex", "create", true},
		{"gsd-core's and ours", all(gsdCoreIn("/home/.claude"), installed(only("claude"))), "/home/.claude", "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			before := m.tree()
			ws := m.open(options{})
			checked := testkit.Must(edit.Check(ws, generator.Selection{}))
			m.equal("folders", foldersOf(checked.Plan), c.folders)
			m.has("changes", changes(checked.Plan), c.want)
			m.equal("disk", m.tree(), before)
			isWarned := strings.Contains(warnings(ws), "the gate is `gsd-install effort-sync --check`")
			if checked.OnlyGSDCoreInstalled != c.onlyGSDCore || isWarned != c.onlyGSDCore {
				t.Errorf("IsGSDCoresAlone: %t, warned: %t", checked.OnlyGSDCoreInstalled, isWarned)
			}
		})
	}
}

func TestAnInterruptedHostTakesTheSourcesOfTheOthers(t *testing.T) {
	m := inMemory(t, installed(only("codex")), file("/home/.claude/"+store.PendingName, `{"format": 3, "host": "claude"}`))
	plan := testkit.Must(edit.Install(m.open(options{}), generator.Selection{}, false, writeOptions{}))
	m.equal("changes", changes(plan), "create "+globalA+" high, create /home/.claude/agents/b.md high")
}
