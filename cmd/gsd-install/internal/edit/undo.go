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

// Steps gives those that undo can take from here, the newest first.
func Steps(ws *workspace.Workspace) ([]history.Step, error) {
	var found []history.Step
	steps, exists := ws.History()
	if !exists {
		return nil, nil
	}
	for step, err := range steps.Steps(ws.Disk.RealPath(ws.Project)) {
		if err != nil {
			return nil, err
		}
		found = append(found, step)
	}
	return found, nil
}

// An Undone is what came of undoing a step.
type Undone struct {
	history.Step
	// Results has one for each of the step's files.
	Results []UndoneFile
	// IsRefused says that a file has changed since, so that nothing was written.
	IsRefused bool
}

// An UndoneFile is one file of a step.
type UndoneFile struct {
	history.File
	HasChanged bool
	// Backup is where a changed file was saved, and Diff is given if it was asked for.
	Backup, Diff string
	// Host is the one that it is an agent of, or nil.
	Host *host.Host
}

var errNothingToUndo = errors.New(
	"there is nothing to undo, of your global files or of this project; a step of another project is undone from there",
)

// Undo gives back the newest step that changed the global files or this project. With force, a file that has changed
// since is backed up first.
func Undo(ws *workspace.Workspace, force bool, options workspace.WriteOptions) (Undone, error) {
	unlock, err := ws.LockHome()
	defer unlock()
	if err != nil {
		return Undone{}, err
	}
	steps, exists := ws.History()
	if !exists {
		return Undone{}, errNothingToUndo
	}
	for step, err := range steps.Steps(ws.Disk.RealPath(ws.Project)) {
		if err != nil {
			return Undone{}, err
		}
		undone, err := examine(ws, steps, step, options)
		undone.IsRefused = !force && slices.ContainsFunc(undone.Results, func(f UndoneFile) bool { return f.HasChanged })
		if err != nil || undone.IsRefused || options.DryRun {
			return undone, err
		}
		return undone, carryOutUndo(steps, undone)
	}
	return Undone{}, errNothingToUndo
}

func examine(
	ws *workspace.Workspace,
	steps history.History,
	step history.Step,
	options workspace.WriteOptions,
) (Undone, error) {
	undone := Undone{Step: step}
	hostOf := map[string]*host.Host{}
	for _, scope := range []workspace.Scope{workspace.Global, workspace.Local} {
		for _, target := range ws.TargetsWith(scope, nil, workspace.AnyFolder) {
			hostOf[ws.Disk.RealPath(target.AgentsDir())] = target.Host
		}
	}
	for _, file := range step.Files {
		result := UndoneFile{File: file, Host: hostOf[filepath.Dir(file.Path)]}
		var err error
		if result.HasChanged, err = steps.HasChanged(file); err != nil {
			return undone, err
		}
		if options.Diff {
			earlier, err := steps.Earlier(step, file)
			if err != nil {
				return undone, err
			}
			name := filepath.ToSlash(file.Path)
			result.Diff = udiff.Unified(name, name, text.WithLF(string(ws.ReadFile(file.Path))), text.WithLF(string(earlier)))
		}
		undone.Results = append(undone.Results, result)
	}
	slices.SortFunc(undone.Results, func(a, b UndoneFile) int { return strings.Compare(a.Path, b.Path) })
	return undone, nil
}

func carryOutUndo(steps history.History, undone Undone) (err error) {
	for i := range undone.Results {
		if result := &undone.Results[i]; result.HasChanged {
			if result.Backup, err = steps.BackUp(result.File); err != nil {
				return err
			}
		}
	}
	return steps.Undo(undone.Step)
}
