package inventory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

// pluginAgents returns the agents of a plugin, sorted by path.
func (s *Snapshot) pluginAgents(plugin host.Plugin) []HostAgent {
	var agents []HostAgent
	for _, place := range plugin.Agents {
		dir, files := s.pluginFiles(plugin, place)
		for _, relative := range files {
			if agent, loads := s.pluginAgent(plugin, dir, relative); loads {
				agents = append(agents, agent)
			}
		}
	}
	// A plugin can list a file twice, for example by itself and through its folder.
	slices.SortStableFunc(agents, func(a, b HostAgent) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(agents, func(a, b HostAgent) bool { return a.Path == b.Path })
}

// pluginFiles returns the agent files for one entry of plugin.Agents, which names a folder or a single file. The files
// are sorted, and relative to dir.
func (s *Snapshot) pluginFiles(plugin host.Plugin, place string) (dir string, files []string) {
	location := filepath.Join(plugin.Dir, place)
	if s.disk.IsDir(location) {
		subfolders := !plugin.ByFileName && !plugin.KeepsNames
		files, _ = FilesBelow(s.disk, location, ".md", subfolders) // the host cannot load what cannot be listed
		slices.Sort(files)
		return location, files
	}
	if s.disk.Exists(location) {
		return filepath.Dir(location), []string{filepath.Base(location)}
	}
	return "", nil
}

// pluginAgent reads one agent file of a plugin, and reports whether the host takes it as an agent.
func (s *Snapshot) pluginAgent(plugin host.Plugin, dir, relative string) (agent HostAgent, loads bool) {
	location := filepath.Join(dir, filepath.FromSlash(relative))
	content, err := s.disk.ReadFile(location)
	file, _ := s.Host.Read(content) // a plugin's agent needs no header
	bare := strings.TrimSuffix(strings.TrimSuffix(path.Base(relative), ".md"), ".agent")
	if !plugin.ByFileName {
		bare = cmp.Or(file.Name, bare)
	}
	folders, _ := path.Split(relative)
	name := plugin.Name + ":" + strings.ReplaceAll(folders, "/", ":") + bare
	if plugin.KeepsNames {
		name = bare
	}
	agent = newAgentOutsideFolders(s.Host, Plugin, name, location, file.Detached())
	agent.Spec.BareName = bare
	agent.Spec.FileName = ""
	agent.Relative = relative
	agent.Problem = err
	agent.layer = len(s.layers)
	if plugin.KeepsNames {
		_, agent.Rejection = s.Host.NameOf(file, relative)
	}
	if plugin.Local {
		agent.Target.Project = s.Surroundings.Project
	}
	return agent, file.Described || !plugin.ByFileName
}
