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
	"strings"
	"syscall"
	"time"
)

// A Client fetches repositories into a cache. The cache is always on the real disk, because the git program writes it.
type Client struct {
	CacheDir string
	Environ  []string
	// Progress, if it is not nil, receives git's progress messages.
	Progress io.Writer
	// Announce, if it is not nil, is called with each URL before it is fetched.
	Announce func(url string)
	// Offline makes Checkout return an error instead of fetching.
	Offline bool
}

// IsCommit reports whether text is a full SHA-1 or SHA-256 commit ID.
func IsCommit(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && (len(text) == 40 || len(text) == 64)
}

// A Checkout is the files of one commit. It never changes once it is in the cache.
type Checkout struct {
	Dir, Commit string
	// Removed lists the links that were removed because they did not lead to anything inside the repository.
	Removed []string
}

// removedLinksFile is the file in a checkout that stores Checkout.Removed, separated by NUL bytes.
const removedLinksFile = ".gsd-install-removed"

// Checkout returns the files of the pinned commit, and does not use the network if they are cached. If pinned is empty,
// it fetches the newest commit of the location's ref.
func (c Client) Checkout(l Location, pinned string) (Checkout, error) {
	if c.CacheDir == "" {
		return Checkout{}, errors.New("there is no home folder to cache a repository in; set XDG_CACHE_HOME")
	}
	sum := sha256.Sum256([]byte(l.Repository() + "#" + l.Subfolder))
	cache := filepath.Join(c.CacheDir, "git", hex.EncodeToString(sum[:8]))
	checkout := Checkout{Commit: pinned}
	if pinned == "" || !isIntact(filepath.Join(cache, pinned)) {
		if c.Offline {
			return Checkout{}, fmt.Errorf("%s: is not in the cache; the check command fetches it", l)
		}
		if c.Announce != nil {
			c.Announce(l.String())
		}
		commit, err := c.fetchInto(cache, l, pinned)
		if err != nil {
			return Checkout{}, fmt.Errorf("%s: cannot be fetched: %w; check the address, and that git can reach it", l, err)
		}
		checkout.Commit = commit
	}
	checkout.Dir = filepath.Join(cache, checkout.Commit)
	// Record the use, so that Prune keeps the checkout. If this fails, it is at worst fetched again.
	_ = os.Chtimes(checkout.Dir, time.Time{}, time.Now())
	removed, _ := os.ReadFile(filepath.Join(checkout.Dir, removedLinksFile)) // no file means no removed links
	checkout.Removed = strings.FieldsFunc(string(removed), func(r rune) bool { return r == 0 })
	return checkout, nil
}

// fetchInto fetches a commit into a subfolder of cache, and returns its ID. It catches Ctrl-C and similar signals and
// returns an error, so that an interrupted fetch leaves nothing behind.
func (c Client) fetchInto(cache string, l Location, pinned string) (commit string, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	scratch, remove, err := makeScratch(c.CacheDir)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, remove()) }()
	clone := tempClone{
		Client:   c,
		ctx:      ctx,
		location: l,
		gitDir:   filepath.Join(scratch, "git"),
		tree:     filepath.Join(scratch, "tree"),
	}
	commit, err = clone.fetch(pinned)
	if err != nil {
		return "", err
	}
	if err := removeEscapingLinks(clone.tree); err != nil {
		return "", err
	}
	if l.Subfolder != "." {
		whole := clone.tree
		clone.tree = filepath.Join(scratch, "part")
		if err := copySubfolder(whole, l.Subfolder, clone.tree); err != nil {
			return "", err
		}
	}
	return commit, moveIntoCache(clone.tree, filepath.Join(cache, commit))
}

// SettleRef returns the source with the slashes of its branch or tag moved from the subfolder into the ref. A page's
// address does not show where one ends and the other starts, so the server is asked. If it does not answer, the source
// is returned as it is.
func (c Client) SettleRef(source string) string {
	l, err := Parse(source)
	isPlain := l.Ref == "" || l.Ref == "main" || l.Ref == "master" || IsCommit(l.Ref)
	if err != nil || isPlain || l.Subfolder == "." {
		return source
	}
	cmd := exec.CommandContext(context.Background(), "git", "ls-remote", "--heads", "--tags", "--", l.url)
	cmd.Dir = os.TempDir() // so that no repository's own config applies
	cmd.Env = append(WithoutRepositoryVariables(c.Environ), allowedProtocols)
	refs, _ := cmd.Output() // the fetch that follows reports a failure
	has := func(ref string) bool {
		return bytes.Contains(refs, []byte("\trefs/heads/"+ref+"\n")) || bytes.Contains(refs, []byte("\trefs/tags/"+ref+"\n"))
	}
	for ref, rest := l.Ref, l.Subfolder; !has(ref) && rest != ""; {
		var next string
		next, rest, _ = strings.Cut(rest, "/")
		ref += "/" + next
		if has(ref) {
			return l.url + "#" + ref + ":" + rest
		}
	}
	return source
}
