package tune

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/git"
)

// A Repository is the user's git checkout. Nothing is ever written to it.
type Repository struct {
	Root    string
	Environ []string
}

// git returns a git command that runs no hooks and no file-system monitor, since a repository can name any program for
// those. It fetches nothing.
func (r Repository) git(dir string, stdin io.Reader, args ...string) *exec.Cmd {
	options := []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "gc.auto=0",
		"-c", "user.name=gsd-install", "-c", "user.email=", "-c", "commit.gpgSign=false", "-c", "log.showSignature=false",
		"--literal-pathspecs", "--no-optional-locks",
	}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Env = append(git.WithoutRepositoryVariables(r.Environ), "GIT_LFS_SKIP_SMUDGE=1", "GIT_NO_LAZY_FETCH=1")
	return cmd
}

// gitOutput runs git, and returns its trimmed output. Its error has what git printed to stderr.
func (r Repository) gitOutput(dir string, stdin io.Reader, args ...string) (string, error) {
	stdout, err := r.git(dir, stdin, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git said: " + strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	return strings.TrimSpace(string(stdout)), err
}

// ask returns what git prints in the repository, or "" if it fails.
func (r Repository) ask(args ...string) string {
	output, err := r.gitOutput(r.Root, nil, args...)
	if err != nil {
		return ""
	}
	return output
}

// Commit returns the hash of the commit that a ref names.
func (r Repository) Commit(ref string) (string, error) {
	return r.gitOutput(r.Root, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
}

// worktrees returns the root of each checkout of the repository.
func (r Repository) worktrees() (roots []string) {
	for line := range strings.Lines(r.ask("worktree", "list", "--porcelain")) {
		if root, isRoot := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); isRoot {
			roots = append(roots, filepath.FromSlash(root))
		}
	}
	return roots
}

// isCommitted reports whether a file may have come with a clone. That is assumed unless git says that it is untracked.
func (r Repository) isCommitted(path string) bool {
	dir, name := filepath.Split(path)
	// A link to a folder would hide from git what is in it.
	if info, err := os.Lstat(filepath.Clean(dir)); err != nil || !info.IsDir() {
		return true
	}
	untracked, _ := r.gitOutput(dir, nil, "ls-files", "--others", "--", name)
	return untracked == ""
}

// hasUncommittedWork reports whether a tracked file differs from HEAD. It runs none of the repository's filters.
func (r Repository) hasUncommittedWork() bool {
	// Each file whose size or time has changed has two fields: its modes and hashes, and its path.
	for fields := range slices.Chunk(splitAtNUL(r.ask("diff-index", "-z", "--ignore-submodules", "HEAD")), 2) {
		hash := r.ask("hash-object", "--no-filters", "--", fields[len(fields)-1])
		if committed := strings.Fields(fields[0]); len(committed) < 3 || hash != committed[2] {
			return true
		}
	}
	return false
}

// copyObjects copies a commit or a tree, and every object that it leads to, into another repository.
func (r Repository) copyObjects(from, to string) error {
	packer := r.git(r.Root, strings.NewReader(from+"\n"), "pack-objects", "--revs", "--stdout", "--quiet", "--window=0")
	pack, err := packer.StdoutPipe()
	if err != nil {
		return err
	}
	if err := packer.Start(); err != nil {
		return err
	}
	_, err = r.gitOutput(to, pack, "index-pack", "--stdin")
	_ = pack.Close() // so that the packer never waits for a reader that has failed
	return errors.Join(err, packer.Wait())
}
