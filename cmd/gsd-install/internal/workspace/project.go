package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/generator/git"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// PlanningDir is the folder that marks a project and holds its config files.
const PlanningDir = ".planning"

// HasPlanning reports whether dir has a .planning folder.
func (w *Workspace) HasPlanning(dir string) bool {
	return w.Disk.IsDir(filepath.Join(dir, PlanningDir))
}

// isHome reports whether dir is the home folder. With --home, both that folder and the real home folder count.
func (w *Workspace) isHome(dir string) bool {
	return w.Disk.IsSameFile(dir, w.Home) || w.Disk.IsSameFile(dir, w.Getenv(HomeVariable()))
}

// ancestors returns dir and the folders above it, nearest first. It stops before the home folder.
func (w *Workspace) ancestors(dir string) []string {
	var dirs []string
	for ; !w.isHome(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return dirs
}

// findProject sets Project to the nearest folder, from Cwd upward, that has .planning or .git, and to Cwd if there is
// none. In the home folder it leaves Project empty. It also sets ConfigRoot.
func (w *Workspace) findProject() {
	for _, dir := range w.ancestors(w.Cwd) {
		w.Project = w.Cwd
		switch {
		case w.HasPlanning(dir):
			w.Project = dir
			w.ConfigRoot = dir
			return
		case w.Disk.Exists(filepath.Join(dir, ".git")):
			w.Project = dir
			w.ConfigRoot = w.configRootOutside(dir)
			return
		}
	}
}

// configRootOutside returns the ConfigRoot of a repository that has no .planning folder, or "" if it has none. As in
// gsd-core, that is the main checkout of a worktree, or a parent folder whose config includes the repository.
func (w *Workspace) configRootOutside(root string) string {
	if repository, found := host.FindRepository(root, w.ReadFile); found && repository.Root == root {
		root = repository.Main
	}
	for _, dir := range w.ancestors(root) {
		if w.HasPlanning(dir) && (dir == root || w.includesRepository(dir, root)) {
			return dir
		}
	}
	return ""
}

// includesRepository reports whether the config in parent applies to a repository below it. It does if it sets
// multiRepo, or if sub_repos lists the first folder on the way to the repository.
func (w *Workspace) includesRepository(parent, repository string) bool {
	config := text.TrimBOM(string(w.ReadFile(ProjectConfigPath(parent))))
	if gjson.Get(config, "multiRepo").Type == gjson.True {
		return true
	}
	subRepos := gjson.Get(config, "sub_repos")
	if subRepos.Type == gjson.Null {
		subRepos = gjson.Get(config, "planning.sub_repos")
	}
	if !subRepos.IsArray() {
		return false
	}
	relative, _ := filepath.Rel(parent, repository) // cannot fail, since repository is below parent
	top, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	return slices.ContainsFunc(subRepos.Array(), func(name gjson.Result) bool { return name.Str == top })
}

// IsInAProject reports whether Project was found by its .planning or .git, and is not merely the working folder.
func (w *Workspace) IsInAProject() bool {
	if w.ConfigRoot != "" {
		return true
	}
	return w.Project != "" && w.Disk.Exists(filepath.Join(w.Project, ".git"))
}

// isTrackedByProject reports whether the project's repository tracks the file at path, or a file in the project that
// path leads to through links.
func (w *Workspace) isTrackedByProject(path string) bool {
	destination, links := store.Follow(w.Disk, path)
	roots := w.projectRoots()
	for _, file := range append(links, destination) {
		isInProject := slices.ContainsFunc(roots, func(root string) bool { return store.IsInside(file, root) })
		isFile := file == destination || !w.Disk.IsDir(file)
		if !isInProject || !isFile {
			continue
		}
		if repository, found := w.repositoryOf(file); found && git.IsTracked(repository, w.Environ, file) {
			return true
		}
	}
	return false
}
