package host

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/internal/sieve"
	"gsd-install/internal/text"
)

// A Stage is the user's setup, rebuilt in its own shape below a throwaway folder. Nothing is copied: each file is
// made anew from decoded values under allowed keys.
type Stage struct {
	Surroundings
	// Trusts says that the project is to be staged as if the user had trusted it.
	Trusts bool
	// HasSkills says that skills are to be staged too.
	HasSkills bool
	// Start is the folder that the host starts in, and Root the throwaway one.
	Start, Root string
	IsLink      func(path string) bool

	// Files has each staged file, and Links those that are to be links, by their paths below Root.
	Files map[string]string
	Links map[string]bool
	Env   []string
	// Inline is for ProbeRun.
	Inline string
	// LeftOut has the keys that each agent's stand-in lacks, by the user's path.
	LeftOut map[string][]string

	host *Host
}

// Build stages the repository, and whatever the host finds.
func (s *Stage) Build(host *Host) {
	s.host = host
	s.Files = map[string]string{}
	s.Links = map[string]bool{}
	s.LeftOut = map[string][]string{}
	s.Write(filepath.Join(s.Start, ".keep"), "")
	s.repository()
	for _, name := range host.DirVars() {
		s.PathVariable(name)
	}
	if host.GlobalDir(s.Home, s.Getenv) != s.GlobalDir {
		s.Env = append(s.Env, host.PointTo(s.Place(s.GlobalDir))...)
	}
	host.Stage(s)
	if s.HasSkills {
		host.StageSkills(s)
	}
}

// Place gives where a path of the user's lies on the stage.
func (s *Stage) Place(path string) string {
	if within, err := filepath.Rel(s.Home, path); err == nil && filepath.IsLocal(within) {
		return filepath.Join(s.Root, "home", within)
	}
	// Cleaned from a root, no path can lead out.
	below := filepath.Clean(string(filepath.Separator) + strings.TrimPrefix(path, filepath.VolumeName(path)))
	return filepath.Join(s.Root, "disk", below)
}

// Write stages text of our own at a path of the user's.
func (s *Stage) Write(path, content string) { s.Files[s.Place(path)] = content }

// repository stages just enough of git's folders for a host to find the root and the main checkout.
func (s *Stage) repository() {
	const head = "ref: refs/heads/main\n"
	repository, found := FindRepository(s.Start, s.ReadFile)
	if !found {
		return
	}
	gitDir := filepath.Join(repository.Main, ".git")
	for name, content := range map[string]string{"HEAD": head, "objects/.keep": "", "refs/.keep": ""} {
		s.Write(filepath.Join(gitDir, name), content)
	}
	if repository.Root == repository.Main {
		return
	}
	pointer, own := filepath.Join(repository.Root, ".git"), filepath.Join(gitDir, "worktrees", "staged")
	s.Write(pointer, "gitdir: "+s.Place(own)+"\n")
	for name, content := range map[string]string{"HEAD": head, "commondir": "../..\n", "gitdir": s.Place(pointer) + "\n"} {
		s.Write(filepath.Join(own, name), content)
	}
}

// Bases gives every folder that could hold something of a host's, whether or not the host looks there.
func (s *Stage) Bases() []string {
	bases := append(slices.Clone(s.Upward), s.Home)
	for _, folder := range InTheMainCheckout(s.Surroundings) {
		if !slices.Contains(bases, folder) {
			bases = append(bases, folder)
		}
	}
	return bases
}

// Folders gives the host's global folder, and each of these names in a base that exists.
func (s *Stage) Folders(names ...string) []string {
	folders := []string{s.GlobalDir}
	for _, base := range s.Bases() {
		for _, name := range names {
			if dir := filepath.Join(base, name); dir != s.GlobalDir && s.Names(dir) != nil {
				folders = append(folders, dir)
			}
		}
	}
	return folders
}

// Agents stages the agent file at the path, or all that lie below it.
func (s *Stage) Agents(path string) { s.agentsWithin(path, 0) }

func (s *Stage) agentsWithin(path string, depth int) {
	const deepest, mostFiles = 8, 200_000 // a link can lead in a circle
	if strings.HasSuffix(path, s.host.Layout.Extension) {
		s.Agent(path)
		return
	}
	names := s.Names(path)
	if names == nil || depth > deepest || len(s.Files) > mostFiles {
		return
	}
	s.Write(filepath.Join(path, ".keep"), "")
	for _, name := range names {
		s.agentsWithin(filepath.Join(path, name), depth+1)
	}
}

// Agent stages one file. One that cannot be decoded gets a stand-in that no host can decode either.
func (s *Stage) Agent(path string) {
	content := s.ReadFile(path)
	if content == nil {
		return
	}
	standIn, leftOut, err := s.host.SafeCopy(string(content))
	if err != nil {
		standIn = "This is no agent.\n"
	}
	s.Write(path, standIn)
	s.LeftOut[path] = leftOut
	s.Links[s.Place(path)] = s.IsLink(path)
}

// JSON stages the allowed keys of a file, with the faults for which a host may reject it. amend, which may be nil, can
// add values of its own making.
func (s *Stage) JSON(path string, allowed sieve.Keys, amend func(theirs, kept sieve.Object)) {
	content := s.ReadFile(path)
	theirs := DecodeSettings[sieve.Object](content)
	if theirs == nil {
		if len(bytes.TrimSpace(content)) > 0 {
			s.Write(path, "{broken")
		}
		return
	}
	kept := allowed.Keep(theirs)
	if amend != nil {
		amend(theirs, kept)
	}
	staged := string(text.JSON(kept))
	if len(kept) > 0 && (text.Dialect{Comments: true}).Check(string(content)) != nil {
		staged = strings.TrimSuffix(staged, "}") + ",}"
	}
	if (text.Dialect{TrailingCommas: true}).Check(string(content)) != nil {
		staged = "// a comment\n" + staged
	}
	s.Write(path, staged)
}

// Variables stages those that are set, as words.
func (s *Stage) Variables(names ...string) {
	for _, name := range names {
		if value := s.Getenv(name); value != "" {
			s.Env = append(s.Env, name+"="+sieve.Word(value))
		}
	}
}

// PathVariable stages a variable that holds a path, and gives the user's path, or "".
func (s *Stage) PathVariable(name string) string {
	if s.Getenv(name) == "" {
		return ""
	}
	path := PathFrom(s.Start, s.Getenv(name))
	s.Env = append(s.Env, name+"="+s.Place(path))
	return path
}
