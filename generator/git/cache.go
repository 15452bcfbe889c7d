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
	scratchPrefix = "fetch-"
	// digestName is the file, in a checkout, by which a damaged one is known.
	digestName = ".gsd-install-digest"

	// The cache keeps so many checkouts of each repository, and none that has lain unused for so long.
	mostCheckouts = 2
	longestUnused = 90 * 24 * time.Hour
)

// digestOf covers the name and the content of every file and link in a checkout.
func digestOf(dir string) (string, error) {
	digest, tree := xxhash.New(), os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == digestName {
			return err
		}
		_, _ = fmt.Fprintf(digest, "\x00%q", name) // a hash takes every write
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

func isSound(dir string) bool {
	recorded, err := os.ReadFile(filepath.Join(dir, digestName))
	if err != nil {
		return false
	}
	digest, err := digestOf(dir)
	return err == nil && digest == string(recorded)
}

// enter moves a fresh tree into the cache, in the place of a damaged checkout.
func enter(tree, dir string) error {
	if isSound(dir) {
		return nil
	}
	digest, err := digestOf(tree)
	if err != nil {
		return err
	}
	err = errors.Join(
		os.RemoveAll(filepath.Join(tree, digestName)), // the repository's own could be a link
		os.WriteFile(filepath.Join(tree, digestName), []byte(digest), 0o600),
		os.MkdirAll(filepath.Dir(dir), 0o700),
		os.RemoveAll(dir),
	)
	if err == nil {
		err = os.Rename(tree, dir)
	}
	if err != nil && isSound(dir) {
		return nil // a run beside this one has put it there
	}
	return err
}

// makeScratch gives a folder for one fetch, which is locked while that runs.
func makeScratch(cacheDir string) (dir string, remove func() error, err error) {
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return "", nil, err
	}
	sweep(cacheDir)
	if dir, err = os.MkdirTemp(cacheDir, scratchPrefix); err != nil {
		return "", nil, err
	}
	lock := lockOf(dir)
	_, _ = lock.TryLock() // where there are no locks, nothing is swept either
	return dir, func() error { return errors.Join(lock.Close(), os.RemoveAll(dir)) }, nil
}

func lockOf(scratch string) *flock.Flock { return flock.New(filepath.Join(scratch, "lock")) }

// sweep removes what killed fetches left.
func sweep(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		scratch := filepath.Join(cacheDir, entry.Name())
		inside, _ := os.ReadDir(scratch)
		if !strings.HasPrefix(entry.Name(), scratchPrefix) || len(inside) == 0 { // an empty one is about to be locked
			continue
		}
		lock := lockOf(scratch)
		if isFree, _ := lock.TryLock(); isFree && lock.Close() == nil {
			_ = os.RemoveAll(scratch) // the next run tries again
		}
	}
}

// Prune removes old checkouts. One that is needed again is fetched again.
func Prune(cacheDir string, now time.Time) {
	if cacheDir == "" {
		return
	}
	sweep(cacheDir)
	repositories, _ := os.ReadDir(filepath.Join(cacheDir, "git"))
	for _, repository := range repositories {
		dir := filepath.Join(cacheDir, "git", repository.Name())
		checkouts, _ := afero.ReadDir(afero.NewOsFs(), dir)
		slices.SortFunc(checkouts, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
		for i, checkout := range checkouts {
			if i >= mostCheckouts || now.Sub(checkout.ModTime()) > longestUnused {
				_ = os.RemoveAll(filepath.Join(dir, checkout.Name())) // the next run tries again
			}
		}
		_ = os.Remove(dir) // only if it is empty
	}
}
