package entry

import (
	"reflect"
	"slices"

	"gsd-install/hosts/host"
)

// Recover adds to m those entries of pending that are applied on disk, and reports whether m changed. pending is the
// manifest of an interrupted run, or the spare copy of a lost manifest. inspect returns the file at a path.
func (m *Manifest) Recover(h *host.Host, pending Manifest, inspect func(path string) File) bool {
	before := m.Encode()
	for path, next := range pending.Agents {
		if m.Agents[path] != next && next.IsApplied(inspect(path).Content) {
			m.Agents[path] = next
		}
	}
	for path, next := range pending.Extension {
		if next.IsApplied(inspect(path).Content) {
			m.Extension[path] = next
		}
	}
	for path, next := range pending.Lists {
		file := inspect(path)
		// The extension's items may have been written by List.Exchange, so their text need not match the entry.
		mayHaveOurHook := next.Program != "" && file.exists()
		if mayHaveOurHook || next.IsApplied(m.Lists[path], string(file.Content)) {
			m.Lists[path] = next
		}
	}
	for _, next := range pending.Adoptions {
		file, err := h.Read(string(inspect(next.Path).Content))
		isApplied := err == nil && next.IsApplied(h, file)
		// If the file is missing, keep the original lines in case it comes back.
		if isApplied || (len(next.Keys) > 0 && !inspect(next.Path).exists()) {
			m.recoverAdoption(pending, next)
		}
	}
	if m.Encode() != before && len(m.Sources) == 0 {
		m.Selection = pending.Selection
	}
	for _, folder := range pending.Folders {
		if !slices.Contains(m.Folders, folder) {
			m.Folders = append(m.Folders, folder)
		}
	}
	return m.Encode() != before
}

// recoverAdoption adds next to m, without duplicating it. It drops any other entry for the same agent that pending no
// longer has.
func (m *Manifest) recoverAdoption(pending Manifest, next Adoption) {
	m.Adoptions = slices.DeleteFunc(m.Adoptions, func(last Adoption) bool {
		isLast := func(other Adoption) bool { return reflect.DeepEqual(other, last) }
		isReplaced := last.Agent == next.Agent && !slices.ContainsFunc(pending.Adoptions, isLast)
		return isReplaced || isLast(next)
	})
	m.Adoptions = append(m.Adoptions, next)
}
