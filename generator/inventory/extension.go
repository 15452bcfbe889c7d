package inventory

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/jsonedit"
	"gsd-install/internal/text"
)

// A Part is the planned edit of one file of the extension, or of one of the host's settings files.
type Part struct {
	Path     string
	Edit     entry.Edit
	Warnings []string
}

// A Renewal says which of the extension's files are written again.
type Renewal int

// The renewals.
const (
	// RenewAll replaces each file that differs from this release's.
	RenewAll Renewal = iota
	// RenewBroken keeps a file that works as this release's does.
	RenewBroken
)

// PlanExtension returns the edits that install an extension which calls the program, and records their entries in next.
// It returns nil if the host has no extension or the program is empty.
func (f *Folder) PlanExtension(program string, renewal Renewal, next *entry.Manifest) ([]Part, error) {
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
		if edit.Action != entry.Unchanged && renewal == RenewBroken && f.works(file, extension.Files[path], program) {
			parts = append(parts, Part{Path: path, Edit: entry.Edit{Action: entry.Unchanged}})
			continue
		}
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

// works reports whether a file of the extension does what the wanted content would. It does if the two differ only in
// comments. It also does if a release wrote it, and it speaks a numbered protocol that we know to the same
// program.
func (f *Folder) works(file entry.File, wanted, program string) bool {
	content := text.TrimBOM(string(file.Content))
	recorded, isRecorded := f.Manifest.Extension[file.Path]
	if !isRecorded || !file.State.Readable {
		return false
	}
	if host.ProtocolOf(wanted) > 0 && host.WithoutComments(content) == host.WithoutComments(wanted) {
		return true
	}
	quoted := strings.Trim(string(text.JSON(program)), `"`)
	callsProgram := strings.Contains(content, quoted) || wanted == f.Host.Live.Extension("").Files[file.Path]
	protocol, latest := host.ProtocolOf(content), host.ProtocolOf(wanted)
	isSpoken := protocol == latest || protocol > 0 && protocol < latest
	return recorded.IsApplied(file.Content) && isSpoken && callsProgram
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
	// Intact reports whether every part works as the one that `live on` would write now.
	Intact bool
	// IsOld reports whether the extension is unchanged since an earlier release wrote it, and its protocol has no number.
	IsOld bool
	// Lags reports whether the extension is intact, but speaks an earlier protocol than this release's.
	Lags bool
}

// Extension compares the folder's extension with what `live on` would write.
func (f *Folder) Extension() Extension {
	extension := Extension{Program: f.Manifest.Program()}
	if extension.Program == "" {
		return extension
	}
	scratch := entry.NewManifest(f.Host)
	parts, err := f.PlanExtension(extension.Program, RenewBroken, &scratch)
	if err != nil {
		return extension
	}
	differs := slices.ContainsFunc(parts, func(part Part) bool { return part.Edit.Action != entry.Unchanged })
	extension.Intact = !differs
	isOlder := f.hasOlderProtocol(parts, extension.Program)
	extension.IsOld = differs && isOlder
	extension.Lags = !differs && isOlder
	return extension
}

// hasOlderProtocol reports whether the file of every part matches its hash in the manifest, and one of them is a script
// that speaks an older protocol than ours.
func (f *Folder) hasOlderProtocol(parts []Part, program string) bool {
	wanted := f.Host.Live.Extension(program).Files
	if len(wanted) == 0 {
		return false
	}
	isOlder := false
	for _, part := range parts {
		file, err := f.Inspect(part.Path, &bytes.Buffer{})
		if err != nil || !f.Manifest.Extension[part.Path].IsApplied(file.Content) {
			return false
		}
		isOlder = isOlder || host.ProtocolOf(string(file.Content)) < host.ProtocolOf(wanted[part.Path])
	}
	return isOlder
}
