package workspace

import (
	"slices"

	"github.com/spf13/afero"

	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
)

// Snapshot returns what the host would load if it were started in the working folder. The result is cached until Apply
// writes files.
func (w *Workspace) Snapshot(h *host.Host) *inventory.Snapshot {
	if w.snapshots[h.ID] == nil {
		w.snapshots[h.ID] = w.readHost(h)
	}
	return w.snapshots[h.ID]
}

func (w *Workspace) readHost(h *host.Host) *inventory.Snapshot {
	snapshot := inventory.NewSnapshot(w.Disk, h, w.surroundings(h))
	hasLocalConfigDir := w.Options.ConfigDir != "" && w.Options.Local && h.HasFiles()
	if target, err := w.Target(h, Local); err == nil && hasLocalConfigDir {
		snapshot = snapshot.With(target)
	}
	for _, err := range snapshot.Errors {
		w.Warn(err.Error())
	}
	return snapshot
}

// surroundings returns the folders, variables and files that the host needs in order to find its agents and settings.
func (w *Workspace) surroundings(h *host.Host) host.Surroundings {
	global, err := w.Target(h, Global)
	if err != nil || w.Options.Local { // with --local, --config-dir replaces the project's folder instead
		global, _ = w.UsualTarget(h, Global)
	}
	s := host.Surroundings{
		GlobalDir:    global.Dir,
		Home:         w.Home,
		Project:      w.Project,
		ReadFile:     w.ReadFile,
		ReadDirNames: w.namesIn,
	}
	s.Getenv = func(name string) string {
		if slices.Contains(h.DirVars(), name) {
			return w.DirFromEnv(name)
		}
		return w.Getenv(name)
	}
	s.Upward = w.ancestors(w.Cwd)
	if w.Options.ProjectDir != "" && !slices.Contains(s.Upward, w.Project) {
		s.Upward = w.ancestors(w.Project)
	}
	if w.Project != "" {
		s.RealProject = w.Disk.RealPath(w.Project)
	}
	for _, pattern := range h.ManagedGlobs {
		files, _ := afero.Glob(w.Disk.Fs, pattern) // fails only for a malformed pattern, and these are built in
		s.ManagedFiles = append(s.ManagedFiles, files...)
	}
	return s
}

// namesIn returns the sorted names in a folder. It returns nil only if dir is not a folder.
func (w *Workspace) namesIn(dir string) []string {
	if !w.Disk.IsDir(dir) {
		return nil
	}
	names, _ := w.Disk.Names(dir) // a folder that we cannot list looks empty to the host too
	slices.Sort(names)
	return append([]string{}, names...)
}
