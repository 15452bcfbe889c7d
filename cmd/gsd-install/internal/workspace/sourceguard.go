package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"gsd-install/generator/git"
	"gsd-install/generator/store"
)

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

// isProjects reports whether a host's agents folder is in the project, whichever scope it was reached by.
func (g SourceGuard) isProjects(agentsDir string) bool {
	place, _ := store.Follow(g.w.Disk, agentsDir)
	return g.isShareable(place)
}

// AllowSource refuses a source outside the project that only a link or a manifest of someone else's leads to.
func (g SourceGuard) AllowSource(location, agentsDir string, isTyped bool) error {
	source := g.w.Disk.RealPath(location)
	if !g.isProjects(agentsDir) || g.isApproved(source) {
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

// AllowTemplates refuses a template that is outside the project, if only a link of someone else's leads to it. It also
// refuses one that git ignores while it would take the copy in agentsDir, unless the user chose an ignored source.
func (g SourceGuard) AllowTemplates(location, agentsDir string, templates, links []string) error {
	if !g.isProjects(agentsDir) {
		return nil
	}
	source := g.w.Disk.RealPath(location)
	// AllowSource has dealt with the links that lead to the source.
	inSource := func(path string) string { return source + strings.TrimPrefix(path, location) }
	for _, link := range links {
		check := func() error { return cmp.Or(g.allowLinks(inSource(link)), g.allowLinkOfOtherClone(inSource(link))) }
		if err := g.approveOr(g.w.Disk.RealPath(link), check); err != nil {
			return err
		}
	}
	copied, _ := store.Follow(g.w.Disk, filepath.Join(agentsDir, "agent"))
	paths := []string{source, copied}
	for _, template := range templates {
		paths = append(paths, inSource(template))
	}
	ignored := g.ignoredAmong(paths)
	isChosen := slices.Contains(ignored, source) && (g.isApproved(source) || !g.hasForeignManifest())
	if isChosen || slices.Contains(ignored, copied) {
		return nil
	}
	for _, path := range ignored {
		refuse := func() error { return errPrivate(path, "is ignored by git, which would take a copy of it") }
		if err := g.approveOr(path, refuse); err != nil {
			return err
		}
	}
	return nil
}

// approveOr allows a file that the user has approved, or approves now with --follow-links. For any other it returns the
// result of check.
func (g SourceGuard) approveOr(path string, check func() error) error {
	if g.w.Options.FollowLinks {
		g.approved[path] = true
	}
	if g.isApproved(path) {
		return nil
	}
	return check()
}

// allowLinks returns an error if a link that came with the project leads the path to a private file.
func (g SourceGuard) allowLinks(path string) error {
	w := g.w
	destination, links := store.Follow(w.Disk, path)
	links = slices.DeleteFunc(links, func(link string) bool { return !g.isShareable(link) })
	if w.Options.FollowLinks || len(links) == 0 ||
		g.isShareable(destination) && len(g.ignoredAmong([]string{destination})) == 0 {
		return nil
	}
	if at := slices.IndexFunc(links, g.mayBeForeign); at >= 0 {
		return errPrivate(links[at], w.describeForeignLink(links[at])+", and leads to "+destination)
	}
	return nil
}

// allowLinkOfOtherClone returns an error if a repository outside the project tracks the link, which leads out of both.
func (g SourceGuard) allowLinkOfOtherClone(link string) error {
	repository, found := g.w.repositoryOf(link)
	destination := g.w.Disk.RealPath(link)
	if !found || g.isShareable(link) || g.isShareable(destination) || isInWorkTree(destination, repository.Root) {
		return nil
	}
	if destination == link || !git.IsTracked(repository, g.w.Environ, link) {
		return nil
	}
	return errPrivate(link, "is a link that came with its repository, and leads to "+destination)
}

// mayBeForeign is like mayHaveComeWithProject, but also doubts a repository that tracks nothing yet, as after `git
// init` in an unpacked archive. Its first commit would take whatever is copied.
func (g SourceGuard) mayBeForeign(link string) bool {
	repository, _ := g.w.repositoryOf(link)
	return g.w.mayHaveComeWithProject(link) || git.TracksNothingIn(repository, g.w.Environ, repository.Root)
}

// ignoredAmong returns those of the real paths that are in the project's repository, and that git ignores.
func (g SourceGuard) ignoredAmong(paths []string) []string {
	w := g.w
	repository, found := w.repositoryOf(filepath.Join(w.Project, PlanningDir))
	if !found {
		return nil
	}
	inside := slices.DeleteFunc(paths, func(path string) bool { return !store.IsInside(path, repository.Root) })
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
