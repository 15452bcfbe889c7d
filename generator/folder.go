package generator

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// A Target is one host's folder.
type Target struct {
	Host *hosts.Host
	Dir  string
	// Project is the project's folder for a local install, and empty for a global one.
	Project string
}

// AgentsDir gives the folder that the host loads agents from.
func (t Target) AgentsDir() string { return filepath.Join(t.Dir, agentsName) }

// ManifestPath gives the path of the target's manifest.
func (t Target) ManifestPath() string { return filepath.Join(t.Dir, manifestName) }

// Traces are the signs of an install in a target.
type Traces struct {
	Ours       bool // our manifest
	Unfinished bool // a run of ours that was cut short
	GSDCore    bool // gsd-core's manifest
}

// Traces looks for manifests, without reading them.
func (t Target) Traces(disk Disk) Traces {
	exists := func(name string) bool {
		_, err := disk.lstat(filepath.Join(t.Dir, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return Traces{Ours: exists(manifestName), Unfinished: exists(pendingName), GSDCore: exists(gsdManifestName)}
}

// Agents gives the agents in the target's manifest, sorted by file name.
func (t Target) Agents(disk Disk) ([]resolver.Agent, error) {
	f := folder{Target: t, disk: disk, dir: t.Dir}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	agents := make([]resolver.Agent, 0, len(f.manifest.Files))
	for _, key := range slices.Sorted(maps.Keys(f.manifest.Files)) {
		agents = append(agents, f.manifest.Files[key].agent())
	}
	return agents, nil
}

// A folder is a target with its links resolved and its manifest read.
type folder struct {
	Target
	disk         Disk
	dir, agents  string
	hasAgentsDir bool

	stored   snapshot // the manifest's file
	manifest manifest // Format is 0 if there is none
	// unfinished says that there is a pending manifest; recovered, that some of its files were written.
	unfinished, recovered bool
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func openFolder(disk Disk, target Target) (*folder, error) {
	dir, _, err := disk.resolveDir(target.Dir)
	if err != nil {
		return nil, err
	}
	f := &folder{Target: target, disk: disk, dir: dir}
	if f.agents, f.hasAgentsDir, err = disk.resolveDir(f.path(agentsName)); err != nil {
		return nil, err
	}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	return f, f.recover()
}

// openFolders refuses hosts whose files would land on each other.
func openFolders(disk Disk, targets []Target) ([]*folder, error) {
	folders, errs := make([]*folder, len(targets)), make([]error, len(targets))
	_ = inParallel(len(targets), func(i int) error {
		folders[i], errs[i] = openFolder(disk, targets[i])
		return nil // all problems are listed, not only the first
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for i, a := range folders {
		for _, b := range folders[:i] {
			if a.dir == b.dir || a.agents == b.agents && filepath.Ext(a.Host.Suffix) == filepath.Ext(b.Host.Suffix) {
				return nil, fmt.Errorf("%s: is also the folder of %s, and each would load the other's files; give %s one of its own",
					a.AgentsDir(), b.Host.Title, a.Host.Title)
			}
		}
	}
	return folders, nil
}

func (f *folder) readManifest() (err error) {
	if f.stored, err = f.disk.snapshot(f.path(manifestName)); err != nil || f.stored.info == nil {
		return err
	}
	if f.stored.obstacle != "" {
		return fmt.Errorf("%s: %s; put the manifest itself there, or remove it", f.ManifestPath(), f.stored.obstacle)
	}
	if f.manifest, err = decodeManifest(f.stored.content, f.Host); err != nil {
		return locate(f.ManifestPath(), err)
	}
	return nil
}

// recover counts as ours the files that a run wrote before it was cut short.
func (f *folder) recover() error {
	staged, err := f.disk.snapshot(f.path(pendingName))
	if f.unfinished = staged.info != nil; err != nil || !f.unfinished {
		return err
	}
	pending, torn := decodeManifest(staged.content, f.Host)
	if torn != nil {
		return nil //nolint:nilerr // no file is written until the pending manifest is whole
	}
	for key, e := range pending.Files {
		file, _ := fileOf(f.Host, key)
		found, err := f.snapshot(file)
		if err != nil {
			return err
		}
		if f.manifest.Files[key].SHA256 != e.SHA256 && hash(found.content) == e.SHA256 {
			if f.manifest.Format == 0 {
				f.manifest = manifest{Format: manifestFormat, Host: pending.Host, recipe: pending.recipe, Files: map[string]entry{}}
			}
			f.manifest.Files[key], f.recovered = e, true
		}
	}
	return nil
}

func (f *folder) snapshot(file string) (snapshot, error) {
	if !f.hasAgentsDir {
		return snapshot{}, nil
	}
	return f.disk.snapshot(filepath.Join(f.agents, file))
}

// gsdCoreFiles gives the files in the host's own format that gsd-core's manifest lists.
func (f *folder) gsdCoreFiles() (map[string]bool, error) {
	path := filepath.Join(f.Dir, gsdManifestName)
	content, err := f.disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]bool{}, nil
	}
	var listed struct {
		Files map[string]string `json:"files"`
	}
	if err == nil {
		err = decodeJSON(content, &listed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read (%w); install gsd-core again, or remove the file and name its agents with --include", path, err)
	}
	files := map[string]bool{}
	for key := range listed.Files {
		if file, ok := fileOf(f.Host, key); ok {
			files[file] = true
		}
	}
	return files, nil
}
