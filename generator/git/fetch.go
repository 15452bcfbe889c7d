package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A Client fetches into a cache on the real disk, since a real program writes it.
type Client struct {
	CacheDir string
	Environ  []string
	// Progress gets git's own, if it is not nil.
	Progress io.Writer
	// Announce, if it is not nil, is told of each URL before it is fetched.
	Announce func(url string)
	// Offline makes it an error that a checkout is not in the cache.
	Offline bool
}

// IsCommit says that the text is a whole commit id.
func IsCommit(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && (len(text) == 40 || len(text) == 64)
}

// A Checkout is the files of one commit. It never changes once it is in the cache.
type Checkout struct {
	Dir, Commit string
	// Removed has the links that led out of it.
	Removed []string
}

// removedName lists, in a checkout, the links that were taken out of it.
const removedName = ".gsd-install-removed"

// Checkout gives the pinned commit, with no network if it is cached. With no pin it fetches the ref's newest.
func (c Client) Checkout(l Location, pinned string) (Checkout, error) {
	if c.CacheDir == "" {
		return Checkout{}, errors.New("there is no home folder to cache a repository in; set XDG_CACHE_HOME")
	}
	sum := sha256.Sum256([]byte(l.Repository() + "#" + l.Subfolder))
	cache := filepath.Join(c.CacheDir, "git", hex.EncodeToString(sum[:8]))
	checkout := Checkout{Commit: pinned}
	if pinned == "" || !isSound(filepath.Join(cache, pinned)) {
		if c.Offline {
			return Checkout{}, fmt.Errorf("%s: is not in the cache; the check command fetches it", l)
		}
		if c.Announce != nil {
			c.Announce(l.String())
		}
		var err error
		if checkout.Commit, err = c.fetchInto(cache, l, pinned); err != nil {
			return Checkout{}, fmt.Errorf("%s: cannot be fetched: %w; check the address, and that git can reach it", l, err)
		}
	}
	checkout.Dir = filepath.Join(cache, checkout.Commit)
	_ = os.Chtimes(checkout.Dir, time.Time{}, time.Now())               // it only keeps the checkout from being pruned
	removed, _ := os.ReadFile(filepath.Join(checkout.Dir, removedName)) // most have none
	checkout.Removed = strings.FieldsFunc(string(removed), func(r rune) bool { return r == 0 })
	return checkout, nil
}

// fetchInto takes Ctrl-C for a failure, so that a fetch which is cut leaves nothing behind.
func (c Client) fetchInto(cache string, l Location, pinned string) (commit string, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	scratch, remove, err := makeScratch(c.CacheDir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, remove()) }()
	work := clone{
		Client:   c,
		ctx:      ctx,
		location: l,
		gitDir:   filepath.Join(scratch, "git"),
		tree:     filepath.Join(scratch, "tree"),
	}
	if commit, err = work.fetch(pinned); err != nil {
		return "", err
	}
	if err := removeEscapingLinks(work.tree); err != nil {
		return "", err
	}
	if l.Subfolder != "." {
		whole := work.tree
		work.tree = filepath.Join(scratch, "part")
		if err := copySubfolder(whole, l.Subfolder, work.tree); err != nil {
			return "", err
		}
	}
	return commit, enter(work.tree, filepath.Join(cache, commit))
}

// A clone is a throwaway repository.
type clone struct {
	Client
	ctx          context.Context
	location     Location
	gitDir, tree string
}

func (c clone) fetch(pinned string) (commit string, err error) {
	if err := os.Mkdir(c.tree, 0o700); err != nil {
		return "", err
	}
	if _, err := c.run("init", "--quiet", "--template=", "--object-format="+c.objectFormat(pinned)); err != nil {
		return "", err
	}
	wanted, revision := c.location.Ref, "FETCH_HEAD"
	if pinned != "" {
		wanted = pinned
	} else if wanted == "" {
		wanted = "HEAD"
	}
	err = c.download("--depth=1", wanted)
	if isID := strings.Trim(wanted, "0123456789abcdef") == ""; err != nil && isID {
		// Not every server gives out a commit by its id, and none by a short one.
		err = c.download("--force", "refs/heads/*:refs/remotes/all/*", "refs/tags/*:refs/tags/*")
		revision = wanted
	}
	if err != nil {
		return "", err
	}
	if commit, err = c.run("rev-parse", "--verify", revision+"^{commit}"); err != nil {
		return "", fmt.Errorf("it has no commit %s: %w", wanted, err)
	}
	_, err = c.run("checkout", "--quiet", "--detach", commit)
	return commit, err
}

func (c clone) download(option string, refs ...string) error {
	verbosity := "--quiet"
	if c.Progress != nil {
		verbosity = "--progress"
	}
	args := []string{"fetch", verbosity, "--no-tags", "--no-recurse-submodules", option, "--", c.location.url}
	_, err := c.run(append(args, refs...)...)
	return err
}

// run gives what git printed. Its error is git's own reason, without any password.
func (c clone) run(args ...string) (string, error) {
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
	cmd.Env = append(OutsideARepository(c.Environ),
		"GIT_ALLOW_PROTOCOL=https:ssh:file", "GIT_LFS_SKIP_SMUDGE=1")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	_, secret := c.location.split()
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

// OutsideARepository gives the environment without what would lead git to the repository that a hook runs in.
func OutsideARepository(environ []string) []string {
	return slices.DeleteFunc(append([]string{}, environ...), pointsAtARepository)
}

// pointsAtARepository holds for each of git's variables but those that say how to reach a server. The others, which
// git sets for a hook, would lead it to the user's own repository.
func pointsAtARepository(pair string) bool {
	name, isGits := strings.CutPrefix(pair, "GIT_")
	return isGits &&
		!slices.ContainsFunc(strings.Fields("SSH SSL ASKPASS CONFIG_ TERMINAL_PROMPT PROXY HTTP EXEC_PATH"),
			func(allowed string) bool { return strings.HasPrefix(name, allowed) })
}

// objectFormat tells the repository's hash by the length of its ids. The fetch reports a server that does not answer.
func (c clone) objectFormat(pinned string) string {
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
