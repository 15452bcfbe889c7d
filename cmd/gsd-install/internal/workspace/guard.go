package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gsd-install/generator/git"
	"gsd-install/generator/history"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// A guard is the store.Watcher of a workspace's disk. It stops a cloned project from writing outside itself through the
// links that came with it, and passes each change on to the history.
type guard struct {
	w *Workspace
	// recorder is nil unless a step has begun.
	recorder *history.Recorder

	// mutex protects the workspace's warnings, since files are written from several goroutines.
	mutex sync.Mutex
}

// Allow returns an error if a write to path would leave the project through a link that came with it. Through any other
// link, or with --follow-links, such a write only gets a warning. If path belongs to the project, Allow also marks the
// current step as belonging to it.
func (g *guard) Allow(path string) error {
	w := g.w
	if g.recorder != nil && w.belongsToProject(path) {
		g.recorder.SetProject(w.Project)
	}
	destination, links := store.Follow(w.Disk, path)
	for _, link := range links {
		if !w.leavesProject(link, destination) {
			continue
		}
		if !w.Options.FollowLinks && w.mayHaveComeWithProject(link) {
			return fmt.Errorf("%s: %s, and leads out of it, to %s; nothing is written there unless you pass --follow-links",
				link, w.describeForeignLink(link), destination)
		}
		target, _ := store.Follow(w.Disk, link)
		g.Warn(fmt.Sprintf("%s: leads out of the project, to %s", link, target))
	}
	return nil
}

// repositoryOf returns the repository that a file of the project is in. One at the home folder, as for dotfiles, does
// not count.
func (w *Workspace) repositoryOf(path string) (host.Repository, bool) {
	repository, found := host.FindRepository(filepath.Dir(path), w.ReadFile)
	return repository, found && !w.isHome(repository.Root)
}

// mayHaveComeWithProject reports whether a file or link in the project may be someone else's. Only git can tell that
// the user made it, so every one may in a project that has no repository, or only lies untracked in another's.
func (w *Workspace) mayHaveComeWithProject(path string) bool {
	repository, found := w.repositoryOf(path)
	if !found || git.IsTracked(repository, w.Environ, path) {
		return true
	}
	return !store.IsInside(repository.Root, w.Project) && git.TracksNothingIn(repository, w.Environ, w.Project)
}

// describeForeignLink says why a link for which mayHaveComeWithProject is true is not trusted.
func (w *Workspace) describeForeignLink(link string) string {
	if repository, found := w.repositoryOf(link); found && git.IsTracked(repository, w.Environ, link) {
		return "is a link that came with this repository"
	}
	return "is a link that may have come with this project, since git cannot tell"
}

// alertOfNoUndo is like Workspace.alertOfNoUndo, but is safe to call from several goroutines.
func (g *guard) alertOfNoUndo(cause error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.w.alertOfNoUndo(cause)
}

// leavesProject reports whether link is inside the project while destination is outside it. A .git folder counts as
// outside, because git runs the hooks and obeys the config in it. So does a home folder within the project. A link on
// the way to the home folder is the user's, wherever it is.
func (w *Workspace) leavesProject(link, destination string) bool {
	if _, toHome := store.Follow(w.Disk, w.Home); slices.Contains(toHome, link) {
		return false
	}
	leaves := false
	for _, root := range w.projectRoots() {
		if !store.IsInside(link, root) {
			continue
		}
		if isInWorkTree(destination, root) && !w.isInNestedHome(destination, root) {
			return false
		}
		leaves = !w.isInNestedHome(link, root)
	}
	return leaves
}

// isInWorkTree reports whether path is inside root, and not in a .git folder at any depth. Letter case is ignored,
// since some filesystems ignore it.
func isInWorkTree(path, root string) bool {
	relative, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	names := strings.Split(strings.ToLower(filepath.ToSlash(relative)), "/")
	return !slices.Contains(names, ".git")
}

// isInNestedHome reports whether path is in a home folder that is itself inside root, as with `--home demo`.
func (w *Workspace) isInNestedHome(path, root string) bool {
	home, _ := store.Follow(w.Disk, w.Home)
	return w.Home != "" && store.IsInside(home, root) && store.IsInside(path, home)
}

// projectRoots returns the folders that count as the project, with their links resolved: Project, ConfigRoot, and the
// repository around each. A repository at the home folder, as for dotfiles, does not count.
func (w *Workspace) projectRoots() []string {
	var roots []string
	for _, dir := range []string{w.Project, w.ConfigRoot} {
		if dir == "" {
			continue
		}
		roots = append(roots, w.Disk.RealPath(dir))
		if repository, found := host.FindRepository(dir, w.ReadFile); found && !w.isHome(repository.Root) {
			roots = append(roots, w.Disk.RealPath(repository.Root))
		}
	}
	return roots
}

// belongsToProject reports whether path is one of the project's files, and not one of the user's global files. It goes
// by the path as written, wherever its links lead.
func (w *Workspace) belongsToProject(path string) bool {
	hasGlobalConfigDir := w.Options.ConfigDir != "" && !w.Options.Local
	if w.Project == "" || hasGlobalConfigDir {
		return false
	}
	dirs := []string{filepath.Join(cmp.Or(w.ConfigRoot, w.Project), PlanningDir)}
	for _, target := range w.TargetsWith(Local, nil, AnyFolder) {
		dirs = append(dirs, target.Dir)
	}
	if slices.ContainsFunc(dirs, func(dir string) bool { return store.IsInside(path, dir) }) {
		return true
	}
	// A working folder that is no real project owns only its .planning and its hosts' folders.
	if !store.IsInside(path, w.Project) || !w.IsInAProject() {
		return false
	}
	return !w.isInNestedHome(w.Disk.RealPath(path), w.Project)
}

// WillWrite records in the current step, if any, that a file is about to be written.
func (g *guard) WillWrite(path string, content []byte) {
	if g.recorder != nil {
		g.recorder.WillWrite(path, content)
	}
}

// WillRemove records in the current step, if any, that a file or an empty folder is about to be removed.
func (g *guard) WillRemove(path string) {
	if g.recorder != nil {
		g.recorder.WillRemove(path)
	}
}

// WillMakeFolder records in the current step, if any, that a folder is about to be created.
func (g *guard) WillMakeFolder(path string) {
	if g.recorder != nil {
		g.recorder.WillMakeFolder(path)
	}
}

// Warn is like Workspace.Warn, but is safe to call from several goroutines.
func (g *guard) Warn(message string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.w.Warn(message)
}

// SpareOf returns the path of the spare copy that the history keeps of a manifest. It returns "" if there is no
// history, or if the command has not called BeginStep.
func (g *guard) SpareOf(manifest string) string {
	if steps, exists := g.w.History(); exists && g.w.keepsHistory {
		return steps.SpareOf(manifest)
	}
	return ""
}
