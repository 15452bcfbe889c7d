package workspace_test

import (
	"slices"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

func TestASnapshotHasTheAgentsThatTheHostWouldLoad(t *testing.T) {
	for _, c := range []struct {
		name  string
		setup setup
		want  string
	}{
		{"the home and the project", setup{}, "global local"},
		{"the host's variable", setup{env: []string{"CLAUDE_CONFIG_DIR=/d"}}, "given local"},
		{
			"--config-dir replaces the global folder", setup{options: options{ConfigDir: "/d", Hosts: named("claude")}},
			"given local",
		},
		{
			"with --local it does not", setup{options: options{ConfigDir: "/d", Hosts: named("claude"), Local: true}},
			"given global local",
		},
		{"--project-dir from outside it", setup{dir: "/q", options: options{ProjectDir: "/p"}}, "global local"},
		{"--project-dir from inside it", setup{dir: "/p/sub", options: options{ProjectDir: "/p"}}, "global local nested"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			m.write(files{
				"/p/.planning/":                   "",
				"/home/.claude/agents/global.md":  testkit.Agent("global", ""),
				"/p/.claude/agents/local.md":      testkit.Agent("local", ""),
				"/p/sub/.claude/agents/nested.md": testkit.Agent("nested", ""),
				"/d/agents/given.md":              testkit.Agent("given", ""),
			})
			var names []string
			for _, agent := range m.open().Snapshot(hosts.ForRuntime("claude")).AllNamesOnly() {
				if agent.Origin == inventory.HandWritten {
					names = append(names, agent.Name)
				}
			}
			slices.Sort(names)
			m.equal("agents", strings.Join(names, " "), c.want)
		})
	}
}

func TestHomeHidesOnlyTheVariablesThatMoveAHostsFolder(t *testing.T) {
	m := inMemory(t, setup{env: []string{"CODEX_HOME=/c", "OTHER=1"}, options: options{Home: "/h"}})
	getenv := m.open().Snapshot(hosts.ForRuntime("codex")).Surroundings.Getenv
	m.equal("CODEX_HOME", getenv("CODEX_HOME"), "")
	m.equal("OTHER", getenv("OTHER"), "1")
}

func TestASnapshotWarnsOfADamagedManifest(t *testing.T) {
	m := inMemory(t, setup{files: files{"/home/.claude" + ours: damaged, "/home/.claude/agents/": ""}})
	ws := m.open()
	ws.Snapshot(hosts.ForRuntime("claude"))
	m.has("warnings", warnings(ws), "/home/.claude"+ours)
}

func TestApplyWritesAndDropsTheSnapshotsUnlessItIsADryRun(t *testing.T) {
	for _, c := range []struct {
		name    string
		options workspace.WriteOptions
		writes  bool
	}{
		{"a real run", workspace.WriteOptions{}, true},
		{"with a diff", workspace.WriteOptions{Diff: true}, true},
		{"a dry run", workspace.WriteOptions{DryRun: true}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			const path = "/home/.claude/agents/a.md"
			m := inMemory(t, setup{files: files{path: testkit.Agent("a", ""), home: level("low")}})
			ws := m.open()
			testkit.Must(0, ws.LoadConfig())
			claude := hosts.ForRuntime("claude")
			before := ws.Snapshot(claude)
			job := testkit.Must(
				generator.Sync(
					ws.Disk,
					ws.Config,
					testkit.Must(ws.SyncTargets(true)),
					generator.SyncOptions{Include: []string{"a"}},
				),
			)
			if got := testkit.Must(ws.Apply(job, c.options)).Count(entry.Update); got != 1 {
				t.Errorf("the plan has %d updates", got)
			}
			isWritten := strings.Contains(string(ws.ReadFile(m.path(path))), "effort: low")
			isReadAgain := ws.Snapshot(claude) != before
			if isWritten != c.writes || isReadAgain != c.writes {
				t.Errorf("written: %t, read again: %t", isWritten, isReadAgain)
			}
		})
	}
}

func TestApplyFitsTheLevelToAnInheritedModel(t *testing.T) {
	for _, c := range []struct {
		name         string
		header, want string
	}{
		{"a model that has levels", "model: anthropic/claude-opus-4-8\n", "variant: low"},
		{"a model that lacks this level", "model: anthropic/claude-haiku-4-5\n", "variant: high"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const path = "/p/.opencode/agents/a.md"
			m := inMemory(t, setup{options: options{Hosts: named("opencode"), Local: true}, files: files{
				"/home/.config/opencode/agents/a.md": testkit.Agent("a", c.header),
				path:                                 testkit.Agent("a", ""),
				project:                              level("low"),
			}})
			ws := m.open()
			testkit.Must(0, ws.LoadConfig())
			job := testkit.Must(
				generator.Sync(
					ws.Disk,
					ws.Config,
					testkit.Must(ws.SyncTargets(true)),
					generator.SyncOptions{Include: []string{"a"}},
				),
			)
			testkit.Must(ws.Apply(job, workspace.WriteOptions{}))
			m.has("agent", string(ws.ReadFile(m.path(path))), c.want)
		})
	}
}
