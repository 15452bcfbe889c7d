package inventory

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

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
	// Borrowed says that the folder is another host's, whose agents this one loads too. It is never written.
	Borrowed bool
}

// IsLocal reports whether the folder is a project's.
func (t Target) IsLocal() bool { return t.Project != "" }

// AgentsDir gives the folder that we write agents into.
func (t Target) AgentsDir() string { return filepath.Join(t.Dir, host.AgentsFolder) }

// ManifestPath gives the path of the target's manifest.
func (t Target) ManifestPath() string { return filepath.Join(t.Dir, store.ManifestName) }

// Markers are the signs of an install in a target.
type Markers struct {
	Ours       bool // our manifest
	Unfinished bool // a run of ours that was cut short
	GSDCore    bool // gsd-core's manifest
}

// Markers looks for manifests, without reading them.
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

// HasInstall says that our manifest is of an install, and not only of adopted agents or the extension.
// One that cannot be read counts, so that it gets reported.
func (t Target) HasInstall(disk store.Disk) bool {
	f := &Folder{Target: t, disk: disk}
	return f.readStored() != nil || f.HasInstall()
}

// RealDirs gives the target's folder and its agents folder with their links resolved. Neither need exist.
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

// CheckApart refuses a target that shares its folder with one of the others that has an install.
func (t Target) CheckApart(disk store.Disk, others []Target) error {
	for _, other := range others {
		if other.Host.ID != t.Host.ID && other.Markers(disk).Ours {
			if err := CheckPair(disk, t, other); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckPair refuses two targets whose files would land on each other.
func CheckPair(disk store.Disk, t, other Target) error {
	dir, agents, err := RealDirs(disk, t)
	otherDir, otherAgents, otherErr := RealDirs(disk, other)
	isResolved := err == nil && otherErr == nil // whoever works on a folder that is not reports it
	isSameKind := t.Host.Layout.Extension == other.Host.Layout.Extension
	if isResolved && (dir == otherDir || agents == otherAgents && isSameKind) {
		return fmt.Errorf("%s: is also the folder of %s, and each would load the other's files; give %s one of its own",
			t.AgentsDir(), other.Host.Title, t.Host.Title)
	}
	return nil
}
