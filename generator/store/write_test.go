package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"testing"
	"time"

	"gsd-install/internal/testkit"
)

func TestAnEditOfTheSameSizeDuringTheRunIsNotOverwritten(t *testing.T) {
	x := onDisk(t, tree{"config": "before"})
	_, err := x.disk.Rewrite(x.path("config"), func(string) (string, error) {
		x.write(tree{"config": "theirs"})
		return "ours", os.Chtimes(x.path("config"), time.Time{}, time.Now().Add(time.Hour))
	})
	wantError(t, err, "something else changed it")
	equal(t, "files", x.tree(), tree{"config": "theirs"})
}

func TestAFileThatChangedSinceThePlanIsLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		before  tree
		content string // empty for a removal
		now     string
		mode    fs.FileMode
		age     time.Duration
	}{
		"another size":        {before: tree{"a": "1"}, content: "A", now: "22", mode: 0o644},
		"an earlier time":     {before: tree{"a": "1"}, content: "A", now: "2", mode: 0o644, age: time.Hour},
		"another mode":        {before: tree{"a": "1"}, content: "A", now: "1", mode: 0o444},
		"newly created":       {content: "A", now: "2", mode: 0o644},
		"about to be removed": {before: tree{"a": "1"}, now: "22", mode: 0o644},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			change := x.change("a", c.content)
			x.write(tree{"a": c.now})
			if was := change.Current.Info; was != nil {
				x.must(os.Chtimes(x.path("a"), time.Time{}, was.ModTime().Add(-c.age)))
			}
			if c.mode != 0o644 {
				x.must(os.Chmod(x.path("a"), c.mode))
			}
			wantError(t, x.apply(Transaction{Changes: []*Change{change}}, nil), "something else changed it")
			equal(t, "files", x.tree(), tree{"a": c.now})
		})
	}
}

func TestAFileThatVanishedSinceThePlanIsNoError(t *testing.T) {
	x := onDisk(t, tree{"a": "1", "b": "2"})
	changes := []*Change{x.change("a", "A"), x.change("b", "")}
	x.must(errors.Join(os.Remove(x.path("a")), os.Remove(x.path("b"))))
	x.must(x.apply(Transaction{Changes: changes}, nil))
	equal(t, "files", x.tree(), tree{"a": "A"})
}

func TestPermissionsAreKept(t *testing.T) {
	needModes(t)
	for name, mode := range map[string]fs.FileMode{"private": 0o600, "read-only": 0o444, "beyond the umask": 0o777} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, tree{"a": "1", "config": "2", ManifestName: "old"})
			x.spare = "state/spare"
			for _, file := range []string{"a", "config", ManifestName} {
				x.must(os.Chmod(x.path(file), mode))
			}
			change := x.change("a", "A")
			change.NeedsBackup = true
			x.must(x.apply(Transaction{Manifest: "m", Spare: "s", Changes: []*Change{change}}, nil))
			testkit.Must(x.disk.Rewrite(x.path("config"), func(string) (string, error) { return "new", nil }))
			for _, file := range []string{"a", "config", ManifestName, BackupsFolder + "/a"} {
				equal(t, file, x.mode(file), mode)
			}
			equal(t, "the spare", []fs.FileMode{x.mode("state"), x.mode("state/spare")}, []fs.FileMode{0o700, 0o600})
		})
	}
}

func TestRewriteEditsOneFile(t *testing.T) {
	for name, c := range map[string]struct {
		before, after tree
		refused, err  string
	}{
		"an existing file": {before: tree{"x/a": "1"}, after: tree{"x/a": "1+"}},
		"a missing folder": {after: tree{"x/a": "+"}},
		"a link":           {before: tree{"y/b": "1", "x/a": "-> ../y/b"}, after: tree{"y/b": "1+", "x/a": "-> ../y/b"}},
		"a leftover":       {before: tree{"x/" + tempName(0): "t"}, after: tree{"x/a": "+"}},
		"a dangling link":  {before: tree{"x/a": "-> gone"}, err: "it is a symlink"},
		"a folder":         {before: tree{"x/a/": ""}, err: "it is a folder"},
		"a refused file":   {refused: "x/a", err: "refused"},
		"a refused folder": {refused: "x", err: "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			x.refused = c.refused
			_, err := x.disk.Rewrite(x.path("x/a"), func(content string) (string, error) { return content + "+", nil })
			wantError(t, err, c.err)
			if c.err != "" {
				c.after = c.before
			}
			equal(t, "files", x.tree(), c.after)
		})
	}
}

func TestRewriteWritesNothingUnlessTheEditChangesSomething(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		err     error
	}{"the same text": {"1", nil}, "a failed edit": {"2", errors.New("invalid")}} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			_, err := x.disk.Rewrite(x.path("a"), func(string) (string, error) { return c.content, c.err })
			equal(t, "the edit's error is returned", errors.Is(err, c.err), true)
			equal(t, "events", x.events, nil)
		})
	}
}

func TestRewriteHoldsTheLockOfTheRealFolder(t *testing.T) {
	x := onDisk(t, tree{"dotfiles/real": "1", "a": "-> dotfiles/real"})
	x.disk.Lock = x.logLock
	testkit.Must(x.disk.Rewrite(x.path("a"), func(string) (string, error) {
		x.log("edit", x.path("a"))
		return "2", nil
	}))
	equal(t, "events", x.events, []string{"lock dotfiles", "edit a", "will write 2 to dotfiles/real", "unlock dotfiles"})
}

func TestAFailedWriteLeavesNoTemporaryFile(t *testing.T) {
	for _, failing := range []string{"create", "write", "sync", "rename"} {
		t.Run(failing, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.intercept(func(operation, _ string) error {
				if operation == failing {
					return errors.New("the disk is full")
				}
				return nil
			})
			_, err := x.disk.Rewrite(x.path("a"), func(string) (string, error) { return "new", nil })
			wantError(t, err, x.path("a")+": cannot write: the disk is full")
			equal(t, "files", x.tree(), tree{"a": "1"})
			equal(t, "reported removals", x.logged("will remove"), nil)
		})
	}
}

func TestAFileTooLargeToReadAgainIsNotWritten(t *testing.T) {
	x := inMemory(t, tree{"a": "1"})
	unwatched := Disk{Fs: x.disk.Fs} // the fixture would copy the content into its log
	wantError(t, Restore(unwatched, x.path("a"), make([]byte, 64<<20+1), 0o644), "larger than the limit")
	equal(t, "size", len(x.tree()["a"]), 1)
}

func TestRestoreReplacesAnythingButAFolder(t *testing.T) {
	needModes(t)
	for name, c := range map[string]struct {
		before, after tree
		fails         bool
	}{
		"nothing":  {after: tree{"x/a": "old"}},
		"a file":   {before: tree{"x/a": "new"}, after: tree{"x/a": "old"}},
		"a link":   {before: tree{"x/a": "-> b", "x/b": "1"}, after: tree{"x/a": "old", "x/b": "1"}},
		"a folder": {before: tree{"x/a/b": "1"}, after: tree{"x/a/b": "1"}, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			equal(t, "failed", Restore(x.disk, x.path("x/a"), []byte("old"), 0o600) != nil, c.fails)
			equal(t, "files", x.tree(), c.after)
			if !c.fails {
				equal(t, "mode", x.mode("x/a"), 0o600)
			}
		})
	}
}

func TestSweepRemovesOnlyOurTemporaryFilesWhereItMay(t *testing.T) {
	for name, c := range map[string]struct {
		file, refused string
		stays         bool
	}{
		"ours":             {".gsd-install-3.tmp", "", false},
		"only the prefix":  {".gsd-install-3.md", "", true},
		"only the suffix":  {"notes.tmp", "", true},
		"a refused folder": {".gsd-install-3.tmp", ".", true},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{c.file: "1"})
			x.refused = c.refused
			x.must(Sweep(x.disk, x.dir))
			equal(t, "stays", x.disk.Exists(x.path(c.file)), c.stays)
		})
	}
}

func TestRewriteFlushesTheFileAndThenItsFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this system cannot flush a folder")
	}
	x := inMemory(t, nil)
	x.intercept(func(operation, path string) error {
		x.log(operation, path)
		return nil
	})
	testkit.Must(x.disk.Rewrite(x.path("a"), func(string) (string, error) { return "new", nil }))
	equal(t, "operations", x.logged("sync", "rename"), []string{"sync " + tempName(0), "rename a", "sync ."})
}

func TestATemporaryFileIsNeverWrittenThroughALink(t *testing.T) {
	files := tree{"theirs": "1", tempName(0): "-> theirs"}
	x := onDisk(t, files)
	wantError(t, Restore(x.disk, x.path("a"), []byte("new"), 0o644), "cannot write")
	equal(t, "files", x.tree(), files)
}
