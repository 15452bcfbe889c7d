package workspace

import (
	"fmt"
	"path/filepath"
	"slices"

	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// KeepPrivate hides a folder of backups from git, even outside a repository, since one may be made later. The folder
// must not be a link into the project or a repository, where that could make git ignore other files.
func (g *guard) KeepPrivate(dir string) error { return g.w.keepPrivate(g.w.Disk, dir) }

func (w *Workspace) keepPrivate(disk store.Disk, dir string) error {
	if info, err := disk.Lstat(dir); err != nil || info.IsDir() {
		return store.HideFromGit(disk, dir)
	}
	if w.isWithinReachOfGit(dir) {
		place, _ := store.Follow(disk, dir)
		return fmt.Errorf("%s: is a link to %s, from where a backup could be committed; remove the link", dir, place)
	}
	return nil
}

// isWithinReachOfGit reports whether a folder of backups is in the project or in any repository.
func (w *Workspace) isWithinReachOfGit(dir string) bool {
	place, _ := store.Follow(w.Disk, dir)
	_, isInRepository := host.FindRepository(place, w.ReadFile)
	return isInRepository || slices.ContainsFunc(w.TargetsWith(Local, nil, AnyFolder), func(target inventory.Target) bool {
		return store.IsInside(dir, target.Dir) && store.IsInside(place, w.Project)
	})
}

// ExposedBackups returns the folders that have a backup which `git add -A` would take.
func (w *Workspace) ExposedBackups() []inventory.Target {
	var exposed []inventory.Target
	for _, scope := range w.Scopes() {
		exposed = append(exposed, w.TargetsWith(scope, w.Options.Hosts, w.hasExposedBackups)...)
	}
	return exposed
}

func (w *Workspace) hasExposedBackups(target inventory.Target) bool {
	dir := w.Disk.RealPath(filepath.Join(target.Dir, store.BackupsFolder))
	var paths []string
	for _, name := range w.namesIn(dir) {
		paths = append(paths, filepath.Join(dir, name))
	}
	if len(paths) == 0 || slices.Contains(paths, filepath.Join(dir, store.IgnoreFile)) {
		return false
	}
	repository, found := host.FindRepository(dir, w.ReadFile)
	if !found {
		return false
	}
	ignored, err := git.Ignored(repository, w.Environ, paths...)
	return err == nil && len(ignored) < len(paths)
}

// HideBackupsFromGit protects the backups that earlier releases made. Undo does not take this back.
func (w *Workspace) HideBackupsFromGit() {
	for _, scope := range []Scope{Local, Global} {
		for _, target := range w.TargetsWith(scope, nil, AnyFolder) {
			dir := filepath.Join(target.Dir, store.BackupsFolder)
			if !w.Disk.IsDir(dir) || !w.isWithinReachOfGit(dir) {
				continue
			}
			place, links := store.Follow(w.Disk, dir)
			if slices.ContainsFunc(links, func(link string) bool { return w.leavesProject(link, place) }) {
				continue // a clone must not make us write there, and nothing there is committed with the project
			}
			if err := w.keepPrivate(store.Watch(w.Disk, nil), dir); err != nil {
				w.Warn(err.Error())
			}
		}
	}
}
