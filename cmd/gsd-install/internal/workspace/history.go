package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"time"

	"gsd-install/generator/history"
	"gsd-install/generator/store"
)

// History returns the user's undo history. It returns false if there is no folder to keep one in.
func (w *Workspace) History() (history.History, bool) {
	state := w.DirFromEnv("XDG_STATE_HOME")
	if state == "" && w.Home != "" {
		state = filepath.Join(w.Home, ".local", "state")
	}
	return history.History{Disk: store.Watch(w.Disk, nil), Dir: filepath.Join(state, "gsd-install")}, state != ""
}

// BeginStep records everything that is written until end is called as one step for undo. It waits for the user's other
// commands to finish, so call it before LoadConfig. A history that cannot be written is only a warning.
func (w *Workspace) BeginStep(command []string, now time.Time, options WriteOptions) (end func(), err error) {
	w.keepsHistory = true
	if options.DryRun {
		return func() {}, nil
	}
	unlock, err := w.LockHome()
	steps, exists := w.History()
	if err != nil || !exists {
		return unlock, err
	}
	w.guard.recorder = steps.Record(withoutSecrets(command), now)
	return func() {
		defer unlock()
		if err := w.EndStep(); err != nil {
			w.Warn(fmt.Sprintf("this command cannot be undone, because the history in %s was not written: %v", steps.Dir, err))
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

// LockHome locks the home folder, which every command of one user shares.
func (w *Workspace) LockHome() (unlock func(), err error) {
	home, lock := w.Disk.RealPath(w.Home), w.Disk.Lock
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
