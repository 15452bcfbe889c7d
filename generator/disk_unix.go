//go:build unix

package generator

import (
	"errors"
	"os"
	"syscall"

	"github.com/gofrs/flock"
)

// lockFolder locks the folder itself, so that not even a kill leaves a lock file behind.
func lockFolder(dir string) (func(), error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	return func() { _ = lock.Unlock() }, acquire(lock) // exiting unlocks too
}

// syncDir makes a rename in dir last through a power cut, on filesystems that can.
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
