package store

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A Folder is one folder with its manifest read.
type Folder struct {
	Dir string
	// Manifest has the entries of the last whole run, and those that a run which was cut short got as far as writing.
	Manifest Manifest

	disk  Disk
	owner Owner
	// stored and storedText are the manifest's file.
	stored     Found
	storedText string
	// abandoned has the paths of a pending manifest. It is not nil if there is such a file, even a torn one.
	abandoned []string
	recovered bool
}

// Open reads a folder, which need not exist. It writes nothing.
func Open(disk Disk, dir string, owner Owner) (*Folder, error) {
	f := &Folder{Dir: dir, disk: disk, owner: owner}
	f.Manifest = Manifest{Host: owner.Host(), Files: map[string]Entry{}}
	var err error
	if f.stored, f.storedText, err = readManifest(disk, f.Path(ManifestName)); err != nil {
		return nil, err
	}
	if f.stored.Info != nil {
		if f.Manifest, err = decode(f.Path(ManifestName), f.storedText, owner); err != nil {
			return nil, err
		}
	}
	return f, f.recover()
}

// IsCurrent says that the manifest on disk is still the one that was read, and that no run has been cut short since.
func (f *Folder) IsCurrent() bool {
	_, text, err := f.disk.LookText(f.Path(ManifestName))
	pending, _, pendingErr := f.disk.LookText(f.Path(PendingName))
	return err == nil && pendingErr == nil && text == f.storedText && pending.Info == nil && f.abandoned == nil
}

// Path gives the path of a file of the folder's.
func (f *Folder) Path(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}

// Stores says that the manifest's file holds this text, line ends aside.
func (f *Folder) Stores(text string) bool {
	return text == strings.ReplaceAll(f.storedText, "\r\n", "\n")
}

// Encode is next.Encode, which it spares a manifest that the file holds already.
func (f *Folder) Encode(next Manifest) string {
	if next.Format == currentFormat && !f.recovered && !next.isEmpty() && reflect.DeepEqual(next, f.Manifest) {
		return strings.ReplaceAll(f.storedText, "\r\n", "\n")
	}
	return next.Encode()
}

// recover counts as ours what a run wrote before it was cut short.
func (f *Folder) recover() error {
	staged, text, err := f.disk.LookText(f.Path(PendingName))
	if err != nil || staged.Info == nil {
		return err
	}
	f.abandoned = []string{}
	pending, torn := decode(PendingName, text, f.owner)
	if torn != nil {
		return nil //nolint:nilerr // no file is written until the pending manifest is whole
	}
	for path, next := range pending.Files {
		f.abandoned = append(f.abandoned, path)
		last := f.Manifest.Files[path]
		if reflect.DeepEqual(last, next) {
			continue
		}
		found, content, err := f.disk.LookText(f.Path(path))
		if err != nil {
			return err
		}
		if found.Readable && f.owner.Landed(last, next, content) {
			f.Manifest.Files[path] = next
			f.recovered = true
		}
	}
	if f.recovered && len(f.Manifest.Templates) == 0 {
		f.Manifest.Selection = pending.Selection
	}
	for _, made := range pending.Folders {
		if !slices.Contains(f.Manifest.Folders, made) {
			f.Manifest.Folders = append(f.Manifest.Folders, made)
			f.recovered = true
		}
	}
	return nil
}
