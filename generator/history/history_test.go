package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

func TestATruncatedStepHasOnlyItsCompleteRecords(t *testing.T) {
	disk := store.Disk{Fs: afero.NewMemMapFs()}
	h, file := History{Disk: disk, Dir: filepath.FromSlash("/state")}, filepath.FromSlash("/home/a")
	testkit.Must(0, afero.WriteFile(disk.Fs, file, []byte("before\n"), 0o644))
	recorder := h.Record([]string{"set"}, time.Unix(1, 0), func(error) {})
	recorder.WillWrite(file, []byte("after"))
	testkit.Must(0, afero.WriteFile(disk.Fs, file, []byte("after"), 0o644))
	recorder.MarkUnfinished()
	testkit.Must(0, recorder.Close())
	stored := h.newStepFile(1, "", recorded)
	whole := testkit.Must(afero.ReadFile(disk.Fs, stored.path))
	for length := range len(whole) + 1 {
		testkit.Must(0, afero.WriteFile(disk.Fs, stored.path, whole[:length], 0o600))
		step := testkit.Must(h.read(stored))
		if isWhole := length == len(whole); (len(step.Files) == 1) != isWhole {
			t.Fatalf("cut at %d of %d, the step has %d files", length, len(whole), len(step.Files))
		}
	}
	testkit.Must(0, h.Undo(testkit.Must(h.read(stored))))
	if got := testkit.Must(disk.ReadFile(file)); got != "before\n" {
		t.Errorf("got %q", got)
	}
}

func TestARecordWithAnImpossibleSizeEndsTheStep(t *testing.T) {
	for _, size := range []int{-1, 1000} {
		x := inMemory(t, tree{
			"state/gsd/history/1.step": fmt.Sprintf(`{"path":"/a","before":{"kind":"file","size":%d}}`+"\ntext", size),
		})
		equal(t, fmt.Sprint("steps with the size ", size), len(x.steps("")), 0)
	}
}

func TestStepsAreThoseOfTheProjectAndTheGlobalOnes(t *testing.T) {
	x := inMemory(t, nil)
	x.run("/x/p", "a=p", "b=p")
	x.run("", "a=global")
	x.run("/x/p2", "a=p2")
	x.must(errors.Join(x.Disk.Fs.MkdirAll("/x/p", 0o777), x.Disk.Fs.MkdirAll("/x/p2", 0o777)))
	for project, want := range map[string][]string{
		"/x/p":     {"a=global", "a=p"},
		"/x/p2":    {"a=p2", "a=global"},
		"/x/p/sub": {"a=global"},
		"/x":       {"a=global"},
		"":         {"a=global"},
	} {
		var got []string
		for _, step := range x.steps(project) {
			got = append(got, step.Command[0])
		}
		equal(t, "steps in "+project, got, want)
	}
}

func TestAStepListsOnlyTheUsersFilesByTheirRealPaths(t *testing.T) {
	x := onDisk(t, tree{"real/b": "1", "empty/": ""})
	x.link("link", "real")
	x.run("", "link/b=2", "x/", "x/a=3", "-empty", store.PendingName+"=4", "state/gsd/manifests/m=5", "real/b=6")
	step := x.newest()
	var got []string
	for _, file := range step.Files {
		got = append(got, fmt.Sprintf("%s %t %s", file.Path, file.WasCreated, testkit.Must(x.ContentBefore(step, file))))
	}
	equal(t, "files", got, []string{x.path("real/b") + " false 1", x.path("x/a") + " true "})
	equal(t, "time", step.Time.Unix(), 1000)
}

func TestAStepThatChangedNothingIsDropped(t *testing.T) {
	for name, c := range map[string]struct {
		changes []string
		steps   int
	}{
		"no change":            {nil, 0},
		"the same content":     {[]string{"a=1"}, 0},
		"changed and put back": {[]string{"a=2", "a=1"}, 0},
		"created and removed":  {[]string{"b=2", "-b"}, 0},
		"one real change":      {[]string{"a=1", "b=2"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"a": "1"})
			x.run("", c.changes...)
			equal(t, "steps", len(x.steps("")), c.steps)
			equal(t, "the history's folder exists", x.Disk.Exists(x.Dir), c.changes != nil)
		})
	}
}

func TestAStepThatCannotBeRecordedLeavesOnlyANote(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(fixture, *Recorder)
		err   string
	}{
		"too large":      {func(_ fixture, r *Recorder) { r.size = 64 << 20 }, "larger than the history's limit"},
		"a failed write": {func(x fixture, r *Recorder) { x.must(r.file.Close()) }, "closed"},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, nil)
			var failures []error
			recorder := x.Record([]string{"set"}, time.Unix(1, 0), func(err error) { failures = append(failures, err) })
			recorder.WillWrite(x.path("a"), []byte("1"))
			x.put("a", "1")
			c.spoil(x, recorder)
			recorder.WillWrite(x.path("b"), []byte("2"))
			recorder.WillWrite(x.path("c"), []byte("3"))
			equal(t, "failures before the end", len(failures), 1)
			wantError(t, recorder.Close(), c.err)
			equal(
				t,
				"the step",
				[]string{x.newest().Command[0], x.newest().Obstacle},
				[]string{"set", "it could not be recorded"},
			)
		})
	}
}

func TestAHistoryThatCannotBeCreatedIsAnErrorOnClose(t *testing.T) {
	x := inMemory(t, nil)
	x.Disk.Fs = afero.NewReadOnlyFs(x.Disk.Fs)
	recorder := x.Record([]string{"set"}, time.Unix(1, 0), func(error) {})
	recorder.WillWrite(x.path("a"), []byte("1"))
	wantError(t, recorder.Close(), "not permitted")
}

func TestOnlyTheOwnerCanReadTheHistory(t *testing.T) {
	needModes(t)
	x := onDisk(t, nil)
	x.run("", "a=1")
	for path, want := range map[string]os.FileMode{
		x.Dir: 0o700, filepath.Dir(x.stepPath(1)): 0o700, x.stepPath(1): 0o600,
	} {
		equal(t, path, x.mode(path), want)
	}
}

func TestTheNewestTwentyStepsAreKept(t *testing.T) {
	x := inMemory(t, nil)
	for i := 1; i <= 22; i++ {
		x.run("", fmt.Sprint("a=", i))
	}
	steps := x.steps("")
	equal(t, "steps", len(steps), 20)
	equal(t, "newest and oldest", []string{steps[0].Command[0], steps[len(steps)-1].Command[0]}, []string{"a=22", "a=3"})
}

func TestAnEarlierReleasesStepsAreDroppedOnlyWithTheFirstOfOurs(t *testing.T) {
	x := inMemory(t, nil)
	for i := 1; i <= 5; i++ {
		x.run("", fmt.Sprint("a=", i))
		x.must(x.Disk.Fs.Rename(x.stepPath(i), x.newStepFile(int64(i), "", recorded).path))
	}
	for i := 6; i <= 25; i++ {
		x.run("", fmt.Sprint("a=", i))
	}
	equal(t, "steps while ours are within the limit", len(x.steps("")), 25)
	x.run("", "a=26")
	equal(t, "steps once ours have passed it", len(x.steps("")), 20)
}

func TestTheStepsAreKeptWithin64MiB(t *testing.T) {
	for name, c := range map[string]struct {
		sizes []int64 // the oldest first
		want  []int
	}{
		"exactly the limit":    {[]int64{32 << 20, 32 << 20}, []int{2, 1}},
		"one byte more":        {[]int64{32<<20 + 1, 32 << 20}, []int{2}},
		"older steps that fit": {[]int64{1, 64 << 20, 1}, []int{3}},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, tree{"state/gsd/history/": ""})
			for i, size := range c.sizes {
				x.must(os.WriteFile(x.stepPath(i+1), nil, 0o600))
				x.must(os.Truncate(x.stepPath(i+1), size))
			}
			x.must(x.prune(""))
			var kept []int
			for _, file := range testkit.Must(x.stepFiles()) {
				if file.status == recorded {
					kept = append(kept, int(file.number))
				}
			}
			equal(t, "steps", kept, c.want)
		})
	}
}

func TestPurgeRemovesOnlyWhatTheHistoryMade(t *testing.T) {
	for name, c := range map[string]struct{ before, since, want tree }{
		"everything":          {want: tree{"x/": ""}},
		"a spare":             {since: tree{"state/gsd/manifests/m": "1"}, want: tree{"x/": ""}},
		"an existing parent":  {before: tree{"state/": ""}, want: tree{"x/": "", "state/": ""}},
		"an existing history": {before: tree{"state/gsd/": ""}, want: tree{"x/": "", "state/": ""}},
		"a parent in use":     {since: tree{"state/other": "1"}, want: tree{"x/": "", "state/other": "1"}},
		"a backup": {
			since: tree{"state/gsd/backups/a": "1"},
			want:  tree{"x/": "", "state/gsd/backups/a": "1", "state/gsd/.gitignore": "*\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x := onDisk(t, c.before)
			x.run("", "x/")
			for file, content := range c.since {
				x.put(file, content)
			}
			x.must(x.Purge())
			equal(t, "files", x.tree(), c.want)
		})
	}
}

func TestEachManifestHasOneSpare(t *testing.T) {
	x := onDisk(t, tree{"real/": ""})
	x.link("link", "real")
	spare := x.SpareOf(x.path("real/m"))
	equal(t, "folder", filepath.Dir(spare), x.path("state/gsd/manifests"))
	equal(t, "the same through a link", x.SpareOf(x.path("link/m")) == spare, true)
	equal(t, "the same for another folder", x.SpareOf(x.path("other/m")) == spare, false)
}
