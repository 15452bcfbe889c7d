package workspace_test

import (
	"testing"

	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestLoadConfigReadsTheFilesThatApply(t *testing.T) {
	for _, c := range []struct {
		name                            string
		setup                           setup
		key, want, wantErr, wantWarning string
	}{
		{"no file", setup{}, "effort.default", "", "", ""},
		{"the home file", setup{files: files{home: level("low")}}, "effort.default", `"low"`, "", ""},
		{
			"the project beats the home", setup{files: files{home: level("low"), project: level("high")}}, "effort.default",
			`"high"`, "", "",
		},
		{
			"the personal file beats both",
			setup{files: files{home: level("low"), project: level("high"), personal: level("max")}}, "effort.default", `"max"`,
			"", "",
		},
		{
			"--config replaces all three",
			setup{
				files:   files{home: level("low"), project: level("high"), personal: level("max"), "/p/c.json": "{}"},
				options: options{Config: "c.json"},
			},
			"effort.default", "", "", "",
		},
		{
			"--config is read", setup{files: files{"/c.json": level("high")}, options: options{Config: "/c.json"}},
			"effort.default", `"high"`, "", "",
		},
		{
			"--config must exist", setup{options: options{Config: "/c.json"}}, "effort.default", "", "/c.json: cannot be opened",
			"",
		},
		{
			"a broken file leaves the others usable", setup{files: files{home: level("low"), project: "{"}}, "effort.default",
			`"low"`, project, "",
		},
		{
			"a folder as the home file", setup{files: files{home + "/": ""}}, "effort.default", "",
			home + ": is not a regular file", "",
		},
		{
			"a folder as the project's file", setup{files: files{project + "/": ""}}, "effort.default", "",
			project + ": is not a regular file", "",
		},
		{
			"a folder as the personal file", setup{files: files{personal + "/": ""}}, "effort.default", "",
			personal + ": is not a regular file", "",
		},
		{"an invalid value", setup{files: files{home: level("hgih")}}, "effort.default", "", "", "hgih"},
		{
			".planning hides the home's other keys",
			setup{files: files{home: `{"model_profile": "budget"}`, "/p/.planning/": ""}},
			"model_profile", `"balanced"`, "", "model_profile",
		},
		{
			"but not if it has only the personal file", setup{files: files{home: `{"runtime": "codex"}`, personal: "{}"}},
			"runtime", `"codex"`, "", "",
		},
		{
			"an unreadable project file still does",
			setup{files: files{home: `{"runtime": "codex"}`, personal: "{}", project + "/": ""}}, "runtime", `"claude"`, project,
			"",
		},
		{"a workstream", setup{env: []string{"GSD_WORKSTREAM=a"}}, "effort.default", "", "", "GSD_WORKSTREAM is set"},
		{"a gsd-core project", setup{env: []string{"GSD_PROJECT=a"}}, "effort.default", "", "", "GSD_PROJECT is set"},
		{"no home", setup{noHome: true}, "effort.default", "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.has("error", message(ws.LoadConfig()), c.wantErr)
			m.equal(c.key, string(ws.Config.Value(testkit.Must(resolver.ParseKeyPath(c.key, nil))).Value), c.want)
			m.has("warnings", warnings(ws), c.wantWarning)
		})
	}
}

func TestABrokenLinkToAConfigIsAnError(t *testing.T) {
	for _, c := range []struct {
		name  string
		files files
		want  string
	}{
		{"the file", files{home: "-> /gone"}, home + ": is a link to nothing"},
		{"its folder", files{"/home/.gsd": "-> /gone"}, "/home/.gsd: is a link to nothing"},
		{"a sound link to an empty folder", files{"/home/.gsd": "-> /dotfiles", "/dotfiles/": ""}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := onDisk(t, setup{files: c.files})
			m.has("error", message(m.open().LoadConfig()), c.want)
		})
	}
}

const (
	home     = "/home/.gsd/defaults.json"
	project  = "/p/.planning/config.json"
	personal = "/p/.planning/config.local.json"
)

func level(name string) string { return `{"effort": {"default": "` + name + `"}}` }
