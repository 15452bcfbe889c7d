package workspace_test

import (
	"os"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

func TestAHostIsPresentIfItHasAFolder(t *testing.T) {
	for _, c := range []struct {
		name                      string
		setup                     setup
		present, chosen, searched string
	}{
		{"none", setup{}, "", "", "claude codex"},
		{"in the home folder", setup{files: files{"/home/.gemini/": ""}}, "gemini", "gemini", "gemini"},
		{"a .github without agents", setup{files: files{"/p/.github/workflows/": ""}}, "", "", "claude codex"},
		{"a .github with agents", setup{files: files{"/p/.github/agents/": ""}}, "copilot", "copilot", "copilot"},
		{
			"--host", setup{files: files{"/home/.gemini/": ""}, options: options{Hosts: named("kilo")}}, "gemini", "kilo",
			"kilo",
		},
		{
			"--config-dir", setup{files: files{"/home/.gemini/": ""}, options: options{Hosts: named("kilo"), ConfigDir: "/d"}},
			"kilo", "kilo", "kilo",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.equal("PresentHosts", idsOf(ws.PresentHosts()), c.present)
			m.equal("Hosts", idsOf(ws.Hosts()), c.chosen)
			m.equal("HostsToSearch", idsOf(ws.HostsToSearch()), c.searched)
		})
	}
}

func TestTargetsAreSummedUpInOrder(t *testing.T) {
	m := inMemory(t, setup{})
	ws := m.open()
	targets := ws.TargetsWith(workspace.Local, named("codex", "claude", "codex"), workspace.AnyFolder)
	m.equal("HostsOf", idsOf(workspace.HostsOf(targets)), "codex claude")
	m.equal("AgentsDirs", workspace.AgentsDirs(targets[:2]), "/p/.codex/agents, /p/.claude/agents")
}

func TestFindPrefersTheProgramThatWasNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	self := testkit.Must(os.Executable())
	programs := workspace.Programs{"codex": self}
	if got, err := programs.Find(hosts.ForRuntime("codex")); got != self {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := programs.Find(hosts.ForRuntime("claude")); !strings.Contains(message(err), "--bin claude=PATH") {
		t.Errorf("for a missing program, got %v", err)
	}
}
