package entry

import (
	"cmp"
	"maps"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const (
	// plainFormat is the format of a manifest that has no path relative to the home folder.
	plainFormat = 3
	// currentFormat is the same as plainFormat, except that a path may start with homePrefix.
	currentFormat = 4
)

// A Manifest records what we last wrote in one host's folder. Each path is slash-separated and relative to that folder.
type Manifest struct {
	Format int              `json:"format"`
	Host   resolver.Runtime `json:"host"`
	Selection
	// Folders lists the folders that we created for an entry. They are removed with the entry if they are then empty.
	Folders []string `json:"folders,omitempty"`

	Agents    map[string]AgentFile     `json:"agents,omitempty"`
	Adoptions []Adoption               `json:"adoptions,omitempty"`
	Lists     map[string]Items         `json:"lists,omitempty"`
	Extension map[string]ExtensionFile `json:"extension,omitempty"`

	// home is the folder that paths are stored relative to, or "". See WithHome.
	home string
}

// A Selection records which templates were chosen. It has no sources if install has not been run for the folder.
type Selection struct {
	Sources     []Source `json:"sources,omitempty"`
	SkipInvalid bool     `json:"skip_invalid,omitempty"`
}

// A Source is a location of templates, and the choice of which agents to install from it.
type Source struct {
	// Name is a git URL, the name of the built-in source, or a path. In a local install a path is relative to the
	// project.
	Name string `json:"source"`
	// Commit is the commit that a git source is pinned to.
	Commit string `json:"commit,omitempty"`
	// Folder is the hidden folder that the agents are taken from, if the source had no others when it was added.
	Folder string `json:"folder,omitempty"`
	// Agents lists the names and globs that were given to the add command.
	Agents []string `json:"agents,omitempty"`
	// Removed lists the names that were given to the remove command.
	Removed []string `json:"removed,omitempty"`
	// Only and Exclude are the values of --only and --exclude.
	Only    []string `json:"only,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// NewManifest returns an empty manifest for the host.
func NewManifest(h *host.Host) Manifest { return Manifest{Host: h.ID}.Clone() }

// Clone returns a copy in which entries can be added, replaced and removed without affecting m. Its maps are never nil.
func (m Manifest) Clone() Manifest {
	m.Folders = slices.Clone(m.Folders)
	m.Agents = cloneMap(m.Agents)
	m.Adoptions = slices.Clone(m.Adoptions)
	m.Lists = cloneMap(m.Lists)
	m.Extension = cloneMap(m.Extension)
	return m
}

func cloneMap[T any](entries map[string]T) map[string]T {
	if entries == nil {
		return map[string]T{}
	}
	return maps.Clone(entries)
}

// Paths returns the path of every entry, in no particular order.
func (m Manifest) Paths() []string {
	paths := slices.Collect(maps.Keys(m.Agents))
	paths = slices.AppendSeq(paths, maps.Keys(m.Lists))
	paths = slices.AppendSeq(paths, maps.Keys(m.Extension))
	for _, adoption := range m.Adoptions {
		paths = append(paths, adoption.Path)
	}
	return paths
}

// Program returns the path of the executable that the folder's extension calls, or "" if live is off. If the entries
// disagree, it returns the path that sorts last, so that the result does not depend on map order.
func (m Manifest) Program() string {
	program := ""
	for _, file := range m.Extension {
		program = max(program, file.Program)
	}
	for _, list := range m.Lists {
		program = max(program, list.Program)
	}
	return program
}

// Encode returns the content of the manifest file, or "" if there is nothing to record.
func (m Manifest) Encode() string {
	if len(m.Sources)+len(m.Folders)+len(m.Paths()) == 0 {
		return ""
	}
	m = m.relativeToHome()
	m.Adoptions = slices.SortedStableFunc(slices.Values(m.Adoptions), func(a, b Adoption) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return text.IndentedJSON(m)
}

// Spare returns the part of the manifest that is worth a second copy, because install could not rebuild it if the
// manifest were lost. Above all, that is what other people's files contained before we edited them.
func (m Manifest) Spare() Manifest {
	m.Selection = Selection{}
	m.Agents = nil
	return m
}
