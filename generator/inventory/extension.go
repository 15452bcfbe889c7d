package inventory

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
)

// A Part is one file of the extension or of the host's settings, and what it needs.
type Part struct {
	Path     string
	Edit     entry.Edit
	Warnings []string
}

// PlanExtension gives the edits that make the extension ask the program, and records their entries in next.
func (f *Folder) PlanExtension(program string, next *entry.Manifest) ([]Part, error) {
	live := f.Host.Live
	if live == nil || program == "" {
		return nil, nil
	}
	extension := live.Extension(program)
	var parts []Part
	for _, path := range slices.Sorted(maps.Keys(extension.Files)) {
		file, err := f.Inspect(path, &bytes.Buffer{})
		if err != nil {
			return nil, err
		}
		edit, planned := f.Manifest.Extension[path].Plan(file, extension.Files[path], program)
		if edit.Action != entry.Conflict {
			next.Extension[path] = planned
		}
		parts = append(parts, Part{Path: path, Edit: edit})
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
	var buffer bytes.Buffer
	found, err := f.disk.InspectThroughLink(f.Path(path), &buffer)
	if err != nil {
		return Part{}, err
	}
	part := Part{Path: path}
	list := entry.List{Last: f.Manifest.Lists[path], Dialect: f.Host.JSON}
	if hooks := f.hooks(); hooks != nil && path != f.Host.Carrier.SettingsFile {
		if list.Last.Key == "" && f.HasOurHook(host.List{File: path}) {
			list.Last = entry.Items{Key: wanted.Key, Original: entry.UnknownOriginal()}
		}
		list.Exchange = func(document *jsonedit.Document) (err error) {
			if len(wanted.Items) > 0 {
				return hooks.Put(document, wanted.Program)
			}
			part.Warnings, err = hooks.Remove(document, f.surroundings())
			return err
		}
	}
	var planned entry.Items
	part.Edit, planned, err = wanted.Plan(entry.File{Path: path, State: found, Content: buffer.Bytes()}, list)
	switch {
	case err != nil:
		return Part{}, fmt.Errorf("%s: %w", f.Path(path), err)
	case part.Edit.Action == entry.Conflict:
	case len(planned.Items) == 0:
		delete(next.Lists, path)
	default:
		next.Lists[path] = planned
	}
	return part, nil
}

func (f *Folder) hooks() host.HookList {
	if live := f.Host.Live; live != nil {
		return live.Hooks
	}
	return nil
}

func (f *Folder) surroundings() host.Surroundings {
	return host.Surroundings{GlobalDir: f.Dir, ReadFile: func(path string) []byte { return store.ReadOrNil(f.disk, path) }}
}

// HasOurHook says that the host's list of hooks has ours, whatever the manifest says.
func (f *Folder) HasOurHook(list host.List) bool {
	document, err := jsonedit.Parse(string(store.ReadOrNil(f.disk, f.Path(list.File))))
	return err == nil && f.hooks() != nil && f.hooks().HasOurs(document)
}

// ConflictingHooks describes the other hooks that may rewrite a spawn, and gives the file that ours would go into.
func (f *Folder) ConflictingHooks() (file string, rivals []string) {
	if f.hooks() == nil {
		return "", nil
	}
	return f.Host.Live.Extension("").Lists[0].File, f.hooks().Conflicting(f.surroundings())
}

// An Extension is the state of a target's spawn-time extension.
type Extension struct {
	// Program is the one that it asks, or "" if live is off.
	Program string
	// Intact says that every part of it is as `live on` would write it.
	Intact bool
	// IsOld says that it is not, but is still as an earlier release wrote it.
	IsOld bool
}

// Extension looks at the folder's extension.
func (f *Folder) Extension() Extension {
	program, scratch := f.Manifest.Program(), entry.NewManifest(f.Host)
	parts, err := f.PlanExtension(program, &scratch)
	differs := slices.ContainsFunc(parts, func(part Part) bool { return part.Edit.Action != entry.Unchanged })
	isOn := program != "" && err == nil
	return Extension{Program: program, Intact: isOn && !differs, IsOld: isOn && differs && f.isAsRecorded(parts)}
}

func (f *Folder) isAsRecorded(parts []Part) bool {
	return !slices.ContainsFunc(parts, func(part Part) bool {
		file, err := f.Inspect(part.Path, &bytes.Buffer{})
		return err != nil || !f.Manifest.Extension[part.Path].IsApplied(file.Content)
	})
}
