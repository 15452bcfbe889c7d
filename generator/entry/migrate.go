package entry

import (
	"errors"
	"maps"
	"slices"
)

// legacyFields are the fields of formats 1 and 2, which had one selection for all sources and one type for all entries.
type legacyFields struct {
	Templates []string               `json:"templates"`
	Commits   map[string]string      `json:"commits"`
	Exclude   []string               `json:"exclude"`
	Only      []string               `json:"only"`
	Files     map[string]legacyEntry `json:"files"`
}

// A legacyEntry is an entry of any kind in format 1 or 2.
type legacyEntry struct {
	AgentFile
	// Kind is absent in format 1, where every entry was a whole file.
	Kind string `json:"kind"`
	Key  *struct {
		Name    string   `json:"name"`
		Value   string   `json:"value"`
		Items   []string `json:"items"`
		Earlier struct {
			Line
			OriginalList
		} `json:"earlier"`
	} `json:"key"`
	Program string `json:"program"`
}

// migrate converts a manifest of format 1 or 2 to the current layout.
func (s storedManifest) migrate() (Manifest, error) {
	m := Manifest{Format: s.Format, Host: s.Host, Folders: s.Folders}.Clone()
	if s.Files == nil || (s.Format == 1 && len(s.Templates) == 0) {
		return m, errors.New("it lacks its format, templates or files")
	}
	m.SkipInvalid = s.SkipInvalid
	for _, name := range s.Templates {
		m.Sources = append(m.Sources, Source{Name: name, Commit: s.Commits[name], Only: s.Only, Exclude: s.Exclude})
	}
	for _, path := range slices.Sorted(maps.Keys(s.Files)) {
		old := s.Files[path]
		switch {
		case s.Format == 1 || old.Kind == "file":
			m.Agents[path] = old.AgentFile
		case old.Kind == "extension":
			m.Extension[path] = ExtensionFile{SHA256: old.SHA256, Program: old.Program}
		case old.Kind != "key" || old.Key == nil:
			return m, errMisplaced(path)
		case old.Agent != "":
			keys := map[KeyName]Key{EffortKey: {Value: old.Key.Value, Original: old.Key.Earlier.Line}}
			m.Adoptions = append(m.Adoptions, Adoption{Path: path, Agent: old.Agent, Keys: keys})
		default:
			m.Lists[path] = Items{
				Key: old.Key.Name, Items: old.Key.Items, Original: old.Key.Earlier.OriginalList, Program: old.Program,
			}
		}
	}
	return m, nil
}
