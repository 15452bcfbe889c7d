package workspace_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/internal/testkit"
)

const (
	refusedWithoutGit = "/p/a: is a link that may have come with this project"
	refused           = "is a link that came with this repository"
	warned            = "leads out of the project"
)

func (m machine) git(args ...string) {
	m.t.Helper()
	testkit.NeedGit(m.t)
	cmd := exec.Command("git", args...)
	cmd.Dir = m.path("/p")
	cmd.Env = []string{"HOME=" + m.path("/home"), "GIT_CONFIG_NOSYSTEM=1"}
	if output, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

// checkWrite writes to path through the guard. want is refused, part of a warning, or "" for a silent write.
func (m machine) checkWrite(path, want string) {
	m.t.Helper()
	ws := m.open()
	err := writeThrough(ws, m.path(path))
	isWritten := strings.HasSuffix(string(ws.ReadFile(m.path(path))), "written")
	if isWritten == (want == refused || want == refusedWithoutGit) {
		m.t.Errorf("written: %t, error: %v", isWritten, err)
	}
	m.has("the guard's answer", message(err)+warnings(ws), want)
}

func TestTheGuardRefusesATrackedLinkThatLeavesTheProject(t *testing.T) {
	for _, c := range []struct {
		name                string
		setup               setup
		tracked, path, want string
	}{
		{"no link", setup{}, "", "/p/a/f", ""},
		{"a link within the project", setup{files: files{"/p/a": "-> b", "/p/b/": ""}}, "a", "/p/a/f", ""},
		{"a link to a folder outside", setup{files: files{"/p/a": "-> ../out"}}, "a", "/p/a/f", refused},
		{"a link to a file outside", setup{files: files{"/p/f": "-> /out/f", "/out/f": ""}}, "f", "/p/f", refused},
		{"a link to a missing file", setup{files: files{"/p/f": "-> /out/f"}}, "f", "/p/f", refused},
		{"a folder with a longer name", setup{files: files{"/p/a": "-> /p2", "/p2/": ""}}, "a", "/p/a/f", refused},
		{"the user's own link", setup{files: files{"/p/a": "-> /out", "/p/other": ""}}, "other", "/p/a/f", warned},
		{"the user's link to a tracked one", setup{files: files{"/p/a": "-> b", "/p/b": "-> /out"}}, "b", "/p/a/f", refused},
		{
			"--follow-links", setup{files: files{"/p/a": "-> /out"}, options: options{FollowLinks: true}}, "a", "/p/a/f", warned,
		},
		{"a link in the home folder", setup{files: files{"/home/.claude": "-> /out"}}, "", "/home/.claude/f", ""},
		{
			"a link above the project, in its repository",
			setup{dir: "/p/app", files: files{"/p/app/.planning/": "", "/p/a": "-> /out"}}, "a", "/p/a/f", refused,
		},
		{
			"a link to another part of the repository",
			setup{dir: "/p/app", files: files{"/p/app/.planning/": "", "/p/app/a": "-> ../b", "/p/b/": ""}}, "app/a",
			"/p/app/a/f", "",
		},
		{
			"a link beside the parent's config",
			setup{dir: "/p/sub", files: files{"/p/sub/.git/HEAD": "x", project: `{"multiRepo": true}`, personal: "-> /out/f"}},
			".planning", personal, refused,
		},
		{
			"a project that is reached through a link",
			setup{files: files{"/alias": "-> /p", "/p/a": "-> /out"}, options: options{Cwd: "/alias"}}, "a", "/alias/a/f",
			refused,
		},
		{
			"a link into a home within the project",
			setup{files: files{"/p/a": "-> demo", "/p/demo/": ""}, options: options{Home: "demo"}}, "a", "/p/a/f", refused,
		},
		{
			"a link out of a home within the project",
			setup{files: files{"/p/demo/a": "-> /out"}, options: options{Home: "demo"}}, "demo", "/p/demo/a/f", "",
		},
		{
			"a dotfiles repository at the home folder",
			setup{
				dir: "/p/work", files: files{"/p/a": "-> /out"}, env: []string{workspace.HomeVariable() + "=/p"},
				options: options{Home: "/home"},
			},
			"a", "/p/a/f", "",
		},
		{
			"a project within the home folder", setup{files: files{"/p/a": "-> /out"}, options: options{Home: "/"}}, "a",
			"/p/a/f", refused,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := onDisk(t, c.setup)
			m.write(files{"/out/": ""})
			m.git("init", "--template=")
			if c.tracked != "" {
				m.git("add", c.tracked)
			}
			m.checkWrite(c.path, c.want)
		})
	}
}

func TestTheGuardRefusesATrackedLinkIntoGitsOwnFolder(t *testing.T) {
	for _, c := range []struct {
		name         string
		target, want string
	}{
		{".git itself", ".git", refused},
		{"the hooks", ".git/hooks", refused},
		{"a nested repository's", "vendor/.git/hooks", refused},
		{"in capitals", "vendor/.GIT", refused},
		{".github is an ordinary folder", ".github", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := onDisk(t, setup{files: files{"/p/.claude": "-> " + c.target, "/p/" + c.target + "/": ""}})
			m.git("init", "--template=")
			m.git("add", ".claude")
			m.checkWrite("/p/.claude/f", c.want)
		})
	}
}

func TestTheGuardStaysShutWhenGitCannotAnswer(t *testing.T) {
	for _, c := range []struct {
		name       string
		script     string
		repository files
		want       string
	}{
		{"git is missing", "", files{"/p/.git/HEAD": "x", "/p/.git/index": "x"}, refused},
		{"git fails", "#!/bin/sh\nexit 128\n", files{"/p/.git/HEAD": "x", "/p/.git/index": "x"}, refused},
		{"without an index nothing is tracked", "", files{"/p/.git/HEAD": "x"}, warned},
		{"without a repository nobody can tell", "", nil, refusedWithoutGit},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := onDisk(t, setup{files: files{"/p/a": "-> /out", "/out/": "", "/bin/": ""}})
			m.write(c.repository)
			if c.script != "" { // Windows cannot run it, and so finds no git
				testkit.Must(0, os.WriteFile(m.path("/bin/git"), []byte(c.script), 0o755))
			}
			t.Setenv("PATH", m.path("/bin"))
			m.checkWrite("/p/a/f", c.want)
		})
	}
}

func TestTheGuardStaysShutWhenTheIndexIsDamaged(t *testing.T) {
	m := onDisk(t, setup{files: files{"/p/a": "-> /out", "/out/": ""}})
	m.git("init", "--template=")
	m.write(files{"/p/.git/index": "damaged"})
	m.checkWrite("/p/a/f", refused)
}

func TestTheGuardKnowsAPlainFolderByItsRealPath(t *testing.T) {
	m := onDisk(t, setup{files: files{"/alias": "-> /p", "/p/a": "-> /out", "/out/": ""}, options: options{Cwd: "/alias"}})
	m.checkWrite("/alias/a/f", refusedWithoutGit)
}
