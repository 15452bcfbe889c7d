package host

import (
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/resolver"
)

// A Skill is a prompt that the user types as a command, or that the model calls.
type Skill struct {
	Name, Path string
	// Plugin names the one that it is of, and Project the folder that has it, if either does.
	Plugin, Project string
	File            File
	// ForksInto is the agent that runs it, or "" for a skill that runs in its caller's turn.
	ForksInto string
}

// A Layer is one place of agents: definitions in a settings file, a folder, or both, in that order.
type Layer struct {
	Definitions []Definition
	// Dir is a folder of the host's. Project is the folder that has it, unless it is the user's.
	Dir, Project string
	// IsForeign says that the folder is another host's or an administrator's, and is never written.
	IsForeign bool
	// Distrust says why the host loads nothing from here, if it loads nothing.
	Distrust string
}

// A Definition is an agent in a settings file.
type Definition struct {
	File   File
	Path   string
	Source resolver.Source
	// Yields says that it takes all its keys from a namesake in a weaker layer, if there is one.
	Yields bool
}

// LayersIn gives a layer for the folder of this name in each of the projects.
func LayersIn(projects []string, name string) []Layer {
	layers := make([]Layer, len(projects))
	for i, project := range projects {
		layers[i] = Layer{Dir: filepath.Join(project, name), Project: project}
	}
	return layers
}

// A Fallback is what an agent with no effort runs at: a Level, or else whatever it Follows.
type Fallback struct {
	Level   resolver.Effort
	Follows Follows
	// Source names what gave the level. IsSetting says that the user set that for all subagents.
	Source    resolver.Source
	IsSetting bool
}

// Follows says what stands in for a level that cannot be foretold.
type Follows string

// What an agent can follow.
const (
	TheSession    Follows = "session"
	ModelsDefault Follows = "model_default"
	Nothing       Follows = "nothing" // the model takes no effort
)

// DefaultOfModel is the Fallback of a model's own level, which is "" where that is not known.
func DefaultOfModel(level resolver.Effort) Fallback {
	return Fallback{Level: level, Follows: ModelsDefault, Source: resolver.Source{Kind: resolver.ModelDefault}}
}

// StartOf gives the folder that the host starts in, unless that is the home folder.
func StartOf(s Surroundings) []string { return s.Upward[:min(len(s.Upward), 1)] }

// RepositoryOf gives the repository that the host starts in.
func RepositoryOf(s Surroundings) (Repository, bool) {
	if len(s.Upward) == 0 {
		return Repository{}, false
	}
	repository, found := FindRepository(s.Upward[0], s.ReadFile)
	return repository, found && slices.Contains(s.Upward, repository.Root)
}

// UpToTheRepository gives the start folder and those above it, as far as its repository reaches, or else all of them.
func UpToTheRepository(s Surroundings) []string {
	if repository, found := RepositoryOf(s); found {
		return s.Upward[:slices.Index(s.Upward, repository.Root)+1]
	}
	return s.Upward
}

// InTheMainCheckout gives, for a start in a linked worktree, the main checkout's folders that match UpToTheRepository.
func InTheMainCheckout(s Surroundings) []string {
	repository, found := RepositoryOf(s)
	if !found || repository.Main == repository.Root {
		return nil
	}
	var folders []string
	for _, folder := range UpToTheRepository(s) {
		folders = append(folders, filepath.Join(repository.Main, strings.TrimPrefix(folder, repository.Root)))
	}
	return folders
}

// IsOn reads a variable that is a switch.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
