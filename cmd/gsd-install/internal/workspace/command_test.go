package workspace_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

func TestASuggestedCommandRepeatsTheFlagsThatItNeeds(t *testing.T) {
	for _, c := range []struct {
		name    string
		options options
		scope   workspace.Scope
		want    string
	}{
		{"global", options{}, workspace.Global, "install --global --host codex"},
		{"local", options{}, workspace.Local, "install --local --host codex"},
		{"--home", options{Home: "demo"}, workspace.Global, "install --global --host codex --home demo"},
		{"--cwd becomes absolute", options{Cwd: "../home"}, workspace.Global, "install --global --host codex --cwd /home"},
		{"--config", options{Config: "c.json"}, workspace.Global, "install --global --host codex --config c.json"},
		{
			"--config-dir", options{ConfigDir: "d", Hosts: named("codex")}, workspace.Global,
			"install --global --host codex --config-dir /p/d",
		},
		{
			"the usual folder needs no --config-dir", options{ConfigDir: "/home/.codex", Hosts: named("codex")},
			workspace.Global, "install --global --host codex",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{options: c.options})
			ws := m.open()
			target := testkit.Must(ws.Target(hosts.ForRuntime("codex"), c.scope))
			m.equal("command", strings.Join(ws.CommandFor(target, "install"), " "), c.want)
		})
	}
}

func TestAdviceIsAWholeQuotedCommandLine(t *testing.T) {
	m := inMemory(t, setup{options: options{Home: "my home"}})
	advice := strings.ReplaceAll(m.open().Advice("live", "on"), `"`, "'") // the quotes depend on the system
	m.equal("advice", advice, "gsd-install live on --home 'my home'")
}
