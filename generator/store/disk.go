// Package store reads and writes files safely. It provides folder locks, backups and atomic writes, and orders the
// writes of a run so that the run can be interrupted at any moment. It knows nothing about hosts, and treats a manifest
// as opaque text.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/spf13/afero"
)

const (
	// maxFileBytes is the size of the largest file that is read or written. No template can render to more.
	maxFileBytes = 64 << 20
	// noPolling is an open flag that has no effect on a regular file, but saves the Go runtime four system calls on each
	// open.
	noPolling = syscall.O_NONBLOCK
)

// A Disk is a filesystem, plus the operations that afero lacks.
type Disk struct {
	Fs afero.Fs
	// Resolve returns a path with its links resolved. It may be nil if the filesystem has no links.
	Resolve func(path string) (string, error)
	// Lock locks a folder against other processes. If it is nil, nothing is locked.
	Lock func(dir string) (unlock func(), err error)
	// Access returns an error if files cannot be created in a folder. It may be nil.
	Access func(dir string) error

	watcher Watcher
}

// Lstat is like os.Lstat. On a filesystem without links it is the same as Stat.
func (d Disk) Lstat(path string) (fs.FileInfo, error) {
	if links, ok := d.Fs.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(path)
		return info, err
	}
	return d.Fs.Stat(path)
}

// Names returns the names in a folder, in no particular order. It returns nil if the folder does not exist.
func (d Disk) Names(dir string) ([]string, error) {
	folder, err := d.Fs.OpenFile(dir, os.O_RDONLY|noPolling, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, PathError(dir, "read", err)
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	return names, PathError(dir, "read", err)
}

// PathError returns an error for the user, of the form "path: cannot verb: cause; advice". It keeps only the innermost
// cause of err, because the outer ones may name a temporary file that the user does not know. It returns nil if err is
// nil.
func PathError(path, verb string, err error) error {
	if err == nil {
		return nil
	}
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	advice := "fix that and run the command again"
	if errors.Is(err, fs.ErrPermission) {
		advice = "check the permissions of it and its folder"
	}
	return fmt.Errorf("%s: cannot %s: %w; %s", path, verb, cause, advice)
}

// IsDir reports whether the path is a folder, following links.
func (d Disk) IsDir(path string) bool {
	info, err := d.Fs.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether anything is at the path, following links.
func (d Disk) Exists(path string) bool {
	_, err := d.Fs.Stat(path)
	return err == nil
}

// IsSameFile reports whether two paths lead to the same file or folder. Equal paths do, even if they do not exist.
func (d Disk) IsSameFile(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := d.Fs.Stat(a)
	infoB, errB := d.Fs.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// CheckWritable returns an error if it is known that no file can be created in dir, which need not exist yet.
func (d Disk) CheckWritable(dir string) error {
	for !d.Exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	if _, _, err := d.ResolveDir(dir); err != nil || d.Access == nil {
		return err
	}
	return PathError(dir, "write", d.Access(dir))
}
