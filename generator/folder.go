package generator

import (
	"errors"
	"fmt"
	"path/filepath"

	"gsd-install/generator/internal/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// A folder is a target with its links resolved and its manifest read.
type folder struct {
	Target
	disk store.Disk
	kept *store.Folder
	// realDir and realAgents have their links resolved.
	realDir, realAgents string
	hasAgentsDir        bool
	agentReader         *agentReader // made when it is first needed
}

func openFolder(disk store.Disk, target Target) (*folder, error) {
	f := &folder{Target: target, disk: disk}
	err := f.resolve()
	if err == nil {
		f.kept, err = store.Open(disk, target.Dir, owner{target.Host})
	}
	return f, err
}

func (f *folder) resolve() (err error) {
	if f.realDir, _, err = f.disk.ResolveDir(f.Dir); err != nil {
		return err
	}
	f.realAgents, f.hasAgentsDir, err = f.disk.ResolveDir(f.AgentsDir())
	if !f.hasAgentsDir {
		f.realAgents = filepath.Join(f.realDir, filepath.Base(f.AgentsDir()))
	}
	return err
}

// openFolders refuses hosts whose files would land on each other. It reads no manifest again that one of the earlier
// folders still has as it is.
func openFolders(disk store.Disk, targets []Target, earlier []*folder) ([]*folder, error) {
	folders, errs := make([]*folder, len(targets)), make([]error, len(targets))
	_ = parallel.For(len(targets), func(i int) error {
		if i < len(earlier) && earlier[i].kept.IsCurrent() {
			folders[i] = &folder{Target: targets[i], disk: disk, kept: earlier[i].kept}
			errs[i] = folders[i].resolve()
		} else {
			folders[i], errs[i] = openFolder(disk, targets[i])
		}
		return nil // all problems are listed, not only the first
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for i, f := range folders {
		for _, other := range folders[:i] {
			if err := f.checkApartFrom(other); err != nil {
				return nil, err
			}
		}
	}
	return folders, nil
}

func (f *folder) checkApartFrom(other *folder) error {
	sameKind := f.Host.Layout.Extension == other.Host.Layout.Extension
	if f.realDir == other.realDir || f.realAgents == other.realAgents && sameKind {
		return fmt.Errorf("%s: is also the folder of %s, and each would load the other's files; give %s one of its own",
			f.AgentsDir(), other.Host.Title, f.Host.Title)
	}
	return nil
}

// CheckApart refuses a target that shares its folder with another that has an install, which a run of its own made.
func (t Target) CheckApart(disk Disk, others []Target) error {
	f := &folder{Target: t, disk: store.Disk(disk)}
	for _, target := range others {
		if target.Host.ID == t.Host.ID || !target.Traces(disk).Ours {
			continue
		}
		other := &folder{Target: target, disk: f.disk}
		if f.resolve() != nil || other.resolve() != nil {
			continue // whoever works on that folder reports it
		}
		if err := f.checkApartFrom(other); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) entries() map[string]store.Entry { return f.kept.Manifest.Files }

// hasInstall says that the manifest remembers templates.
func (f *folder) hasInstall() bool { return len(f.kept.Manifest.Templates) > 0 }

// liveProgram gives the program that the folder's extension asks, or "" if live is off.
func (f *folder) liveProgram() string {
	for _, entry := range f.entries() {
		if entry.Program != "" {
			return entry.Program
		}
	}
	return ""
}

func (f *folder) policy(config *resolver.Config) *resolver.Config {
	return f.Policy(config, f.liveProgram() != "")
}
