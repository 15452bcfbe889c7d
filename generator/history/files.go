package history

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/spf13/afero"

	"gsd-install/internal/text"
)

// This file names, lists and prunes the files that steps are kept in.

// A status says what a step's file has. It is the suffix of the file's name.
type status string

const (
	// recorded is a step that can be undone.
	recorded status = "step"
	// lost is a command that changed files, but could not be recorded. Its file has only the first record.
	lost status = "lost"
	// pruned is the newest step that was dropped to stay within the limits. Its file has only the first record.
	pruned status = "pruned"
)

// fallbackPrefix starts the name of a lost step in one of the Fallbacks.
const fallbackPrefix = "unrecorded-"

// A stepFile is the file of one step. Its name is NUMBER.OWNER.STATUS, or NUMBER.step while the step is unfinished.
type stepFile struct {
	path   string
	number int64
	// owner identifies the step's project. It is empty for an unfinished step, whose changes may be only partly made: the
	// command or its undo was interrupted or failed, or an earlier release recorded it.
	owner  string
	status status
}

func ownerOf(project string) string {
	if project == "" {
		return "global"
	}
	return fmt.Sprintf("%016x", xxhash.Sum64String(project))
}

// newStepFile returns the file for a step in the history's folder.
func (h History) newStepFile(number int64, owner string, is status) stepFile {
	name := strconv.FormatInt(number, 10) + "." + string(is)
	if owner != "" {
		name = strconv.FormatInt(number, 10) + "." + owner + "." + string(is)
	}
	return stepFile{path: filepath.Join(h.Dir, stepsFolder, name), number: number, owner: owner, status: is}
}

// parseStepFile returns the step in the file of this name, which starts with prefix. It returns false if it is no step.
func parseStepFile(dir, prefix, name string) (stepFile, bool) {
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	parts := strings.Split(rest, ".")
	number, err := strconv.ParseInt(parts[0], 10, 64)
	file := stepFile{path: filepath.Join(dir, name), number: number, status: status(parts[len(parts)-1])}
	if len(parts) == 3 {
		file.owner = parts[1]
	}
	isKnown := slices.Contains([]status{recorded, lost, pruned}, file.status)
	return file, hasPrefix && err == nil && isKnown && len(parts) <= 3
}

// stepFiles returns the file of every step, the newest first.
func (h History) stepFiles() ([]stepFile, error) {
	var files []stepFile
	list := func(dir, prefix string) error {
		names, err := h.Disk.Names(dir)
		for _, name := range names {
			if file, isStep := parseStepFile(dir, prefix, name); isStep {
				files = append(files, file)
			}
		}
		return err
	}
	err := list(filepath.Join(h.Dir, stepsFolder), "")
	for _, dir := range h.Fallbacks {
		_ = list(dir, fallbackPrefix) // a folder that cannot be read was not written either
	}
	slices.SortStableFunc(files, func(a, b stepFile) int { return cmp.Compare(b.number, a.number) })
	return files, err
}

// nextNumber returns the number for a step at this time. If the history cannot be listed, it also returns an error, and
// takes the number from the clock, which runs ahead of any count of steps.
func (h History) nextNumber(now time.Time) (int64, error) {
	files, err := h.stepFiles()
	next := int64(1)
	if err != nil {
		next = now.UnixMicro()
	}
	if len(files) > 0 {
		next = max(next, files[0].number+1)
	}
	return next, err
}

// writeHeader creates a step's file with only its first record.
func (h History) writeHeader(path string, header record) error {
	if err := h.Disk.Fs.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	err := afero.WriteFile(h.Disk.Fs, path, append(text.JSON(header), '\n'), 0o600)
	if errors.Is(err, syscall.ENOSPC) && h.Disk.Exists(path) {
		return nil // the name alone says enough
	}
	return err
}

// noteLost records that a command has changed files without being recorded, in the first folder that can be written.
func (h History) noteLost(header record) {
	number, _ := h.nextNumber(header.Time) // the number is usable even then
	file := h.newStepFile(number, ownerOf(header.Project), lost)
	paths := []string{file.path}
	for _, dir := range h.Fallbacks {
		paths = append(paths, filepath.Join(dir, fallbackPrefix+filepath.Base(file.path)))
	}
	for _, path := range paths {
		if h.writeHeader(path, header) == nil {
			return
		}
	}
}

// prune drops the project's oldest steps until the rest are within maxSteps and maxBytes. It leaves a note of the
// newest one that it drops, so that undo does not pass over it.
func (h History) prune(project string) error {
	// Only reading it tells whose an earlier release's step is. That is slow, so those go only with the first of ours.
	all, err := h.stepFiles()
	ours := slices.DeleteFunc(all, func(file stepFile) bool { return file.owner != ownerOf(project) })
	kept := h.countWithinLimits(ours)
	if err != nil || kept == len(ours) {
		return err
	}
	owned, err := h.filesOf(project)
	if err != nil {
		return err
	}
	return h.drop(project, owned[h.countWithinLimits(owned):])
}

// countWithinLimits returns how many of the first files are within maxSteps and maxBytes.
func (h History) countWithinLimits(files []stepFile) int {
	var total int64
	for i, file := range files {
		if info, err := h.Disk.Fs.Stat(file.path); err == nil {
			total += info.Size()
		}
		if i >= maxSteps || total > maxBytes {
			return i
		}
	}
	return len(files)
}

// filesOf returns the files of the project's steps, or of the global ones if project is empty. The newest is first.
func (h History) filesOf(project string) ([]stepFile, error) {
	files, err := h.stepFiles()
	return slices.DeleteFunc(files, func(file stepFile) bool {
		if file.owner != "" {
			return file.owner != ownerOf(project)
		}
		step, _ := h.read(file) // a step that cannot be read counts as a global one
		return step.Project != project
	}), err
}

// drop replaces the files, of which the newest is first, with a note of that one.
func (h History) drop(project string, files []stepFile) error {
	var errs []error
	if files[0].status == pruned {
		files = files[1:]
	} else {
		step, _ := h.read(files[0]) // the note is of use even without the command
		header := h.header(step.Command, step.Time)
		header.Project = project
		errs = append(errs, h.writeHeader(h.newStepFile(files[0].number, ownerOf(project), pruned).path, header))
	}
	for _, file := range files {
		errs = append(errs, h.Disk.Fs.Remove(file.path))
	}
	return errors.Join(errs...)
}
