package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const allowedProtocols = "GIT_ALLOW_PROTOCOL=https:ssh:file"

// A tempClone is a temporary repository that is used for one fetch.
type tempClone struct {
	Client
	ctx          context.Context
	location     Location
	gitDir, tree string
}

// fetch checks out the pinned commit into c.tree, or the location's ref if pinned is empty. It returns the commit's ID.
func (c tempClone) fetch(pinned string) (commit string, err error) {
	if err := os.Mkdir(c.tree, 0o700); err != nil {
		return "", err
	}
	if _, err := c.run("init", "--quiet", "--template=", "--object-format="+c.objectFormat(pinned)); err != nil {
		return "", err
	}
	wanted := cmp.Or(pinned, c.location.Ref, "HEAD")
	revision := "FETCH_HEAD"
	err = c.download("--depth=1", wanted)
	isCommitID := strings.Trim(wanted, "0123456789abcdef") == ""
	if err != nil && isCommitID {
		// Some servers do not serve a commit by its ID, and none accepts an abbreviated ID, so fetch all branches and tags.
		err = c.download("--force", "refs/heads/*:refs/remotes/all/*", "refs/tags/*:refs/tags/*")
		revision = wanted
	}
	if err != nil {
		return "", err
	}
	commit, err = c.run("rev-parse", "--verify", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("it has no commit %s: %w", wanted, err)
	}
	_, err = c.run("checkout", "--quiet", "--detach", commit)
	return commit, err
}

func (c tempClone) download(option string, refs ...string) error {
	verbosity := "--quiet"
	if c.Progress != nil {
		verbosity = "--progress"
	}
	args := []string{"fetch", verbosity, "--no-tags", "--no-recurse-submodules", option, "--", c.location.url}
	_, err := c.run(append(args, refs...)...)
	return err
}

// run runs git and returns its standard output. If git fails, the error is git's message with any password masked.
func (c tempClone) run(args ...string) (string, error) {
	options := []string{"--git-dir", c.gitDir, "--work-tree", c.tree}
	for _, setting := range []string{
		"core.hooksPath=" + os.DevNull, "core.autocrlf=false", "core.fsmonitor=false", "gc.auto=0",
		"core.symlinks=" + strconv.FormatBool(runtime.GOOS != "windows"),
	} {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(c.ctx, "git", append(options, args...)...)
	cmd.Dir = c.tree
	cmd.WaitDelay = time.Second
	cmd.Env = append(WithoutRepositoryVariables(c.Environ),
		allowedProtocols, "GIT_LFS_SKIP_SMUDGE=1")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	_, secret := c.location.splitCredentials()
	// Progress is passed on unmasked, so it is not shown for a URL with a password.
	if c.Progress != nil && secret == "" && args[0] == "fetch" {
		cmd.Stderr = io.MultiWriter(&stderr, c.Progress)
	}
	stdout, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		reason := strings.Join(strings.Fields(stderr.String()), " ")
		if secret != "" {
			reason = strings.ReplaceAll(reason, secret, "***")
		}
		err = errors.New("git said: " + reason)
	}
	return strings.TrimSpace(string(stdout)), err
}

// objectFormat returns the name of the repository's hash function, which it infers from the length of a commit ID. It
// ignores a server that does not answer, because the fetch that follows reports that.
func (c tempClone) objectFormat(pinned string) string {
	const sha256Digits = 64
	id := pinned
	if id == "" {
		refs, _ := c.run("ls-remote", "--", c.location.url, "HEAD", c.location.Ref)
		id, _, _ = strings.Cut(refs, "\t")
	}
	if len(id) == sha256Digits {
		return "sha256"
	}
	return "sha1"
}
