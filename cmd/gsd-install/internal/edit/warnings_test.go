package edit_test

import (
	"testing"

	"gsd-install/cmd/gsd-install/internal/edit"
	"gsd-install/generator"
	"gsd-install/internal/testkit"
)

func TestInstallWarnsOfWhatWillSurprise(t *testing.T) {
	const lowCeiling = `{"effort": {"ceiling": "low"}}`
	for _, c := range []struct {
		name    string
		prepare step
		options options
		want    string
	}{
		{"the home config and global files", file(home, lowByDefault), options{}, ""},
		{"the project's config and local files", file(project, lowByDefault), options{Local: true}, ""},
		{"the home config and local files", file(home, lowByDefault), options{Local: true}, ""},
		{"the project's config and global files", file(project, lowByDefault), options{}, ""},
		{
			"your ceiling and local files", file(home, lowCeiling), options{Local: true},
			"above your ceiling of low, which does not shape their files; `gsd-install live on` holds them to it (a)",
		},
		{
			"your ceiling and the project's inherit",
			all(file(home, lowCeiling), file(project, `{"effort": {"default": "inherit"}}`)),
			options{Local: true}, "above your ceiling of low",
		},
		{"which live holds", all(liveIsOn, file(home, lowCeiling)), options{Local: true}, ""},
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

func TestAPlanNamesTheProjectsConfigThatShapesGlobalFiles(t *testing.T) {
	m := inMemory(t, installed(only("claude")), file(project, "{}"))
	edited := testkit.Must(edit.Config(m.open(options{}), []edit.Edit{editOf(levelOfA, "low")}, writeOptions{}))
	m.equal("set", edited.Plan.Folders[0].ProjectConfig, "")
	plan := testkit.Must(edit.Sync(m.open(options{}), generator.SyncOptions{}, writeOptions{}))
	m.has("effort-sync", plan.Folders[0].ProjectConfig, project)
}
