package store

import (
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/internal/text"
)

// IgnoreFile is the name of the file that tells git what to leave out.
const IgnoreFile = ".gitignore"

// HideFromGit makes git ignore everything in a folder that exists, including the file that says so. That file takes
// precedence over any rule further up. If it exists already, it may have come with a clone, so it is made to end in a
// rule that overrides its others.
func HideFromGit(disk Disk, dir string) error {
	const everything = "*\n"
	path := filepath.Join(dir, IgnoreFile)
	found, before, err := disk.InspectText(path)
	switch {
	case err != nil:
		return err
	case found.BlockedBy != "":
		return fmt.Errorf("%s: %s, so it cannot keep this folder out of git; remove it", path, found.BlockedBy)
	case strings.HasSuffix("\n"+text.WithLF(before), "\n"+everything):
		return nil
	case before != "":
		before += "\n"
	}
	if err := Sweep(disk, dir); err != nil {
		return err
	}
	_, err = disk.replace(newFile{content: []byte(before + everything), old: original{path, found.Info}}, 0)
	return PathError(path, "write", err)
}
