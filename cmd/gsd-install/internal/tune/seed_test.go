package tune

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gsd-install/internal/testkit"
)

// A checkout is a repository for a test to fill.
type checkout struct {
	Repository
	t *testing.T
}

func newCheckout(t *testing.T, root string) checkout {
	t.Helper()
	testkit.NeedGit(t)
	c := checkout{Repository{Root: root, Environ: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}}, t}
	c.write(".keep", "")
	c.run("init")
	return c
}

func (c checkout) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c checkout) run(args ...string) string {
	c.t.Helper()
	output, err := c.gitOutput(c.Root, nil, args...)
	c.check(err)
	return output
}

func (c checkout) write(path, content string) {
	c.check(os.MkdirAll(filepath.Dir(filepath.Join(c.Root, path)), 0o700))
	c.check(os.WriteFile(filepath.Join(c.Root, path), []byte(content), 0o600))
}

func (c checkout) read(path string) string {
	content, _ := os.ReadFile(filepath.Join(c.Root, path)) // a missing file reads as empty
	return string(content)
}

func (c checkout) commit(message string) string {
	c.run("add", "--all")
	c.run("commit", "--allow-empty", "--message", message)
	return c.run("rev-parse", "HEAD")
}

// copyAt returns a copy of a commit, and what it lacks.
func (c checkout) copyAt(commit, tasksFile string) (checkout, string) {
	seed, err := c.newSeed(c.t.TempDir(), commit, filepath.Join(testkit.Must(filepath.EvalSymlinks(c.Root)), tasksFile))
	c.check(err)
	c.Root = filepath.Join(c.t.TempDir(), "copy")
	links, err := seed.checkOut(c.Root)
	c.check(err)
	return c, strings.Join(slices.Concat(seed.lacks, links), "; ")
}

func (c checkout) everything() string { return c.run("cat-file", "--batch-all-objects", "--batch") }

func TestACopyHasThePastAndNothingLaterOrSecret(t *testing.T) {
	t.Parallel()
	users := newCheckout(t, t.TempDir())
	users.commit("first")
	second := users.commit("second")
	users.write("old.yaml", "THE CHECKS")
	third := users.commit("LATER")
	users.run("mv", "old.yaml", "tasks.yaml")
	last := users.commit("renamed")

	early, lacks := users.copyAt(second, "tasks.yaml")
	if log := early.run("log", "--format=%s"); log != "second\nfirst" || lacks != "" {
		t.Errorf("the log is %q, and it lacks %q", log, lacks)
	}
	late, lacks := users.copyAt(last, "tasks.yaml")
	if !strings.Contains(lacks, "the history") || late.read("tasks.yaml") != "" {
		t.Errorf("it lacks %q", lacks)
	}
	users.write("tasks.yaml", "EDITED SINCE")
	underItsOldName, _ := users.copyAt(third, "tasks.yaml")
	users.write("../moved.yaml", "THE CHECKS")
	afterAMove, _ := users.copyAt(last, "../moved.yaml")
	for _, c := range []checkout{early, late, underItsOldName, afterAMove} {
		if all := c.everything() + c.read(".git/config"); strings.Contains(all, "LATER") ||
			strings.Contains(all, "THE CHECKS") || strings.Contains(all, users.Root) {
			t.Errorf("the copy holds %q", all)
		}
	}
}

func TestACopyHasSubmodulesAndLargeFilesAndNoLinkOut(t *testing.T) {
	t.Parallel()
	users := newCheckout(t, t.TempDir())
	module := newCheckout(t, filepath.Join(users.Root, "lib"))
	module.write("code", "of the module")
	module.commit("first")
	users.write(".gitattributes", "")
	for name, content := range map[string]string{"here": "large", "gone": "other"} {
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		users.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:"+hash+"\nsize 5\n")
		if name == "here" {
			users.write(".git/lfs/objects/"+hash[:2]+"/"+hash[2:4]+"/"+hash, content)
		}
	}
	want := "the content of gone, which Git LFS has not fetched"
	if runtime.GOOS != "windows" {
		users.check(os.Symlink(users.Root, filepath.Join(users.Root, "back")))
		users.check(os.Symlink("here", filepath.Join(users.Root, "near")))
		want += "; back"
	}
	c, lacks := users.copyAt(users.commit("first"), "tasks.yaml")
	if lacks != want || c.read("lib/code") != "of the module" || c.read("here") != "large" || c.read("back/here") != "" {
		t.Errorf("it lacks %q, and has %q and %q", lacks, c.read("lib/code"), c.read("here"))
	}
	if changes := c.run("status", "--short"); changes != "" {
		t.Errorf("the copy starts with changes: %s", changes)
	}
}

func TestNothingInTheEnvironmentLeadsBack(t *testing.T) {
	root := filepath.VolumeName(os.TempDir()) + string(filepath.Separator)
	tree, venv := root+"app", root+"venv"
	list := func(dirs ...string) string { return strings.Join(dirs, string(filepath.ListSeparator)) }
	got := withoutWaysBack([]string{
		"PATH=" + list(filepath.Join(tree, "bin"), filepath.Join(venv, "bin"), tree+"le"), "VIRTUAL_ENV=" + venv,
		"OLDPWD=" + tree, "FLAGS=-I" + tree + " -x", "GIT_DIR=x", "HOME=" + tree, "OTHER=" + tree + "-2",
	}, []string{tree}, []string{"HOME"})
	want := []string{"PATH=" + tree + "le", "HOME=" + tree, "OTHER=" + tree + "-2", "PIP_REQUIRE_VIRTUALENV=1"}
	if !slices.Equal(got, want) {
		t.Errorf("the environment is %q", got)
	}
}

func TestACopyLacksATasksFileInASubmoduleOrJustRenamed(t *testing.T) {
	t.Parallel()
	const tasks = "tasks: [{name: a, prompt: p, check: THE CHECKS}]\n"
	users := newCheckout(t, t.TempDir())
	module := newCheckout(t, filepath.Join(users.Root, "lib"))
	module.write("tasks.yaml", tasks+"# in the module")
	module.commit("first")
	users.write("old.yaml", tasks)
	commit := users.commit("first")
	users.run("mv", "old.yaml", "new.yaml")
	users.write("new.yaml", tasks+"# edited")
	for tasksFile, inCopy := range map[string]string{"lib/tasks.yaml": "lib/tasks.yaml", "new.yaml": "old.yaml"} {
		if c, _ := users.copyAt(commit, tasksFile); c.read(inCopy) != "" {
			t.Errorf("with %s, the copy has %s", tasksFile, inCopy)
		}
	}
}
