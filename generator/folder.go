package generator

import (
	"errors"
	"maps"
	"slices"

	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// A folder is a host's folder, with its manifest read, ready to be planned.
type folder struct {
	*inventory.Folder
	disk store.Disk
	// realAgentsDir is the agents folder with its links resolved.
	realAgentsDir string
	// inheritedModels is the map that Job.WithInheritedModels built, or nil.
	inheritedModels map[string]resolver.Model
}

func openFolder(disk store.Disk, target inventory.Target) (*folder, error) {
	_, realAgentsDir, err := inventory.RealDirs(disk, target)
	if err != nil {
		return nil, err
	}
	opened, err := inventory.Open(disk, target)
	return &folder{Folder: opened, disk: disk, realAgentsDir: realAgentsDir}, err
}

// openFolders opens all targets in parallel. Its error covers every target that failed, not only the first.
func openFolders(disk store.Disk, targets []inventory.Target) ([]*folder, error) {
	folders := make([]*folder, len(targets))
	errs := make([]error, len(targets))
	_ = parallel.For(len(targets), func(i int) error {
		folders[i], errs[i] = openFolder(disk, targets[i])
		return nil
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return folders, checkNoSharedFolders(disk, targets)
}

// checkNoSharedFolders returns an error if two targets share a folder, so that their hosts would load each other's
// files.
func checkNoSharedFolders(disk store.Disk, targets []inventory.Target) error {
	for i, target := range targets {
		for _, other := range targets[:i] {
			if err := inventory.CheckPair(disk, target, other); err != nil {
				return err
			}
		}
	}
	return nil
}

// readAllAgents returns every agent that is in the folder or in its manifest, with its content, sorted by path.
func (f *folder) readAllAgents() ([]inventory.HostAgent, error) {
	paths, err := inventory.AgentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	paths = slices.AppendSeq(paths, maps.Keys(f.Manifest.Agents))
	slices.Sort(paths)
	return f.ReadForEdit(slices.Compact(paths))
}

// readAdoptedAgents is like readAllAgents, but returns only the adopted agents.
func (f *folder) readAdoptedAgents() ([]inventory.HostAgent, error) {
	if len(f.Manifest.Adoptions) == 0 {
		return nil, nil
	}
	paths, err := inventory.AgentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, isInstalled := f.Manifest.Agents[path]
		return isInstalled
	})
	agents, err := f.ReadForEdit(paths)
	return slices.DeleteFunc(agents, func(agent inventory.HostAgent) bool { return agent.Adoption == nil }), err
}

// agentsDirLeavesProject reports whether a link puts a project's agents folder outside the project.
func (f *folder) agentsDirLeavesProject() bool {
	if f.Project == "" || !f.disk.IsDir(f.AgentsDir()) {
		return false
	}
	return !store.IsInside(f.realAgentsDir, f.disk.RealPath(f.Project))
}
