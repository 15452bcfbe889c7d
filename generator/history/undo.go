package history

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"gsd-install/generator/store"
)

// A Condition says how a file compares with what a step did to it.
type Condition int

// The conditions.
const (
	// AsLeft means that the file is as the step left it.
	AsLeft Condition = iota
	// Untouched means that there is nothing to undo: the file is as the step found it, and the step may not have changed
	// it.
	Untouched
	// Reverted means that something else has put the file back as the step found it, such as a switch of git branches.
	Reverted
	// Changed means that something else has given the file other content.
	Changed
)

// ConditionOf compares a file with its step. It returns an error if the file's folder now leads elsewhere through a
// link.
func (h History) ConditionOf(file File) (Condition, error) {
	dir := filepath.Dir(file.Path)
	if place, _ := store.Follow(h.Disk, dir); place != dir {
		return Changed, fmt.Errorf("%s: now leads to %s, so nothing in it is undone; put the folder back", dir, place)
	}
	now, err := h.inspect(file.Path, &bytes.Buffer{})
	isAsLeft := now.equal(file.afters[len(file.afters)-1])
	switch {
	case now.equal(file.before) && (isAsLeft || file.mayBeUntouched):
		return Untouched, err
	case now.equal(file.before):
		return Reverted, err
	case slices.ContainsFunc(file.afters, now.equal):
		return AsLeft, err
	}
	return Changed, err
}

// Forget removes a step from the history, and changes no other file.
func (h History) Forget(step Step) error {
	return store.PathError(step.stored.path, "remove", h.Disk.Fs.Remove(step.stored.path))
}

// ContentBefore returns the content that a file had before the step. It returns an error if the saved content does not
// match its checksum.
func (h History) ContentBefore(step Step, file File) ([]byte, error) {
	opened, err := h.Disk.Fs.Open(step.stored.path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.NewSectionReader(opened, file.contentOffset, file.before.Size))
	if err == nil && file.before.Kind == kindFile && !stateOf(content).equal(file.before) {
		err = fmt.Errorf(
			"%s: is damaged, and no longer has %s; remove it to go on with older steps",
			step.stored.path,
			file.Path,
		)
	}
	return content, err
}

// BackUp copies a file into the history's folder, before a forced undo overwrites it. It returns the path of the copy,
// or "" if the file does not exist.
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

// Undo restores every file that the step changed, removes what it created, and deletes the step. It overwrites later
// edits, so callers check ConditionOf first. If it is interrupted, it can be run again.
func (h History) Undo(step Step) error {
	all := slices.Concat(step.Files, step.unlisted)
	// Check the saved content first, so that a damaged step restores nothing.
	for _, file := range all {
		if _, err := h.ContentBefore(step, file); err != nil {
			return err
		}
	}
	// From here on some files may be back as they were, which is what an unfinished step allows for.
	unfinished := h.newStepFile(step.stored.number, "", recorded)
	if unfinished.path != step.stored.path {
		if err := h.Disk.Fs.Rename(step.stored.path, unfinished.path); err != nil {
			return store.PathError(step.stored.path, "write", err)
		}
		step.stored = unfinished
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
	if err := h.Forget(step); err != nil {
		return err
	}
	h.removeIfEmpty(filepath.Join(h.Dir, sparesFolder))
	h.removeMadeFolders(all) // again, since the history's own folders are empty only now
	return nil
}

// restore puts one path back as it was before the step. A file that still exists keeps its current permissions, and a
// deleted one gets its old permissions back.
func (h History) restore(step Step, file File) error {
	now, err := h.inspect(file.Path, &bytes.Buffer{})
	if err != nil {
		return err
	}
	switch {
	case now.equal(file.before):
		return nil
	case file.isFolder() && file.WasCreated:
		return nil // removeMadeFolders removes it, once its files are gone
	case file.isFolder():
		return store.PathError(file.Path, "create the folder", h.Disk.Fs.MkdirAll(file.Path, file.before.Mode))
	case file.WasCreated:
		return store.PathError(file.Path, "remove", h.Disk.Fs.Remove(file.Path))
	}
	content, err := h.ContentBefore(step, file)
	if err != nil {
		return err
	}
	return store.Restore(h.Disk, file.Path, content, cmp.Or(now.Mode, file.before.Mode))
}

// removeMadeFolders removes the folders among files that the step created. It keeps a folder that is not empty, or
// whose path now passes through a link.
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
