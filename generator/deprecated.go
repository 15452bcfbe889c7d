package generator

import (
	"slices"

	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// The program no longer uses these names. They stay for library users.

type (
	// A View is a target's agent files, listed and not yet read.
	View = inventory.View
	// An Extension is the state of a target's spawn-time extension.
	Extension = inventory.Extension
)

// Look lists the target's agent files. With an error, the view still has all that could be listed.
func Look(disk Disk, target Target) (*View, error) { return inventory.Look(disk, target) }

// FilesBelow gives the slash-separated paths within dir that end in the extension.
func FilesBelow(disk Disk, dir, extension string, subfolders bool) ([]string, error) {
	return inventory.FilesBelow(disk, dir, extension, subfolders)
}

// AgentOfFile gives the agent of a file that we did not write, and that so stands for its own template.
func AgentOfFile(host *hosts.Host, name, path string, file hosts.File) resolver.Agent {
	return inventory.AgentOfFile(host, name, path, file)
}

// Manifests gives the files, by name, with which another folder's copies of the agents are known as these are.
func Manifests(host *hosts.Host, agents []Installed) map[string]string {
	return inventory.Manifests(host, agents)
}

// Survey reads the files in our manifest, those in gsd-core's, and hand-written
// ones whose file or agent name fits a glob in include.
func Survey(disk Disk, config *resolver.Config, target Target, include []string) ([]Installed, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return nil, err
	}
	agents, err := f.survey()
	agents = slices.DeleteFunc(agents, func(agent Installed) bool {
		return !agent.IsManaged() && !slices.ContainsFunc(include, agent.Fits)
	})
	policy := f.Policy(config, f.Manifest.Program() != "")
	for i := range agents {
		agents[i].Want = agents[i].Wanted(f.Host, policy)
		if parsed, err := f.Host.Read(agents[i].Content); err == nil {
			agents[i].File.Prompt = parsed.Prompt
		}
	}
	return agents, err
}
