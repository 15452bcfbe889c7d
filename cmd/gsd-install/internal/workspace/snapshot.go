package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"gsd-install/generator/inventory"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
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
	snapshot := w.GlobalListings.NewSnapshot(w.Disk, h, w.surroundings(h))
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
		Args:         w.Options.HostArgs,
		ReadFile:     w.ReadFile,
		Open:         w.Disk.OpenRegular,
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

// gatewayFinder returns the function for resolver.Inputs.Gateway. It reads a host's settings at most once, and is safe
// for concurrent use.
func (w *Workspace) gatewayFinder() func(resolver.Runtime) (exists, isProjects bool) {
	var mutex sync.Mutex
	found := map[resolver.Runtime]resolver.Source{}
	return func(id resolver.Runtime) (exists, isProjects bool) {
		mutex.Lock()
		defer mutex.Unlock()
		h := hosts.ForRuntime(id)
		setting, isKnown := found[id]
		if !isKnown {
			setting = h.Settings(w.surroundings(h)).Gateway
			found[id] = setting
		}
		isInProject := w.Project != "" && filepath.Dir(setting.File) == filepath.Join(w.Project, h.LocalDir)
		return setting.IsSet(), isInProject && !strings.Contains(filepath.Base(setting.File), ".local.")
	}
}
