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
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"

	"gsd-install/generator/store"
)

const (
	// Each project keeps this many steps within this many bytes, and so do the global files.
	maxSteps = 20
	maxBytes = 64 << 20

	stepsFolder   = "history"
	sparesFolder  = "manifests"
	backupsFolder = "backups"
)

// A History is one user's recorded steps, which are kept in Dir. Its Disk must have no watcher, or the history would
// record its own writes.
type History struct {
	Disk store.Disk
	Dir  string
	// Home is the user's home folder, or "". A step records it, so that it can be undone after the folder has moved.
	Home string
	// Fallbacks are the folders in which to note a step if Dir cannot be written, so that undo does not pass over it.
	Fallbacks []string
}

// A record is one JSON line of a step's file. The first record has the command, the time, and where the home
// folder and the history were. Each later one describes a change, and may also name the step's project.
type record struct {
	Command []string  `json:"command,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	Project string    `json:"project,omitempty"`
	Home    string    `json:"home,omitempty"`
	Dir     string    `json:"history,omitempty"`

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
	stored, _ := h.stepFiles() // steps that cannot be read are removed anyway
	var parents []File
	for _, each := range stored {
		if each.status == lost {
			_ = h.Disk.Fs.Remove(each.path) // it may be in a fallback folder; a note that stays does no harm
		}
		step, _ := h.read(each)
		for _, file := range step.unlisted {
			if store.IsInside(historyDir, file.Path) {
				parents = append(parents, file)
			}
		}
	}
	err := errors.Join(
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, stepsFolder)),
		h.Disk.Fs.RemoveAll(filepath.Join(h.Dir, sparesFolder)),
		h.Disk.Fs.RemoveAll(h.TrialsDir()),
		h.Disk.Fs.RemoveAll(h.noticesPath()),
	)
	h.removeIfEmpty(h.Dir)
	h.removeMadeFolders(parents)
	return err
}

// removeIfEmpty removes an empty folder. The history's own folder is empty if it has only the file that hides it from
// git. A folder that is left behind does no harm, so errors are ignored.
func (h History) removeIfEmpty(dir string) {
	names, err := h.Disk.Names(dir)
	if slices.Equal(names, []string{store.IgnoreFile}) && h.Disk.IsSameFile(dir, h.Dir) {
		_ = h.Disk.Fs.Remove(filepath.Join(dir, store.IgnoreFile))
		names = nil
	}
	if err == nil && len(names) == 0 {
		_ = h.Disk.Fs.Remove(dir)
	}
}

// ApprovalOf returns the path of the file whose presence says that the user has let a project copy from a source. Both
// paths must have their links resolved.
func (h History) ApprovalOf(project, source string) string {
	return filepath.Join(h.Dir, sparesFolder, fmt.Sprintf("%016x.source", xxhash.Sum64String(project+"\x00"+source)))
}

// Check returns why a step that replaces or removes this many bytes could not be recorded, as far as that is known
// beforehand.
func (h History) Check(replaced int64) error {
	if replaced > maxBytes {
		return errTooLarge
	}
	return h.Disk.CheckWritable(filepath.Join(h.Dir, stepsFolder))
}

var errTooLarge = errors.New("what it replaces is larger than the history's limit of 64 MiB")

// TrialsDir returns the folder in which tune keeps its trials. Purge removes it with the history.
func (h History) TrialsDir() string { return filepath.Join(h.Dir, "trials") }
