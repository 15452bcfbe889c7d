package history

import (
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
	recorder := h.Record([]string{"set"}, time.Unix(1, 0))
	recorder.WillWrite(file, []byte("after"))
	testkit.Must(0, afero.WriteFile(disk.Fs, file, []byte("after"), 0o644))
	testkit.Must(0, recorder.Close())
	whole := testkit.Must(afero.ReadFile(disk.Fs, h.stepPath(1)))
	for length := range len(whole) + 1 {
		testkit.Must(0, afero.WriteFile(disk.Fs, h.stepPath(1), whole[:length], 0o600))
		step := testkit.Must(h.read(h.stepPath(1)))
		if isWhole := length == len(whole); (len(step.Files) == 1) != isWhole {
			t.Fatalf("cut at %d of %d, the step has %d files", length, len(whole), len(step.Files))
		}
	}
	testkit.Must(0, h.Undo(testkit.Must(h.read(h.stepPath(1)))))
	if got := testkit.Must(disk.ReadFile(file)); got != "before\n" {
		t.Errorf("got %q", got)
	}
}
