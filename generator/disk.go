package generator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/afero"
	"golang.org/x/sync/errgroup"

	"gsd-install/templates"
)

const (
	// maxFileBytes is above the largest file that a template can render to.
	maxFileBytes = 64 << 20
	lockPatience = time.Minute
	// noPolling means nothing to a regular file, and spares the runtime four system calls on each open.
	noPolling = syscall.O_NONBLOCK
)

// A Disk is a filesystem, with the two things that afero does not model. Either
// may be nil, for a filesystem with no links or no other writer.
type Disk struct {
	Fs      afero.Fs
	Resolve func(path string) (string, error)
	Lock    func(dir string) (unlock func(), err error)
}

// OSDisk gives the real filesystem.
func OSDisk() Disk {
	return Disk{Fs: afero.NewOsFs(), Resolve: filepath.EvalSymlinks, Lock: lockFolder}
}

func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another gsd-install has held it for a minute")
	}
	return err
}

func (d Disk) lstat(path string) (fs.FileInfo, error) {
	if links, ok := d.Fs.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(path)
		return info, err
	}
	return d.Fs.Stat(path)
}

// resolveDir follows the links to a folder, which need not exist yet.
func (d Disk) resolveDir(path string) (resolved string, exists bool, err error) {
	info, err := d.Fs.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := d.lstat(path); err == nil {
			return "", false, fmt.Errorf("%s: is a link to nothing; create the folder that it points to, or remove the link", path)
		}
		return path, false, nil
	}
	if err == nil && !info.IsDir() {
		return "", false, fmt.Errorf("%s: is not a folder; move it out of the way", path)
	}
	if resolved = path; err == nil && d.Resolve != nil {
		resolved, err = d.Resolve(path)
	}
	return resolved, true, pathError(path, "read", err)
}

// A snapshot is what lay at a path when it was planned for.
type snapshot struct {
	info    fs.FileInfo // nil when nothing did
	content string
	// obstacle is why the path is never written: a link, a folder, or a huge file.
	obstacle string
}

func (d Disk) snapshot(path string) (snapshot, error) {
	var buffer bytes.Buffer
	s, err := d.look(path, &buffer)
	s.content = buffer.String()
	return s, err
}

// look is snapshot for a caller that may not keep the content, which is left in the buffer.
func (d Disk) look(path string, buffer *bytes.Buffer) (snapshot, error) {
	buffer.Reset()
	info, err := d.lstat(path)
	s := snapshot{info: info}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return snapshot{}, nil
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		s.obstacle = "is a symlink"
	case info.IsDir():
		s.obstacle = "is a folder"
	case !info.Mode().IsRegular():
		s.obstacle = "is not a regular file"
	case info.Size() > maxFileBytes:
		s.obstacle = "is larger than the limit of 64 MiB"
	default:
		err = d.read(path, info.Size(), buffer)
	}
	return s, pathError(path, "read", err)
}

// ReadFile reads a regular file of at most 64 MiB, through any links. It never
// blocks on a pipe, and an absent file is fs.ErrNotExist.
func (d Disk) ReadFile(path string) (string, error) {
	info, err := d.Fs.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", errors.New("it is not a regular file within the limit of 64 MiB")
	}
	var buffer bytes.Buffer
	err = d.read(path, info.Size(), &buffer)
	return buffer.String(), err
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

// pathError leads with the path that the user knows, not a temporary file's.
func pathError(path, verb string, err error) error {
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

// locate puts a path before a problem that knows at most its line.
func locate(path string, err error) templates.Problem {
	problem, ok := errors.AsType[templates.Problem](err)
	if !ok {
		problem.Message = err.Error()
	}
	problem.Path = path
	return problem
}

func withLF(content string) string { return strings.ReplaceAll(content, "\r\n", "\n") }

// inParallel calls work for 0 to count-1, and stops early after an error. Each
// worker takes one stretch, so that two seldom wait on the same folder.
func inParallel(count int, work func(i int) error) error {
	return inParallelWithBuffer(count, func(i int, _ *bytes.Buffer) error { return work(i) })
}

// inParallelWithBuffer also lends work a buffer, which is the worker's own.
func inParallelWithBuffer(count int, work func(i int, buffer *bytes.Buffer) error) error {
	var group errgroup.Group
	var failed atomic.Bool
	workers := min(runtime.GOMAXPROCS(0), count)
	for worker := range workers {
		group.Go(func() error {
			var buffer bytes.Buffer
			for i := worker * count / workers; i < (worker+1)*count/workers && !failed.Load(); i++ {
				if err := work(i, &buffer); err != nil {
					failed.Store(true)
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
