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

// A Repository is a checkout of the user's. Nothing is ever written to it.
type Repository struct {
	Root    string
	Environ []string
}

// git runs no hook, and no program that a repository names to watch its files.
func (r Repository) git(dir string, stdin io.Reader, args ...string) *exec.Cmd {
	options := []string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "gc.auto=0",
		"-c", "user.name=gsd-install", "-c", "user.email=", "-c", "commit.gpgSign=false",
	}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Env = append(git.OutsideARepository(r.Environ), "GIT_LFS_SKIP_SMUDGE=1")
	return cmd
}

func (r Repository) ask(dir string, stdin io.Reader, args ...string) (string, error) {
	stdout, err := r.git(dir, stdin, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New("git said: " + strings.Join(strings.Fields(string(exit.Stderr)), " "))
	}
	return strings.TrimSpace(string(stdout)), err
}

// Commit gives the one that a ref names.
func (r Repository) Commit(ref string) (string, error) {
	return r.ask(r.Root, nil, "rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
}

// Seed makes dir a repository with one commit and no checked-out file. That has the files of the given commit, and none
// of its history. changes has the files to write, or with nil to remove, by their slash-separated paths.
func (r Repository) Seed(dir, commit string, changes map[string][]byte) error {
	tree, err := r.ask(r.Root, nil, "rev-parse", commit+"^{tree}")
	if err != nil {
		return err
	}
	format := map[bool]string{false: "sha1", true: "sha256"}[len(tree) == 2*sha256.Size]
	if _, err := r.ask("", nil, "init", "--quiet", "--template=", "--object-format="+format, dir); err != nil {
		return err
	}
	if err := r.copyObjects(tree, dir); err != nil {
		return err
	}
	// After a failure, do gives "" and runs nothing.
	do := func(stdin []byte, args ...string) (answer string) {
		if err == nil {
			answer, err = r.ask(dir, bytes.NewReader(stdin), args...)
		}
		return answer
	}
	do(nil, "read-tree", tree)
	for path, content := range changes {
		if content == nil {
			do(nil, "update-index", "--force-remove", "--", path)
		} else {
			blob := do(content, "hash-object", "-w", "--stdin")
			do(nil, "update-index", "--add", "--replace", "--cacheinfo", "100644", blob, path)
		}
	}
	do(nil, "update-ref", "HEAD", do(nil, "commit-tree", "-m", "The start of a trial", do(nil, "write-tree")))
	return err
}

func (r Repository) copyObjects(tree, to string) error {
	packer := r.git(r.Root, strings.NewReader(tree+"\n"), "pack-objects", "--revs", "--stdout", "--quiet", "--window=0")
	pack, err := packer.StdoutPipe()
	if err == nil {
		err = packer.Start()
	}
	if err != nil {
		return err
	}
	_, err = r.ask(to, pack, "index-pack", "--stdin")
	_ = pack.Close() // so that the packer never waits for a reader that has failed
	return errors.Join(err, packer.Wait())
}

// Plant makes dir a copy of a seed, with its files checked out.
func (r Repository) Plant(seed, dir string) error {
	if err := os.CopyFS(dir, os.DirFS(seed)); err != nil {
		return err
	}
	_, err := r.ask(dir, nil, "reset", "--hard", "--quiet")
	return err
}
