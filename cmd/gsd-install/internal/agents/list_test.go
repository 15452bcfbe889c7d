package agents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/decide"
	"gsd-install/generator/store"
	"gsd-install/resolver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAWorkspaceDecidesWithNoCommandLineAndNoRealDisk(t *testing.T) {
	disk, home := afero.NewMemMapFs(), t.TempDir()
	agentFile := filepath.Join(home, ".claude", "agents", "team", "mine.md")
	for path, content := range map[string]string{
		agentFile: "---\nname: mine\ndescription: d\neffort: high\n---\nx\n",
		filepath.Join(home, ".gsd", "defaults.json"): `{"effort": {"agent_overrides": {"mine": "low", "b": "hgih"}}}`,
	} {
		must(0, afero.WriteFile(disk, path, []byte(content), 0o644))
	}
	open := func() *workspace.Workspace {
		env := workspace.Environment{Disk: store.Disk{Fs: disk}, Dir: home}
		ws := must(workspace.Locate(env, workspace.Options{Home: home}))
		must(0, ws.LoadConfig())
		return ws
	}
	expect := func(effort resolver.Effort, state decide.State) {
		t.Helper()
		rows := must(agents.List(open(), agents.Filter{Globs: []string{"mine"}}))
		if len(rows) != 1 || rows[0].Effort.Sent != effort || rows[0].State != state {
			t.Fatalf("want one row, %s and %s; got %+v", effort, state, rows)
		}
	}

	if warnings := open().TakeWarnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "hgih") {
		t.Errorf("the warnings are %q", warnings)
	}
	expect(resolver.High, decide.Stale)
	must(edit.Sync(open(), []string{"mine"}, workspace.WriteOptions{DryRun: true}))
	expect(resolver.High, decide.Stale)
	must(edit.Sync(open(), []string{"mine"}, workspace.WriteOptions{}))
	expect(resolver.Low, decide.InStep)
	if content := string(must(afero.ReadFile(disk, agentFile))); !strings.Contains(content, "\neffort: low\n") {
		t.Errorf("the file holds %q", content)
	}
}

func TestAWorktreeHasItsMainCheckoutsAgentsOnKiloAlone(t *testing.T) {
	m := newMachine(t, map[string]string{
		"main/.git/worktrees/w/commondir": "../..\n",
		"main/.kilo/agents/a.md":          agentFile("a", "model: openai/gpt-5.5\nvariant: low\n"),
		"main/.kilo/agents/b.md":          agentFile("b", "model: openai/gpt-5.5\nvariant: low\n"),
		"work/.kilo/agents/b.md":          agentFile("b", "variant: high\n"),
		"main/.opencode/agents/a.md":      agentFile("a", ""),
	})
	must(0, m.disk.RemoveAll(m.path("work/.git")))
	m.write("work/.git", "gitdir: ../main/.git/worktrees/w\n")
	for name, want := range map[string]resolver.Effort{"a": resolver.Low, "b": resolver.High} {
		if row := m.row(t, "kilo", name); row.Effort.Sent != want {
			t.Errorf("%s runs at %q, want %s", name, row.Effort.Sent, want)
		}
	}
	if rows, _ := agents.List(m.open("opencode"), agents.Filter{Globs: []string{"a"}}); len(rows) > 0 {
		t.Errorf("OpenCode has %s", rows[0].Path)
	}
}

func TestVerifyExpectsTheNamesakeOfAFileThatTheHostRejects(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.gemini/agents/a.md":                          agentFile("a", "color: red\n"),
		"home/.gemini/extensions/kit/gemini-extension.json": `{"name": "kit", "version": "1"}`,
		"home/.gemini/extensions/kit/agents/a.md":           agentFile("a", ""),
	})
	jobs, _, err := verify.AgentJobs(m.open("gemini"), nil, []string{"*"}, nil)
	must(0, err)
	agent := jobs[0].Agents[0]
	if agent.Predicted != "high" ||
		!strings.Contains(agent.Overridden, m.path("home/.gemini/extensions/kit/agents/a.md")) {
		t.Errorf("%+v", agent)
	}
}

func TestOfTwoNamesakesInOneFolderOpenCodeTakesEither(t *testing.T) {
	others := map[string]bool{"home/.config/opencode/agents/z.md": true, "work/.opencode/agents/a.md": false}
	for other, isOpen := range others {
		ws := newMachine(t, map[string]string{
			"home/.gsd/defaults.json":           `{"effort": {"default": "low"}}`,
			"home/.config/opencode/agents/a.md": agentFile("a", "model: openai/gpt-5.5\n"),
			other:                               agentFile("a", "model: openai/gpt-5.5\nvariant: low\n"),
		}).open("opencode")
		problems := agents.Problems(ws, must(agents.List(ws, agents.Filter{Globs: []string{"a"}})))
		if len(problems) != 1 || strings.Contains(problems[0].Message, "cannot be foretold") != isOpen {
			t.Errorf("beside %s: %+v", other, problems)
		}
	}
}

func TestABuiltInAgentThatRunsAtTheWantedLevelAnywayIsInStep(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.gsd/defaults.json": `{"effort": {"default": "medium"}}`})
	if row := m.row(t, "claude", "statusline-setup"); row.Effort.Sent != resolver.Medium || row.State != decide.InStep {
		t.Errorf("it runs at %s, and is %s", row.Effort.Sent, row.State)
	}
}
