package store

import (
	"bytes"
	"errors"
	"maps"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"gsd-install/internal/testkit"
)

func TestApplyLeavesExactlyWhatWasPlanned(t *testing.T) {
	const temp = ".gsd-install-7.tmp"
	agents := []string{"agents"}
	for name, c := range map[string]struct {
		before, changes, after tree
		plan                   Transaction
	}{
		"a first install": {
			changes: tree{"agents/a": "A", "agents/b": "B"},
			plan:    Transaction{Manifest: "m", DirsToDraft: agents},
			after:   tree{"agents/a": "A", "agents/b": "B", ManifestName: "m"},
		},
		"an update, a removal and an addition": {
			before:  tree{"agents/a": "1", "agents/b": "2", "agents/theirs": "3", ManifestName: "old"},
			changes: tree{"agents/a": "A", "agents/b": "", "agents/c": "C"},
			plan:    Transaction{Manifest: "m", DirsToDraft: agents},
			after:   tree{"agents/a": "A", "agents/c": "C", "agents/theirs": "3", ManifestName: "m"},
		},
		"a file in new nested folders": {changes: tree{"x/y/a": "A"}, after: tree{"x/y/a": "A"}},
		"no manifest is wanted":        {before: tree{ManifestName: "old"}},
		"only empty folders are pruned, the deepest first": {
			before:  tree{"x/y/a": "1", "full/a": "2", "unlisted/": "", "file": "3"},
			changes: tree{"x/y/a": ""},
			plan:    Transaction{DirsToPrune: []string{"x/y", "x", "full", "file", "gone"}},
			after:   tree{"full/a": "2", "unlisted/": "", "file": "3"},
		},
		"a link to an empty folder is not pruned": {
			before: tree{"real/": "", "link": "-> real"},
			plan:   Transaction{DirsToPrune: []string{"link"}},
			after:  tree{"real/": "", "link": "-> real"},
		},
		"what a killed run left is swept": {
			before: tree{
				temp + "/a": "t", "agents/" + temp: "t", "x/" + temp: "t", BackupsFolder + "/" + temp: "t",
				PendingName: "p", "elsewhere/" + temp: "t", "x/theirs.tmp": "1", "file": "2",
			},
			plan: Transaction{DirsToDraft: agents, DirsToSweep: []string{"x", "file", "gone"}},
			after: tree{
				"agents/": "", BackupsFolder + "/": "", "elsewhere/" + temp: "t", "x/theirs.tmp": "1", "file": "2",
			},
		},
		"the old manifest is wanted again after a recovery": {
			before: tree{ManifestName: "m", PendingName: "p"},
			plan:   Transaction{Manifest: "m", Recovered: "r"},
			after:  tree{ManifestName: "m"},
		},
		"the agents folder is a link": {
			before:  tree{"dotfiles/": "", "agents": "-> dotfiles"},
			changes: tree{"agents/a": "A"},
			plan:    Transaction{DirsToDraft: agents},
			after:   tree{"dotfiles/a": "A", "agents": "-> dotfiles"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			x.must(x.apply(c.plan, c.changes))
			equal(t, "files", x.tree(), c.after)
		})
	}
}

func TestARunWithNothingToChangeWritesNothing(t *testing.T) {
	for name, stored := range map[string]string{"the same manifest": "m\n", "other line ends": "m\r\n"} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{ManifestName: stored, "spare": "s"})
			x.spare = "spare"
			x.refused = "."
			x.intercept(func(string, string) error { return errors.New("read-only") })
			x.must(x.apply(Transaction{Manifest: "m\n", Spare: "s"}, nil))
			equal(t, "events", x.events, nil)
		})
	}
}

func TestALinkedManifestIsReadButNeverReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		plan Transaction
		err  string
	}{
		"unchanged": {Transaction{Manifest: "m"}, ""},
		"changed":   {Transaction{Manifest: "new"}, "it is a symlink"},
		"removed":   {Transaction{}, "it is a symlink"},
		"recovered": {Transaction{Manifest: "m", Recovered: "r"}, "it is a symlink"},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{"real": "m", ManifestName: "-> real"}
			x := onDisk(t, files)
			wantError(t, x.apply(c.plan, nil), c.err)
			equal(t, "files", x.tree(), files)
		})
	}
}

func TestARefusedPlaceStopsTheRunBeforeItsFirstWrite(t *testing.T) {
	for name, refused := range map[string]string{
		"the manifest's folder": ".", "a file's folder": "agents", "the backups": BackupsFolder,
		"a folder to prune": "empty", "a link that is written through": "x/settings",
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{"agents/a": "1", "empty/": "", "x/real": "2", "x/settings": "-> real"}
			x := onDisk(t, files)
			x.refused = refused
			forced := x.change("agents/a", "A")
			forced.NeedsBackup = true
			linked := x.change("x/settings", "S")
			linked.Current = testkit.Must(x.disk.InspectThroughLink(x.path("x/settings"), &bytes.Buffer{}))
			plan := Transaction{Manifest: "m", Changes: []*Change{forced, linked}, DirsToPrune: []string{"empty"}}
			wantError(t, x.apply(plan, nil), errRefused.Error())
			equal(t, "files", x.tree(), files)
			equal(t, "events", x.events, nil)
		})
	}
}

func TestARefusalInOneFolderLeavesTheOthersAlone(t *testing.T) {
	x := inMemory(t, tree{"one/": "", "two/" + PendingName: "p"})
	x.refused = "two" // which is written only to remove its pending manifest
	err := Apply([]*Transaction{
		{Folder: testkit.Must(Open(x.disk, x.path("one"))), Manifest: "m"},
		{Folder: testkit.Must(Open(x.disk, x.path("two")))},
	})
	wantError(t, err, errRefused.Error())
	equal(t, "events", x.events, nil)
}

func TestASettingsFileIsWrittenThroughItsLink(t *testing.T) {
	x := onDisk(t, tree{"dotfiles/real": "1", "settings": "-> dotfiles/real"})
	change := x.change("settings", "S")
	change.Current = testkit.Must(x.disk.InspectThroughLink(x.path("settings"), &bytes.Buffer{}))
	x.must(x.apply(Transaction{Changes: []*Change{change}}, nil))
	equal(t, "files", x.tree(), tree{"dotfiles/real": "S", "settings": "-> dotfiles/real"})
}

func TestTheWatcherHearsOfEveryChangeInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		changes tree
		want    []string
	}{
		"an update":    {tree{"a": "A"}, []string{"will write A to a"}},
		"a removal":    {tree{"a": ""}, []string{"will remove a"}},
		"a new folder": {tree{"x/y/b": "B"}, []string{"will make x", "will make x/y", "will write B to x/y/b"}},
		"a draft":      {tree{"agents/b": "B"}, []string{"will make agents", "will write B to agents/b"}},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.must(x.apply(Transaction{Manifest: "m", DirsToDraft: []string{"agents"}}, c.changes))
			want := append([]string{"will write m to " + PendingName}, c.want...)
			want = append(want, "will write m to "+ManifestName, "will remove "+PendingName)
			equal(t, "events", x.events, want)
		})
	}
}

func TestOnlyWhatCannotBeMadeAgainIsFlushed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this system cannot flush a folder")
	}
	temp, backups := tempName(0), BackupsFolder
	draft := tempPrefix + "agents" + tempSuffix
	for name, c := range map[string]struct {
		path              string
		mustSync, backsUp bool
		want              []string
	}{
		"a generated file":           {path: "a", want: []string{"rename a"}},
		"the user's text":            {path: "a", mustSync: true, want: []string{"sync " + temp, "rename a"}},
		"a draft":                    {path: "agents/a", want: []string{"rename agents"}},
		"the user's text in a draft": {"agents/a", true, false, []string{"sync " + draft + "/a", "rename agents"}},
		"a backup": {path: "a", backsUp: true, want: []string{
			"sync " + backups + "/" + temp, "rename " + backups + "/a", "sync " + backups, "sync .", "rename a",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.intercept(func(operation, path string) error {
				x.log(operation, path)
				return nil
			})
			change := x.change(c.path, "A")
			change.MustSync = c.mustSync
			change.NeedsBackup = c.backsUp
			x.must(x.apply(Transaction{Manifest: "m", Changes: []*Change{change}, DirsToDraft: []string{"agents"}}, nil))
			want := append([]string{"sync " + PendingName}, c.want...)
			equal(t, "operations", x.logged("sync", "rename"), append(want, "rename "+ManifestName, "sync ."))
		})
	}
}

func TestAFailedRunKeepsItsPendingManifestOnlyIfItChangedSomething(t *testing.T) {
	for name, c := range map[string]struct {
		before, changes, after tree
		recovered, failsAt     string
	}{
		"nothing was changed": {tree{"a": "1"}, tree{"a": "A"}, tree{"a": "1"}, "", "a"},
		"a folder was made":   {nil, tree{"x/a": "A"}, tree{"x/": "", PendingName: "m"}, "", "x/a"},
		"a file was written":  {nil, tree{"a": "A"}, tree{"a": "A", PendingName: "m"}, "", ManifestName},
		"a recovery was saved": {
			tree{PendingName: "p"}, tree{"a": "A"}, tree{ManifestName: "r", PendingName: "m"}, "r", "a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, c.before)
			x.intercept(func(operation, path string) error {
				if operation == "rename" && path == x.path(c.failsAt) {
					return errors.New("the disk is full")
				}
				return nil
			})
			err := x.apply(Transaction{Manifest: "m", Recovered: c.recovered}, c.changes)
			wantError(t, err, x.path(c.failsAt)+": cannot write: the disk is full")
			equal(t, "files", x.tree(), c.after)
		})
	}
}

func TestAFailureAfterAWriteKeepsThePendingManifest(t *testing.T) {
	if !canRenameFolders {
		t.Skip("this system uses no drafts")
	}
	x := inMemory(t, nil)
	drafted := x.change("agents/b", "B")
	drafted.Content = func(*bytes.Buffer) error {
		return x.disk.Fs.Mkdir(x.path("agents"), 0o777) // as if another program had made it
	}
	plan := Transaction{Manifest: "m", Changes: []*Change{drafted}, DirsToDraft: []string{"agents"}}
	wantError(t, x.apply(plan, tree{"a": "A"}), "something else changed it")
	equal(t, "files", x.tree(), tree{"a": "A", "agents/": "", PendingName: "m"})
}

func TestAfterAKillEachFileIsOldOrNewAndTheNextRunFinishes(t *testing.T) {
	before := tree{"a": "old a", "b": "old b", ManifestName: "old manifest"}
	changes := tree{"a": "new a", "b": "", "agents/c": "new c"}
	after := tree{"a": "new a", "agents/c": "new c", ManifestName: "new manifest"}
	plan := Transaction{Manifest: "new manifest", DirsToDraft: []string{"agents"}}
	for limit := int64(0); ; limit++ {
		x := inMemory(t, before)
		healthy := x.disk.Fs
		var operations atomic.Int64
		x.intercept(func(string, string) error {
			if operations.Add(1) > limit {
				return errors.New("killed")
			}
			return nil
		})
		if x.apply(plan, changes) == nil {
			equal(t, "files", x.tree(), after)
			return
		}
		left := x.tree()
		isRecorded := left[PendingName] == plan.Manifest || left[ManifestName] == plan.Manifest
		for _, name := range []string{"a", "b", "agents/c", ManifestName} {
			if left[name] != before[name] && (left[name] != after[name] || !isRecorded) {
				t.Errorf("a kill after %d operations left %q", limit, left)
			}
		}
		x.disk.Fs = healthy
		x.must(x.apply(plan, changes))
		equal(t, "files after the next run", x.tree(), after)
	}
}

func TestABackupNeverReplacesAnother(t *testing.T) {
	const backup = BackupsFolder + "/a"
	for name, c := range map[string]struct {
		existing tree
		want     string
	}{
		"the first":             {nil, backup},
		"the name is taken":     {tree{backup: "other"}, backup + ".1"},
		"two names are taken":   {tree{backup: "other", backup + ".1": "another"}, backup + ".2"},
		"the same text is kept": {tree{backup: "other", backup + ".1": "theirs"}, backup + ".1"},
		"a folder has the name": {tree{backup + "/": ""}, backup + ".1"},
		"a link is not a copy":  {tree{"file": "theirs", backup: "-> ../file"}, backup + ".1"},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.existing)
			x.write(tree{"agents/a": "edited"})
			change := x.change("agents/a", "A")
			change.NeedsBackup = true
			change.Backup = "theirs"
			x.must(x.apply(Transaction{Changes: []*Change{change}}, nil))
			want := tree{"agents/a": "A", c.want: "theirs"}
			maps.Copy(want, c.existing)
			equal(t, "files", x.tree(), want)
			equal(t, "BackupPath", change.BackupPath, x.path(c.want))
			equal(t, "reported", len(x.logged("will write theirs")) == 1, c.existing[c.want] == "")
		})
	}
}

func TestAFileIsNotReplacedIfItsBackupFails(t *testing.T) {
	files := tree{"a": "theirs", BackupsFolder: "a file"}
	x := onDisk(t, files)
	change := x.change("a", "A")
	change.NeedsBackup = true
	wantError(
		t,
		x.apply(Transaction{Manifest: "m", Changes: []*Change{change}}, nil),
		"gsd-install-backups: cannot create the folder",
	)
	equal(t, "files", x.tree(), files)
}

func TestTheSpareFollowsTheManifest(t *testing.T) {
	for name, c := range map[string]struct {
		before, after tree
		place, spare  string
		warns         bool
	}{
		"written":      {nil, tree{"state/s": "new"}, "state/s", "new", false},
		"replaced":     {tree{"s": "older"}, tree{"s": "new"}, "s", "new", false},
		"removed":      {tree{"s": "old"}, nil, "s", "", false},
		"none is kept": {nil, nil, "", "new", false},
		"unwritable":   {tree{"state": "a file"}, tree{"state": "a file"}, "state/s", "new", true},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			x.spare = c.place
			x.must(x.apply(Transaction{Spare: c.spare}, nil))
			equal(t, "files", x.tree(), c.after)
			equal(t, "warned", strings.Contains(strings.Join(x.warnings, ""), "no spare"), c.warns)
			equal(t, "reported", len(x.events) == 1, c.place != "")
		})
	}
}

func TestOpenReadsBothManifests(t *testing.T) {
	for name, c := range map[string]struct {
		files             tree
		manifest, pending bool
		err               string
	}{
		"neither":         {},
		"the manifest":    {files: tree{ManifestName: "m"}, manifest: true},
		"a pending one":   {files: tree{PendingName: "p"}, pending: true},
		"an empty file":   {files: tree{ManifestName: ""}, manifest: true},
		"a folder":        {files: tree{ManifestName + "/": ""}, err: "is a folder; put the manifest itself there"},
		"a dangling link": {files: tree{ManifestName: "-> gone"}, err: "is a symlink"},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.files)
			folder, err := Open(x.disk, x.dir)
			wantError(t, err, c.err)
			if err != nil {
				return
			}
			manifest, hasManifest := folder.Manifest()
			pending, hasPending := folder.Pending()
			equal(t, "exist", []bool{hasManifest, hasPending}, []bool{c.manifest, c.pending})
			equal(t, "manifest", string(manifest), c.files[ManifestName])
			equal(t, "pending", string(pending), c.files[PendingName])
		})
	}
}

func TestAFailedRunDiscardsItsDraftsAndRecordsThePublishedOnes(t *testing.T) {
	if !canRenameFolders {
		t.Skip("this system uses no drafts")
	}
	for name, c := range map[string]struct {
		operation, path string
		after           tree
	}{
		"while a draft is filled": {
			"write", "two/" + tempPrefix + "agents" + tempSuffix + "/a", tree{"one/": "", "two/": ""},
		},
		"after one was published": {
			"rename", "two/agents", tree{"one/agents/a": "A", "one/" + PendingName: "m", "two/" + PendingName: "m"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, tree{"one/": "", "two/": ""})
			x.intercept(func(operation, path string) error {
				if operation == c.operation && path == x.path(c.path) {
					return errors.New("the disk is full")
				}
				return nil
			})
			var transactions []*Transaction
			for _, dir := range []string{"one", "two"} {
				transactions = append(transactions, &Transaction{
					Folder: testkit.Must(Open(x.disk, x.path(dir))), Manifest: "m",
					Changes: []*Change{x.change("agents/a", "A")}, DirsToDraft: []string{"agents"},
				})
			}
			wantError(t, Apply(transactions), "the disk is full")
			equal(t, "files", x.tree(), c.after)
		})
	}
}
