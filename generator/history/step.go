package history

import (
	"cmp"
	"encoding/json"
	"fmt"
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

	// Obstacle is why the step cannot be undone, and what the user can do. It is empty if the step can be undone.
	Obstacle string

	stored stepFile
	// home and dir are where the home folder and the history were. Earlier releases did not record them.
	home, dir string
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
	// mayBeUntouched reports whether the step is unfinished, and so may never have changed the file.
	mayBeUntouched bool
	// contentOffset is where the file's earlier content starts in the step's file.
	contentOffset int64
	// afters has the state after each of the step's changes. A killed run may have left the file in any of them.
	afters []state
}

// IsUnrecorded reports whether the history has only a note of the step. Forget removes that.
func (s Step) IsUnrecorded() bool { return s.stored.status != recorded }

// read parses a step's file, and gives its paths the places that they have in this home folder. An unfinished step may
// end in an incomplete record: the run was killed while writing it, and so never made that change. For a damaged step
// it returns an error together with the records before the damage.
func (h History) read(stored stepFile) (Step, error) {
	step := Step{stored: stored}
	content, err := h.Disk.ReadFile(stored.path)
	if err != nil {
		return step, store.PathError(stored.path, "read", err)
	}
	var files []File
	indexOf := map[string]int{}
	isFinished := stored.owner != "" && stored.status == recorded
	isDamaged := false
	for rest := content; rest != ""; {
		var next record
		line, after, isWhole := strings.Cut(rest, "\n")
		isValid := isWhole && json.Unmarshal([]byte(line), &next) == nil
		if !isValid || !next.fitsIn(after) {
			isDamaged = isWhole && !isValid || isFinished
			break
		}
		rest = after
		step.Project = cmp.Or(next.Project, step.Project)
		if next.Path == "" {
			step.Command, step.Time = next.Command, next.Time
			step.home, step.dir = next.Home, next.Dir
		}
		if next.Before != nil {
			indexOf[next.Path] = len(files)
			files = append(files, File{
				Path: next.Path, before: *next.Before, mayBeUntouched: stored.owner == "",
				contentOffset: int64(len(content) - len(rest)),
			})
			rest = rest[next.Before.Size:]
		}
		if at, isKnown := indexOf[next.Path]; isKnown {
			files[at].afters = append(files[at].afters, next.After)
		}
	}
	h.followHome(&step, files)
	h.classify(&step, files)
	if isDamaged || isFinished && len(files) == 0 {
		return step, fmt.Errorf("%s: is damaged; remove it to go on with older steps", stored.path)
	}
	return step, nil
}

// fitsIn reports whether rest is long enough for the content that follows the record.
func (r record) fitsIn(rest string) bool {
	return r.Before == nil || r.Before.Size >= 0 && r.Before.Size <= int64(len(rest))
}

// classify adds each file to either step.Files or step.unlisted.
func (h History) classify(step *Step, files []File) {
	historyDir := h.realDir()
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
