package generator

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/live"
	"gsd-install/resolver"
)

const gsdManifestName = "gsd-file-manifest.json"

// A Target is one host's folder.
type Target struct {
	Host *hosts.Host
	Dir  string
	// Project is the project's folder for a local install, and empty for a global one.
	Project string
	// Borrowed says that the folder is another host's, whose agents this one loads too. It is never written.
	Borrowed bool
}

// AgentsDir gives the folder that we write agents into.
func (t Target) AgentsDir() string { return filepath.Join(t.Dir, hosts.AgentsFolder) }

// ManifestPath gives the path of the target's manifest.
func (t Target) ManifestPath() string { return filepath.Join(t.Dir, store.ManifestName) }

// Traces are the signs of an install in a target.
type Traces struct {
	Ours       bool // our manifest
	Unfinished bool // a run of ours that was cut short
	GSDCore    bool // gsd-core's manifest
}

// Traces looks for manifests, without reading them.
func (t Target) Traces(disk Disk) Traces {
	exists := func(name string) bool {
		_, err := store.Disk(disk).Lstat(filepath.Join(t.Dir, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	return Traces{
		Ours:       exists(store.ManifestName),
		Unfinished: exists(store.PendingName),
		GSDCore:    exists(gsdManifestName),
	}
}

// HasInstall says that our manifest is of an install, and not only of adopted agents or the extension.
// One that cannot be read counts, so that it gets reported.
func (t Target) HasInstall(disk Disk) bool {
	index, err := store.ReadIndex(store.Disk(disk), t.Dir, owner{t.Host})
	return err != nil || index.HasInstall
}

// Agents gives the agents that we installed in the target, sorted by file name.
func (t Target) Agents(disk Disk) ([]resolver.Agent, error) {
	kept, err := store.Open(store.Disk(disk), t.Dir, owner{t.Host})
	if err != nil {
		return nil, err
	}
	agents := make([]resolver.Agent, 0, len(kept.Manifest.Files))
	for _, path := range slices.Sorted(maps.Keys(kept.Manifest.Files)) {
		if entry := kept.Manifest.Files[path]; entry.Kind == store.WholeFile {
			agents = append(agents, agentOf(entry))
		}
	}
	return agents, nil
}

// Policy gives the part of the config that shapes the target's files. A local install is committed, so the personal
// layer is left out. Where live carries each project's policy, the global files keep the home's as the fallback.
func (t Target) Policy(config *resolver.Config, liveIsOn bool) *resolver.Config {
	if t.Project != "" {
		return config.Shared()
	}
	if point, ok := live.PointOf(t.Host); ok && liveIsOn && point.BeatsFiles() {
		return config.HomeOnly()
	}
	return config
}
