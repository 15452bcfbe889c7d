package tune

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"

	"gsd-install/generator/git"
)

// A Repository is the user's git checkout. Nothing is ever written to it.
type Repository struct {
	Root    string
	Environ []string
}

// git returns a git command that runs no hooks and no file-system monitor, since a repository can name any program for
// those.
func (r Repository) git(dir string, stdin io.Reader, args ...string) *exec.Cmd {
	options := []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "gc.auto=0",
		"-c", "user.name=gsd-install", "-c", "user.email=", "-c", "commit.gpgSign=false",
	}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Env = append(git.WithoutRepositoryVariables(r.Environ), "GIT_LFS_SKIP_SMUDGE=1")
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

// Commit returns the hash of the commit that a ref names.
func (r Repository) Commit(ref string) (string, error) {
	return r.gitOutput(r.Root, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
}

// CreateSeed makes dir a repository with one commit and no checked-out files. That commit has the files of the given
// commit, and none of its history. changes maps slash-separated paths to their new content, or to nil to remove the
// file.
func (r Repository) CreateSeed(dir, commit string, changes map[string][]byte) error {
	tree, err := r.gitOutput(r.Root, nil, "rev-parse", commit+"^{tree}")
	if err != nil {
		return err
	}
	format := "sha1"
	if len(tree) == 2*sha256.Size {
		format = "sha256"
	}
	if _, err := r.gitOutput("", nil, "init", "--quiet", "--template=", "--object-format="+format, dir); err != nil {
		return err
	}
	if err := r.copyObjects(tree, dir); err != nil {
		return err
	}
	if _, err := r.gitOutput(dir, nil, "read-tree", tree); err != nil {
		return err
	}
	for path, content := range changes {
		if err := r.stage(dir, path, content); err != nil {
			return err
		}
	}
	return r.commitIndex(dir)
}

// stage puts a file into the index of the repository in dir. If content is nil, it removes the file from the index.
func (r Repository) stage(dir, path string, content []byte) error {
	if content == nil {
		_, err := r.gitOutput(dir, nil, "update-index", "--force-remove", "--", path)
		return err
	}
	blob, err := r.gitOutput(dir, bytes.NewReader(content), "hash-object", "-w", "--stdin")
	if err != nil {
		return err
	}
	_, err = r.gitOutput(dir, nil, "update-index", "--add", "--replace", "--cacheinfo", "100644", blob, path)
	return err
}

// commitIndex commits the index of the repository in dir, with no parent, and points HEAD at that commit.
func (r Repository) commitIndex(dir string) error {
	tree, err := r.gitOutput(dir, nil, "write-tree")
	if err != nil {
		return err
	}
	commit, err := r.gitOutput(dir, nil, "commit-tree", "-m", "The start of a trial", tree)
	if err != nil {
		return err
	}
	_, err = r.gitOutput(dir, nil, "update-ref", "HEAD", commit)
	return err
}

// copyObjects copies a tree, and every object in it, into another repository.
func (r Repository) copyObjects(tree, to string) error {
	packer := r.git(r.Root, strings.NewReader(tree+"\n"), "pack-objects", "--revs", "--stdout", "--quiet", "--window=0")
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

// CopySeed makes dir a copy of a seed, with its files checked out.
func (r Repository) CopySeed(seed, dir string) error {
	if err := os.CopyFS(dir, os.DirFS(seed)); err != nil {
		return err
	}
	_, err := r.gitOutput(dir, nil, "reset", "--hard", "--quiet")
	return err
}
