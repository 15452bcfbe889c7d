package generator

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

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
