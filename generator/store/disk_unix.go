//go:build unix

package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/pkg/xattr"
	"github.com/spf13/afero"
)

// canRenameFolders reports whether a folder of newly written files can be renamed reliably.
const canRenameFolders = true

// OSDisk returns the real filesystem.
func OSDisk() Disk {
	return Disk{Fs: afero.NewOsFs(), Resolve: filepath.EvalSymlinks, Lock: lockFolder, Access: checkAccess}
}

func checkAccess(dir string) error {
	const writeAndSearch = 0o3
	return syscall.Access(dir, writeAndSearch)
}

// lockFolder locks the folder itself, so that not even a killed process leaves a lock file behind.
func lockFolder(dir string) (func(), error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	return func() { _ = lock.Unlock() }, acquire(lock) // if Unlock fails, exiting releases the lock
}

// syncDir flushes dir, so that a rename in it survives a power cut. It does nothing on a filesystem that cannot flush a
// folder.
func (d Disk) syncDir(dir string) error {
	file, err := d.Fs.Open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// copyMetadata copies the owner and the extended attributes of the old file to the new one. It returns a description of
// each that it could not copy.
func copyMetadata(file afero.File, from original) (lost []string) {
	osFile, isReal := file.(*os.File)
	stat, hasOwner := from.info.Sys().(*syscall.Stat_t)
	if !isReal || !hasOwner {
		return nil
	}
	if osFile.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		lost = append(lost, "its owner")
	}
	names, _ := xattr.List(from.path) // a filesystem without attributes has none to lose
	for _, name := range names {
		value, err := xattr.Get(from.path, name)
		if err != nil || xattr.FSet(osFile, name, value) != nil {
			lost = append(lost, "its attribute "+name)
		}
	}
	return lost
}

func hasHardLinks(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
