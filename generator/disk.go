package generator

import (
	"github.com/spf13/afero"

	"gsd-install/generator/internal/store"
)

// A Disk is a filesystem, with the two things that afero does not model. Either
// may be nil, for a filesystem with no links or no other writer.
type Disk struct {
	Fs      afero.Fs
	Resolve func(path string) (string, error)
	Lock    func(dir string) (unlock func(), err error)
}

// OSDisk gives the real filesystem.
func OSDisk() Disk { return Disk(store.OSDisk()) }

// ReadFile reads a regular file of at most 64 MiB, through any links. It never
// blocks on a pipe, and an absent file is fs.ErrNotExist.
func (d Disk) ReadFile(path string) (string, error) { return store.Disk(d).ReadFile(path) }
