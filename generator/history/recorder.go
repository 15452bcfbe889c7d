package history

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/afero"

	"gsd-install/generator/store"
	"gsd-install/internal/text"
)

// A Recorder writes one step. It creates no file until something is about to change. Its methods, except Close, may be
// called concurrently.
type Recorder struct {
	history History
	header  record
	// onFailure is called with the first failure, before the change that it failed to record is made.
	onFailure func(error)

	mutex  sync.Mutex
	file   afero.File
	stored stepFile
	size   int
	// realDirs caches the path of each folder with its links resolved.
	realDirs map[string]string
	// before has the state of each path before its first change.
	before map[string]state
	// project is the step's project, and newProject the same until the next record is written.
	project, newProject string
	// isUnfinished reports whether some recorded change may not have been made.
	isUnfinished bool
	// err is the first failure. Nothing is written after it.
	err error
}

// Record returns a Recorder for a new step. The caller must close it. If the step turns out not to be recordable,
// onFailure is called once.
func (h History) Record(command []string, now time.Time, onFailure func(error)) *Recorder {
	return &Recorder{
		history:   h,
		header:    h.header(command, now),
		onFailure: onFailure,
		realDirs:  map[string]string{},
		before:    map[string]state{},
	}
}

// header returns the first record of a step.
func (h History) header(command []string, at time.Time) record {
	return record{Command: command, Time: at, Home: h.realHome(), Dir: h.realDir()}
}

// MarkUnfinished says that the command has failed, so that some of the recorded changes may not have been made.
func (r *Recorder) MarkUnfinished() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.isUnfinished = true
}

// SetProject assigns the step to a project, so that undo skips it in any other project. It takes effect with the next
// recorded change.
func (r *Recorder) SetProject(project string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.project = project
	r.newProject = project
}

// WillWrite records that a file is about to be written with this content.
func (r *Recorder) WillWrite(path string, content []byte) { r.recordChange(path, stateOf(content)) }

// WillRemove records that a file or an empty folder is about to be removed.
func (r *Recorder) WillRemove(path string) { r.recordChange(path, state{}) }

// WillMakeFolder records that a folder is about to be created.
func (r *Recorder) WillMakeFolder(path string) { r.recordChange(path, state{Kind: kindFolder}) }

// recordChange adds a record to the step. The first record of a path also saves the file's current content.
func (r *Recorder) recordChange(path string, after state) {
	var earlier bytes.Buffer
	before, err := r.history.inspect(path, &earlier)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.err != nil {
		return
	}
	r.err = err
	if r.err == nil && r.file == nil {
		r.err = r.open()
	}
	change := record{Path: r.resolve(path), After: after, Project: r.newProject}
	r.newProject = ""
	if _, isKnown := r.before[change.Path]; isKnown {
		earlier.Reset()
	} else {
		change.Before = &before
		r.before[change.Path] = before
	}
	r.write(change, earlier.Bytes())
	if r.err != nil {
		r.onFailure(r.err)
	}
}

// resolve returns the path with the links in its folder resolved. It does not follow the last element.
func (r *Recorder) resolve(path string) string {
	dir := filepath.Dir(path)
	if r.realDirs[dir] == "" {
		r.realDirs[dir], _ = store.Follow(r.history.Disk, dir)
	}
	return filepath.Join(r.realDirs[dir], filepath.Base(path))
}

// open creates the step's file. Only its owner can read it, since the saved files can contain API keys. The folders
// that are created for the history are recorded too, so that undo removes them.
func (r *Recorder) open() error {
	h := r.history
	dir := filepath.Join(h.Dir, stepsFolder)
	made := store.MissingFolders(h.Disk, dir)
	if err := h.Disk.Fs.MkdirAll(filepath.Dir(h.Dir), 0o777); err != nil {
		return err
	}
	if err := h.Disk.Fs.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := store.HideFromGit(h.Disk, h.Dir); err != nil {
		return err
	}
	number, err := h.nextNumber(r.header.Time)
	if err != nil {
		return err
	}
	r.stored = h.newStepFile(number, "", recorded)
	file, err := h.Disk.Fs.OpenFile(r.stored.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	r.file = file
	r.write(r.header, nil)
	for _, folder := range made {
		r.write(record{Path: r.resolve(folder), Before: &state{}, After: state{Kind: kindFolder}}, nil)
	}
	return r.err
}

// write appends a record, followed by the earlier content of its file.
func (r *Recorder) write(line record, earlier []byte) {
	if r.err != nil {
		return
	}
	whole := slices.Concat(text.JSON(line), []byte("\n"), earlier)
	r.size += len(whole)
	if r.size > maxBytes {
		r.err = errTooLarge
		return
	}
	_, r.err = r.file.Write(whole)
}

// Close ends the step, and prunes the history. It discards a step that changed nothing. Of a step that could not be
// recorded completely it keeps only a note, and then returns the reason.
func (r *Recorder) Close() error {
	h := r.history
	err := r.err
	if r.file != nil {
		err = cmp.Or(err, r.file.Close())
	}
	switch {
	case err != nil:
		if r.file != nil {
			_ = h.Disk.Fs.Remove(r.stored.path) // the first error is the one to report
		}
		r.header.Project = r.project
		h.noteLost(r.header)
		return err
	case r.file == nil:
		return nil
	case !r.changedAnything():
		return h.Disk.Fs.Remove(r.stored.path)
	}
	if !r.isUnfinished {
		// If this fails, the step stays unfinished, and can be undone all the same.
		_ = h.Disk.Fs.Rename(r.stored.path, h.newStepFile(r.stored.number, ownerOf(r.project), recorded).path)
	}
	_ = h.prune(r.project) // the step is safe, and the next one prunes again
	return nil
}

// changedAnything reports whether anything outside the history's own folder is not as the step found it.
func (r *Recorder) changedAnything() bool {
	var buffer bytes.Buffer
	for path, before := range r.before {
		if store.IsInside(path, r.header.Dir) {
			continue
		}
		if now, err := r.history.inspect(path, &buffer); err != nil || !now.equal(before) {
			return true
		}
	}
	return false
}
