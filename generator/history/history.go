// Package history keeps what each command changed, so that undo can give it back.
//
// A step is what one command changed. It is kept in one file, to which a record is added before each change is made. So
// whenever a run is killed, its step has every change that it made. A record is a line of JSON, and then the bytes that
// the changed file had.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"

	"gsd-install/generator/store"
)

const (
	maxSteps = 20
	maxBytes = 64 << 20

	stepsFolder   = "history"
	sparesFolder  = "manifests"
	backupsFolder = "backups"
	stepSuffix    = ".step"
)

// A History is one user's recorded steps, which are kept in Dir. Its Disk must have no watcher, or the history would
// record its own writes.
type History struct {
	Disk store.Disk
	Dir  string
}

// A record is one JSON line of a step's file. The first record has the command and the time. Each later one describes a
// change, and may also name the step's project.
type record struct {
	Command []string  `json:"command,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Project string    `json:"project,omitempty"`

	// Path has the links in its folder resolved. Before is set only the first time that a step changes a path.
	Path   string `json:"path,omitempty"`
	Before *state `json:"before,omitempty"`
	After  state  `json:"after,omitzero"`
}

// A state describes what is at a path. The zero value means that nothing is there.
type state struct {
	Kind kind        `json:"kind,omitempty"`
	Size int64       `json:"size,omitempty"`
	Sum  uint64      `json:"sum,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

type kind string

const (
	kindFile   kind = "file"
	kindFolder kind = "folder"
	kindOther  kind = "other" // a link, a special file, or a file that is too large to read
)

func stateOf(content []byte) state {
	return state{Kind: kindFile, Size: int64(len(content)), Sum: xxhash.Sum64(content)}
}

// equal reports whether two states have the same kind and content. It ignores permissions.
func (s state) equal(other state) bool {
	return s.Kind == other.Kind && s.Size == other.Size && s.Sum == other.Sum
}

// inspect returns the state of a path. For a regular file, it leaves the content in the buffer.
func (h History) inspect(path string, buffer *bytes.Buffer) (state, error) {
	found, err := h.Disk.Inspect(path, buffer)
	switch {
	case errors.Is(err, syscall.ENOTDIR): // a parent is a file, so nothing is at the path
		return state{}, nil
	case err != nil || found.Info == nil:
		return state{}, err
	case found.BlockedBy == store.IsFolder:
		return state{Kind: kindFolder, Mode: found.Info.Mode().Perm()}, nil
	case found.BlockedBy != "":
		buffer.Reset()
		return state{Kind: kindOther}, nil
	}
	now := stateOf(buffer.Bytes())
	now.Mode = found.Info.Mode().Perm()
	return now, nil
}

// stepNumbers returns the numbers of the steps, the newest first.
func (h History) stepNumbers() ([]int, error) {
	names, err := h.Disk.Names(filepath.Join(h.Dir, stepsFolder))
	var numbers []int
	for _, name := range names {
		if number, err := strconv.Atoi(strings.TrimSuffix(name, stepSuffix)); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	slices.Reverse(numbers)
	return numbers, err
}

func (h History) stepPath(number int) string {
	return filepath.Join(h.Dir, stepsFolder, strconv.Itoa(number)+stepSuffix)
}

// prune removes the oldest steps until the rest are within maxSteps and maxBytes. It goes on after an error, and
// returns the first.
func (h History) prune() error {
	numbers, err := h.stepNumbers()
	var total int64
	for i, number := range numbers {
		if info, err := h.Disk.Fs.Stat(h.stepPath(number)); err == nil {
			total += info.Size()
		}
		if i >= maxSteps || total > maxBytes {
			removeErr := h.Disk.Fs.Remove(h.stepPath(number))
			if err == nil {
				err = removeErr
			}
		}
	}
	return err
}

// SpareOf returns the path at which a manifest's spare is kept. It is the same for every path that leads to the
// manifest.
func (h History) SpareOf(manifest string) string {
	place, _ := store.Follow(h.Disk, manifest)
	return filepath.Join(h.Dir, sparesFolder, fmt.Sprintf("%016x.json", xxhash.Sum64String(place)))
}

// Purge removes the steps and the spares. It keeps the backups that undo made, which contain the user's own text. It
// also removes the history's folder if that is then empty, and any empty parent folder that a step records as created.
func (h History) Purge() error {
	historyDir, _ := store.Follow(h.Disk, h.Dir)
	numbers, _ := h.stepNumbers() // steps that cannot be read are removed anyway
	var parents []File
	for _, number := range numbers {
		step, _ := h.read(h.stepPath(number))
		for _, file := range step.unlisted {
			if store.IsInside(historyDir, file.Path) {
				parents = append(parents, file)
			}
		}
	}
	err := errors.Join(
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, stepsFolder)),
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, sparesFolder)),
	)
	h.removeIfEmpty(h.Dir)
	h.removeMadeFolders(parents)
	return err
}

func (h History) removeIfEmpty(dir string) {
	if names, err := h.Disk.Names(dir); err == nil && len(names) == 0 {
		_ = h.Disk.Fs.Remove(dir) // an empty folder that is left behind does no harm
	}
}
