package tune

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// inFreshCopy makes a copy of the repository at the task's commit, calls work with the start directory in it, and then
// removes the copy.
func (r *HostRunner) inFreshCopy(task Task, work func(dir string) error) (err error) {
	seed, err := r.seedOf(task.Commit)
	if err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	r.copies++
	root := filepath.Join(r.root, strconv.Itoa(r.copies))
	defer func() { err = errors.Join(err, removeAll(root)) }()
	if err := r.CopySeed(seed, root); err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	dir := filepath.Join(root, r.StartDir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return work(dir)
}

// seedOf returns the folder of the commit's seed, and creates the seed on first use.
func (r *HostRunner) seedOf(commit string) (string, error) {
	if r.root == "" {
		root, err := os.MkdirTemp(r.TempDir, "gsd-install-tune-")
		if err != nil {
			return "", err
		}
		resolved, _ := filepath.EvalSymlinks(root) // the hosts' logs have paths with their links resolved
		r.root = cmp.Or(resolved, root)
		r.seeds = map[string]string{}
	}
	if r.seeds[commit] == "" {
		dir := filepath.Join(r.root, commit)
		if err := r.CreateSeed(dir, commit); err != nil {
			return "", err
		}
		r.seeds[commit] = dir
	}
	return r.seeds[commit], nil
}

// Close removes the seeds, and any copy that is left.
func (r *HostRunner) Close() error { return removeAll(r.root) }

// removeAll is like os.RemoveAll, but also removes folders that a trial has made read-only, as Go does in its module
// cache.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if this fails, RemoveAll reports it
		}
		return nil
	})
	return os.RemoveAll(root)
}
