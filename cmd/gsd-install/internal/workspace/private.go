package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// This file keeps what is private from being copied to where git would take it.

// KeepPrivate hides a folder of backups from git, if it is in the project or in any repository. The folder must not be
// a link then, since that could make git ignore the files that the link leads to.
func (g *guard) KeepPrivate(dir string) error { return g.w.keepPrivate(g.w.Disk, dir) }

func (w *Workspace) keepPrivate(disk store.Disk, dir string) error {
	place, _ := store.Follow(disk, dir)
	_, isInRepository := host.FindRepository(place, w.ReadFile)
	isInProject := slices.ContainsFunc(w.TargetsWith(Local, nil, AnyFolder), func(target inventory.Target) bool {
		return store.IsInside(dir, target.Dir) && store.IsInside(place, w.Project)
	})
	if !isInRepository && !isInProject {
		return nil
	}
	if info, err := disk.Lstat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: is a link to %s, from where a backup could be committed; remove the link", dir, place)
	}
	return store.HideFromGit(disk, dir)
}

// HideBackupsFromGit protects the backups that earlier releases made. Undo does not take this back.
func (w *Workspace) HideBackupsFromGit() {
	for _, scope := range []Scope{Local, Global} {
		for _, target := range w.TargetsWith(scope, nil, AnyFolder) {
			dir := filepath.Join(target.Dir, store.BackupsFolder)
			if !w.Disk.IsDir(dir) {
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

// A SourceGuard is the generator.SourceGuard of a workspace. It lets a project's install copy from a private place only
// if the user has named that place, in this command or in an earlier one.
type SourceGuard struct {
	w *Workspace
	// approved is the set of sources, by their real paths, that the user has named or allowed in this command.
	approved map[string]bool
	// hasForeignManifest reports whether a manifest may have come with the project. It asks git only once.
	hasForeignManifest func() bool
}

// NewSourceGuard returns a guard for one install.
func (w *Workspace) NewSourceGuard() SourceGuard {
	return SourceGuard{w: w, approved: map[string]bool{}, hasForeignManifest: sync.OnceValue(func() bool {
		for _, target := range w.TargetsWith(Local, nil, AnyFolder) {
			for _, name := range []string{store.ManifestName, store.PendingName} {
				path := filepath.Join(target.Dir, name)
				if w.Disk.Exists(path) && w.mayHaveComeWithProject(w.Disk.RealPath(path)) {
					return true
				}
			}
		}
		return false
	})}
}

// isApproved reports whether the user has named or allowed the source at this real path, now or earlier.
func (g SourceGuard) isApproved(source string) bool {
	steps, exists := g.w.History()
	return g.approved[source] || exists && g.w.Disk.Exists(steps.ApprovalOf(g.w.Project, source))
}

// isShareable reports whether a real path is among the project's own files.
func (g SourceGuard) isShareable(path string) bool {
	return slices.ContainsFunc(g.w.projectRoots(), func(root string) bool {
		return isInWorkTree(path, root) && !g.w.isInNestedHome(path, root)
	})
}

// AllowSource refuses a source outside the project that only a link or a manifest of someone else's leads to.
func (g SourceGuard) AllowSource(location string, isTyped bool) error {
	source := g.w.Disk.RealPath(location)
	if g.isApproved(source) {
		return nil
	}
	if err := g.allowLinks(location); err != nil {
		return err
	}
	if isTyped || g.w.Options.FollowLinks {
		g.approved[source] = true
	} else if !g.isShareable(source) && g.w.Disk.Exists(source) && g.hasForeignManifest() {
		return errPrivate(source, "is outside the project, and only a lock file that came with the project names it")
	}
	return nil
}

// AllowTemplates refuses a template that git ignores or that is outside the project, if only a link or a manifest of
// someone else's leads to it.
func (g SourceGuard) AllowTemplates(location string, templates, links []string) error {
	source := g.w.Disk.RealPath(location)
	for _, link := range links {
		destination := g.w.Disk.RealPath(link)
		if within, err := filepath.Rel(location, link); err == nil {
			link = filepath.Join(source, within) // AllowSource has dealt with the links that lead to the source
		}
		if g.isApproved(destination) {
			continue
		}
		if err := g.allowLinks(link); err != nil {
			return err
		}
		if g.w.Options.FollowLinks {
			g.approved[destination] = true
		}
	}
	if g.isApproved(source) || !g.hasForeignManifest() {
		return nil
	}
	if ignored := g.ignoredAmong(templates); len(ignored) > 0 {
		return errPrivate(ignored[0], "is ignored by git, and is in a source that this project's lock file names")
	}
	return nil
}

// allowLinks returns an error if a link that came with the project leads the path to a private file.
func (g SourceGuard) allowLinks(path string) error {
	w := g.w
	destination, links := store.Follow(w.Disk, path)
	links = slices.DeleteFunc(links, func(link string) bool { return !g.isShareable(link) })
	if w.Options.FollowLinks || len(links) == 0 || g.isShareable(destination) && len(g.ignoredAmong([]string{path})) == 0 {
		return nil
	}
	if at := slices.IndexFunc(links, w.mayHaveComeWithProject); at >= 0 {
		return errPrivate(links[at], w.describeForeignLink(links[at])+", and leads to "+destination)
	}
	return nil
}

// ignoredAmong returns the real paths of the project's files that git ignores.
func (g SourceGuard) ignoredAmong(paths []string) []string {
	w := g.w
	repository, found := w.repositoryOf(filepath.Join(w.Project, PlanningDir))
	var inside []string
	for _, path := range paths {
		if resolved := w.Disk.RealPath(path); found && store.IsInside(resolved, repository.Root) {
			inside = append(inside, resolved)
		}
	}
	if len(inside) == 0 {
		return nil
	}
	ignored, _ := git.Ignored(repository, w.Environ, inside...) // where git cannot run, it cannot stage anything either
	return ignored
}

func errPrivate(path, reason string) error {
	return fmt.Errorf("%s: %s; nothing is copied from there into the project unless you pass --follow-links", path, reason)
}

// Remember records the sources that the user has named or allowed, so that later installs need no flag once the
// manifest is committed.
func (g SourceGuard) Remember() {
	w := g.w
	steps, exists := w.History()
	for source := range g.approved {
		if path := steps.ApprovalOf(w.Project, source); exists && !w.Disk.Exists(path) {
			w.guard.WillWrite(path, nil)
			_ = store.Restore(steps.Disk, path, nil, 0o600) // without it, the user is only asked again
		}
	}
}
