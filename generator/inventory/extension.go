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

// A Part is the planned edit of one file of the extension, or of one of the host's settings files.
type Part struct {
	Path     string
	Edit     entry.Edit
	Warnings []string
}

// PlanExtension returns the edits that install an extension which calls the program, and records their entries in next.
// It returns nil if the host has no extension or the program is empty.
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

// PlanItems returns the edit that replaces our items in a JSON file's list with the wanted ones, and records the entry
// in next. If no items are wanted, it deletes the entry.
func (f *Folder) PlanItems(path string, wanted entry.Items, next *entry.Manifest) (Part, error) {
	var buffer bytes.Buffer
	found, err := f.disk.InspectThroughLink(f.Path(path), &buffer)
	if err != nil {
		return Part{}, err
	}
	part := Part{Path: path}
	list := entry.List{Last: f.Manifest.Lists[path], Dialect: f.Host.JSON}
	if hooks := f.hooks(); hooks != nil && path != f.Host.Carrier.SettingsFile {
		// A hook of ours that the manifest does not record still counts as ours.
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
	if err != nil {
		return Part{}, fmt.Errorf("%s: %w", f.Path(path), err)
	}
	if part.Edit.Action == entry.Conflict {
		return part, nil
	}
	if len(planned.Items) == 0 {
		delete(next.Lists, path)
	} else {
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

// HasOurHook reports whether the list's file contains our hook, whether or not the manifest records it.
func (f *Folder) HasOurHook(list host.List) bool {
	document, err := jsonedit.Parse(string(store.ReadOrNil(f.disk, f.Path(list.File))))
	return err == nil && f.hooks() != nil && f.hooks().HasOurs(document)
}

// ConflictingHooks returns the file that our hook goes into, and a description of each other hook that may rewrite a
// spawn. Both are empty if the host's extension is not a hook.
func (f *Folder) ConflictingHooks() (file string, conflicts []string) {
	if f.hooks() == nil {
		return "", nil
	}
	return f.Host.Live.Extension("").Lists[0].File, f.hooks().Conflicting(f.surroundings())
}

// An Extension is the state of the live extension in a folder.
type Extension struct {
	// Program is the path of the program that the extension calls, or "" if live is off.
	Program string
	// Intact reports whether every part is as `live on` would write it now.
	Intact bool
	// IsOld reports whether the extension is not intact, but is unchanged since an earlier release wrote it.
	IsOld bool
}

// Extension compares the folder's extension with what `live on` would write.
func (f *Folder) Extension() Extension {
	extension := Extension{Program: f.Manifest.Program()}
	if extension.Program == "" {
		return extension
	}
	scratch := entry.NewManifest(f.Host)
	parts, err := f.PlanExtension(extension.Program, &scratch)
	if err != nil {
		return extension
	}
	differs := slices.ContainsFunc(parts, func(part Part) bool { return part.Edit.Action != entry.Unchanged })
	extension.Intact = !differs
	extension.IsOld = differs && f.isAsRecorded(parts)
	return extension
}

// isAsRecorded reports whether the file of every part matches its hash in the manifest.
func (f *Folder) isAsRecorded(parts []Part) bool {
	return !slices.ContainsFunc(parts, func(part Part) bool {
		file, err := f.Inspect(part.Path, &bytes.Buffer{})
		return err != nil || !f.Manifest.Extension[part.Path].IsApplied(file.Content)
	})
}
