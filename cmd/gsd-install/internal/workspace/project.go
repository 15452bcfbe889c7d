package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

const PlanningDir = ".planning"

func (w *Workspace) HasPlanning(dir string) bool {
	return w.Disk.IsDir(filepath.Join(dir, PlanningDir))
}

// isHome holds for the real home folder under --home too.
func (w *Workspace) isHome(dir string) bool {
	return w.Disk.IsSameFile(dir, w.Home) || w.Disk.IsSameFile(dir, w.Getenv(HomeVariable()))
}

// upward gives dir and the folders above it, short of the home folder.
func (w *Workspace) upward(dir string) []string {
	var dirs []string
	for ; !w.isHome(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return dirs
}

// findProject takes the nearest folder upward with .planning, else the git root, else the working folder.
func (w *Workspace) findProject() {
	for _, dir := range w.upward(w.Cwd) {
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

// configRootOutside finds, as gsd-core does, the config of a repository that has none: that of a worktree's main
// checkout, or of a parent that claims the repository.
func (w *Workspace) configRootOutside(root string) string {
	if repository, found := host.FindRepository(root, w.ReadFile); found && repository.Root == root {
		root = repository.Main
	}
	for _, dir := range w.upward(root) {
		if w.HasPlanning(dir) && (dir == root || w.claims(dir, root)) {
			return dir
		}
	}
	return ""
}

func (w *Workspace) claims(parent, repository string) bool {
	config := text.TrimBOM(string(w.ReadFile(ProjectConfigPath(parent))))
	relative, _ := filepath.Rel(parent, repository) // one lies below the other
	top, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	listed := gjson.Get(config, "sub_repos")
	if listed.Type == gjson.Null {
		listed = gjson.Get(config, "planning.sub_repos")
	}
	isListed := slices.ContainsFunc(listed.Array(), func(name gjson.Result) bool { return name.Str == top })
	return isListed && listed.IsArray() || gjson.Get(config, "multiRepo").Type == gjson.True
}

// IsInAProject says that the working folder lies in a repository, or under a .planning folder.
func (w *Workspace) IsInAProject() bool {
	return w.ConfigRoot != "" || w.Project != "" && w.Disk.Exists(filepath.Join(w.Project, ".git"))
}
