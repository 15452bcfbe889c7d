package workspace

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/generator"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// An Agent is one row of the inventory: an agent that a host would load here, or a file that it would not.
type Agent struct {
	generator.Installed
	// Target is the folder that it lies in. For an agent with no file there, it has only the host and the scope.
	Target generator.Target

	plugin string
	// isRole says that a settings file defines it.
	isRole bool
	// rival is the agent of the same name that the host takes instead, and replacedBy the setting, if one made it so.
	rival      *Agent
	replacedBy resolver.Source
	// distrust says why the host loads nothing from its folder.
	distrust string
	// borrowedFrom names what gave File its effort, where the file itself has none.
	borrowedFrom string
}

// isLoaded says that the host reads the agent, though it may still prefer another.
func (a Agent) isLoaded() bool { return a.Problem == nil && a.Dropped == "" && a.distrust == "" }

// canBeAdopted says that the agent has a file of its own that we may set an effort in.
func (a Agent) canBeAdopted() bool {
	return a.Origin == generator.HandWritten && !a.isRole && !a.Target.Borrowed
}

// An inventory is every agent of one host. All questions about an agent by name come here.
type inventory struct {
	*Workspace
	host         *hosts.Host
	places       []generator.Target
	views        []*generator.View
	surroundings hosts.Surroundings
	settings     hosts.Settings
	// liveStatus, policies and byName are filled in when they are first needed.
	liveStatus *LiveStatus
	policies   map[generator.Target]*resolver.Config
	byName     map[string][]Agent
	unreadable error
}

// inventory lists the host's folders and reads its settings. It opens no agent yet.
func (w *Workspace) inventory(host *hosts.Host) *inventory {
	if known := w.inventories[host.ID]; known != nil {
		return known
	}
	v := &inventory{Workspace: w, host: host, places: w.placesOf(host), surroundings: w.surroundings(host)}
	v.policies = map[generator.Target]*resolver.Config{}
	v.byName = map[string][]Agent{}
	v.settings = host.Settings(v.surroundings)
	for _, target := range v.places {
		view, err := generator.Look(w.Disk, target)
		if err != nil {
			w.warn(err.Error())
			v.unreadable = err
		}
		v.views = append(v.views, view)
	}
	w.inventories[host.ID] = v
	return v
}

func (w *Workspace) surroundings(host *hosts.Host) hosts.Surroundings {
	global, err := w.target(host, Global)
	if err != nil || w.options.Local {
		global, _ = w.usualTarget(host, Global)
	}
	s := hosts.Surroundings{GlobalDir: global.Dir, Project: w.Project, Getenv: w.Getenv, ReadFile: w.readFile}
	if w.Project != "" {
		s.RealProject = store.Disk(w.Disk).Real(w.Project)
	}
	for _, pattern := range host.ManagedGlobs() {
		files, _ := afero.Glob(w.Disk.Fs, pattern) // the patterns are ours, and valid
		s.ManagedFiles = append(s.ManagedFiles, files...)
	}
	return s
}

// isAllOurs says that every agent file lies in one folder and is one that we wrote, so that no two can clash.
func (v *inventory) isAllOurs() bool {
	filled := slices.DeleteFunc(slices.Clone(v.views), (*generator.View).IsEmpty)
	return len(v.settings.Roles) == 0 && (len(filled) == 0 || len(filled) == 1 && filled[0].IsAllOurs())
}

// all reads every agent.
func (v *inventory) all() []Agent {
	return v.gather((*generator.View).All, func(string) bool { return true })
}

// names is all with little but each agent's names and place, and costs next to nothing for a file of ours.
func (v *inventory) names() []Agent {
	return v.gather((*generator.View).Names, func(string) bool { return true })
}

// named gives the agents of one name, the one that the host would run first. It reads only what that name needs.
func (v *inventory) named(name string) []Agent {
	if known, wasAsked := v.byName[name]; wasAsked {
		return known
	}
	agents := v.gather(
		func(view *generator.View) []generator.Installed { return view.Named(name) },
		func(plugin string) bool { return strings.HasPrefix(name, plugin+":") },
	)
	agents = slices.DeleteFunc(agents, func(agent Agent) bool { return !agent.IsNamed(name) })
	rank := func(agent Agent) int {
		switch {
		case !agent.isLoaded():
			return 3
		case agent.rival != nil:
			return 2
		case agent.Name != name:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(agents, func(a, b Agent) int { return rank(a) - rank(b) })
	v.byName[name] = agents
	return agents
}

// gather puts agents of every origin in the order in which they win, and settles the clashes.
func (v *inventory) gather(read func(*generator.View) []generator.Installed, wantsPlugin func(string) bool) []Agent {
	var agents []Agent
	for i, view := range v.views {
		files := read(view)
		agents = slices.Grow(agents, len(files))
		for _, file := range files {
			agent := Agent{Installed: file, Target: v.places[i]}
			if ScopeOf(agent.Target) == Local {
				agent.distrust = v.settings.Distrust
			}
			if !file.IsTwin() {
				agents = append(agents, agent)
			}
		}
	}
	for _, role := range v.settings.Roles {
		agents = v.withRole(agents, role)
	}
	for _, plugin := range v.settings.Plugins {
		if wantsPlugin(plugin.Name) {
			agents = append(agents, v.pluginAgents(plugin)...)
		}
	}
	agents = v.withBuiltIns(agents)
	v.settleClashes(agents)
	return agents
}

// withRole adds an agent that the settings define, in the place of any file of its name or behind it.
func (v *inventory) withRole(agents []Agent, role hosts.Role) []Agent {
	isRival := func(agent Agent) bool { return agent.Name == role.Name && agent.isLoaded() }
	isTheRolesFile := func(agent Agent) bool { return isRival(agent) && v.isSameFile(agent.Path, role.Path) }
	if slices.ContainsFunc(agents, isTheRolesFile) {
		return agents
	}
	file := hosts.File{Name: role.Name, Model: role.Model, Effort: role.Effort, HasEffort: role.Effort != ""}
	agent := v.agentElsewhere(generator.HandWritten, role.Name, role.Path, file)
	agent.isRole = true
	switch at := slices.IndexFunc(agents, isRival); {
	case at >= 0 && role.Replaces && !agents[at].isRole:
		agent.replacedBy = role.Source
		return slices.Insert(agents, at, agent)
	case at >= 0:
		agents[at].borrow(file, role.Source.String())
		return agents
	}
	return append(agents, agent)
}

// borrow fills in the model and the effort that the agent's own file lacks.
func (a *Agent) borrow(from hosts.File, source string) {
	a.File.Model = cmp.Or(a.File.Model, from.Model)
	if !a.File.HasEffort && from.HasEffort {
		a.File.Effort = from.Effort
		a.File.HasEffort = true
		a.borrowedFrom = source
	}
}

func (v *inventory) agentElsewhere(origin generator.Origin, name, path string, file hosts.File) Agent {
	return Agent{Target: generator.Target{Host: v.host}, Installed: generator.Installed{
		Agent:  generator.AgentOfFile(v.host, name, path, file),
		Name:   name,
		Origin: origin,
		Path:   path,
		File:   file,
	}}
}

func (v *inventory) pluginAgents(plugin hosts.Plugin) []Agent {
	var agents []Agent
	for _, place := range plugin.Agents {
		dir := filepath.Join(plugin.Dir, place)
		files := []string{filepath.Base(dir)}
		if v.isDir(dir) {
			files, _ = generator.FilesBelow(v.Disk, dir, ".md", !plugin.ByFileName) // what cannot be listed does not load
		} else if dir = filepath.Dir(dir); !v.exists(filepath.Join(dir, files[0])) {
			continue
		}
		slices.Sort(files)
		for _, relative := range files {
			if agent, loads := v.pluginAgent(plugin, dir, relative); loads {
				agents = append(agents, agent)
			}
		}
	}
	return agents
}

func (v *inventory) pluginAgent(plugin hosts.Plugin, dir, relative string) (agent Agent, loads bool) {
	location := filepath.Join(dir, filepath.FromSlash(relative))
	content, err := v.Disk.ReadFile(location)
	file, _ := v.host.Read(content) // a plugin's agent needs no header
	bare := strings.TrimSuffix(strings.TrimSuffix(path.Base(relative), ".md"), ".agent")
	if !plugin.ByFileName {
		bare = cmp.Or(file.Name, bare)
	}
	folders, _ := path.Split(relative)
	name := plugin.Name + ":" + strings.ReplaceAll(folders, "/", ":") + bare
	agent = v.agentElsewhere(generator.Plugin, name, location, file.Detached())
	agent.Agent.BareName = bare
	agent.Agent.FileName = ""
	agent.Relative = relative
	agent.Problem = err
	agent.plugin = plugin.Name
	if plugin.Local {
		agent.Target.Project = v.Project
	}
	return agent, file.Described || !plugin.ByFileName
}

// withBuiltIns adds those that no file stands in for. One whose name the host keeps for itself comes first.
func (v *inventory) withBuiltIns(agents []Agent) []Agent {
	for _, builtIn := range v.host.BuiltIn {
		agent := v.agentElsewhere(generator.BuiltIn, builtIn.Name, "", hosts.File{Model: builtIn.Model})
		switch {
		case v.host.Reserves(builtIn.Name):
			agents = slices.Insert(agents, 0, agent)
		case !slices.ContainsFunc(agents, func(other Agent) bool { return other.Name == builtIn.Name && other.isLoaded() }):
			agents = append(agents, agent)
		}
	}
	return agents
}

func (v *inventory) settleClashes(agents []Agent) {
	winners := make(map[string]int, len(agents))
	var losers []int
	type place struct {
		name   string
		target generator.Target
	}
	merged := map[place]bool{} // within one folder, a namesake is replaced whole
	for i, agent := range agents {
		here := place{agent.Name, agent.Target}
		switch first, isTaken := winners[agent.Name]; {
		case !agent.isLoaded():
		case !isTaken:
			winners[agent.Name] = i
			merged[here] = true
		default:
			losers = append(losers, i)
			if v.host.Layout.Merges && !merged[here] {
				merged[here] = true
				agents[first].borrow(agent.File, agent.Path)
			}
		}
	}
	for _, i := range losers {
		winner := agents[winners[agents[i].Name]]
		agents[i].rival = &winner
	}
}
