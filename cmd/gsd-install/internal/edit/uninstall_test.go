package edit_test

import (
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/internal/testkit"
)

func TestUninstallTakesOneScope(t *testing.T) {
	for _, c := range []struct {
		name      string
		prepare   step
		options   options
		want      string
		fallsBack bool
	}{
		{
			"the project's first", all(installed(only("claude")), installed(local(only("claude")))), options{}, "/p/.claude",
			false,
		},
		{
			"even if it has only adoptions",
			all(installed(only("codex")), agent(localA, ""), wasSet(options{Local: true}, levelOfA, "low")), options{},
			"/p/.claude", false,
		},
		{"the global one from a plain folder", installed(only("claude")), options{}, "/home/.claude", false},
		{
			"the global one from a project", all(installed(only("claude")), file("/p/.git/HEAD", "x")), options{},
			"/home/.claude", true,
		},
		{
			"--global", all(installed(only("claude")), file("/p/.git/HEAD", "x")), options{Global: true}, "/home/.claude", false,
		},
		{"nothing of ours", all(gsdCoreIn("/home/.claude"), file("/p/.git/HEAD", "x")), options{}, "/home/.claude", false},
		{
			"a moved gsd-core install", all(installed(only("claude")), gsdCoreIn("/moved")), options{}, "/home/.claude /moved",
			false,
		},
		{
			"which a local uninstall leaves", all(installed(local(only("claude"))), gsdCoreIn("/moved")), options{},
			"/p/.claude", false,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.prepare)
			m.env = []string{"COPILOT_CONFIG_DIR=/moved"}
			ws := m.open(c.options)
			job, fallsBack, err := edit.Uninstall(ws, false)
			m.equal("folders", foldersOf(testkit.Must(ws.Apply(testkit.Must(job, err), writeOptions{}))), c.want)
			if fallsBack != c.fallsBack {
				t.Errorf("fallsBack is %t", fallsBack)
			}
		})
	}
}

func TestUninstallRemovesAnEditedFileOnlyByForce(t *testing.T) {
	for _, c := range []struct {
		name  string
		force bool
		want  string
	}{
		{"without force", false, "edited"},
		{"with force", true, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, installed(only("claude")), file(globalA, "edited"))
			ws := m.open(options{})
			job, _, err := edit.Uninstall(ws, c.force)
			testkit.Must(ws.Apply(testkit.Must(job, err), writeOptions{}))
			m.equal("the edited agent", m.read(globalA), c.want)
			m.equal("the other agent", m.read("/home/.claude/agents/b.md"), "")
		})
	}
}

func TestPurgeRemovesTheHistoryAndTheCacheButNoConfig(t *testing.T) {
	for _, c := range []struct {
		name      string
		dryRun    bool
		wantCache string
		wantSteps int
	}{
		{"a real run", false, "", 0},
		{"a dry run", true, "cached", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			const cached = "/home/.cache/gsd-install/f"
			m := inMemory(t, file(cached, "cached"), file("/home/.cache/other", "other"), file(personal, "{}"))
			m.record(options{}, "effort.default", "low")
			ws := m.open(options{})
			dirs, configs, err := edit.Purge(ws, writeOptions{DryRun: c.dryRun})
			m.equal("error", message(err), "")
			m.equal("removed", strings.Join(dirs, " "), "/home/.local/state/gsd-install /home/.cache/gsd-install")
			m.equal("configs", strings.Join(configs, " "), home+" "+personal)
			m.equal("cache", m.read(cached), c.wantCache)
			m.equal("another program's cache", m.read("/home/.cache/other"), "other")
			m.has("config", m.read(home), "low")
			if steps := testkit.Must(edit.Steps(ws)); len(steps) != c.wantSteps {
				t.Errorf("%d steps are left", len(steps))
			}
		})
	}
}
