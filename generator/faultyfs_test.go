package generator_test

import (
	"io/fs"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/spf13/afero"
)

// A faultyFs counts filesystem operations, and fails the one numbered failAt.
type faultyFs struct {
	afero.Fs
	failAt int64
	// lasting makes the later operations fail too: all of them, as after a kill, or with diskFull only those that take
	// space.
	lasting, diskFull bool
	beforeWrite       func(path string)

	operations, writes atomic.Int64
}

func (f *faultyFs) fault(takesSpace bool) error {
	n := f.operations.Add(1)
	switch {
	case f.failAt == 0 || n < f.failAt || n > f.failAt && !f.lasting || f.diskFull && !takesSpace:
		return nil
	case f.diskFull:
		return syscall.ENOSPC
	}
	return syscall.EIO
}

func (f *faultyFs) change(takesSpace bool, do func() error) error {
	if err := f.fault(takesSpace); err != nil {
		return err
	}
	f.writes.Add(1)
	return do()
}

func (f *faultyFs) Rename(from, to string) error {
	return f.change(true, func() error { return f.Fs.Rename(from, to) })
}

func (f *faultyFs) Remove(name string) error {
	return f.change(false, func() error { return f.Fs.Remove(name) })
}

func (f *faultyFs) RemoveAll(name string) error {
	return f.change(false, func() error { return f.Fs.RemoveAll(name) })
}

func (f *faultyFs) Chmod(name string, mode os.FileMode) error {
	return f.change(false, func() error { return f.Fs.Chmod(name, mode) })
}

func (f *faultyFs) MkdirAll(name string, mode os.FileMode) error {
	if err := f.fault(true); err != nil {
		return err
	}
	return f.Fs.MkdirAll(name, mode)
}

func (f *faultyFs) Stat(name string) (fs.FileInfo, error) {
	if err := f.fault(false); err != nil {
		return nil, err
	}
	return f.Fs.Stat(name)
}

func (f *faultyFs) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	if err := f.fault(false); err != nil {
		return nil, true, err
	}
	info, err := os.Lstat(name)
	return info, true, err
}

func (f *faultyFs) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (f *faultyFs) OpenFile(name string, flag int, mode os.FileMode) (afero.File, error) {
	writing := flag&os.O_WRONLY != 0
	if err := f.fault(writing); err != nil {
		return nil, err
	}
	if writing && f.writes.Add(1) > 0 && f.beforeWrite != nil {
		f.beforeWrite(name)
	}
	file, err := f.Fs.OpenFile(name, flag, mode)
	return faultyFile{file, f}, err
}

type faultyFile struct {
	afero.File
	fs *faultyFs
}

func (f faultyFile) Read(p []byte) (int, error) {
	if err := f.fs.fault(false); err != nil {
		return 0, err
	}
	return f.File.Read(p)
}

// Write fails as a short write, with half of the bytes on the disk.
func (f faultyFile) Write(p []byte) (int, error) {
	if err := f.fs.fault(true); err != nil {
		n, _ := f.File.Write(p[:len(p)/2])
		return n, err
	}
	return f.File.Write(p)
}

// Sync can fail, but does not flush, because no test that uses a faultyFs simulates a power cut.
func (f faultyFile) Sync() error { return f.fs.fault(true) }

func (f faultyFile) Close() error {
	err := f.File.Close()
	if injected := f.fs.fault(true); injected != nil {
		return injected
	}
	return err
}
