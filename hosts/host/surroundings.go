package host

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// Surroundings are a host's view of the user's machine: the folders that it would use, and functions that read files
// and variables. A host's code uses these in place of package os.
type Surroundings struct {
	// Home is the user's home folder.
	Home string
	// GlobalDir is the host's global folder.
	GlobalDir string
	// Project is the project's root folder. It is empty outside a project.
	Project string
	// RealProject is Project with its symbolic links resolved. It may be empty if that makes no difference.
	RealProject string
	// Local reports whether the command is about the project's agents, and not the global ones.
	Local bool
	// Upward lists the folder that the host starts in and then its ancestors, stopping before Home.
	Upward []string
	// ManagedFiles lists the settings files that an administrator has installed, from the weakest to the strongest.
	ManagedFiles []string
	// Args are the arguments that the host was started with. They are known only while its extension asks about a spawn.
	Args []string

	// Getenv returns the value of an environment variable.
	Getenv func(string) string
	// ReadFile returns a file's content, or nil if the file cannot be read.
	ReadFile func(path string) []byte
	// Open opens a regular file, for one that is too large to read whole.
	Open func(path string) (io.ReadSeekCloser, error)
	// ReadDirNames returns the sorted names in a folder, or nil if there is no such folder.
	ReadDirNames func(dir string) []string
}

// StartFolders returns a list of just the folder that the host starts in. The list is empty if that is the home folder.
func StartFolders(s Surroundings) []string {
	if len(s.Upward) == 0 {
		return s.Upward
	}
	return s.Upward[:1]
}

// RepositoryOf returns the git repository that the host starts in, and reports whether there is one. A repository
// whose root is not in s.Upward, such as one of the whole home folder, does not count.
func RepositoryOf(s Surroundings) (Repository, bool) {
	if len(s.Upward) == 0 {
		return Repository{}, false
	}
	repository, found := FindRepository(s.Upward[0], s.ReadFile)
	return repository, found && slices.Contains(s.Upward, repository.Root)
}

// UpToTheRepository returns the start folder and its ancestors, up to and including the repository's root. Outside a
// repository, it returns all of s.Upward.
func UpToTheRepository(s Surroundings) []string {
	repository, found := RepositoryOf(s)
	if !found {
		return s.Upward
	}
	root := slices.Index(s.Upward, repository.Root)
	return s.Upward[:root+1]
}

// InTheMainCheckout returns the folders of the main checkout that correspond to those of [UpToTheRepository]. It
// returns nil unless the host starts in a linked worktree.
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

// IsOn reports whether the value of an environment variable means "on".
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

// Setting returns value with its source: a key in a file.
func Setting[T any](value T, key, file string) resolver.Sourced[T] {
	return resolver.Sourced[T]{Value: value, Source: resolver.Source{Key: key, File: file}}
}

// DecodeSettings decodes JSON that may have comments and trailing commas. It returns the zero value if the content is
// not valid, and leaves a field at zero if its value has the wrong type.
func DecodeSettings[T any](content []byte) (settings T) {
	if text.AnyJSON().Check(string(content)) != nil {
		return settings
	}
	// hujson needs a line break after a final comment.
	standard, err := hujson.Standardize([]byte(text.TrimBOM(string(content)) + "\n"))
	if err == nil {
		_ = json.Unmarshal(standard, &settings) // Unmarshal still decodes the other fields after a type error
	}
	return settings
}
