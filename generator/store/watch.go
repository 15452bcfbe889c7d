package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"
)

// A Watcher sees every write to a Disk before it happens. Its methods are called from any goroutine.
type Watcher interface {
	// Allow is asked about each place that a run will write to, before that run's first write.
	Allow(path string) error
	// WillWrite, WillRemove and WillMakeFolder come just before the change.
	WillWrite(path string, content []byte)
	WillRemove(path string)
	WillMakeFolder(path string)
	Warn(message string)
	// SpareOf gives the place of a manifest's spare, or "" if none is kept.
	SpareOf(manifest string) string
}

// Watch gives the disk with a watcher.
func Watch(disk Disk, watcher Watcher) Disk {
	disk.watcher = watcher
	return disk
}

// unwatched is the watcher that allows everything and keeps nothing.
type unwatched struct{}

func (unwatched) Allow(string) error       { return nil }
func (unwatched) WillWrite(string, []byte) {}
func (unwatched) WillRemove(string)        {}
func (unwatched) WillMakeFolder(string)    {}
func (unwatched) Warn(string)              {}
func (unwatched) SpareOf(string) string    { return "" }

func (d Disk) watch() Watcher {
	if d.watcher == nil {
		return unwatched{}
	}
	return d.watcher
}

// Allow asks the disk's watcher whether the path may be written.
func Allow(disk Disk, path string) error { return disk.watch().Allow(path) }

// MakeFolder makes a folder, and those above it that are missing.
func MakeFolder(disk Disk, dir string) error {
	if err := Allow(disk, dir); err != nil {
		return err
	}
	for _, missing := range MissingFolders(disk, dir) {
		disk.watch().WillMakeFolder(missing)
	}
	return PathError(dir, "create the folder", disk.Fs.MkdirAll(dir, 0o777))
}

// MissingFolders gives those that making dir would make, the outermost first.
func MissingFolders(disk Disk, dir string) []string {
	var missing []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := disk.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	slices.Reverse(missing)
	return missing
}

// Follow gives where a write to the path would land, and each link that it would pass. The path need not exist.
func Follow(disk Disk, path string) (place string, links []string) {
	const mostLinks = 255
	reader, hasLinks := disk.Fs.(afero.LinkReader)
	if !hasLinks {
		return disk.RealPath(path), nil
	}
	place, pending := rootAndNames(path)
	for len(pending) > 0 && len(links) <= mostLinks {
		next := filepath.Join(place, pending[0])
		pending = pending[1:]
		target, err := reader.ReadlinkIfPossible(next)
		if err != nil {
			place = next
			continue
		}
		links = append(links, next)
		root, names := rootAndNames(target)
		place = cmp.Or(root, place)
		pending = append(names, pending...)
	}
	return place, links
}

// rootAndNames keeps each .. of the path, since a link before it changes its meaning. A relative path has no root.
func rootAndNames(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	rest := path[len(volume):]
	if rest != "" && os.IsPathSeparator(rest[0]) {
		root = volume + string(filepath.Separator)
	}
	return root, strings.FieldsFunc(filepath.ToSlash(rest), func(r rune) bool { return r == '/' })
}
