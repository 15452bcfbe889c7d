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

// A folder is a target that is open for planning.
type folder struct {
	*inventory.Folder
	disk store.Disk
	// realAgents is the agents folder with its links resolved.
	realAgents string
	models     map[string]resolver.Model
}

func openFolder(disk store.Disk, target inventory.Target) (*folder, error) {
	_, realAgents, err := inventory.RealDirs(disk, target)
	if err != nil {
		return nil, err
	}
	opened, err := inventory.Open(disk, target)
	return &folder{Folder: opened, disk: disk, realAgents: realAgents}, err
}

// openFolders lists all problems, not only the first.
func openFolders(disk store.Disk, targets []inventory.Target) ([]*folder, error) {
	folders, errs := make([]*folder, len(targets)), make([]error, len(targets))
	_ = parallel.For(len(targets), func(i int) error {
		folders[i], errs[i] = openFolder(disk, targets[i])
		return nil
	})
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return folders, checkApart(disk, targets)
}

// checkApart refuses hosts whose files would land on each other.
func checkApart(disk store.Disk, targets []inventory.Target) error {
	for i, target := range targets {
		for _, other := range targets[:i] {
			if err := inventory.CheckPair(disk, target, other); err != nil {
				return err
			}
		}
	}
	return nil
}

// survey reads every agent file of the folder with its content, in the order of their paths.
func (f *folder) survey() ([]inventory.HostAgent, error) {
	paths, err := inventory.AgentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	paths = slices.AppendSeq(paths, maps.Keys(f.Manifest.Agents))
	slices.Sort(paths)
	return f.ReadForEdit(slices.Compact(paths))
}

// adopted is survey for the agents that we have set keys in.
func (f *folder) adopted() ([]inventory.HostAgent, error) {
	if len(f.Manifest.Adoptions) == 0 {
		return nil, nil
	}
	paths, err := inventory.AgentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	agents, err := f.ReadForEdit(slices.DeleteFunc(paths, func(path string) bool {
		_, isOurs := f.Manifest.Agents[path]
		return isOurs
	}))
	return slices.DeleteFunc(agents, func(agent inventory.HostAgent) bool { return agent.Adoption == nil }), err
}
