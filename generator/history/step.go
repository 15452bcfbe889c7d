package history

import (
	"cmp"
	"encoding/json"
	"iter"
	"path/filepath"
	"strings"
	"time"

	"gsd-install/generator/store"
)

// A Step is what one command changed.
type Step struct {
	Command []string
	Time    time.Time
	// Project is the folder of the step's project. It is empty if the step changed only global files.
	Project string
	// Files are the changed files that the user is told about, in the order of their first change.
	Files []File

	path string
	// unlisted are the other changes, which are undone silently: folders, pending manifests, and files in the history's
	// own folder.
	unlisted []File
}

// A File is a file that a step changed.
type File struct {
	Path string
	// WasCreated reports whether the step created the file, so that Undo removes it.
	WasCreated bool

	before state
	// contentOffset is where the file's earlier content starts in the step's file.
	contentOffset int64
	// afters has the state after each of the step's changes. A killed run may have left the file in any of them.
	afters []state
}

// Steps returns an iterator over the steps that can be undone in the project, the newest first. These are the project's
// own steps, and those that changed only global files.
func (h History) Steps(project string) iter.Seq2[Step, error] {
	return func(yield func(Step, error) bool) {
		numbers, err := h.stepNumbers()
		if err != nil {
			yield(Step{}, err)
			return
		}
		for _, number := range numbers {
			step, err := h.read(h.stepPath(number))
			applies := step.Project == "" || step.Project == project
			isEmpty := len(step.Files) == 0 && len(step.unlisted) == 0
			if err == nil && (!applies || isEmpty) {
				continue
			}
			if !yield(step, err) {
				return
			}
		}
	}
}

// read parses a step's file. It stops at an incomplete record: the run was killed while writing it, and so never made
// that change.
func (h History) read(path string) (Step, error) {
	content, err := h.Disk.ReadFile(path)
	if err != nil {
		return Step{}, store.PathError(path, "read", err)
	}
	step := Step{path: path}
	var files []File
	indexOf := map[string]int{}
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
			indexOf[next.Path] = len(files)
			offset := int64(len(content) - len(rest))
			files = append(files, File{Path: next.Path, before: *next.Before, contentOffset: offset})
			rest = rest[next.Before.Size:]
		}
		if at, isKnown := indexOf[next.Path]; isKnown {
			files[at].afters = append(files[at].afters, next.After)
		}
	}
	h.classify(&step, files)
	return step, nil //nolint:nilerr // an incomplete record is not an error
}

// fitsIn reports whether rest is long enough for the content that follows the record.
func (r record) fitsIn(rest string) bool {
	return r.Before == nil || r.Before.Size >= 0 && r.Before.Size <= int64(len(rest))
}

// classify adds each file to either step.Files or step.unlisted.
func (h History) classify(step *Step, files []File) {
	historyDir, _ := store.Follow(h.Disk, h.Dir)
	for _, file := range files {
		file.WasCreated = file.before.Kind == ""
		if file.isFolder() || store.IsInside(file.Path, historyDir) || filepath.Base(file.Path) == store.PendingName {
			step.unlisted = append(step.unlisted, file)
		} else {
			step.Files = append(step.Files, file)
		}
	}
}

func (f File) isFolder() bool { return f.before.Kind == kindFolder || f.afters[0].Kind == kindFolder }
