package history

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

func TestUndoLeavesTheHomeAsItWas(t *testing.T) {
	for name, c := range map[string]struct {
		before  tree
		changes []string
	}{
		"an edited file":        {tree{"a": "one\r\n{\"path\":\"x\"}\n\x00"}, []string{"a=2"}},
		"an empty file":         {tree{"a": ""}, []string{"a=2"}},
		"a file written twice":  {tree{"a": "1", "b": "B"}, []string{"a=2", "a=3", "b=4"}},
		"a created file":        {nil, []string{"a=1"}},
		"a deleted file":        {tree{"a": "1"}, []string{"-a"}},
		"a deleted folder":      {tree{"x/a": "1", "y/": ""}, []string{"-x/a", "-x", "-y"}},
		"nested new folders":    {nil, []string{"x/", "x/y/", "x/y/a=1"}},
		"an old empty folder":   {tree{"x/": "", "state/": ""}, []string{"x/a=1"}},
		"a pending manifest":    {nil, []string{store.PendingName + "=1"}},
		"a manifest's spare":    {nil, []string{"a=1", "state/gsd/manifests/a.json=1"}},
		"created, then removed": {nil, []string{"a=1", "-a", "b=2"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			x.run("", c.changes...)
			x.must(x.Undo(x.newest()))
			equal(t, "files", x.tree(), c.before)
		})
	}
}

func TestUndoGoesBackOneStepAtATime(t *testing.T) {
	x := inMemory(t, tree{"a": "1"})
	x.run("", "a=2")
	x.run("", "a=3")
	for _, want := range []string{"2", "1"} {
		x.must(x.Undo(x.newest()))
		equal(t, "content", x.tree()["a"], want)
	}
	equal(t, "steps left", len(x.steps("")), 0)
}

func TestUndoRestoresPermissions(t *testing.T) {
	needModes(t)
	for name, c := range map[string]struct {
		file, change        string
		before, later, want fs.FileMode
	}{
		"a deleted private file":    {file: "a", change: "-a", before: 0o600, want: 0o600},
		"a deleted executable":      {file: "a", change: "-a", before: 0o755, want: 0o755},
		"a deleted private folder":  {file: "a/", change: "-a", before: 0o700, want: 0o700},
		"an edited private file":    {file: "a", change: "a=2", before: 0o600, want: 0o600},
		"a file made private since": {file: "a", change: "a=2", before: 0o644, later: 0o600, want: 0o600},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, tree{c.file: "1"})
			x.must(os.Chmod(x.path("a"), c.before))
			x.run("", c.change)
			if c.later != 0 {
				x.must(os.Chmod(x.path("a"), c.later))
			}
			x.must(x.Undo(x.newest()))
			equal(t, "mode", x.mode(x.path("a")), c.want)
		})
	}
}

func TestUndoRestoresNothingFromADamagedStep(t *testing.T) {
	for name, saved := range map[string]string{
		"the first file": "first text", "the last file": "last text", "a deleted file": "deleted text",
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "first text", "b": "deleted text", "c": "last text"})
			x.run("", "new=1", "a=2", "-b", "c=3")
			damaged := strings.Replace(testkit.Must(x.Disk.ReadFile(x.stepPath(1))), saved, strings.ToUpper(saved), 1)
			x.must(afero.WriteFile(x.Disk.Fs, x.stepPath(1), []byte(damaged), 0o600))
			before := x.tree()
			wantError(t, x.Undo(x.newest()), "is damaged")
			equal(t, "files", x.tree(), before)
		})
	}
}

func TestUndoCopesWithWhatHappenedSince(t *testing.T) {
	for name, c := range map[string]struct{ since, want tree }{
		"a new file in a created folder": {tree{"x/theirs": "T"}, tree{"a": "1", "x/theirs": "T"}},
		"a temporary file":               {tree{".gsd-install-0.tmp": "t", "x/.gsd-install-1.tmp": "t"}, tree{"a": "1"}},
		"an interrupted undo":            {tree{"a": "1"}, tree{"a": "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.run("", "a=2", "x/", "x/b=3")
			for file, content := range c.since {
				x.put(file, content)
			}
			x.must(x.Undo(x.newest()))
			equal(t, "files", x.tree(), c.want)
		})
	}
}

func TestConditionOfSeesOnlyOtherPeoplesEdits(t *testing.T) {
	for name, c := range map[string]struct {
		now  tree
		want Condition
	}{
		"as the step left it":      {tree{"a": "3"}, AsLeft},
		"as the step found it":     {tree{"a": "1"}, Reverted},
		"as a kill left it":        {tree{"a": "2"}, AsLeft},
		"edited, at the same size": {tree{"a": "4"}, Changed},
		"deleted":                  {nil, Changed},
		"now a folder":             {tree{"a/": ""}, Changed},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.run("", "a=2", "a=3")
			x.must(x.Disk.Fs.Remove(x.path("a")))
			for file, content := range c.now {
				x.put(file, content)
			}
			equal(t, "the condition", testkit.Must(x.ConditionOf(x.newest().Files[0])), c.want)
		})
	}
}

func TestAFileThatBecameALinkIsReplacedAndNotFollowed(t *testing.T) {
	x := onDisk(t, tree{"a": "1", "theirs": "2"})
	x.run("", "a=2")
	x.must(os.Remove(x.path("a")))
	x.link("a", "theirs")
	equal(t, "the condition", testkit.Must(x.ConditionOf(x.newest().Files[0])), Changed)
	x.must(x.Undo(x.newest()))
	equal(t, "files", x.tree(), tree{"a": "1", "theirs": "2"})
}

func TestAFolderThatBecameALinkIsRefusedAndKept(t *testing.T) {
	x := onDisk(t, nil)
	x.run("", "x/", "x/a=1")
	x.must(os.RemoveAll(x.path("x")))
	x.put("elsewhere/", "")
	x.link("x", "elsewhere")
	_, err := x.ConditionOf(x.newest().Files[0])
	wantError(t, err, "now leads to "+x.path("elsewhere"))
	x.must(x.Undo(x.newest()))
	equal(t, "the link stays", x.Disk.IsDir(x.path("x")), true)
}

func TestBackUpKeepsEachVersionPrivately(t *testing.T) {
	needModes(t)
	x := onDisk(t, tree{"folder/": ""})
	backups := map[string]string{}
	for _, content := range []string{"one", "two"} {
		x.put("a", content)
		backups[content] = testkit.Must(x.BackUp(File{Path: x.path("a")}))
	}
	for content, backup := range backups {
		equal(t, "content", testkit.Must(x.Disk.ReadFile(backup)), content)
		equal(t, "mode", x.mode(backup), 0o600)
		equal(t, "in the history's folder", store.IsInside(backup, x.Dir), true)
	}
	equal(t, "the backup of a missing file", testkit.Must(x.BackUp(File{Path: x.path("gone")})), "")
	_, err := x.BackUp(File{Path: x.path("folder")})
	wantError(t, err, "is a folder, and cannot be backed up")
}
