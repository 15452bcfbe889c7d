package generator

import (
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Selection chooses the templates to install. If Templates, Exclude, Only or SkipInvalid is nil, the value recorded
// in the manifest is used.
type Selection struct {
	Templates   []string // absolute folders or files, git URLs, or templates.BuiltinName
	Exclude     []string
	Only        []string
	SkipInvalid *bool
	// Update fetches the newest commit of each git source, instead of using the pinned commit.
	Update bool
	// NoDefault stops a folder from getting the built-in agents or a peer's sources, if its manifest has entries but no
	// install. Such a folder has only adopted agents or the extension.
	NoDefault bool
	Git       git.Client
	// Change is set only by the add and remove commands.
	Change *Change
	// Peers are the folders in the same scope that have an install. A folder with no install gets the sources of the
	// first peer.
	Peers []inventory.Target
	// Guard, if it is not nil, is asked about each source on this machine that an install would copy from.
	Guard SourceGuard
}

// A SourceGuard keeps the user's private files from being copied into a project. Each method returns an error to
// refuse the install.
type SourceGuard interface {
	// AllowSource is called before the source at location is read for agentsDir. isTyped is whether the user named it.
	AllowSource(location, agentsDir string, isTyped bool) error
	// AllowTemplates is called with the templates to install from that source into agentsDir, and those of them that may
	// be links.
	AllowTemplates(location, agentsDir string, templates, links []string) error
}

// globsInForce returns the given globs, or the remembered ones if given is nil. It drops empty globs, so a user can
// clear the list by passing an empty one.
func globsInForce(remembered, given []string) []string {
	if given == nil {
		return remembered
	}
	return slices.DeleteFunc(slices.Clone(given), func(glob string) bool { return glob == "" })
}

// A Change adds sources or agents to the remembered selection, or removes them. No other agent is written.
type Change struct {
	// Add is the source to add, in the same form as an element of Selection.Templates, or "".
	Add string
	// Agents lists the names or globs of the agents to take from Add. If it is empty, all are taken.
	Agents []string
	// RemoveSources lists the sources to remove, by their names in the manifest.
	RemoveSources []string
	// RemoveAgents lists the agents to remove, keyed by the name of their source in the manifest.
	RemoveAgents map[string][]string
}

// sourcesFor returns the sources that the folder should have. last is the list that the folder or its peer remembers.
func (s Selection) sourcesFor(f *folder, last []entry.Source) ([]entry.Source, error) {
	replacements := s.Templates
	hasNoSources := len(s.Templates) == 0 && len(last) == 0 && s.Change == nil
	if hasNoSources && s.allowsDefaultSources(f) {
		replacements = []string{templates.BuiltinName}
	}
	list := slices.Clone(last)
	if len(replacements) > 0 {
		var err error
		list, err = f.replaceSources(last, replacements)
		if err != nil {
			return nil, err
		}
	}
	for i := range list {
		source := &list[i]
		source.Exclude = globsInForce(source.Exclude, s.Exclude)
		source.Only = globsInForce(source.Only, s.Only)
		if s.Only != nil { // --only also replaces what the add and remove commands chose
			source.Agents = nil
			source.Removed = nil
		}
	}
	if s.Change == nil {
		return list, nil
	}
	return s.Change.applyTo(f, list)
}

// allowsDefaultSources reports whether a folder with no install may get sources that the user did not name.
func (s Selection) allowsDefaultSources(f *folder) bool {
	return !s.NoDefault || len(f.Manifest.Paths()) == 0
}

// replaceSources returns the given sources without duplicates, as the list that replaces last. Each keeps the --only
// and --exclude globs of the first source in last.
func (f *folder) replaceSources(last []entry.Source, given []string) ([]entry.Source, error) {
	var first entry.Source
	if len(last) > 0 {
		first = last[0]
	}
	var list []entry.Source
	for _, source := range given {
		name, err := f.sourceName(source)
		if err != nil {
			return nil, err
		}
		if indexOfSource(list, name) < 0 {
			list = append(list, entry.Source{Name: name, Only: first.Only, Exclude: first.Exclude})
		}
	}
	return list, nil
}

// takesAllAgents reports whether the source is not limited to a list of names or globs.
func takesAllAgents(source entry.Source) bool {
	return len(source.Agents) == 0 && len(source.Only) == 0
}

// applyTo returns list with the change made. It may modify list.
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
		*known = entry.Source{Name: known.Name, Commit: known.Commit, Folder: known.Folder}
		return list, nil
	}
	if !takesAllAgents(*known) { // adding names must not narrow a source from which all agents are taken
		known.Agents = sortedSet(known.Agents, c.Agents)
	}
	known.Removed = slices.DeleteFunc(slices.Clone(known.Removed), func(removed string) bool {
		agent := resolver.Agent{Name: removed, FileName: templates.FileName(removed)}
		return slices.ContainsFunc(c.Agents, agent.Matches)
	})
	return list, nil
}

// sortedSet returns the strings of all lists, sorted and without duplicates.
func sortedSet(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}
