package store

import (
	"bytes"
	"fmt"
	"path/filepath"

	"gsd-install/internal/text"
)

const (
	// ManifestName is the manifest's file in the folder.
	ManifestName = "gsd-install.lock.json"
	// PendingName is the next manifest, written before the files that it lists.
	// After a kill, it tells the next run which of those files are ours.
	PendingName = ".gsd-install.pending"
)

// A Folder is one folder, with the text of its manifest.
type Folder struct {
	Dir string

	disk            Disk
	stored, pending storedFile
}

type storedFile struct {
	FileState
	content []byte
}

// Open reads a folder, which need not exist. It writes nothing.
func Open(disk Disk, dir string) (*Folder, error) {
	f := &Folder{Dir: dir, disk: disk}
	var err error
	if f.stored, err = f.read(ManifestName); err != nil {
		return nil, err
	}
	if f.stored.Info != nil && !f.stored.Readable {
		return nil, fmt.Errorf(
			"%s: %s; put the manifest itself there, or remove it",
			f.Path(ManifestName),
			f.stored.BlockedBy,
		)
	}
	f.pending, err = f.read(PendingName)
	return f, err
}

func (f *Folder) read(name string) (storedFile, error) {
	var buffer bytes.Buffer
	found, err := f.disk.Inspect(f.Path(name), &buffer)
	return storedFile{found, buffer.Bytes()}, err
}

// Manifest gives the text of the last whole run's manifest.
func (f *Folder) Manifest() (content []byte, exists bool) {
	return f.stored.content, f.stored.Info != nil
}

// Pending gives the text of the manifest of a run that was cut short. It may be torn.
func (f *Folder) Pending() (content []byte, exists bool) {
	return f.pending.content, f.pending.Info != nil
}

// Path gives the path of a file of the folder's.
func (f *Folder) Path(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}

// Stores says that the manifest's file holds this, line ends aside.
func (f *Folder) Stores(manifest string) bool {
	return manifest == text.WithLF(string(f.stored.content))
}

// Spare gives what the last run kept elsewhere against the loss of the manifest, or "".
func (f *Folder) Spare() string {
	content, _ := f.disk.ReadFile(f.sparePath()) // most folders have none
	return content
}

func (f *Folder) sparePath() string { return f.disk.watch().SpareOf(f.Path(ManifestName)) }
