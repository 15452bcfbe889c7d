package edit_test

import (
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/internal/testkit"
)

func TestInstallWarnsOfWhatWillSurprise(t *testing.T) {
	for _, c := range []struct {
		name    string
		prepare step
		options options
		want    string
	}{
		{"the home config and global files", file(home, lowByDefault), options{}, ""},
		{"the project's config and local files", file(project, lowByDefault), options{Local: true}, ""},
		{
			"the home config and local files", file(home, lowByDefault), options{Local: true},
			home + ": your home config shapes this project's agents",
		},
		{
			"the project's config and global files", file(project, lowByDefault), options{},
			project + ": this project's config shapes your global agents",
		},
		{"which live prevents", all(liveIsOn, file(project, lowByDefault)), options{}, ""},
		{"--config", file("/c.json", lowByDefault), options{Config: "/c.json"}, ""},
		{
			"--config with live on", all(liveIsOn, file("/c.json", lowByDefault)), options{Config: "/c.json"},
			"in place of those of /c.json",
		},
		{"--config names the home config", all(liveIsOn, file(home, lowByDefault)), options{Config: home}, ""},
		{"--config names the project's config", all(liveIsOn, file(project, lowByDefault)), options{Config: project}, ""},
		{"a project's agent of the same name", agent(localA, ""), options{}, localA},
		{"a key for no agent", file(home, `{"effort": {"agent_overrides": {"nobody": "low"}}}`), options{}, "nobody"},
		{"a key for a built-in agent", file(home, `{"effort": {"agent_overrides": {"Plan": "low"}}}`), options{}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, agent("/src/a.md", ""), c.prepare)
			c.options.Hosts = only("claude").Hosts
			ws := m.open(c.options)
			plan := testkit.Must(edit.Install(ws, m.from("/src"), false, writeOptions{}))
			for _, problem := range plan.Warnings {
				ws.Warn(problem.Message)
			}
			m.has("warnings", warnings(ws), c.want)
		})
	}
}

func TestSetAndSyncAlsoWarnOfTheOtherScopesConfig(t *testing.T) {
	const want = "this project's config shapes your global agents"
	m := inMemory(t, installed(only("claude")), file(project, "{}"))
	ws := m.open(options{})
	testkit.Must(edit.Config(ws, []edit.Edit{editOf(levelOfA, "low")}, writeOptions{}))
	m.has("set", warnings(ws), want)
	ws = m.open(options{})
	testkit.Must(edit.Sync(ws, nil, writeOptions{}))
	m.has("effort-sync", warnings(ws), want)
}
