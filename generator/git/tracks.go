package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gsd-install/hosts/host"
)

// IsTracked reports whether one of the paths, which must be inside the repository, is in the repository's index. If git
// fails, it assumes so, unless the repository has no index at all.
func IsTracked(repository host.Repository, environ []string, paths ...string) bool {
	args := []string{"ls-files", "-z", "--"}
	for _, path := range paths {
		relative, err := filepath.Rel(repository.Root, path)
		if err != nil {
			return true
		}
		args = append(args, ":(literal,icase)"+filepath.ToSlash(relative))
	}
	listed, err := commandIn(repository, environ, args...).Output()
	if err != nil {
		return mayHaveIndex(repository)
	}
	return len(listed) > 0
}

// TracksNothingIn reports whether git answers that it tracks no file in dir, which must be inside the repository.
func TracksNothingIn(repository host.Repository, environ []string, dir string) bool {
	relative, err := filepath.Rel(repository.Root, dir)
	if err != nil {
		return false
	}
	listed, err := commandIn(repository, environ, "ls-files", "-z", "--", ":(literal)"+filepath.ToSlash(relative)).Output()
	return err == nil && len(listed) == 0
}

// mayHaveIndex reports whether anything may have been added to the checkout. A worktree keeps its index elsewhere, and
// always has one.
func mayHaveIndex(repository host.Repository) bool {
	_, err := os.Stat(filepath.Join(repository.GitDir, "index"))
	return err == nil || repository.GitDir != filepath.Join(repository.Root, ".git")
}

// Ignored returns those of the paths that `git add -A` would leave out. They must be inside the repository, and have
// their links resolved.
func Ignored(repository host.Repository, environ []string, paths ...string) ([]string, error) {
	var input strings.Builder
	for _, path := range paths {
		relative, err := filepath.Rel(repository.Root, path)
		if err != nil {
			return nil, err
		}
		input.WriteString("./" + filepath.ToSlash(relative) + "\x00") // with the prefix, a colon is not special
	}
	cmd := commandIn(repository, environ, "check-ignore", "-z", "--stdin")
	cmd.Stdin = strings.NewReader(input.String())
	listed, err := cmd.Output()
	if exit, isExit := errors.AsType[*exec.ExitError](err); isExit && exit.ExitCode() == 1 {
		return nil, nil // none is ignored
	}
	var ignored []string
	for relative := range strings.FieldsFuncSeq(string(listed), func(r rune) bool { return r == 0 }) {
		ignored = append(ignored, filepath.Join(repository.Root, filepath.FromSlash(relative)))
	}
	return ignored, err
}

// commandIn returns a git command that reads the repository.
func commandIn(repository host.Repository, environ []string, args ...string) *exec.Cmd {
	// Pass --git-dir, so that git cannot mistake a folder that came with the clone for a repository.
	options := []string{
		"--git-dir", filepath.Join(repository.Root, ".git"), "--work-tree", repository.Root, "-c", "core.fsmonitor=false",
	}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir = repository.Root
	cmd.Env = WithoutRepositoryVariables(environ)
	return cmd
}
