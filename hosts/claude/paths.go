package claude

import (
	"path/filepath"
	"runtime"
	"slices"

	"gsd-install/hosts/host"
)

// managedDir returns the folder in which an administrator puts settings for the whole machine.
func managedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	}
	return "/etc/claude-code"
}

func managedGlobs() []string {
	dir := managedDir()
	return []string{filepath.Join(dir, "managed-settings.json"), filepath.Join(dir, "managed-settings.d", "*.json")}
}

// layersOf returns the folders that may contain an agents, skills or commands folder, the strongest first.
func layersOf(s host.Surroundings, folder string) []host.Layer {
	projects := host.UpToTheRepository(s)
	repository, found := host.RepositoryOf(s)
	isWorktree := found && repository.Main != repository.Root
	if isWorktree && s.ReadDirNames(filepath.Join(repository.Root, Dir, folder)) == nil {
		// A worktree whose root lacks the folder uses the one in the main checkout.
		projects = append(slices.Clip(projects), repository.Main)
	}
	return slices.Concat(
		[]host.Layer{{Dir: filepath.Join(managedDir(), Dir), IsForeign: true}},
		host.LayersIn(projects, Dir),
		[]host.Layer{{Dir: s.GlobalDir}},
	)
}

// An owner is who a settings file belongs to.
type owner int

const (
	administrator owner = iota
	project
	user
)

// A settingsLocation is the path and the owner of a settings file, which need not exist.
type settingsLocation struct {
	path  string
	owner owner
}

func (p settingsLocation) isLocal() bool { return filepath.Base(p.path) == "settings.local.json" }

// settingsLocations returns the settings files that Claude Code reads, the strongest first.
func settingsLocations(s host.Surroundings) []settingsLocation {
	var locations []settingsLocation
	for _, path := range slices.Backward(s.ManagedFiles) {
		locations = append(locations, settingsLocation{path, administrator})
	}
	if repository, found := host.RepositoryOf(s); found && repository.Main != s.Upward[0] {
		locations = append(locations, settingsLocation{filepath.Join(repository.Main, Dir, "settings.local.json"), project})
	}
	for _, start := range host.StartFolders(s) {
		locations = append(locations,
			settingsLocation{filepath.Join(start, Dir, "settings.local.json"), project},
			settingsLocation{filepath.Join(start, Dir, "settings.json"), project},
		)
	}
	return append(locations, settingsLocation{filepath.Join(s.GlobalDir, "settings.json"), user})
}

// stateFile returns the path of .claude.json, in which Claude Code keeps its own state. The env key of that file is
// weaker than that of any settings file.
func stateFile(s host.Surroundings) string {
	if s.GlobalDir == filepath.Join(s.Home, Dir) && s.Getenv(dirVar) == "" {
		return filepath.Join(s.Home, ".claude.json")
	}
	return filepath.Join(s.GlobalDir, ".claude.json")
}
