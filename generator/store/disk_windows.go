package store

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"github.com/spf13/afero"
)

// canRenameFolders is false, because a folder cannot be renamed while a virus scanner has one of its new files open.
const canRenameFolders = false

// OSDisk returns the real filesystem.
func OSDisk() Disk { return Disk{Fs: &retryingFs{}, Resolve: filepath.EvalSymlinks, Lock: lockFolder} }

// retryingFs retries operations that fail briefly while a virus scanner or an indexer has the file open.
type retryingFs struct{ afero.OsFs }

// Rename replaces even a read-only file, as it does on other systems. The new file keeps its own mode.
func (*retryingFs) Rename(from, to string) error {
	info, err := os.Lstat(to)
	if err != nil || info.Mode().Perm()&0o200 != 0 {
		return robustio.Rename(from, to)
	}
	if err := os.Chmod(to, 0o666); err != nil {
		return err
	}
	if err = robustio.Rename(from, to); err != nil {
		_ = os.Chmod(to, info.Mode()) // the rename's error is the one to report
	}
	return err
}

// Remove removes a file or an empty folder. It retries only for a regular file, since RemoveAll would also delete a
// folder's contents.
func (*retryingFs) Remove(name string) error {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return os.Remove(name)
	}
	return robustio.RemoveAll(name)
}

// lockFolder locks a file in the folder, since Windows cannot lock a folder. Unlocking removes that file, which safely
// fails while another process has it open.
func lockFolder(dir string) (func(), error) {
	lock := flock.New(filepath.Join(dir, ".gsd-install.busy"))
	return func() {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}, acquire(lock)
}

// syncDir has nothing to do: Windows cannot flush a folder.
func (Disk) syncDir(string) error { return nil }

// copyMetadata copies nothing: a new file gets the access rules of its folder.
func copyMetadata(afero.File, original) (lost []string) { return nil }

func hasHardLinks(fs.FileInfo) bool { return false }
