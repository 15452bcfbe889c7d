package host

import (
	"path/filepath"
	"strings"
)

// A Repository is the git checkout that a folder lies in. Hosts look for agents, and give trust, by it.
type Repository struct {
	Root string
	// Main is the main checkout. It is Root, unless Root is a linked worktree.
	Main string
	// GitDir is the folder that all of its worktrees share.
	GitDir string
}

// FindRepository looks upward from dir. readFile gives nil for a file that cannot be read.
func FindRepository(dir string, readFile func(path string) []byte) (Repository, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if readFile(filepath.Join(dir, ".git", "HEAD")) != nil {
			return Repository{Root: dir, Main: dir, GitDir: filepath.Join(dir, ".git")}, true
		}
		if pointer := readFile(filepath.Join(dir, ".git")); pointer != nil {
			return followPointer(dir, string(pointer), readFile), true
		}
		if dir == filepath.Dir(dir) {
			return Repository{}, false
		}
	}
}

// followPointer follows a .git file. Only a linked worktree's folder has a commondir; a submodule's has none.
func followPointer(root, pointer string, readFile func(path string) []byte) Repository {
	repository := Repository{Root: root, Main: root, GitDir: PathFrom(root, strings.TrimPrefix(pointer, "gitdir:"))}
	if common := readFile(filepath.Join(repository.GitDir, "commondir")); common != nil {
		repository.GitDir = PathFrom(repository.GitDir, string(common))
		if filepath.Base(repository.GitDir) == ".git" {
			repository.Main = filepath.Dir(repository.GitDir)
		}
	}
	return repository
}

// PathFrom gives the place of a path that is written in a file of dir.
func PathFrom(dir, written string) string {
	path := filepath.FromSlash(strings.TrimSpace(written))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
