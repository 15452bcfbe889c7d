package store

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"github.com/spf13/afero"
)

// renamesFolders is false, since a virus scanner that has one new file open keeps its whole folder from a rename.
const renamesFolders = false

// OSDisk gives the real filesystem.
func OSDisk() Disk { return Disk{Fs: &patientFs{}, Resolve: filepath.EvalSymlinks, Lock: lockFolder} }

// patientFs retries what a virus scanner or an indexer makes fail for a moment.
type patientFs struct{ afero.OsFs }

// Rename replaces a read-only file too, as it does on other systems. The new file has its own mode.
func (*patientFs) Rename(from, to string) error {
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

// Remove takes a folder only if it is empty.
func (*patientFs) Remove(name string) error {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return os.Remove(name)
	}
	return robustio.RemoveAll(name)
}

// lockFolder locks a file, since Windows cannot lock a folder. Removing it fails,
// as it must, while another process has it open.
func lockFolder(dir string) (func(), error) {
	lock := flock.New(filepath.Join(dir, ".gsd-install.busy"))
	return func() {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}, acquire(lock)
}

// syncDir has nothing to do: Windows cannot flush a folder.
func (Disk) syncDir(string) error { return nil }

// inherit leaves a new file with the access rules of its folder.
func inherit(afero.File, original) (lost []string) { return nil }

func hasOtherNames(fs.FileInfo) bool { return false }
