package history

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/internal/text"
)

// A Recorder writes one step. It makes no file until something is about to change, and its methods are called from any
// goroutine.
type Recorder struct {
	history History
	first   record

	mutex sync.Mutex
	file  afero.File
	size  int
	// realDirs has each folder with its links resolved, and before the first state of each path.
	realDirs map[string]string
	before   map[string]state
	project  string
	// err is the first failure, after which nothing more is kept.
	err error
}

// Record begins the step of a command.
func (h History) Record(command []string, now time.Time) *Recorder {
	return &Recorder{
		history:  h,
		first:    record{Command: command, Time: now},
		realDirs: map[string]string{},
		before:   map[string]state{},
	}
}

// BelongTo makes the step one of this project's, which no other project's undo takes.
func (r *Recorder) BelongTo(project string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.project = project
}

// WillWrite notes a file that is about to get this content.
func (r *Recorder) WillWrite(path string, content []byte) { r.note(path, stateOf(content)) }

// WillRemove notes a file or an empty folder that is about to go.
func (r *Recorder) WillRemove(path string) { r.note(path, state{}) }

// WillMakeFolder notes a folder that is about to be made.
func (r *Recorder) WillMakeFolder(path string) { r.note(path, state{Kind: aFolder}) }

func (r *Recorder) note(path string, after state) {
	var earlier bytes.Buffer
	before, err := r.history.look(path, &earlier)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.err = cmp.Or(r.err, err); r.err == nil && r.file == nil {
		r.err = r.open()
	}
	change := record{Path: r.resolve(path), After: after, Project: r.project}
	r.project = ""
	if _, isKnown := r.before[change.Path]; isKnown {
		earlier.Reset()
	} else {
		change.Before = &before
		r.before[change.Path] = before
	}
	r.append(change, earlier.Bytes())
}

func (r *Recorder) resolve(path string) string {
	dir := filepath.Dir(path)
	if r.realDirs[dir] == "" {
		r.realDirs[dir], _ = store.Follow(r.history.Disk, dir)
	}
	return filepath.Join(r.realDirs[dir], filepath.Base(path))
}

// open makes the step's file, for its owner alone, since settings can hold keys.
func (r *Recorder) open() error {
	h := r.history
	dir := filepath.Join(h.Dir, stepsFolder)
	made := store.MissingFolders(h.Disk, dir)
	if err := cmp.Or(h.Disk.Fs.MkdirAll(filepath.Dir(h.Dir), 0o777), h.Disk.Fs.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	numbers, err := h.numbers()
	if err != nil {
		return err
	}
	number := 1 + append(numbers, 0)[0]
	file, err := h.Disk.Fs.OpenFile(h.pathOf(number), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	r.file = file
	r.append(r.first, nil)
	for _, folder := range made {
		r.append(record{Path: r.resolve(folder), Before: &state{}, After: state{Kind: aFolder}}, nil)
	}
	return r.err
}

func (r *Recorder) append(line record, earlier []byte) {
	if r.err != nil {
		return
	}
	whole := slices.Concat(text.JSON(line), []byte("\n"), earlier)
	if r.size += len(whole); r.size > mostBytes {
		r.err = errors.New("what it replaced is larger than the history's limit of 64 MiB")
		return
	}
	_, r.err = r.file.Write(whole)
}

// Close ends the step. One that changed nothing is dropped. So is one that could not be kept whole, and the error then
// says why.
func (r *Recorder) Close() error {
	if r.file == nil {
		return r.err
	}
	err := cmp.Or(r.err, r.file.Close())
	if err == nil && r.changedAnything() {
		return r.history.prune()
	}
	return cmp.Or(err, r.history.Disk.Fs.Remove(r.file.Name()))
}

func (r *Recorder) changedAnything() bool {
	var buffer bytes.Buffer
	for path, before := range r.before {
		if now, err := r.history.look(path, &buffer); err != nil || !now.is(before) {
			return true
		}
	}
	return false
}
