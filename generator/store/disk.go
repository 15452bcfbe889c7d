// Package store keeps one folder on disk: its lock, its backups, atomic writes, and the order of those that lets a
// run be cut short at any moment. It knows no host, and takes a manifest for text.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/afero"
)

const (
	// maxFileBytes is above the largest file that a template can render to.
	maxFileBytes = 64 << 20
	// noPolling means nothing to a regular file, and spares the runtime four system calls on each open.
	noPolling = syscall.O_NONBLOCK
)

// A Disk is a filesystem, with the two things that afero does not model. Either may be nil.
type Disk struct {
	Fs      afero.Fs
	Resolve func(path string) (string, error)
	Lock    func(dir string) (unlock func(), err error)

	watcher Watcher
}

// Lstat describes a link itself, on a filesystem that has links.
func (d Disk) Lstat(path string) (fs.FileInfo, error) {
	if links, ok := d.Fs.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(path)
		return info, err
	}
	return d.Fs.Stat(path)
}

// RealPath gives the path with its links resolved, or as it is if it cannot be.
func (d Disk) RealPath(path string) string {
	if d.Resolve != nil {
		if resolved, err := d.Resolve(path); err == nil {
			return resolved
		}
	}
	return path
}

// IsInside says that path is dir, or lies below it. It follows no link.
func IsInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// ResolveDir follows the links to a folder, which need not exist yet.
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

// Names lists a folder, in no order. One that is not there is empty.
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

// An Blocker is why a path is never written.
type Blocker string

// The obstacles.
const (
	IsLink     Blocker = "is a symlink"
	IsFolder   Blocker = "is a folder"
	IsSpecial  Blocker = "is not a regular file"
	IsTooLarge Blocker = "is larger than the limit of 64 MiB"
)

// A FileState is what lay at a path when it was planned for.
type FileState struct {
	Info      fs.FileInfo // nil when nothing did
	BlockedBy Blocker
	// Readable says that the content was read. A link's is, since a host reads through it.
	Readable bool
	// LinkTarget is the file that is read and written in the place of a link, where LookThrough found one.
	LinkTarget string
}

// Inspect leaves the content, if there is any to read, in the buffer.
func (d Disk) Inspect(path string, buffer *bytes.Buffer) (FileState, error) {
	buffer.Reset()
	info, err := d.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return FileState{}, nil
	} else if err != nil {
		return FileState{}, PathError(path, "read", err)
	}
	found := FileState{Info: info}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		found.BlockedBy = IsLink
		found.Readable = d.readThroughLinks(path, buffer) == nil
	case info.IsDir():
		found.BlockedBy = IsFolder
	case !info.Mode().IsRegular():
		found.BlockedBy = IsSpecial
	case info.Size() > maxFileBytes:
		found.BlockedBy = IsTooLarge
	default:
		err = d.read(path, info.Size(), buffer)
		found.Readable = err == nil
	}
	return found, PathError(path, "read", err)
}

// InspectThroughLink is Look for a file that is edited through a link, as a config is.
func (d Disk) InspectThroughLink(path string, buffer *bytes.Buffer) (FileState, error) {
	found, err := d.Inspect(path, buffer)
	if err != nil || found.BlockedBy != IsLink || !found.Readable {
		return found, err
	}
	target := d.RealPath(path)
	found, err = d.Inspect(target, buffer)
	found.LinkTarget = target
	return found, err
}

// InspectText is Look for a caller that keeps the content.
func (d Disk) InspectText(path string) (FileState, string, error) {
	var buffer bytes.Buffer
	found, err := d.Inspect(path, &buffer)
	return found, buffer.String(), err
}

// ReadFile reads a regular file of at most 64 MiB, through any links. It never
// blocks on a pipe, and an absent file is fs.ErrNotExist.
func (d Disk) ReadFile(path string) (string, error) {
	var buffer bytes.Buffer
	err := d.readThroughLinks(path, &buffer)
	return buffer.String(), err
}

func (d Disk) readThroughLinks(path string, into *bytes.Buffer) error {
	info, err := d.Fs.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return errors.New("it is not a regular file within the limit of 64 MiB")
	}
	return d.read(path, info.Size(), into)
}

func (d Disk) read(path string, size int64, into *bytes.Buffer) error {
	file, err := d.Fs.OpenFile(path, os.O_RDONLY|noPolling, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	into.Grow(int(size) + bytes.MinRead)
	_, err = io.CopyN(into, file, size)
	return err
}

// PathError leads with the path that the user knows, not a temporary file's. It gives nil for nil.
func PathError(path, verb string, err error) error {
	if err == nil {
		return nil
	}
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	advice := "mend that and run the command again"
	if errors.Is(err, fs.ErrPermission) {
		advice = "check the permissions of it and its folder"
	}
	return fmt.Errorf("%s: cannot %s: %w; %s", path, verb, cause, advice)
}

// IsWithin says that a slash-separated path stays within its folder on every system.
func IsWithin(path string) bool {
	return path != "." && fs.ValidPath(path) && !strings.ContainsAny(path, "\\\x00") && filepath.IsLocal(path)
}

// IsDir follows links.
func (d Disk) IsDir(path string) bool {
	info, err := d.Fs.Stat(path)
	return err == nil && info.IsDir()
}

// Exists follows links.
func (d Disk) Exists(path string) bool {
	_, err := d.Fs.Stat(path)
	return err == nil
}

// IsSameFile says that two paths lead to one file or folder.
func (d Disk) IsSameFile(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := d.Fs.Stat(a)
	infoB, errB := d.Fs.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// ReadOrNil is ReadFile for a caller that takes a file that cannot be read for none, which is nil.
func ReadOrNil(disk Disk, path string) []byte {
	var buffer bytes.Buffer
	if disk.readThroughLinks(path, &buffer) != nil {
		return nil
	}
	return buffer.Bytes()
}
