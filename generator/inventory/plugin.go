package inventory

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts/host"
)

func (s *Snapshot) pluginAgents(plugin host.Plugin) []HostAgent {
	var agents []HostAgent
	for _, place := range plugin.Agents {
		dir := filepath.Join(plugin.Dir, place)
		files := []string{filepath.Base(dir)}
		if s.disk.IsDir(dir) {
			isNested := !plugin.ByFileName && !plugin.KeepsNames
			files, _ = FilesBelow(s.disk, dir, ".md", isNested) // what cannot be listed does not load
		} else if dir = filepath.Dir(dir); !s.disk.Exists(filepath.Join(dir, files[0])) {
			continue
		}
		slices.Sort(files)
		for _, relative := range files {
			if agent, loads := s.pluginAgent(plugin, dir, relative); loads {
				agents = append(agents, agent)
			}
		}
	}
	// Two of a plugin's places can hold one file.
	slices.SortStableFunc(agents, func(a, b HostAgent) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(agents, func(a, b HostAgent) bool { return a.Path == b.Path })
}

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
	agent = outsideFolders(s.Host, Plugin, name, location, file.Detached())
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
