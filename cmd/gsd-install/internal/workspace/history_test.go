package workspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/history"
	"gsd-install/internal/testkit"
)

// record writes to path as one step, and returns the steps that the project can then undo.
func (m machine) record(ws *workspace.Workspace, path string, command ...string) []history.Step {
	end := testkit.Must(ws.BeginStep(command, time.Unix(1, 0), workspace.WriteOptions{}))
	testkit.Must(0, writeThrough(ws, m.path(path)))
	end()
	return stepsOf(ws)
}

func stepsOf(ws *workspace.Workspace) []history.Step {
	var found []history.Step
	steps, _ := ws.History()
	for step, err := range steps.Steps(ws.Project) {
		found = append(found, testkit.Must(step, err))
	}
	return found
}

func TestAStepBelongsToTheProjectWhoseFilesItWrites(t *testing.T) {
	for _, c := range []struct {
		name       string
		setup      setup
		path, want string
	}{
		{"a global file", setup{}, "/home/.claude/f", ""},
		{"the project's config", setup{}, project, "/p"},
		{"a host's folder in the project", setup{}, "/p/.claude/f", "/p"},
		{"any file of a repository", setup{files: files{"/p/.git/HEAD": "x"}}, "/p/f", "/p"},
		{"but not of a plain folder", setup{}, "/p/f", ""},
		{"a folder with a longer name", setup{files: files{"/p/.git/HEAD": "x"}}, "/p2/f", ""},
		{
			"the parent's config", setup{dir: "/p/sub", files: files{"/p/sub/.git/HEAD": "x", project: `{"multiRepo": true}`}},
			project, "/p/sub",
		},
		{
			"a home within the project", setup{files: files{"/p/.git/HEAD": "x"}, options: options{Home: "demo"}},
			"/p/demo/.claude/f", "",
		},
		{"a global --config-dir", setup{options: options{ConfigDir: "d", Hosts: named("claude")}}, "/p/d/f", ""},
		{"a local --config-dir", setup{options: options{ConfigDir: "/d", Hosts: named("claude"), Local: true}}, "/d/f", "/p"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			steps := m.record(m.open(), c.path, "set")
			if len(steps) != 1 || len(steps[0].Files) != 1 {
				t.Fatalf("got %+v, want one step with one file", steps)
			}
			m.equal("file", steps[0].Files[0].Path, c.path)
			m.equal("project", steps[0].Project, c.want)
		})
	}
}

func TestAStepKeepsNoCredentials(t *testing.T) {
	for _, c := range []struct {
		name      string
		arg, want string
	}{
		{"a token", "https://token@git.example/r", "https://git.example/r"},
		{"a password with an @", "--templates=https://me:p@ss@git.example/r", "--templates=https://git.example/r"},
		{"a query", "https://git.example/r?token=secret#v1", "https://git.example/r#v1"},
		{"an ssh password", "ssh://me:secret@git.example/r", "ssh://me@git.example/r"},
		{"an ssh user", "ssh://me@git.example:22/r", "ssh://me@git.example:22/r"},
		{"an @ in the path", "https://git.example/r@v1", "https://git.example/r@v1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{})
			steps := m.record(m.open(), "/home/f", "add", c.arg)
			m.equal("command", strings.Join(steps[0].Command, " "), "add "+c.want)
		})
	}
}

func TestAStepLocksTheHomeFolderOnceAndRecords(t *testing.T) {
	for _, c := range []struct {
		name          string
		setup         setup
		dryRun        bool
		lockErr       error
		want, wantErr string
	}{
		{"a real run", setup{}, false, nil, "lock /home, unlock /home, 1 steps", ""},
		{"a dry run", setup{}, true, nil, "0 steps", ""},
		{"no home", setup{noHome: true}, false, nil, "0 steps", ""},
		{"a home that may not be opened", setup{}, false, fs.ErrPermission, "lock /home, 1 steps", ""},
		{"a lock that is held", setup{}, false, errors.New("held"), "lock /home, 0 steps", "cannot lock the folder: held"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, c.setup)
			var events []string
			m.disk.Lock = func(dir string) (func(), error) {
				if dir != m.path("/home") {
					return func() {}, nil
				}
				events = append(events, "lock "+dir)
				return func() { events = append(events, "unlock "+dir) }, c.lockErr
			}
			ws := m.open()
			end, err := ws.BeginStep([]string{"set"}, time.Unix(1, 0), workspace.WriteOptions{DryRun: c.dryRun})
			m.has("error", message(err), c.wantErr)
			testkit.Must(0, writeThrough(ws, m.path("/p/f")))
			end()
			testkit.Must(0, writeThrough(ws, m.path("/p/later")))
			steps := stepsOf(ws)
			events = append(events, fmt.Sprintf("%d steps", len(steps)))
			m.equal("events", strings.Join(events, ", "), c.want)
			m.equal("warnings", warnings(ws), "")
			if len(steps) > 0 && len(steps[0].Files) != 1 {
				t.Errorf("the step has %+v", steps[0].Files)
			}
		})
	}
}

func TestTheHomeFolderIsLockedOnceWhileAStepLasts(t *testing.T) {
	m := inMemory(t, setup{})
	locks := 0
	m.disk.Lock = func(string) (func(), error) {
		locks++
		return func() {}, nil
	}
	ws := m.open()
	m.record(ws, "/home/f", "set")
	if locks != 1 {
		t.Errorf("it was locked %d times; a second lock would wait for the first", locks)
	}
	testkit.Must(0, writeThrough(ws, m.path("/home/f")))
	if locks != 2 {
		t.Error("a write after the step takes no lock")
	}
}

func TestAHistoryThatCannotBeWrittenIsOnlyAWarning(t *testing.T) {
	m := onDisk(t, setup{files: files{"/home/.local": "a file"}})
	ws := m.open()
	end := testkit.Must(ws.BeginStep([]string{"set"}, time.Unix(1, 0), workspace.WriteOptions{}))
	m.equal("error", message(writeThrough(ws, m.path("/p/f"))), "")
	end()
	m.has("warnings", warnings(ws), "this command cannot be undone")
}

func TestNoStepBeginsWithAConfigDirThatCannotBeWritten(t *testing.T) {
	for dir, want := range map[string]string{
		"/file":  "/file: is not a folder",
		"/codex": `belongs to the host "codex"`,
		"/new":   "",
		"/odd":   "agents: is not a folder",
	} {
		m := inMemory(t, setup{
			files:   files{"/file": "x", "/odd/agents": "x", "/codex" + ours: `{"format": 3, "host": "codex"}`},
			options: options{ConfigDir: dir, Hosts: named("claude")},
		})
		end, err := m.open().BeginStep(nil, time.Time{}, workspace.WriteOptions{})
		end()
		m.has(dir, message(err), want)
	}
}

func TestAConfigDirForTheConfigsRuntimeIsNotCheckedAsAHosts(t *testing.T) {
	m := inMemory(t, setup{options: options{ConfigDir: "/new", ConfigDirIsForRuntime: true}})
	end, err := m.open().BeginStep(nil, time.Time{}, workspace.WriteOptions{})
	end()
	m.equal("error", message(err), "")
}
