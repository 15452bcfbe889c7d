package workspace

import (
	"slices"

	"github.com/spf13/afero"

	"gsd-install/generator"
	"gsd-install/generator/internal/inventory"
	"gsd-install/hosts"
	"gsd-install/internal/decide"
	"gsd-install/resolver"
)

// An Agent is one row of the inventory: an agent that a host would load here, or a file that it would not.
type Agent = inventory.Agent

// snapshot gives what the host would load from the working folder, as it was when that was first asked.
func (w *Workspace) snapshot(host *hosts.Host) *inventory.Snapshot {
	if w.snapshots[host.ID] == nil {
		w.snapshots[host.ID] = w.readHost(host)
	}
	return w.snapshots[host.ID]
}

func (w *Workspace) readHost(host *hosts.Host) *inventory.Snapshot {
	snapshot := inventory.Take(w.Disk, host, w.surroundings(host))
	isGivenFolder := w.options.ConfigDir != "" && w.options.Local && host.HasFiles()
	if target, err := w.target(host, Local); err == nil && isGivenFolder {
		snapshot = snapshot.With(target)
	}
	for _, err := range snapshot.Errors {
		w.warn(err.Error())
	}
	return snapshot
}

func (w *Workspace) surroundings(host *hosts.Host) hosts.Surroundings {
	global, err := w.target(host, Global)
	if err != nil || w.options.Local {
		global, _ = w.usualTarget(host, Global)
	}
	s := hosts.Surroundings{
		GlobalDir: global.Dir,
		Home:      w.Home,
		Project:   w.Project,
		ReadFile:  w.readFile,
		Names:     w.namesIn,
	}
	s.Getenv = func(name string) string {
		if slices.Contains(host.DirVars(), name) {
			return w.movedBy(name)
		}
		return w.Getenv(name)
	}
	if s.Upward = w.upward(w.Cwd); w.options.ProjectDir != "" && !slices.Contains(s.Upward, w.Project) {
		s.Upward = w.upward(w.Project)
	}
	if w.Project != "" {
		s.RealProject = w.Disk.Real(w.Project)
	}
	for _, pattern := range host.ManagedGlobs() {
		files, _ := afero.Glob(w.Disk.Fs, pattern) // the patterns are ours, and valid
		s.ManagedFiles = append(s.ManagedFiles, files...)
	}
	return s
}

// canBeAdopted says that the agent has a file of its own that we may set an effort in.
func canBeAdopted(agent Agent) bool {
	return agent.Origin == generator.HandWritten && inventory.Facts(agent).Standing != decide.OutOfReach
}

// A judge asks for the decisions on one host's agents.
type judge struct {
	*inventory.Snapshot
	setUp  decide.Host
	policy decide.Policy
}

func (w *Workspace) judgeFor(host *hosts.Host) judge { return w.judgeOf(w.snapshot(host)) }

func (w *Workspace) judgeOf(snapshot *inventory.Snapshot) judge {
	setUp := snapshot.AsSetUp()
	return judge{snapshot, setUp, decide.NewPolicy(w.Config, setUp)}
}

// asIfLive gives a judge for whom the extension runs.
func (j judge) asIfLive() judge {
	j.setUp.Live = decide.LiveLoads
	return j
}

func (j judge) decide(agent Agent, occasion decide.Occasion) decide.Decision {
	return decide.Decide(inventory.Facts(agent), j.policy, j.setUp, occasion)
}

func (w *Workspace) lentModels(target generator.Target) map[string]resolver.Model {
	if !target.Host.Layout.Merges {
		return nil
	}
	return w.snapshot(target.Host).Models()
}

// namesIn gives nil for what is no folder.
func (w *Workspace) namesIn(dir string) []string {
	if !w.Disk.IsDir(dir) {
		return nil
	}
	names, _ := w.Disk.Names(dir) // a host cannot list it either
	slices.Sort(names)
	return append([]string{}, names...)
}
