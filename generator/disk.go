package generator

import "gsd-install/generator/internal/store"

// A Disk is a filesystem, with the two things that afero does not model: Resolve follows links, and Lock locks a
// folder. Either may be nil, for a filesystem with no links or no other writer.
type Disk = store.Disk

// OSDisk gives the real filesystem.
func OSDisk() Disk { return store.OSDisk() }
