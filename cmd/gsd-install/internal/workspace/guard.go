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

// A guard watches every write of a workspace. It keeps a cloned project from reaching out through its links, and
// hands each change to the history.
type guard struct {
	w *Workspace
	// recorder is nil unless a step has begun.
	recorder *history.Recorder

	mutex sync.Mutex
}

// Allow refuses a write that leaves the project through a link that git tracks, and warns of any other that leaves it.
func (g *guard) Allow(path string) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	w := g.w
	if g.recorder != nil && w.isProjects(path) {
		g.recorder.BelongTo(w.Disk.RealPath(w.Project))
	}
	place, links := store.Follow(w.Disk, path)
	for _, link := range links {
		if !w.leavesTheProject(link, place) {
			continue
		}
		repository, isInOne := host.FindRepository(filepath.Dir(link), w.ReadFile)
		if !w.Options.FollowLinks && isInOne && git.Tracks(repository, link, w.Environ) {
			return fmt.Errorf("%s: is a link that came with this repository, and leads out of it, to %s; "+
				"nothing is written there unless you pass --follow-links", link, place)
		}
		target, _ := store.Follow(w.Disk, link)
		w.Warn(fmt.Sprintf("%s: leads out of the project, to %s", link, target))
	}
	return nil
}

// leavesTheProject says that the link lies in the project, and the place does not. git's own folder is no part of it.
func (w *Workspace) leavesTheProject(link, place string) bool {
	isLeft := false
	for _, root := range w.projectRoots() {
		within, err := filepath.Rel(root, place)
		isGits := slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(within)), "/"), ".git")
		if !store.IsInside(link, root) {
			continue
		}
		if err == nil && filepath.IsLocal(within) && !isGits && !w.isInANestedHome(place, root) {
			return false
		}
		isLeft = !w.isInANestedHome(link, root)
	}
	return isLeft
}

// isInANestedHome is for a home folder that lies in the project, as --home may make it.
func (w *Workspace) isInANestedHome(path, root string) bool {
	home, _ := store.Follow(w.Disk, w.Home)
	return w.Home != "" && store.IsInside(home, root) && store.IsInside(path, home)
}

// projectRoots gives the real folders that came with the project: its own, its config's, and their repositories.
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

// isProjects says that a path, as it is written, is one of the project's and not of the user's global files.
func (w *Workspace) isProjects(path string) bool {
	if w.Project == "" || w.Options.ConfigDir != "" && !w.Options.Local {
		return false
	}
	places := []string{filepath.Join(cmp.Or(w.ConfigRoot, w.Project), PlanningDir)}
	for _, target := range w.TargetsWith(Local, nil, AnyFolder) {
		places = append(places, target.Dir)
	}
	isBelow := func(dir string) bool { return store.IsInside(path, dir) }
	isElsewhereInIt := isBelow(w.Project) && w.IsInAProject() &&
		!w.isInANestedHome(w.Disk.RealPath(path), w.Disk.RealPath(w.Project))
	return isElsewhereInIt || slices.ContainsFunc(places, isBelow)
}

func (g *guard) WillWrite(path string, content []byte) {
	if g.recorder != nil {
		g.recorder.WillWrite(path, content)
	}
}

func (g *guard) WillRemove(path string) {
	if g.recorder != nil {
		g.recorder.WillRemove(path)
	}
}

func (g *guard) WillMakeFolder(path string) {
	if g.recorder != nil {
		g.recorder.WillMakeFolder(path)
	}
}

func (g *guard) Warn(message string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.w.Warn(message)
}

func (g *guard) SpareOf(manifest string) string {
	if steps, exists := g.w.History(); exists && g.w.keepsHistory {
		return steps.SpareOf(manifest)
	}
	return ""
}
