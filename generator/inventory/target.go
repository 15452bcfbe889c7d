package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// GSDCoreManifest is the file in which gsd-core lists what it installed.
const GSDCoreManifest = "gsd-file-manifest.json"

// A Target is one host's folder.
type Target struct {
	Host *host.Host
	Dir  string
	// Project is the project's folder for a local install, and empty for a global one.
	Project string
	// Home is the user's home folder for a global install, whose manifest stores paths relative to it. It may be empty.
	Home string
	// Borrowed reports whether the folder belongs to another host or to an administrator. The host loads its agents, but
	// we never write to it.
	Borrowed bool
}

// IsLocal reports whether the folder belongs to a project.
func (t Target) IsLocal() bool { return t.Project != "" }

// AgentsDir returns the folder that we write agents into.
func (t Target) AgentsDir() string { return filepath.Join(t.Dir, host.AgentsFolder) }

// ManifestPath returns the path of the target's manifest.
func (t Target) ManifestPath() string { return filepath.Join(t.Dir, store.ManifestName) }

// Markers says which manifests exist in a target.
type Markers struct {
	Ours       bool // our manifest
	Unfinished bool // the pending manifest of an interrupted run
	GSDCore    bool // gsd-core's manifest
}

// Markers returns which manifests exist, without reading them.
func (t Target) Markers(disk store.Disk) Markers {
	exists := func(name string) bool {
		_, err := disk.Lstat(filepath.Join(t.Dir, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return Markers{
		Ours:       exists(store.ManifestName),
		Unfinished: exists(store.PendingName),
		GSDCore:    exists(GSDCoreManifest),
	}
}

// HasInstall reports whether our manifest records an install, and not only adopted agents or the extension. It returns
// true for a manifest that cannot be read, so that the caller goes on to report the error.
func (t Target) HasInstall(disk store.Disk) bool {
	// Most commands ask this several times, and decoding a large manifest takes a tenth of their time.
	if entry.NamesASource(store.ReadOrNil(disk, t.ManifestPath())) {
		return true
	}
	f := &Folder{Target: t, disk: disk}
	return f.readStored() != nil || f.HasInstall()
}

// RealDirs returns the target's folder and its agents folder, with their links resolved. Neither need exist.
func RealDirs(disk store.Disk, t Target) (dir, agents string, err error) {
	if dir, _, err = disk.ResolveDir(t.Dir); err != nil {
		return "", "", err
	}
	agents, exists, err := disk.ResolveDir(t.AgentsDir())
	if !exists {
		agents = filepath.Join(dir, host.AgentsFolder)
	}
	return dir, agents, err
}

// CheckNotShared returns an error if the target shares its folder with one of the others that belongs to a different
// host and has our manifest.
func (t Target) CheckNotShared(disk store.Disk, others []Target) error {
	for _, other := range others {
		if other.Host.ID != t.Host.ID && other.Markers(disk).Ours {
			if err := CheckPair(disk, t, other); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckPair returns an error if two targets are the same folder, or share an agents folder and load files of the same
// extension.
func CheckPair(disk store.Disk, t, other Target) error {
	dir, agents, err := RealDirs(disk, t)
	otherDir, otherAgents, otherErr := RealDirs(disk, other)
	isResolved := err == nil && otherErr == nil // otherwise, the caller gets the error when it uses the folder
	loadSameFiles := agents == otherAgents && t.Host.Layout.Extension == other.Host.Layout.Extension
	if isResolved && (dir == otherDir || loadSameFiles) {
		return fmt.Errorf("%s: is also the folder of %s, and each would load the other's files; give %s one of its own",
			t.AgentsDir(), other.Host.Title, t.Host.Title)
	}
	return nil
}
