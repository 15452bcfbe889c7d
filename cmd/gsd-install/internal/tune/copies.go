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

// inACopy gives work the start folder of a fresh copy, which is removed afterwards.
func (b *HostBench) inACopy(task Task, work func(dir string) error) (err error) {
	seed, err := b.seedOf(task.Commit)
	if err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	b.copies++
	root := filepath.Join(b.root, strconv.Itoa(b.copies))
	defer func() { err = errors.Join(err, remove(root)) }()
	if err := b.Plant(seed, root); err != nil {
		return fmt.Errorf("cannot copy the repository: %w", err)
	}
	dir := filepath.Join(root, b.Start)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return work(dir)
}

func (b *HostBench) seedOf(commit string) (string, error) {
	if b.root == "" {
		root, err := os.MkdirTemp(b.TempDir, "gsd-install-tune-")
		if err != nil {
			return "", err
		}
		resolved, _ := filepath.EvalSymlinks(root) // hosts log real paths
		b.root = cmp.Or(resolved, root)
		b.seeds = map[string]string{}
	}
	if b.seeds[commit] == "" {
		dir := filepath.Join(b.root, commit)
		if err := b.Seed(dir, commit); err != nil {
			return "", err
		}
		b.seeds[commit] = dir
	}
	return b.seeds[commit], nil
}

// Close is Bench's.
func (b *HostBench) Close() error { return remove(b.root) }

// remove opens the folders that a trial has made read-only, as Go does with its modules.
func remove(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what stays is reported below
		}
		return nil
	})
	return os.RemoveAll(root)
}
