package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
)

// A Watcher is told of every write to a Disk before it happens. Its methods may be called concurrently.
type Watcher interface {
	// Allow returns an error if the path must not be written. A run asks about all its paths before its first write.
	Allow(path string) error
	// WillWrite, WillRemove and WillMakeFolder are called just before the change. Temporary files are not reported.
	WillWrite(path string, content []byte)
	WillRemove(path string)
	WillMakeFolder(path string)
	// KeepPrivate makes sure that git will not take what is saved in a folder, or returns an error.
	KeepPrivate(dir string) error
	// Warn reports a problem that does not stop the run.
	Warn(message string)
	// SpareOf returns the path at which the spare of a manifest is kept, or "" if none is kept.
	SpareOf(manifest string) string
}

// Watch returns a copy of the disk that reports to the watcher.
func Watch(disk Disk, watcher Watcher) Disk {
	disk.watcher = watcher
	return disk
}

// noopWatcher allows everything and records nothing.
type noopWatcher struct{}

func (noopWatcher) Allow(string) error       { return nil }
func (noopWatcher) WillWrite(string, []byte) {}
func (noopWatcher) WillRemove(string)        {}
func (noopWatcher) WillMakeFolder(string)    {}
func (noopWatcher) KeepPrivate(string) error { return nil }
func (noopWatcher) Warn(string)              {}
func (noopWatcher) SpareOf(string) string    { return "" }

func (d Disk) watch() Watcher {
	if d.watcher == nil {
		return noopWatcher{}
	}
	return d.watcher
}

// Allow asks the disk's watcher whether the path may be written.
func Allow(disk Disk, path string) error { return disk.watch().Allow(path) }

// MakeFolder creates a folder and any missing parents, if the watcher allows it.
func MakeFolder(disk Disk, dir string) error {
	if err := Allow(disk, dir); err != nil {
		return err
	}
	for _, missing := range MissingFolders(disk, dir) {
		disk.watch().WillMakeFolder(missing)
	}
	return PathError(dir, "create the folder", disk.Fs.MkdirAll(dir, 0o777))
}

// MissingFolders returns the folders that MakeFolder would create for dir, the outermost first.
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
