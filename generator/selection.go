package generator

import (
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Selection chooses templates. What it leaves nil is taken from the manifest.
type Selection struct {
	Templates   []string // absolute folders or files, git URLs, or templates.BuiltinName
	Exclude     []string
	Only        []string
	SkipInvalid *bool
	// Update moves each git URL from its pinned commit to the newest of its ref.
	Update bool
	// NoDefault gives no built-in agents to a folder whose manifest has no install.
	NoDefault bool
	Git       git.Client
	// Change is nil but for add and remove.
	Change *Change
	// Peers are the scope's folders that have an install. One that has none gets the sources of the first.
	Peers []inventory.Target
}

// replaced gives the globs in force. An empty one is how a user clears the list.
func replaced(remembered, given []string) []string {
	if given == nil {
		return remembered
	}
	return slices.DeleteFunc(slices.Clone(given), func(glob string) bool { return glob == "" })
}

// A Change adds to the remembered sources, or takes from them. It writes no agent that it does not concern.
type Change struct {
	// Add is a source as in Templates, and Agents the names or globs to take from it. With none, all are taken.
	Add    string
	Agents []string
	// RemoveSources has remembered names, and RemoveAgents each source's agents by such a name.
	RemoveSources []string
	RemoveAgents  map[string][]string
}

// listFor gives the sources that the folder is to have. last has those that it, or else a peer, remembers.
func (s Selection) listFor(f *folder, last []entry.Source) ([]entry.Source, error) {
	var first entry.Source
	if len(last) > 0 {
		first = last[0]
	}
	list := slices.Clone(last)
	if len(s.Templates) > 0 || len(last) == 0 && s.Change == nil && (!s.NoDefault || len(f.Manifest.Paths()) == 0) {
		list = nil
		chosen := s.Templates
		if len(chosen) == 0 {
			chosen = []string{templates.BuiltinName}
		}
		for _, given := range chosen {
			name, err := f.sourceName(given)
			if err != nil {
				return nil, err
			}
			if indexOfSource(list, name) < 0 {
				list = append(list, entry.Source{Name: name, Only: first.Only, Exclude: first.Exclude})
			}
		}
	}
	for i := range list {
		list[i].Exclude = replaced(list[i].Exclude, s.Exclude)
		if list[i].Only = replaced(list[i].Only, s.Only); s.Only != nil {
			list[i].Agents = nil
			list[i].Removed = nil
		}
	}
	if s.Change == nil {
		return list, nil
	}
	return s.Change.applyTo(f, list)
}

func (c Change) applyTo(f *folder, list []entry.Source) ([]entry.Source, error) {
	list = slices.DeleteFunc(
		list,
		func(source entry.Source) bool { return slices.Contains(c.RemoveSources, source.Name) },
	)
	for i, source := range list {
		list[i].Removed = sortedSet(source.Removed, c.RemoveAgents[source.Name])
	}
	if c.Add == "" {
		return list, nil
	}
	name, err := f.sourceName(c.Add)
	at := indexOfSource(list, name)
	if at < 0 {
		return append(list, entry.Source{Name: name, Agents: sortedSet(c.Agents)}), err
	}
	known := &list[at]
	if len(c.Agents) == 0 {
		*known = entry.Source{Name: known.Name, Commit: known.Commit}
		return list, nil
	}
	if len(known.Agents)+len(known.Only) > 0 { // one that is taken whole stays so
		known.Agents = sortedSet(known.Agents, c.Agents)
	}
	known.Removed = slices.DeleteFunc(slices.Clone(known.Removed), func(removed string) bool {
		return slices.ContainsFunc(
			c.Agents,
			resolver.Agent{Name: removed, FileName: templates.FileName(removed)}.Matches,
		)
	})
	return list, nil
}

func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// sourceName gives the name that the folder's manifest is to have for a source.
func (f *folder) sourceName(given string) (string, error) {
	switch {
	case given == templates.BuiltinName:
		return given, nil
	case git.IsURL(given):
		location, err := git.Parse(given)
		return location.String(), err
	}
	return rememberedName(given, f.Project)
}

// indexOfSource takes a URL with .git for the same without.
func indexOfSource(list []entry.Source, name string) int {
	bare := func(name string) string { return strings.Replace(name+"#", ".git#", "#", 1) }
	return slices.IndexFunc(list, func(source entry.Source) bool {
		return source.Name == name || git.IsURL(name) && bare(source.Name) == bare(name)
	})
}
