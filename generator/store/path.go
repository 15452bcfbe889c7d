package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
)

// IsInside reports whether path is dir or is below it. It compares the paths as text, and follows no links.
func IsInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// IsLocalPath reports whether a slash-separated relative path names something inside its folder, on every operating
// system.
func IsLocalPath(path string) bool {
	return path != "." && fs.ValidPath(path) && !strings.ContainsAny(path, "\\\x00") && filepath.IsLocal(path)
}

// RealPath returns the path with its links resolved. It returns the path unchanged if that fails, as it does for a path
// that does not exist.
func (d Disk) RealPath(path string) string {
	if d.Resolve != nil {
		if resolved, err := d.Resolve(path); err == nil {
			return resolved
		}
	}
	return path
}

// ResolveDir returns the path of a folder with its links resolved. If nothing is at the path, it returns the path
// unchanged and exists is false. A dangling link, or anything else that is not a folder, is an error.
func (d Disk) ResolveDir(path string) (resolved string, exists bool, err error) {
	info, err := d.Fs.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := d.Lstat(path); err == nil {
			return "", false, fmt.Errorf(
				"%s: is a link to nothing; create the folder that it points to, or remove the link", path)
		}
		return path, false, nil
	case err != nil:
		return "", false, PathError(path, "read", err)
	case !info.IsDir():
		return "", false, fmt.Errorf("%s: is not a folder; move it out of the way", path)
	}
	return d.RealPath(path), true, nil
}

// Follow returns the path that a write to path would reach, and each link that it would pass through. Unlike RealPath,
// it works for a path that does not exist.
func Follow(disk Disk, path string) (place string, links []string) {
	const maxLinks = 255
	reader, hasLinks := disk.Fs.(afero.LinkReader)
	if !hasLinks {
		return disk.RealPath(path), nil
	}
	place, pending := splitPath(path)
	for len(pending) > 0 && len(links) <= maxLinks {
		next := filepath.Join(place, pending[0])
		pending = pending[1:]
		target, err := reader.ReadlinkIfPossible(next)
		if err != nil {
			place = next
			continue
		}
		links = append(links, next)
		root, names := splitPath(target)
		if root != "" {
			place = root
		}
		pending = append(names, pending...)
	}
	return place, links
}

// splitPath returns the root of a path, which is empty for a relative path, and its elements. It keeps every ".."
// element, because a link before one changes its meaning.
func splitPath(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	rest := path[len(volume):]
	if rest != "" && os.IsPathSeparator(rest[0]) {
		root = volume + string(filepath.Separator)
	}
	return root, strings.FieldsFunc(filepath.ToSlash(rest), func(r rune) bool { return r == '/' })
}

// Respell returns the path with its last element spelled as its folder lists it. That differs from path only on a disk
// that ignores letter case.
func (d Disk) Respell(path string) string {
	dir, base := filepath.Split(path)
	names, _ := d.Names(dir) // if the folder cannot be listed, the spelling is not known
	if slices.Contains(names, base) {
		return path
	}
	for _, name := range names {
		if strings.EqualFold(name, base) && d.Exists(path) {
			return dir + name
		}
	}
	return path
}

// PathVia returns the path as one that starts with dir, if it leads into that folder through links. Otherwise it
// returns the path unchanged. It follows no link once it is inside dir.
func (d Disk) PathVia(path, dir string) string {
	if dir == "" || IsInside(path, dir) {
		return path
	}
	realDir, via := d.RealPath(dir), path
	for parent := path; parent != filepath.Dir(parent); parent = filepath.Dir(parent) {
		if within, err := filepath.Rel(realDir, d.RealPath(parent)); err == nil && filepath.IsLocal(within) {
			via = filepath.Join(dir, within, strings.TrimPrefix(path, parent))
		}
	}
	return via
}
