package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"gsd-install/generator/store"
)

// ReadFile returns the content of a file, or nil if it cannot be read.
func (w *Workspace) ReadFile(path string) []byte { return store.ReadOrNil(w.Disk, path) }

// Open opens a file that the user named. A relative name starts at Cwd.
func (w *Workspace) Open(name string) (io.ReadCloser, error) {
	file, err := w.Disk.Fs.Open(w.Absolute(name))
	if err != nil {
		return nil, OpenError(name, err)
	}
	return file, nil
}

// OpenError returns the error to show for a file that could not be opened or read. It names the path only once.
func OpenError(path string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return fmt.Errorf("%s: cannot be opened: %w; check the path and its permissions", path, err)
}

// ReadLimited reads at most limit+1 bytes of a file. The extra byte lets the file's parser see that it is too large.
func (w *Workspace) ReadLimited(limit int64, path string) ([]byte, error) {
	file, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, OpenError(path, err)
	}
	return data, nil
}
