package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/generator/internal/history"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// history says false where there is no folder to keep one in.
func (w *Workspace) history() (history.History, bool) {
	state := w.movedBy("XDG_STATE_HOME")
	if state == "" && w.Home != "" {
		state = filepath.Join(w.Home, ".local", "state")
	}
	return history.History{Disk: store.Watch(w.Disk, nil), Dir: filepath.Join(state, "gsd-install")}, state != ""
}

// BeginStep makes all that is written until end is called one step for undo. It waits for the user's other commands,
// so it comes before LoadConfig. A history that cannot be written is a warning.
func (w *Workspace) BeginStep(command []string, now time.Time, manner Manner) (end func(), err error) {
	w.keepsHistory = true
	if manner.DryRun {
		return func() {}, nil
	}
	unlock, err := w.takeTurn()
	steps, exists := w.history()
	if err != nil || !exists {
		return unlock, err
	}
	recorder := steps.Record(withoutSecrets(command), now)
	w.guard.recorder = recorder
	return func() {
		defer unlock()
		if w.guard.recorder == nil {
			return // it was purged
		}
		w.guard.recorder = nil
		if err := recorder.Close(); err != nil {
			w.warn(fmt.Sprintf("this command cannot be undone, because the history in %s was not written: %v", steps.Dir, err))
		}
	}, nil
}

// takeTurn locks the home folder, which every command of one user shares.
func (w *Workspace) takeTurn() (unlock func(), err error) {
	home, lock := w.Disk.Real(w.Home), w.Disk.Lock
	if lock == nil || !w.Disk.IsDir(home) {
		return func() {}, nil
	}
	release, err := w.Disk.LockAll([]string{home})
	if errors.Is(err, fs.ErrPermission) {
		return release, nil // nobody keeps a history in a home that is closed to them
	}
	w.Disk.Lock = func(dir string) (func(), error) {
		if dir == home {
			return func() {}, nil
		}
		return lock(dir)
	}
	return func() {
		w.Disk.Lock = lock
		release()
	}, err
}

// withoutSecrets takes the credentials out of each URL.
func withoutSecrets(command []string) []string {
	credentials := regexp.MustCompile(`(https://)[^/]*@|(ssh://[^/:@]*):[^/]*(@)`)
	shown := make([]string, len(command))
	for i, word := range command {
		shown[i] = credentials.ReplaceAllString(word, "$1$2$3")
	}
	return shown
}

// Steps gives those that undo can take from here, the newest first.
func (w *Workspace) Steps() ([]history.Step, error) {
	var found []history.Step
	steps, exists := w.history()
	if !exists {
		return nil, nil
	}
	for step, err := range steps.Steps(w.Disk.Real(w.Project)) {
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
	Host *hosts.Host
}

var errNothingToUndo = errors.New(
	"there is nothing to undo, of your global files or of this project; a step of another project is undone from there",
)

// Undo gives back the newest step that changed the global files or this project. With force, a file that has changed
// since is backed up first.
func (w *Workspace) Undo(force bool, manner Manner) (Undone, error) {
	unlock, err := w.takeTurn()
	defer unlock()
	if err != nil {
		return Undone{}, err
	}
	steps, exists := w.history()
	if !exists {
		return Undone{}, errNothingToUndo
	}
	for step, err := range steps.Steps(w.Disk.Real(w.Project)) {
		if err != nil {
			return Undone{}, err
		}
		undone, err := w.examine(steps, step, manner)
		undone.IsRefused = !force && slices.ContainsFunc(undone.Results, func(f UndoneFile) bool { return f.HasChanged })
		if err != nil || undone.IsRefused || manner.DryRun {
			return undone, err
		}
		return undone, carryOutUndo(steps, undone)
	}
	return Undone{}, errNothingToUndo
}

func (w *Workspace) examine(steps history.History, step history.Step, manner Manner) (Undone, error) {
	undone := Undone{Step: step}
	hostOf := map[string]*hosts.Host{}
	for _, scope := range []Scope{Global, Local} {
		for _, target := range w.targetsWith(scope, nil, anyFolder) {
			hostOf[w.Disk.Real(target.AgentsDir())] = target.Host
		}
	}
	for _, file := range step.Files {
		result := UndoneFile{File: file, Host: hostOf[filepath.Dir(file.Path)]}
		var err error
		if result.HasChanged, err = steps.HasChanged(file); err != nil {
			return undone, err
		}
		if manner.Diff {
			earlier, err := steps.Earlier(step, file)
			if err != nil {
				return undone, err
			}
			name := filepath.ToSlash(file.Path)
			result.Diff = udiff.Unified(name, name, text.WithLF(string(w.readFile(file.Path))), text.WithLF(string(earlier)))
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

// Purge removes the history and the cache, and gives their folders and the config files that stay.
func (w *Workspace) Purge(manner Manner) (removed, configs []string, err error) {
	steps, exists := w.history()
	for _, dir := range []string{steps.Dir, w.cacheDir()} {
		if exists && w.Disk.IsDir(dir) {
			removed = append(removed, dir)
		}
	}
	for _, file := range []resolver.File{w.inputs.Home, w.inputs.Project, w.inputs.Personal} {
		if file.Data != nil {
			configs = append(configs, file.Path)
		}
	}
	if manner.DryRun || !exists {
		return removed, configs, nil
	}
	if w.guard.recorder != nil {
		_ = w.guard.recorder.Close() // its step goes with the rest
		w.guard.recorder = nil
	}
	return removed, configs, errors.Join(steps.Purge(), w.Disk.Fs.RemoveAll(w.cacheDir()))
}
