package workspace_test

import (
	"testing"

	"gsd-install/cmd/gsd-install/internal/workspace"
)

func TestLocateFindsTheHomeFolder(t *testing.T) {
	for _, c := range []struct {
		name  string
		setup setup
		want  string
	}{
		{"from the environment", setup{}, "/home"},
		{"the later variable wins", setup{env: []string{workspace.HomeVariable() + "=/later"}}, "/later"},
		{"--home beats the environment", setup{options: options{Home: "/other"}}, "/other"},
		{
			"a relative --home starts at --cwd", setup{files: files{"/q/": ""}, options: options{Cwd: "/q", Home: "demo"}},
			"/q/demo",
		},
		{"there is none", setup{noHome: true}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			m.equal("Home", m.open().Home, c.want)
		})
	}
}

func TestLocateFindsTheProjectAndItsConfig(t *testing.T) {
	for _, c := range []struct {
		name                string
		setup               setup
		project, configRoot string
		isInAProject        bool
	}{
		{"a plain folder", setup{dir: "/p/a"}, "/p/a", "", false},
		{"the home folder is no project", setup{dir: "/home", files: files{"/home/.planning/": ""}}, "", "", false},
		{"nor is the real home under --home", setup{dir: "/home", options: options{Home: "/other"}}, "", "", false},
		{"nor is the folder of --home", setup{options: options{Home: "/p"}}, "", "", false},
		{
			"the search stops below the home", setup{dir: "/home/a", files: files{"/home/.git/HEAD": "x"}}, "/home/a", "", false,
		},
		{".planning above", setup{dir: "/p/a/b", files: files{"/p/.planning/": ""}}, "/p", "/p", true},
		{"a file named .planning", setup{dir: "/p/a", files: files{"/p/.planning": ""}}, "/p/a", "", false},
		{"the git root", setup{dir: "/p/a", files: files{"/p/.git/HEAD": "x"}}, "/p", "", true},
		{
			"the nearest .planning", setup{dir: "/p/a/b", files: files{"/p/.planning/": "", "/p/a/.planning/": ""}}, "/p/a",
			"/p/a", true,
		},
		{
			".planning below the git root", setup{dir: "/p/a", files: files{"/p/.git/HEAD": "x", "/p/a/.planning/": ""}}, "/p/a",
			"/p/a", true,
		},
		{
			"a worktree uses its main checkout's config",
			setup{
				files: files{
					"/p/.git": "gitdir: ../main/.git/worktrees/p", "/main/.git/worktrees/p/commondir": "../..", "/main/.planning/": "",
				},
			},
			"/p", "/main", true,
		},
		{
			"a submodule does not",
			setup{dir: "/p/sub", files: files{"/p/sub/.git": "gitdir: ../.git/modules/sub", "/p/.planning/": ""}}, "/p/sub", "",
			true,
		},
		{
			"nor does a .git that is no repository",
			setup{dir: "/p/sub", files: files{"/p/sub/.git/": "", "/p/.git/HEAD": "x", "/p/.planning/": ""}}, "/p/sub", "", true,
		},
		{"--cwd", setup{files: files{"/q/.planning/": ""}, options: options{Cwd: "../q"}}, "/q", "/q", true},
		{
			"--project-dir", setup{files: files{"/p/.planning/": "", "/q/.planning/": ""}, options: options{ProjectDir: "../q"}},
			"/q", "/q", true,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.equal("Project", ws.Project, c.project)
			m.equal("ConfigRoot", ws.ConfigRoot, c.configRoot)
			if got := ws.IsInAProject(); got != c.isInAProject {
				t.Errorf("IsInAProject is %t", got)
			}
		})
	}
}

func TestALinkToTheHomeFolderIsNoProject(t *testing.T) {
	m := onDisk(t, setup{files: files{"/alias": "-> /home"}, options: options{Cwd: "/alias"}})
	m.equal("Project", m.open().Project, "")
}

func TestARepositoryUsesItsParentsConfigOnlyIfThatIncludesIt(t *testing.T) {
	for _, c := range []struct {
		name         string
		config, want string
	}{
		{"not mentioned", `{}`, ""},
		{"sub_repos", `{"sub_repos": ["x", "apps"]}`, "/p"},
		{"another repository", `{"sub_repos": ["app", "web"]}`, ""},
		{"sub_repos is no list", `{"sub_repos": "apps"}`, ""},
		{"planning.sub_repos", `{"planning": {"sub_repos": ["apps"]}}`, "/p"},
		{"the top-level list wins", `{"sub_repos": [], "planning": {"sub_repos": ["apps"]}}`, ""},
		{"multiRepo", `{"multiRepo": true}`, "/p"},
		{"multiRepo is false", `{"multiRepo": false}`, ""},
		{"multiRepo is a string", `{"multiRepo": "true"}`, ""},
		{"a byte order mark", "\ufeff" + `{"multiRepo": true}`, "/p"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(
				t,
				setup{dir: "/p/apps/web", files: files{"/p/.planning/config.json": c.config, "/p/apps/web/.git/HEAD": "x"}},
			)
			ws := m.open()
			m.equal("ConfigRoot", ws.ConfigRoot, c.want)
			m.equal("Project", ws.Project, "/p/apps/web")
		})
	}
}

func TestLocateRefusesBadOptionsBeforeAnythingCanBeWritten(t *testing.T) {
	for _, c := range []struct {
		name    string
		options options
		want    string
	}{
		{"both scopes", options{Global: true, Local: true}, "exclude each other"},
		{"a missing --cwd", options{Cwd: "/gone"}, "/gone: is not a folder; check --cwd"},
		{"a file as --cwd", options{Cwd: "file"}, "/p/file: is not a folder; check --cwd"},
		{"--project-dir without .planning", options{ProjectDir: "/p"}, "/p: has no .planning folder"},
		{"--config-dir without a host", options{ConfigDir: "/d"}, "name that host with --host"},
		{"--config-dir with two hosts", options{ConfigDir: "/d", Hosts: named("claude", "codex")}, "a single host"},
		{"a file as --config-dir, for a command that reads", options{ConfigDir: "file", Hosts: named("claude")}, ""},
		{"a --config-dir that does not exist yet", options{ConfigDir: "/d", Hosts: named("claude")}, ""},
		{"the runtime's --config-dir needs no host", options{ConfigDir: "/d", ConfigDirIsForRuntime: true}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{files: files{"/p/file": ""}, options: c.options})
			_, err := m.locate()
			m.has("error", message(err), c.want)
		})
	}
}

func TestHomeMovesEveryFolderAndSwitchesOffTheVariables(t *testing.T) {
	for _, c := range []struct {
		name                   string
		setup                  setup
		config, history, cache string
	}{
		{"the defaults", setup{}, "/home/.gsd/defaults.json", "/home/.local/state/gsd-install", "/home/.cache/gsd-install"},
		{
			"variables", setup{env: []string{"GSD_HOME=/g", "XDG_STATE_HOME=/s", "XDG_CACHE_HOME=/c", "LOCALAPPDATA=/l"}},
			"/g/.gsd/defaults.json", "/s/gsd-install", "/c/gsd-install",
		},
		{
			"relative variables and no home",
			setup{noHome: true, env: []string{"GSD_HOME=g", "XDG_STATE_HOME=s", "LOCALAPPDATA=l"}}, "/p/g/.gsd/defaults.json",
			"/p/s/gsd-install", "/p/l/gsd-install",
		},
		{
			"--home",
			setup{env: []string{"GSD_HOME=/g", "XDG_STATE_HOME=/s", "XDG_CACHE_HOME=/c"}, options: options{Home: "/h"}},
			"/h/.gsd/defaults.json", "/h/.local/state/gsd-install", "/h/.cache/gsd-install",
		},
		{"no home", setup{noHome: true}, "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.equal("config", ws.HomeConfigPath(), c.config)
			m.equal("cache", ws.CacheDir(), c.cache)
			steps, exists := ws.History()
			if !exists {
				steps.Dir = ""
			}
			m.equal("history", steps.Dir, c.history)
		})
	}
}

func TestEachWarningIsReturnedOnce(t *testing.T) {
	m := inMemory(t, setup{})
	ws := m.open()
	ws.Warn("b", "a", "b")
	m.equal("first", warnings(ws), "b\na")
	ws.Warn("a", "c")
	m.equal("second", warnings(ws), "c")
	m.equal("third", warnings(ws), "")
}

func TestReadLimitedStopsOneBytePastTheLimit(t *testing.T) {
	for _, c := range []struct {
		name          string
		path          string
		limit         int64
		want, wantErr string
	}{
		{"within the limit", "file", 5, "12345", ""},
		{"past the limit", "file", 2, "123", ""},
		{"a missing file", "gone", 2, "", "gone: cannot be opened: file does not exist; check the path and its permissions"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{files: files{"/p/file": "12345"}})
			data, err := m.open().ReadLimited(c.limit, c.path)
			m.equal("content", string(data), c.want)
			m.equal("error", message(err), c.wantErr)
		})
	}
}
