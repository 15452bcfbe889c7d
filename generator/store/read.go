package store

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
)

// A Blocker is the reason why a path is never written. It is worded to follow the path in a message.
type Blocker string

// The reasons why a path is never written.
const (
	IsLink     Blocker = "is a symlink"
	IsFolder   Blocker = "is a folder"
	IsSpecial  Blocker = "is not a regular file"
	IsTooLarge Blocker = "is larger than the limit of 64 MiB"
)

// A FileState describes what was at a path when it was inspected.
type FileState struct {
	Info      fs.FileInfo // nil if nothing was there
	BlockedBy Blocker     // empty if the path may be written
	// Readable reports whether the content was read. A link to a regular file is readable, since hosts read through
	// links.
	Readable bool
	// LinkTarget is set when InspectThroughLink has followed a link. It is the file that the other fields describe, and
	// that is written instead of the link.
	LinkTarget string
}

// Inspect returns the state of a path, and replaces the contents of the buffer with those of the file, if it is
// readable. A missing file is not an error.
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

// InspectThroughLink is like Inspect, but for a link to a readable file it describes that file. It is for files that
// may be edited through a link, such as a host's settings.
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

// InspectText is like Inspect, but returns the content as a string.
func (d Disk) InspectText(path string) (FileState, string, error) {
	var buffer bytes.Buffer
	found, err := d.Inspect(path, &buffer)
	return found, buffer.String(), err
}

// ReadFile returns the content of a regular file of at most 64 MiB, following links. It never blocks on a pipe. The
// error for a missing file matches fs.ErrNotExist.
func (d Disk) ReadFile(path string) (string, error) {
	var buffer bytes.Buffer
	err := d.readThroughLinks(path, &buffer)
	return buffer.String(), err
}

// ReadOrNil is like Disk.ReadFile, but returns nil if the file cannot be read for any reason.
func ReadOrNil(disk Disk, path string) []byte {
	var buffer bytes.Buffer
	if disk.readThroughLinks(path, &buffer) != nil {
		return nil
	}
	return buffer.Bytes()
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

// OpenRegular opens a file, unless it is one such as a pipe, which could make its reader wait for ever.
func (d Disk) OpenRegular(path string) (io.ReadSeekCloser, error) {
	if info, err := d.Fs.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fs.ErrInvalid)
	}
	return d.Fs.Open(path)
}
