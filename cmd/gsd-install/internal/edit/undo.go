package edit

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator/history"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// Steps returns the steps that Undo would undo from here, newest first: those of this project, and those that changed
// only global files.
func Steps(ws *workspace.Workspace) ([]history.Step, error) {
	var found []history.Step
	steps, exists := ws.History()
	if !exists {
		return nil, nil
	}
	for step, err := range steps.Steps(ws.Project) {
		if err != nil {
			return nil, err
		}
		found = append(found, step)
	}
	return found, nil
}

// An UndoResult is the result of Undo.
type UndoResult struct {
	history.Step
	// Results has an element for each file that is to be restored or removed, or that has changed since, sorted by path.
	Results []UndoneFile
	// IsRefused reports whether nothing was written, because the step has an Obstacle or a file has changed since.
	IsRefused bool
}

// An UndoneFile is the result of Undo for one file.
type UndoneFile struct {
	history.File
	// Condition is never history.Untouched.
	Condition history.Condition
	// Backup is where a changed file was saved before it was undone by force.
	Backup string
	// Diff is a unified diff from the current content to the restored content. It is set only with WriteOptions.Diff.
	Diff string
	// Host is the host whose agents folder the file is in, or nil.
	Host *host.Host
}

// HasChanged reports whether something else has changed the file since the step.
func (f UndoneFile) HasChanged() bool { return f.Condition != history.AsLeft }

var errNothingToUndo = errors.New(
	"there is nothing to undo, of your global files or of this project; a step of another project is undone from there",
)

// Undo reverts the newest of the Steps. If one of its files has changed since, Undo writes nothing and sets IsRefused,
// unless force is set, in which case it backs the file up first. It also refuses a step that has an Obstacle.
// If the history has only a note of that step, force removes the note, and undoes nothing.
func Undo(ws *workspace.Workspace, force bool, options workspace.WriteOptions) (UndoResult, error) {
	unlock, err := ws.LockHome()
	defer unlock()
	if err != nil {
		return UndoResult{}, err
	}
	steps, exists := ws.History()
	if !exists {
		return UndoResult{}, errNothingToUndo
	}
	step, err := newestStep(steps, ws.Project)
	if err != nil {
		return UndoResult{}, err
	}
	if !options.DryRun {
		ws.HideBackupsFromGit()
	}
	if step.Obstacle != "" {
		passesOver := force && step.IsUnrecorded()
		if passesOver && !options.DryRun {
			err = steps.Forget(step)
		}
		return UndoResult{Step: step, IsRefused: !passesOver}, err
	}
	undone, err := planUndo(ws, steps, step, options)
	undone.IsRefused = !force && slices.ContainsFunc(undone.Results, UndoneFile.HasChanged)
	if err != nil || undone.IsRefused || options.DryRun {
		return undone, err
	}
	if err := backUpChangedFiles(steps, undone.Results); err != nil {
		return undone, err
	}
	return undone, steps.Undo(step)
}

// newestStep returns the first step that can be undone from the project, without reading the older ones.
func newestStep(steps history.History, project string) (history.Step, error) {
	for step, err := range steps.Steps(project) {
		return step, err
	}
	return history.Step{}, errNothingToUndo
}

// planUndo compares each file of the step with the disk. It writes nothing.
func planUndo(
	ws *workspace.Workspace,
	steps history.History,
	step history.Step,
	options workspace.WriteOptions,
) (UndoResult, error) {
	undone := UndoResult{Step: step}
	hostOf := map[string]*host.Host{}
	for _, scope := range []workspace.Scope{workspace.Global, workspace.Local} {
		for _, target := range ws.TargetsWith(scope, nil, workspace.AnyFolder) {
			hostOf[ws.Disk.RealPath(target.AgentsDir())] = target.Host
		}
	}
	for _, file := range step.Files {
		result := UndoneFile{File: file, Host: hostOf[filepath.Dir(file.Path)]}
		condition, err := steps.ConditionOf(file)
		if err != nil {
			return undone, err
		}
		if condition == history.Untouched {
			continue
		}
		result.Condition = condition
		if options.Diff {
			earlier, err := steps.ContentBefore(step, file)
			if err != nil {
				return undone, err
			}
			name := filepath.ToSlash(file.Path)
			current := text.WithLF(string(ws.ReadFile(file.Path)))
			result.Diff = udiff.Unified(name, name, current, text.WithLF(string(earlier)))
		}
		undone.Results = append(undone.Results, result)
	}
	slices.SortFunc(undone.Results, func(a, b UndoneFile) int { return strings.Compare(a.Path, b.Path) })
	return undone, nil
}

// backUpChangedFiles saves each file that has changed since the step, and sets its Backup.
func backUpChangedFiles(steps history.History, files []UndoneFile) error {
	for i, file := range files {
		if file.Condition != history.Changed {
			continue
		}
		backup, err := steps.BackUp(file.File)
		files[i].Backup = backup
		if err != nil {
			return err
		}
	}
	return nil
}
