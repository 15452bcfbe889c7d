package host

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
)

// A Stage is a sanitized copy of the user's setup, against which `verify` runs a host. It has the same folder structure
// as the original, but below a temporary folder. No file is copied as it is: each is decoded and then rebuilt from the
// allowed keys alone, so that no secret or command gets through.
//
// The caller fills in the inputs and calls Build, which collects the outputs in memory. The methods take paths on the
// user's machine, and not paths on the stage.
type Stage struct {
	// Inputs.

	Surroundings
	// Start is the folder that the host starts in, on the user's machine.
	Start string
	// Root is the temporary folder that will contain the stage.
	Root string
	// AssumeTrust reports whether to stage the project as if the user had trusted it.
	AssumeTrust bool
	// HasSkills reports whether to stage skills too. It needs Host.StageSkills.
	HasSkills bool
	// IsLink reports whether a path is a symbolic link.
	IsLink func(path string) bool

	// Outputs.

	// Files maps the path of each staged file, which starts with Root, to its content.
	Files map[string]string
	// Links is true for each path in Files that must be created as a symbolic link.
	Links map[string]bool
	// Env has the staged environment entries, as NAME=value.
	Env []string
	// Inline is a sanitized setting that has to be given to the host when it starts, and not in a file. Host.Stage sets
	// it, and Probe.Command receives it.
	Inline string
	// LeftOut maps the original path of each agent file to the keys that were left out of its copy.
	LeftOut map[string][]string

	host *Host
}

// Build fills in the outputs. It stages the start folder, the repository and the variables that move the global folder,
// and then lets the host stage its own files.
func (s *Stage) Build(host *Host) {
	s.host = host
	s.Files = map[string]string{}
	s.Links = map[string]bool{}
	s.LeftOut = map[string][]string{}
	s.Write(filepath.Join(s.Start, ".keep"), "")
	s.addRepository()
	for _, name := range host.DirVars() {
		s.PathVariable(name)
	}
	// The global folder can also be moved by a flag of ours, which the host would not know about.
	if host.GlobalDir(s.Home, s.Getenv) != s.GlobalDir {
		s.Env = append(s.Env, host.EnvForGlobalDir(s.StagedPath(s.GlobalDir))...)
	}
	host.Stage(s)
	if s.HasSkills {
		host.StageSkills(s)
	}
}

// StagedPath returns the path on the stage that corresponds to a path on the user's machine. It is always below Root.
func (s *Stage) StagedPath(path string) string {
	if within, err := filepath.Rel(s.Home, path); err == nil && filepath.IsLocal(within) {
		return filepath.Join(s.Root, "home", within)
	}
	// A rooted path loses any leading .., so the result cannot escape from Root. Join never starts it with two
	// separators, which Windows would read as a server's name.
	below := filepath.Join(string(filepath.Separator), strings.TrimPrefix(path, filepath.VolumeName(path)))
	return filepath.Join(s.Root, "disk", below)
}

// Write stages a file with this content. The content is not sanitized, so it must not come from the user's files.
func (s *Stage) Write(path, content string) { s.Files[s.StagedPath(path)] = content }

// addRepository stages just enough of git's files for a host to find the repository's root and its main checkout.
func (s *Stage) addRepository() {
	const head = "ref: refs/heads/main\n"
	repository, found := FindRepository(s.Start, s.ReadFile)
	if !found {
		return
	}
	gitDir := filepath.Join(repository.Main, ".git")
	s.Write(filepath.Join(gitDir, "HEAD"), head)
	s.Write(filepath.Join(gitDir, "objects", ".keep"), "")
	s.Write(filepath.Join(gitDir, "refs", ".keep"), "")
	if repository.Root == repository.Main {
		return
	}
	gitFile := filepath.Join(repository.Root, ".git")
	worktreeDir := filepath.Join(gitDir, "worktrees", "staged")
	s.Write(gitFile, "gitdir: "+s.StagedPath(worktreeDir)+"\n")
	s.Write(filepath.Join(worktreeDir, "HEAD"), head)
	s.Write(filepath.Join(worktreeDir, "commondir"), "../..\n")
	s.Write(filepath.Join(worktreeDir, "gitdir"), s.StagedPath(gitFile)+"\n")
}

// Bases returns every folder that might contain a host's files: the start folder and its ancestors, the home folder,
// and their counterparts in the main checkout. It includes folders that we believe the host ignores, so that verify can
// test that belief.
func (s *Stage) Bases() []string {
	bases := append(slices.Clone(s.Upward), s.Home)
	for _, folder := range InTheMainCheckout(s.Surroundings) {
		if !slices.Contains(bases, folder) {
			bases = append(bases, folder)
		}
	}
	return bases
}

// Folders returns the host's global folder, and then each existing folder with one of these names in one of the Bases.
func (s *Stage) Folders(names ...string) []string {
	folders := []string{s.GlobalDir}
	for _, base := range s.Bases() {
		for _, name := range names {
			if dir := filepath.Join(base, name); dir != s.GlobalDir && s.ReadDirNames(dir) != nil {
				folders = append(folders, dir)
			}
		}
	}
	return folders
}

// Agents stages the agent file at path or, if path is a folder, all the agent files below it.
func (s *Stage) Agents(path string) { s.agentsWithin(path, 0) }

func (s *Stage) agentsWithin(path string, depth int) {
	// Symbolic links can form a cycle, so the walk needs limits.
	const (
		maxDepth = 8
		maxFiles = 200_000
	)
	if strings.HasSuffix(path, s.host.Layout.Extension) {
		s.Agent(path)
		return
	}
	names := s.ReadDirNames(path)
	if names == nil || depth > maxDepth || len(s.Files) > maxFiles {
		return
	}
	s.Write(filepath.Join(path, ".keep"), "")
	for _, name := range names {
		s.agentsWithin(filepath.Join(path, name), depth+1)
	}
}

// Agent stages one agent file, if it can be read. A file that cannot be decoded is replaced by one that no host can
// decode either.
func (s *Stage) Agent(path string) {
	content := s.ReadFile(path)
	if content == nil {
		return
	}
	sanitized, leftOut, err := s.host.SafeCopy(string(content))
	if err != nil {
		sanitized = "This is no agent.\n"
	}
	s.Write(path, sanitized)
	s.LeftOut[path] = leftOut
	s.Links[s.StagedPath(path)] = s.IsLink(path)
}

// JSON stages the allowed keys of a JSON file. A host may reject a file for a syntax error, a comment or a trailing
// comma, so the copy has each of those if the original does.
//
// If amend is not nil, it is called with the decoded original and the allowed part, and may add values to the latter.
// Those values are not sanitized.
func (s *Stage) JSON(path string, allowed sieve.Keys, amend func(original, kept sieve.Object)) {
	content := s.ReadFile(path)
	original := DecodeSettings[sieve.Object](content)
	if original == nil {
		if len(bytes.TrimSpace(content)) > 0 {
			s.Write(path, "{broken")
		}
		return
	}
	kept := allowed.Keep(original)
	if amend != nil {
		amend(original, kept)
	}
	staged := string(text.JSON(kept))
	hasTrailingComma := text.Dialect{Comments: true}.Check(string(content)) != nil
	hasComment := text.Dialect{TrailingCommas: true}.Check(string(content)) != nil
	if hasTrailingComma && len(kept) > 0 {
		staged = strings.TrimSuffix(staged, "}") + ",}"
	}
	if hasComment {
		staged = "// a comment\n" + staged
	}
	s.Write(path, staged)
}

// Variables stages each of these environment variables that is set. A value that is not a plain word is masked.
func (s *Stage) Variables(names ...string) {
	for _, name := range names {
		if value := s.Getenv(name); value != "" {
			s.Env = append(s.Env, name+"="+sieve.Word(value))
		}
	}
}

// PathVariable stages an environment variable whose value is a path, so that it points into the stage. It returns the
// path on the user's machine, or "" if the variable is not set.
func (s *Stage) PathVariable(name string) string {
	if s.Getenv(name) == "" {
		return ""
	}
	path := ResolvePath(s.Start, s.Getenv(name))
	s.Env = append(s.Env, name+"="+s.StagedPath(path))
	return path
}
