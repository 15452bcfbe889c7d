// Package history keeps what each command changed, so that undo can give it back.
//
// A step is one file, to which a record is added before each change is made. So whenever a run is killed, its step has
// every change that it made. A record is a line of JSON, and then the bytes that the changed file had.
package history

import (
	"bytes"
	"cmp"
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
	mostSteps = 20
	mostBytes = 64 << 20

	stepsFolder   = "history"
	sparesFolder  = "manifests"
	backupsFolder = "backups"
	stepSuffix    = ".step"
)

// A History is the steps of one user. Its disk has no watcher.
type History struct {
	Disk store.Disk
	Dir  string
}

// A record is one line of a step. The first has the command, and each later one a project or a change.
type record struct {
	Command []string  `json:"command,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Project string    `json:"project,omitempty"`

	// Path has its links resolved. Before is given only the first time that a step changes a path.
	Path   string `json:"path,omitempty"`
	Before *state `json:"before,omitempty"`
	After  state  `json:"after,omitzero"`
}

// A state is what lies at a path. The zero value is nothing.
type state struct {
	Kind kind        `json:"kind,omitempty"`
	Size int64       `json:"size,omitempty"`
	Sum  uint64      `json:"sum,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
}

type kind string

const (
	aFile   kind = "file"
	aFolder kind = "folder"
	other   kind = "other"
)

func stateOf(content []byte) state {
	return state{Kind: aFile, Size: int64(len(content)), Sum: xxhash.Sum64(content)}
}

// is leaves the permissions aside.
func (s state) is(other state) bool {
	return s.Kind == other.Kind && s.Size == other.Size && s.Sum == other.Sum
}

// look leaves a file's content in the buffer.
func (h History) look(path string, buffer *bytes.Buffer) (state, error) {
	found, err := h.Disk.Inspect(path, buffer)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return state{}, nil
	case err != nil || found.Info == nil:
		return state{}, err
	case found.BlockedBy == store.IsFolder:
		return state{Kind: aFolder, Mode: found.Info.Mode().Perm()}, nil
	case found.BlockedBy != "":
		buffer.Reset()
		return state{Kind: other}, nil
	}
	now := stateOf(buffer.Bytes())
	now.Mode = found.Info.Mode().Perm()
	return now, nil
}

// numbers gives those of the steps, the newest first.
func (h History) numbers() ([]int, error) {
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

func (h History) pathOf(number int) string {
	return filepath.Join(h.Dir, stepsFolder, strconv.Itoa(number)+stepSuffix)
}

// prune removes the oldest steps, down to the limits.
func (h History) prune() error {
	numbers, err := h.numbers()
	var total int64
	for i, number := range numbers {
		if info, err := h.Disk.Fs.Stat(h.pathOf(number)); err == nil {
			total += info.Size()
		}
		if i >= mostSteps || total > mostBytes {
			err = cmp.Or(err, h.Disk.Fs.Remove(h.pathOf(number)))
		}
	}
	return err
}

// SpareOf gives the place of a manifest's spare.
func (h History) SpareOf(manifest string) string {
	place, _ := store.Follow(h.Disk, manifest)
	return filepath.Join(h.Dir, sparesFolder, fmt.Sprintf("%016x.json", xxhash.Sum64String(place)))
}

// Purge removes all but the backups that undo made, which hold the user's own text. The folders that were made to hold
// the history go too, if they are empty and a step still knows of them.
func (h History) Purge() error {
	own, _ := store.Follow(h.Disk, h.Dir)
	numbers, _ := h.numbers() // what cannot be read is removed all the same
	var holders []File
	for _, number := range numbers {
		step, _ := h.read(h.pathOf(number))
		holders = append(
			holders,
			slices.DeleteFunc(step.others, func(f File) bool { return !store.IsInside(own, f.Path) })...)
	}
	err := errors.Join(
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, stepsFolder)),
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, sparesFolder)),
	)
	h.removeIfEmpty(h.Dir)
	h.removeMadeFolders(holders)
	return err
}

func (h History) removeIfEmpty(dir string) {
	if names, err := h.Disk.Names(dir); err == nil && len(names) == 0 {
		_ = h.Disk.Fs.Remove(dir) // an empty folder that stays harms nobody
	}
}
