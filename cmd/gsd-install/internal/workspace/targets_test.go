package workspace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
)

const (
	ours    = "/" + store.ManifestName
	gsdCore = "/" + inventory.GSDCoreManifest
	pending = "/" + store.PendingName

	// noAgents is a manifest of ours that has no install, and damaged is one that is treated as having one.
	noAgents = `{"format": 3, "host": "claude"}`
	damaged  = "{"
)

func TestTargetIsTheHostsFolderInTheScope(t *testing.T) {
	for _, c := range []struct {
		name          string
		setup         setup
		scope         workspace.Scope
		want, wantErr string
	}{
		{"global", setup{}, workspace.Global, "/home/.codex", ""},
		{"local", setup{}, workspace.Local, "/p/.codex", ""},
		{"the host's variable", setup{env: []string{"CODEX_HOME=/c"}}, workspace.Global, "/c", ""},
		{"the variable needs no home", setup{noHome: true, env: []string{"CODEX_HOME=/c"}}, workspace.Global, "/c", ""},
		{
			"--home beats the variable", setup{env: []string{"CODEX_HOME=/c"}, options: options{Home: "/h"}}, workspace.Global,
			"/h/.codex", "",
		},
		{
			"--config-dir needs no home", setup{noHome: true, options: options{ConfigDir: "d", Hosts: named("codex")}},
			workspace.Global, "/p/d", "",
		},
		{"a local --config-dir", setup{options: options{ConfigDir: "d", Hosts: named("codex")}}, workspace.Local, "/p/d", ""},
		{
			"which needs a project", setup{dir: "/home", options: options{ConfigDir: "d", Hosts: named("codex")}},
			workspace.Local, "", "never a project",
		},
		{"no home", setup{noHome: true}, workspace.Global, "", "there is no home folder"},
		{"no project", setup{dir: "/home"}, workspace.Local, "", "/home: the home folder is never a project"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			target, err := m.open().Target(hosts.ForRuntime("codex"), c.scope)
			m.has("error", message(err), c.wantErr)
			if err == nil {
				m.equal("folder", target.Dir, c.want)
				m.equal("scope", string(workspace.ScopeOf(target)), string(c.scope))
			}
		})
	}
}

func TestTheScopeIsLocalWhereTheProjectHasAnInstall(t *testing.T) {
	for _, c := range []struct {
		name    string
		setup   setup
		allowed string
		want    workspace.Scope
	}{
		{"nothing is installed", setup{}, "[local global]", workspace.Global},
		{"a local install", setup{files: files{"/p/.codex" + ours: damaged}}, "[local global]", workspace.Local},
		{
			"even of a host that was not named",
			setup{files: files{"/p/.codex" + ours: damaged}, options: options{Hosts: named("claude")}}, "[local global]",
			workspace.Local,
		},
		{
			"--global", setup{files: files{"/p/.codex" + ours: damaged}, options: options{Global: true}}, "[global]",
			workspace.Global,
		},
		{"--local", setup{options: options{Local: true}}, "[local]", workspace.Local},
		{"the home folder", setup{dir: "/home"}, "[global]", workspace.Global},
		{"--config-dir", setup{options: options{ConfigDir: "/d", Hosts: named("codex")}}, "[global]", workspace.Global},
		{
			"--config-dir --local", setup{options: options{ConfigDir: "/d", Hosts: named("codex"), Local: true}}, "[local]",
			workspace.Local,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.equal("Scopes", fmt.Sprint(ws.Scopes()), c.allowed)
			m.equal("Scope", string(ws.Scope(ws.HasOurInstall)), string(c.want))
			for scope, target := range map[string]inventory.Target{"global": {}, "local": {Project: "p"}} {
				if got := ws.InScope(target); got != strings.Contains(c.allowed, scope) {
					t.Errorf("InScope of a %s target is %t", scope, got)
				}
			}
		})
	}
}

func TestEachFilterAcceptsItsOwnKindsOfFolder(t *testing.T) {
	for _, c := range []struct {
		name     string
		files    files
		hasSpare bool
		want     string
	}{
		{"empty", nil, false, ""},
		{
			"our install", files{"/home/.claude" + ours: damaged}, false,
			"AnyInstall AnyManifest AnythingOfOurs OurInstall OurManifest",
		},
		{"our manifest alone", files{"/home/.claude" + ours: noAgents}, false, "AnyManifest AnythingOfOurs OurManifest"},
		{"gsd-core's install", files{"/home/.claude" + gsdCore: "{}"}, false, "AnyInstall AnyManifest"},
		{"the spare of a deleted manifest", nil, true, "AnyManifest AnythingOfOurs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{files: c.files})
			ws := m.open()
			target := testkit.Must(ws.Target(hosts.ForRuntime("claude"), workspace.Global))
			if c.hasSpare {
				steps, _ := ws.History()
				m.write(files{m.short(steps.SpareOf(target.ManifestPath())): noAgents})
				m.write(files{m.short(target.Dir) + "/": ""})
				if ws.HasOurManifestOrSpare(target) {
					t.Error("a command that keeps no history sees the spare")
				}
			}
			defer testkit.Must(ws.BeginStep(nil, time.Time{}, workspace.WriteOptions{DryRun: true}))()
			var accepting []string
			for name, filter := range map[string]workspace.TargetFilter{
				"OurInstall": ws.HasOurInstall, "OurManifest": ws.HasOurManifest, "AnythingOfOurs": ws.HasOurManifestOrSpare,
				"AnyInstall": ws.HasAnyInstall, "AnyManifest": ws.HasAnyManifest,
			} {
				if filter(target) {
					accepting = append(accepting, name)
				}
			}
			slices.Sort(accepting)
			m.equal("filters", strings.Join(accepting, " "), c.want)
		})
	}
}

func TestTargetsAreTheNamedHostsOrTheInstalledOrTheDefaults(t *testing.T) {
	for _, c := range []struct {
		name          string
		setup         setup
		want, wantErr string
	}{
		{"the defaults", setup{}, "/home/.claude /home/.codex", ""},
		{"the installed", setup{files: files{"/home/.gemini" + ours: damaged}}, "/home/.gemini", ""},
		{
			"the other scope does not count", setup{files: files{"/p/.gemini" + ours: damaged}}, "/home/.claude /home/.codex",
			"",
		},
		{
			"an interrupted run", setup{files: files{"/home/.claude" + ours: damaged, "/home/.gemini" + pending: ""}},
			"/home/.claude /home/.gemini", "",
		},
		{
			"the named", setup{files: files{"/home/.gemini" + ours: damaged}, options: options{Hosts: named("copilot")}},
			"/home/.copilot", "",
		},
		{"no home", setup{noHome: true}, "", "there is no home folder"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			targets, err := ws.Targets(workspace.Global, ws.HasOurManifest)
			m.equal("targets", dirsOf(targets), c.want)
			m.has("error", message(err), c.wantErr)
		})
	}
}

func TestSyncTargetsCoverOneInstallAndEveryAdoption(t *testing.T) {
	for _, c := range []struct {
		name              string
		setup             setup
		adopts            bool
		want, wantWarning string
	}{
		{
			"a local install hides the global one",
			setup{files: files{"/p/.claude" + ours: damaged, "/home/.claude" + ours: damaged}}, false, "/p/.claude", "",
		},
		{
			"so does gsd-core's", setup{files: files{"/p/.claude" + gsdCore: "{}", "/home/.claude" + ours: damaged}}, false,
			"/p/.claude", "",
		},
		{
			"but not global adoptions", setup{files: files{"/p/.codex" + ours: damaged, "/home/.claude" + ours: noAgents}},
			false, "/p/.codex /home/.claude", "",
		},
		{
			"unless --local is passed",
			setup{files: files{"/p/.codex" + ours: damaged, "/home/.claude" + ours: noAgents}, options: options{Local: true}},
			false, "/p/.codex", "",
		},
		{
			"or --host leaves them out",
			setup{
				files:   files{"/p/.codex" + ours: damaged, "/home/.claude" + ours: noAgents},
				options: options{Hosts: named("codex")},
			},
			false, "/p/.codex", "",
		},
		{
			"local adoptions", setup{files: files{"/home/.codex" + ours: damaged, "/p/.claude" + ours: noAgents}}, false,
			"/home/.codex /p/.claude", "",
		},
		{"only adoptions", setup{files: files{"/home/.claude" + ours: noAgents}}, false, "/home/.claude", ""},
		{
			"adopting adds the defaults", setup{files: files{"/home/.claude" + ours: noAgents}}, true,
			"/home/.claude /home/.codex", "",
		},
		{"except beside an install", setup{files: files{"/home/.gemini" + ours: damaged}}, true, "/home/.gemini", ""},
		{
			"a moved gsd-core install", setup{files: files{"/m" + gsdCore: "{}"}, env: []string{"COPILOT_CONFIG_DIR=/m"}}, false,
			"/home/.claude /home/.codex /m", "set COPILOT_HOME to it too",
		},
		{
			"a variable without an install", setup{env: []string{"COPILOT_CONFIG_DIR=/m"}}, false, "/home/.claude /home/.codex",
			"",
		},
		{
			"both variables agree",
			setup{files: files{"/m" + gsdCore: "{}"}, env: []string{"COPILOT_CONFIG_DIR=/m", "COPILOT_HOME=/m"}}, false, "/m",
			"",
		},
		{
			"a moved install is not local",
			setup{files: files{"/m" + gsdCore: "{}"}, env: []string{"COPILOT_CONFIG_DIR=/m"}, options: options{Local: true}},
			false, "/p/.claude /p/.codex", "",
		},
		{
			"--config-dir beats a moved install",
			setup{
				files: files{"/m" + gsdCore: "{}"}, env: []string{"COPILOT_CONFIG_DIR=/m"},
				options: options{ConfigDir: "/d", Hosts: named("copilot")},
			},
			false, "/d", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			ws := m.open()
			m.equal("targets", dirsOf(testkit.Must(ws.SyncTargets(c.adopts))), c.want)
			m.has("warnings", warnings(ws), c.wantWarning)
		})
	}
}
