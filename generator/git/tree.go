package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// removeEscapingLinks removes each link that does not lead to something inside tree, and lists those links in
// removedLinksFile. Otherwise a repository could use a link to turn one of the user's files into an agent.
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
		if _, err := root.Stat(name); err != nil {
			removed = append(removed, name)
			return root.Remove(name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := root.RemoveAll(removedLinksFile); err != nil {
		return err
	}
	return root.WriteFile(removedLinksFile, []byte(strings.Join(removed, "\x00")), 0o600)
}

// copySubfolder copies only the subfolder, and removedLinksFile, from the tree whole to the new tree part. A link to a
// file is replaced with a copy of that file, which may be elsewhere in the repository. Links to folders are skipped.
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
		if err != nil {
			return err
		}
		return os.WriteFile(copied, content, 0o600)
	}
	if err := fs.WalkDir(root.FS(), subfolder, copyFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return fs.WalkDir(root.FS(), removedLinksFile, copyFile)
}
