package claude

import (
	"path/filepath"
	"runtime"
	"slices"

	"gsd-install/hosts/host"
)

// managedDir is the administrator's folder.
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

// layersOf gives the places that may have a folder of agents, skills or commands, the strongest first.
func layersOf(s host.Surroundings, folder string) []host.Layer {
	projects := host.UpToTheRepository(s)
	repository, found := host.RepositoryOf(s)
	if found && repository.Main != repository.Root && s.Names(filepath.Join(repository.Root, Dir, folder)) == nil {
		projects = append(slices.Clip(projects), repository.Main) // a worktree whose root has none gets its main checkout's
	}
	return slices.Concat(
		[]host.Layer{{Dir: filepath.Join(managedDir(), Dir), IsForeign: true}},
		host.LayersIn(projects, Dir),
		[]host.Layer{{Dir: s.GlobalDir}},
	)
}

// An owner is whose a settings file is.
type owner int

const (
	administrator owner = iota
	project
	user
)

type settingsPlace struct {
	path  string
	owner owner
}

func (p settingsPlace) isLocal() bool { return filepath.Base(p.path) == "settings.local.json" }

// settingsPlaces gives the settings files, the strongest first.
func settingsPlaces(s host.Surroundings) []settingsPlace {
	var places []settingsPlace
	for _, path := range slices.Backward(s.ManagedFiles) {
		places = append(places, settingsPlace{path, administrator})
	}
	if repository, found := host.RepositoryOf(s); found && repository.Main != s.Upward[0] {
		places = append(places, settingsPlace{filepath.Join(repository.Main, Dir, "settings.local.json"), project})
	}
	for _, start := range host.StartOf(s) {
		places = append(places,
			settingsPlace{filepath.Join(start, Dir, "settings.local.json"), project},
			settingsPlace{filepath.Join(start, Dir, "settings.json"), project},
		)
	}
	return append(places, settingsPlace{filepath.Join(s.GlobalDir, "settings.json"), user})
}

// stateFile is Claude Code's own record, whose env counts below every settings file's.
func stateFile(s host.Surroundings) string {
	if s.GlobalDir == filepath.Join(s.Home, Dir) && s.Getenv(dirVar) == "" {
		return filepath.Join(s.Home, ".claude.json")
	}
	return filepath.Join(s.GlobalDir, ".claude.json")
}
