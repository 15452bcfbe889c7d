package inventory

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/internal/hostdef"
)

// A Part is one file of the extension or of the host's settings, and what it needs.
type Part struct {
	Path string
	Edit entry.Edit
}

// PlanExtension gives the edits that make the extension ask the program, and records their entries in next.
func (f *Folder) PlanExtension(program string, next *entry.Manifest) ([]Part, error) {
	live := hostdef.PartsOf(f.Host).Live
	if live == nil || program == "" {
		return nil, nil
	}
	extension := live.Extension(program)
	var parts []Part
	for _, path := range slices.Sorted(maps.Keys(extension.Files)) {
		file, err := f.Look(path, &bytes.Buffer{})
		if err != nil {
			return nil, err
		}
		edit, planned := f.Manifest.Extension[path].Plan(file, extension.Files[path], program)
		if edit.Action != entry.Conflict {
			next.Extension[path] = planned
		}
		parts = append(parts, Part{path, edit})
	}
	for _, list := range extension.Lists {
		wanted := entry.NewItems(list.Key, list.Items)
		wanted.Program = program
		part, err := f.PlanItems(list.File, wanted, next)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// PlanItems gives the edit that makes these our only items in a file's list, and records the entry in next.
func (f *Folder) PlanItems(path string, wanted entry.Items, next *entry.Manifest) (Part, error) {
	file, err := f.Look(path, &bytes.Buffer{})
	if err != nil {
		return Part{}, err
	}
	edit, planned, err := wanted.Plan(file, f.Manifest.Lists[path])
	switch {
	case err != nil:
		return Part{}, fmt.Errorf("%s: %w", f.Path(path), err)
	case edit.Action == entry.Conflict:
	case len(planned.Items) == 0:
		delete(next.Lists, path)
	default:
		next.Lists[path] = planned
	}
	return Part{path, edit}, nil
}

// An Extension is the state of a target's spawn-time extension.
type Extension struct {
	// Program is the one that it asks, or "" if live is off.
	Program string
	// Intact says that every part of it is as `live on` would write it.
	Intact bool
}

// Extension looks at the folder's extension.
func (f *Folder) Extension() Extension {
	program, scratch := f.Manifest.Program(), entry.NewManifest(f.Host)
	parts, err := f.PlanExtension(program, &scratch)
	differs := slices.ContainsFunc(parts, func(part Part) bool { return part.Edit.Action != entry.Unchanged })
	return Extension{Program: program, Intact: program != "" && err == nil && !differs}
}
