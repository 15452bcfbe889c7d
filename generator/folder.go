package generator

import (
	"errors"
	"maps"
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
	"gsd-install/internal/decide"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// A folder is a target that is open for planning.
type folder struct {
	*inventory.Folder
	disk Disk
	// realAgents is the agents folder with its links resolved.
	realAgents string
	models     map[string]resolver.Model
}

func openFolder(disk Disk, target Target) (*folder, error) {
	_, realAgents, err := inventory.RealDirs(disk, target)
	if err != nil {
		return nil, err
	}
	opened, err := inventory.Open(disk, target)
	return &folder{Folder: opened, disk: disk, realAgents: realAgents}, err
}

// openFolders lists all problems, not only the first.
func openFolders(disk Disk, targets []Target) ([]*folder, error) {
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
func checkApart(disk Disk, targets []Target) error {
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
func (f *folder) survey() ([]Installed, error) {
	paths, err := inventory.AgentFiles(f.disk, f.Target)
	if err != nil {
		return nil, err
	}
	paths = slices.AppendSeq(paths, maps.Keys(f.Manifest.Agents))
	slices.Sort(paths)
	return f.ReadForEdit(slices.Compact(paths))
}

// adopted is survey for the agents that we have set keys in.
func (f *folder) adopted() ([]Installed, error) {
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
	return slices.DeleteFunc(agents, func(agent Installed) bool { return inventory.RecordOf(agent).Adoption == nil }), err
}

// A decider decides for the files of one folder.
type decider struct {
	target Target
	host   decide.Host
	policy decide.Policy
}

func (f *folder) decider(config *resolver.Config) decider {
	host := decide.Host{Host: f.Host}
	if f.Manifest.Program() != "" {
		host.Live = decide.LiveLoads
	}
	return decider{f.Target, host, decide.NewPolicy(config, host)}
}

// config gives the part of the config that shapes the folder's files.
func (d decider) config() *resolver.Config {
	return d.policy.ForFiles(decide.Agent{IsLocal: d.target.Project != ""})
}

func (d decider) newFile(agent resolver.Agent) decide.Decision {
	facts := decide.Agent{Agent: agent, Standing: decide.Installed, IsLocal: d.target.Project != ""}
	return decide.Decide(facts, d.policy, d.host, decide.NewFile{})
}

// file decides for an agent that a sync covers. A hand-written one is taken to be adopted by the adopter.
func (d decider) file(agent Installed, by entry.Adopter) decide.Decision {
	facts := inventory.FactsOfFile(agent, d.target)
	if agent.Origin == HandWritten {
		facts.Standing = inventory.StandingOf(by)
	}
	return decide.Decide(facts, d.policy, d.host, decide.File{})
}
