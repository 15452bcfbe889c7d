package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
	"github.com/spf13/afero"
)

const (
	// scratchPrefix starts the name of the temporary folder of each fetch.
	scratchPrefix = "fetch-"
	// digestFile is the file in a checkout that stores its digest, so that damage can be detected.
	digestFile = ".gsd-install-digest"

	// maxCheckouts is how many checkouts of each source Prune keeps.
	maxCheckouts = 2
	// maxUnusedTime is how long Prune keeps a checkout after its last use.
	maxUnusedTime = 90 * 24 * time.Hour
)

// digestOf returns a hash of the name and content of every file and link in a checkout.
func digestOf(dir string) (string, error) {
	digest, tree := xxhash.New(), os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == digestFile {
			return err
		}
		_, _ = fmt.Fprintf(digest, "\x00%q", name) // writing to a hash never fails
		if !entry.Type().IsRegular() {
			target, err := fs.ReadLink(tree, name)
			_, _ = digest.WriteString(target)
			return err
		}
		file, err := tree.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(digest, file)
		return err
	})
	return strconv.FormatUint(digest.Sum64(), 16), err
}

// isIntact reports whether dir is a checkout that still matches its stored digest.
func isIntact(dir string) bool {
	recorded, err := os.ReadFile(filepath.Join(dir, digestFile))
	if err != nil {
		return false
	}
	digest, err := digestOf(dir)
	return err == nil && digest == string(recorded)
}

// moveIntoCache stores the digest of a newly fetched tree and renames the tree to dir, replacing a damaged checkout. It
// does nothing if dir is intact.
func moveIntoCache(tree, dir string) error {
	if isIntact(dir) {
		return nil
	}
	digest, err := digestOf(tree)
	if err != nil {
		return err
	}
	err = errors.Join(
		os.RemoveAll(filepath.Join(tree, digestFile)), // the repository could have a link of this name
		os.WriteFile(filepath.Join(tree, digestFile), []byte(digest), 0o600),
		os.MkdirAll(filepath.Dir(dir), 0o700),
		os.RemoveAll(dir),
	)
	if err == nil {
		err = os.Rename(tree, dir)
	}
	if err != nil && isIntact(dir) {
		return nil // a concurrent run has cached the same commit
	}
	return err
}

// makeScratch creates and locks a temporary folder for one fetch. Calling remove unlocks and deletes it.
func makeScratch(cacheDir string) (dir string, remove func() error, err error) {
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return "", nil, err
	}
	removeStaleScratch(cacheDir)
	dir, err = os.MkdirTemp(cacheDir, scratchPrefix)
	if err != nil {
		return "", nil, err
	}
	lock := scratchLock(dir)
	_, _ = lock.TryLock() // on a filesystem without locks, removeStaleScratch cannot lock it either
	return dir, func() error { return errors.Join(lock.Close(), os.RemoveAll(dir)) }, nil
}

func scratchLock(scratch string) *flock.Flock { return flock.New(filepath.Join(scratch, "lock")) }

// removeStaleScratch removes the temporary folders of fetches that were killed, which are those that are not locked.
func removeStaleScratch(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		scratch := filepath.Join(cacheDir, entry.Name())
		if inside, _ := os.ReadDir(scratch); len(inside) == 0 {
			continue // another run has just created it, and is about to lock it
		}
		lock := scratchLock(scratch)
		gotLock, _ := lock.TryLock()
		if !gotLock {
			continue
		}
		if err := lock.Close(); err == nil {
			_ = os.RemoveAll(scratch) // the next run tries again
		}
	}
}

// Prune removes old checkouts from the cache, and ignores errors. A checkout that is needed later is fetched again.
func Prune(cacheDir string, now time.Time) {
	if cacheDir == "" {
		return
	}
	removeStaleScratch(cacheDir)
	repositories, _ := os.ReadDir(filepath.Join(cacheDir, "git"))
	for _, repository := range repositories {
		dir := filepath.Join(cacheDir, "git", repository.Name())
		checkouts, _ := afero.ReadDir(afero.NewOsFs(), dir)
		slices.SortFunc(checkouts, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
		for i, checkout := range checkouts {
			if i >= maxCheckouts || now.Sub(checkout.ModTime()) > maxUnusedTime {
				_ = os.RemoveAll(filepath.Join(dir, checkout.Name())) // the next run tries again
			}
		}
		_ = os.Remove(dir) // fails, as intended, unless it is empty
	}
}
