package host

import (
	"path/filepath"
	"strings"
)

// A Repository is a git checkout. Hosts use it to decide where to look for agents, and which folders the user trusts.
type Repository struct {
	// Root is the checkout's top folder.
	Root string
	// Main is the top folder of the main checkout. It equals Root, unless Root is a linked worktree.
	Main string
	// GitDir is the git directory that all the repository's worktrees share.
	GitDir string
}

// FindRepository returns the nearest repository that contains dir, and reports whether there is one. readFile must
// return nil for a file that cannot be read.
func FindRepository(dir string, readFile func(path string) []byte) (Repository, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if readFile(filepath.Join(dir, ".git", "HEAD")) != nil {
			return Repository{Root: dir, Main: dir, GitDir: filepath.Join(dir, ".git")}, true
		}
		if gitFile := readFile(filepath.Join(dir, ".git")); gitFile != nil {
			return followGitFile(dir, string(gitFile), readFile), true
		}
		if dir == filepath.Dir(dir) {
			return Repository{}, false
		}
	}
}

// followGitFile returns the repository at root, whose .git is a file with this content. Both a linked worktree and a
// submodule have such a file, but only a worktree's git directory has a commondir file.
func followGitFile(root, gitFile string, readFile func(path string) []byte) Repository {
	gitDir := ResolvePath(root, strings.TrimPrefix(gitFile, "gitdir:"))
	repository := Repository{Root: root, Main: root, GitDir: gitDir}
	if common := readFile(filepath.Join(gitDir, "commondir")); common != nil {
		repository.GitDir = ResolvePath(gitDir, string(common))
		if filepath.Base(repository.GitDir) == ".git" {
			repository.Main = filepath.Dir(repository.GitDir)
		}
	}
	return repository
}

// ResolvePath resolves a path that was read from a file or a variable. It trims white space, and takes a relative path
// to be relative to dir.
func ResolvePath(dir, written string) string {
	path := filepath.FromSlash(strings.TrimSpace(written))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
