package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// removeEscapingLinks keeps a repository from making an agent of one of the user's files.
func removeEscapingLinks(tree string) error {
	root, err := os.OpenRoot(tree)
	if err != nil {
		return err
	}
	defer root.Close()
	var removed []string
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		if _, outside := root.Stat(name); outside != nil {
			removed = append(removed, name)
			return root.Remove(name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := root.RemoveAll(removedName); err != nil {
		return err
	}
	return root.WriteFile(removedName, []byte(strings.Join(removed, "\x00")), 0o600)
}

// copySubfolder makes a tree that has the subfolder alone. A link to a file elsewhere in the repository becomes a copy.
func copySubfolder(whole, subfolder, part string) error {
	root, err := os.OpenRoot(whole)
	if err != nil {
		return err
	}
	defer root.Close()
	copyFile := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		copied := filepath.Join(part, name)
		if err := os.MkdirAll(filepath.Dir(copied), 0o700); err != nil {
			return err
		}
		if info, err := root.Stat(name); err != nil || info.IsDir() {
			return err
		}
		content, err := root.ReadFile(name)
		return cmp.Or(err, os.WriteFile(copied, content, 0o600))
	}
	if err := fs.WalkDir(root.FS(), subfolder, copyFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fs.WalkDir(root.FS(), removedName, copyFile)
}
