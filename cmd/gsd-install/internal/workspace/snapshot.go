package workspace

import (
	"slices"

	"github.com/spf13/afero"

	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
)

// Snapshot gives what the host would load from the working folder, as it was when that was first asked.
func (w *Workspace) Snapshot(h *host.Host) *inventory.Snapshot {
	if w.snapshots[h.ID] == nil {
		w.snapshots[h.ID] = w.readHost(h)
	}
	return w.snapshots[h.ID]
}

func (w *Workspace) readHost(h *host.Host) *inventory.Snapshot {
	snapshot := inventory.NewSnapshot(w.Disk, h, w.surroundings(h))
	isGivenFolder := w.Options.ConfigDir != "" && w.Options.Local && h.HasFiles()
	if target, err := w.Target(h, Local); err == nil && isGivenFolder {
		snapshot = snapshot.With(target)
	}
	for _, err := range snapshot.Errors {
		w.Warn(err.Error())
	}
	return snapshot
}

func (w *Workspace) surroundings(h *host.Host) host.Surroundings {
	global, err := w.Target(h, Global)
	if err != nil || w.Options.Local {
		global, _ = w.UsualTarget(h, Global)
	}
	s := host.Surroundings{
		GlobalDir: global.Dir,
		Home:      w.Home,
		Project:   w.Project,
		ReadFile:  w.ReadFile,
		Names:     w.namesIn,
	}
	s.Getenv = func(name string) string {
		if slices.Contains(h.DirVars(), name) {
			return w.DirFromEnv(name)
		}
		return w.Getenv(name)
	}
	if s.Upward = w.upward(w.Cwd); w.Options.ProjectDir != "" && !slices.Contains(s.Upward, w.Project) {
		s.Upward = w.upward(w.Project)
	}
	if w.Project != "" {
		s.RealProject = w.Disk.RealPath(w.Project)
	}
	for _, pattern := range h.ManagedGlobs {
		files, _ := afero.Glob(w.Disk.Fs, pattern) // the patterns are ours, and valid
		s.ManagedFiles = append(s.ManagedFiles, files...)
	}
	return s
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
