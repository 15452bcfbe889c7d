package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"gsd-install/generator/store"
)

// A Step is what one command changed.
type Step struct {
	Command []string
	Time    time.Time
	// Project is empty for a step that changed only global files.
	Project string
	// Files are in the order of their first change. Folders and the history's own files are not among them.
	Files []File

	path string
	// others are those folders and files.
	others []File
}

// A File is one that a step changed.
type File struct {
	Path string
	// WasCreated says that undo removes it.
	WasCreated bool

	before state
	// earlierAt is where the step's file has the bytes that it had.
	earlierAt int64
	afters    []state
}

// Steps gives those that changed only global files, and those of the project, the newest first.
func (h History) Steps(project string) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		numbers, err := h.numbers()
		if err != nil {
			yield(Step{}, err)
			return
		}
		for _, number := range numbers {
			step, err := h.read(h.pathOf(number))
			isOurs := step.Project == "" || step.Project == project
			if (err != nil || isOurs && len(step.Files)+len(step.others) > 0) && !yield(step, err) {
				return
			}
		}
	}
}

// read stops at a record that is torn, since its change was never made.
func (h History) read(path string) (Step, error) {
	content, err := h.Disk.ReadFile(path)
	if err != nil {
		return Step{}, store.PathError(path, "read", err)
	}
	step := Step{path: path}
	var files []File
	places := map[string]int{}
	for rest := content; ; {
		var next record
		line, after, isWhole := strings.Cut(rest, "\n")
		if !isWhole || json.Unmarshal([]byte(line), &next) != nil || !next.fitsIn(after) {
			break
		}
		rest = after
		step.Project = cmp.Or(next.Project, step.Project)
		if next.Command != nil {
			step.Command = next.Command
			step.Time = next.Time
		}
		if next.Before != nil {
			places[next.Path] = len(files)
			files = append(files, File{Path: next.Path, before: *next.Before, earlierAt: int64(len(content) - len(rest))})
			rest = rest[next.Before.Size:]
		}
		if at, isKnown := places[next.Path]; isKnown {
			files[at].afters = append(files[at].afters, next.After)
		}
	}
	h.sort(&step, files)
	return step, nil //nolint:nilerr // a torn record is no error
}

func (r record) fitsIn(rest string) bool {
	return r.Before == nil || r.Before.Size >= 0 && r.Before.Size <= int64(len(rest))
}

func (h History) sort(step *Step, files []File) {
	own, _ := store.Follow(h.Disk, h.Dir)
	for _, file := range files {
		file.WasCreated = file.before.Kind == ""
		if file.isFolder() || store.IsInside(file.Path, own) || filepath.Base(file.Path) == store.PendingName {
			step.others = append(step.others, file)
		} else {
			step.Files = append(step.Files, file)
		}
	}
}

func (f File) isFolder() bool { return f.before.Kind == aFolder || f.afters[0].Kind == aFolder }

// HasChanged says that the file is neither as the step found it nor as the step left it.
func (h History) HasChanged(file File) (bool, error) {
	dir := filepath.Dir(file.Path)
	if place, _ := store.Follow(h.Disk, dir); place != dir {
		return false, fmt.Errorf("%s: now leads to %s, so nothing in it is undone; put the folder back", dir, place)
	}
	now, err := h.look(file.Path, &bytes.Buffer{})
	return !now.is(file.before) && !slices.ContainsFunc(file.afters, now.is), err
}

// Earlier gives the bytes that a file had before the step.
func (h History) Earlier(step Step, file File) ([]byte, error) {
	opened, err := h.Disk.Fs.Open(step.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.NewSectionReader(opened, file.earlierAt, file.before.Size))
	if err == nil && file.before.Kind == aFile && !stateOf(content).is(file.before) {
		err = fmt.Errorf("%s: is damaged, and no longer has %s; remove it to go on with older steps", step.path, file.Path)
	}
	return content, err
}

// BackUp saves a file that is about to be undone by force, and gives the backup's path, or "" if there is no file.
func (h History) BackUp(file File) (string, error) {
	found, content, err := h.Disk.InspectText(file.Path)
	switch {
	case err != nil || found.Info == nil:
		return "", err
	case !found.Readable:
		return "", fmt.Errorf("%s: %s, and cannot be backed up; move it away", file.Path, found.BlockedBy)
	}
	name := fmt.Sprintf("%s.%016x", filepath.Base(file.Path), xxhash.Sum64String(content))
	backup := filepath.Join(h.Dir, backupsFolder, name)
	return backup, store.Restore(h.Disk, backup, []byte(content), 0o600)
}

// Undo gives back every byte of the step, removes what it created, and forgets it. Cut short, it can be run again.
func (h History) Undo(step Step) error {
	all := slices.Concat(step.Files, step.others)
	for _, file := range step.Files {
		if _, err := h.Earlier(step, file); err != nil {
			return err
		}
	}
	swept := map[string]bool{}
	for _, file := range all {
		if dir := filepath.Dir(file.Path); !swept[dir] && h.Disk.IsDir(dir) {
			swept[dir] = true
			if err := store.Sweep(h.Disk, dir); err != nil {
				return err
			}
		}
		if err := h.restore(step, file); err != nil {
			return err
		}
	}
	h.removeMadeFolders(all)
	if err := h.Disk.Fs.Remove(step.path); err != nil {
		return store.PathError(step.path, "remove", err)
	}
	h.removeIfEmpty(filepath.Join(h.Dir, sparesFolder))
	h.removeMadeFolders(all) // the history's own are empty only now
	return nil
}

func (h History) restore(step Step, file File) error {
	now, err := h.look(file.Path, &bytes.Buffer{})
	switch {
	case err != nil || now.is(file.before) || file.WasCreated && file.isFolder():
		return err
	case file.isFolder():
		return store.PathError(file.Path, "create the folder", h.Disk.Fs.MkdirAll(file.Path, file.before.Mode))
	case file.WasCreated:
		return store.PathError(file.Path, "remove", h.Disk.Fs.Remove(file.Path))
	}
	content, err := h.Earlier(step, file)
	if err != nil {
		return err
	}
	return store.Restore(h.Disk, file.Path, content, cmp.Or(now.Mode, file.before.Mode))
}

// removeMadeFolders leaves one that somebody has put something into since.
func (h History) removeMadeFolders(files []File) {
	deepestFirst := func(a, b File) int { return len(b.Path) - len(a.Path) }
	for _, file := range slices.SortedFunc(slices.Values(files), deepestFirst) {
		if !file.WasCreated || !file.isFolder() {
			continue
		}
		if place, _ := store.Follow(h.Disk, file.Path); place == file.Path {
			h.removeIfEmpty(file.Path)
		}
	}
}
