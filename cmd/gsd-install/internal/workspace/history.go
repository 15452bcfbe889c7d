package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"time"

	"gsd-install/generator/history"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
)

// History returns the user's undo history. It returns false if there is no folder to keep one in.
func (w *Workspace) History() (history.History, bool) {
	stateDir := w.DirFromEnv("XDG_STATE_HOME")
	if stateDir == "" && w.Home != "" {
		stateDir = filepath.Join(w.Home, ".local", "state")
	}
	unwatched := store.Watch(w.Disk, nil) // the history must not record its own writes
	steps := history.History{Disk: unwatched, Dir: filepath.Join(stateDir, "gsd-install"), Home: w.Home}
	if cache := w.CacheDir(); cache != "" {
		steps.Fallbacks = append(steps.Fallbacks, cache)
	}
	if config := w.HomeConfigPath(); config != "" {
		steps.Fallbacks = append(steps.Fallbacks, filepath.Dir(config))
	}
	return steps, stateDir != ""
}

// AnnounceChange tells the user if a change that replaces or removes this many bytes is known not to be undoable. Call
// it before the change is made, and in a dry run too.
func (w *Workspace) AnnounceChange(replaced int64) {
	steps, exists := w.History()
	if !w.keepsHistory || !exists {
		return
	}
	if err := steps.Check(replaced); err != nil {
		w.alertOfNoUndo(err)
	}
}

// alertOfNoUndo warns at once that the command cannot be undone. It does so only for the first cause.
func (w *Workspace) alertOfNoUndo(cause error) {
	if w.hasAlerted {
		return
	}
	w.hasAlerted = true
	w.Warn(fmt.Sprintf("this command cannot be undone, because the history cannot take it: %v", cause))
	if w.OnAlert != nil {
		w.OnAlert()
	}
}

// BeginStep starts a step for undo, which records every write until end is called. It waits for the user's other
// commands to finish, and they may change the config, so call it before LoadConfig. A history that cannot be written is
// only a warning. A dry run locks and records nothing.
func (w *Workspace) BeginStep(command []string, now time.Time, options WriteOptions) (end func(), err error) {
	if err := w.checkConfigDir(); err != nil {
		return func() {}, err
	}
	w.keepsHistory = true
	if options.DryRun {
		return func() {}, nil
	}
	unlock, err := w.LockHome()
	if err != nil {
		return unlock, err
	}
	w.HideBackupsFromGit()
	steps, exists := w.History()
	if !exists {
		return unlock, nil
	}
	w.guard.recorder = steps.Record(withoutSecrets(command), now, w.guard.alertOfNoUndo)
	return func() {
		defer unlock()
		if err := w.EndStep(); err != nil {
			w.alertOfNoUndo(err)
		}
	}, nil
}

// EndStep ends the step that is being recorded, if there is one.
func (w *Workspace) EndStep() error {
	recorder := w.guard.recorder
	if recorder == nil {
		return nil
	}
	w.guard.recorder = nil
	return recorder.Close()
}

// LockHome locks the home folder, so that one user's commands write one at a time. Call unlock even after an error.
func (w *Workspace) LockHome() (unlock func(), err error) {
	home := w.Disk.RealPath(w.Home)
	lock := w.Disk.Lock
	if lock == nil || !w.Disk.IsDir(home) {
		return func() {}, nil
	}
	release, err := w.Disk.LockAll([]string{home})
	if errors.Is(err, fs.ErrPermission) {
		return release, nil // a home folder that the user cannot open has no history to protect
	}
	// A later write into the home folder itself must not wait for the lock that we already hold.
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

// withoutSecrets returns a copy of the command without the credentials and the queries in its URLs. An ssh URL keeps
// its user name. An https URL does not, because that is often a token.
func withoutSecrets(command []string) []string {
	credentials := regexp.MustCompile(`(https://)[^/]*@|(ssh://[^/:@]*):[^/]*(@)`)
	query := regexp.MustCompile(`(://[^?#]*)\?[^#]*`)
	cleaned := make([]string, len(command))
	for i, arg := range command {
		cleaned[i] = query.ReplaceAllString(credentials.ReplaceAllString(arg, "$1$2$3"), "$1")
	}
	return cleaned
}

// checkConfigDir returns an error if --config-dir is not a folder, or has a manifest that cannot be used, such as
// another host's. Every command that writes checks this first, so that it cannot fail after writing something else.
func (w *Workspace) checkConfigDir() error {
	if w.Options.ConfigDir == "" || w.Options.ConfigDirIsForRuntime {
		return nil
	}
	target := inventory.Target{Host: w.Options.Hosts[0], Dir: w.Absolute(w.Options.ConfigDir)}
	if _, _, err := inventory.RealDirs(w.Disk, target); err != nil {
		return err
	}
	_, err := inventory.Open(w.Disk, target)
	return err
}
