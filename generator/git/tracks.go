package git

import (
	"os"
	"os/exec"
	"path/filepath"

	"gsd-install/hosts/host"
)

// IsTracked reports whether path, which must be inside the repository, is in the repository's index. If git fails, it
// assumes that the path is tracked, unless the repository has no index at all.
func IsTracked(repository host.Repository, path string, environ []string) bool {
	relative, err := filepath.Rel(repository.Root, path)
	if err != nil {
		return true
	}
	// Pass --git-dir, so that git cannot mistake a folder that came with the clone for a repository.
	cmd := exec.Command("git", "--git-dir", filepath.Join(repository.Root, ".git"), "--work-tree", repository.Root,
		"-c", "core.fsmonitor=false", "ls-files", "-z", "--", ":(literal,icase)"+filepath.ToSlash(relative))
	cmd.Dir = repository.Root
	cmd.Env = WithoutRepositoryVariables(environ)
	listed, err := cmd.Output()
	if err != nil {
		_, statErr := os.Stat(filepath.Join(repository.GitDir, "index"))
		return statErr == nil
	}
	return len(listed) > 0
}
