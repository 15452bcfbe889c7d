package entry

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const currentFormat = 3

// A Manifest is what we last wrote into one folder. Each path is slash-separated, and lies within the folder.
type Manifest struct {
	Format int              `json:"format"`
	Host   resolver.Runtime `json:"host"`
	Selection
	// Folders are those that were made for an entry, and that go with it if they are empty.
	Folders []string `json:"folders,omitempty"`

	Agents    map[string]AgentFile     `json:"agents,omitempty"`
	Adoptions []Adoption               `json:"adoptions,omitempty"`
	Lists     map[string]Items         `json:"lists,omitempty"`
	Extension map[string]ExtensionFile `json:"extension,omitempty"`
}

// A Selection is the remembered choice of templates. A folder with no install has no sources.
type Selection struct {
	Sources     []Source `json:"sources,omitempty"`
	SkipInvalid bool     `json:"skip_invalid,omitempty"`
}

// A Source is one place of templates, and what is taken from it.
type Source struct {
	// Name is a git URL, the built-in source's name, or a path, which in a local install is relative to the project.
	Name   string `json:"source"`
	Commit string `json:"commit,omitempty"`
	// Agents has the names and globs that were added, and Removed the names that were taken out again.
	Agents  []string `json:"agents,omitempty"`
	Removed []string `json:"removed,omitempty"`
	// Only and Exclude are the flags of those names.
	Only    []string `json:"only,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// NewManifest gives the manifest of a folder in which nothing is ours.
func NewManifest(h *host.Host) Manifest { return Manifest{Host: h.ID}.Clone() }

// Clone gives a copy whose entries can be changed.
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

// Paths gives the path of every entry, in no order.
func (m Manifest) Paths() []string {
	paths := slices.Collect(maps.Keys(m.Agents))
	paths = slices.AppendSeq(paths, maps.Keys(m.Lists))
	paths = slices.AppendSeq(paths, maps.Keys(m.Extension))
	for _, adoption := range m.Adoptions {
		paths = append(paths, adoption.Path)
	}
	return paths
}

// Program gives the one that the folder's extension asks, or "" if live is off.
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

// Encode gives the manifest's file, or "" for a manifest with nothing to remember.
func (m Manifest) Encode() string {
	if len(m.Sources)+len(m.Folders)+len(m.Paths()) == 0 {
		return ""
	}
	m.Format = currentFormat
	m.Adoptions = slices.SortedStableFunc(slices.Values(m.Adoptions), func(a, b Adoption) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return text.IndentedJSON(m)
}

// Recover adds the entries of a pending manifest that its run got as far as writing, and says whether there were any.
// look gives what lies at a path.
func (m *Manifest) Recover(h *host.Host, pending Manifest, look func(path string) File) bool {
	away := func(adoption Adoption) bool { return len(adoption.Keys) > 0 && !look(adoption.Path).exists() }
	before := m.Encode()
	for path, next := range pending.Agents {
		if m.Agents[path] != next && next.IsApplied(look(path).Content) {
			m.Agents[path] = next
		}
	}
	for path, next := range pending.Extension {
		if next.IsApplied(look(path).Content) {
			m.Extension[path] = next
		}
	}
	for path, next := range pending.Lists {
		if file := look(path); next.IsApplied(m.Lists[path], string(file.Content)) || next.Program != "" && file.exists() {
			m.Lists[path] = next
		}
	}
	for _, next := range pending.Adoptions {
		file, err := h.Read(string(look(next.Path).Content))
		if err == nil && next.IsApplied(h, file) || away(next) {
			m.recoverAdoption(pending, next)
		}
	}
	if m.Encode() != before && len(m.Sources) == 0 {
		m.Selection = pending.Selection
	}
	for _, made := range pending.Folders {
		if !slices.Contains(m.Folders, made) {
			m.Folders = append(m.Folders, made)
		}
	}
	return m.Encode() != before
}

// recoverAdoption puts next in the place of the entries for its agent that the pending manifest no longer has.
func (m *Manifest) recoverAdoption(pending Manifest, next Adoption) {
	m.Adoptions = slices.DeleteFunc(m.Adoptions, func(last Adoption) bool {
		isLast := func(other Adoption) bool { return reflect.DeepEqual(other, last) }
		isReplaced := last.Agent == next.Agent && !slices.ContainsFunc(pending.Adoptions, isLast)
		return isReplaced || isLast(next)
	})
	m.Adoptions = append(m.Adoptions, next)
}

// Spare gives the entries that no install could make again: what stood in other people's files before our edits.
func (m Manifest) Spare() Manifest {
	return Manifest{Host: m.Host, Folders: m.Folders, Adoptions: m.Adoptions, Lists: m.Lists, Extension: m.Extension}
}
