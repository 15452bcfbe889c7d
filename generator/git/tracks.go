package git

import (
	"os"
	"os/exec"
	"path/filepath"

	"gsd-install/hosts/host"
)

// Tracks says that the path, which lies in the repository, is in its index. Where git cannot say, an index that exists
// is taken to have it.
func Tracks(repository host.Repository, path string, environ []string) bool {
	relative, err := filepath.Rel(repository.Root, path)
	if err != nil {
		return true
	}
	// The folder is named, so that git takes none of the clone's own for a repository.
	cmd := exec.Command("git", "--git-dir", filepath.Join(repository.Root, ".git"), "--work-tree", repository.Root,
		"-c", "core.fsmonitor=false", "ls-files", "-z", "--", ":(literal,icase)"+filepath.ToSlash(relative))
	cmd.Dir = repository.Root
	cmd.Env = OutsideARepository(environ)
	listed, err := cmd.Output()
	if err != nil {
		_, noIndex := os.Stat(filepath.Join(repository.GitDir, "index"))
		return noIndex == nil
	}
	return len(listed) > 0
}
