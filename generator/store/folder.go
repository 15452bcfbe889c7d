package store

import (
	"bytes"
	"fmt"
	"path/filepath"

	"gsd-install/internal/text"
)

const (
	// ManifestName is the file name of a folder's manifest.
	ManifestName = "gsd-install.lock.json"
	// PendingName is the file name of the next manifest, which is written before the files that it lists. If the run is
	// killed, it tells the next run which of those files are ours.
	PendingName = ".gsd-install.pending"
)

// A Folder is a folder that we write to, with the text that its manifest and its pending manifest had when it was
// opened.
type Folder struct {
	Dir string

	disk            Disk
	stored, pending storedFile
}

type storedFile struct {
	FileState
	content []byte
}

// Open reads the manifests of a folder, which need not exist. It writes nothing.
func Open(disk Disk, dir string) (*Folder, error) {
	f := &Folder{Dir: dir, disk: disk}
	var err error
	f.stored, err = f.read(ManifestName)
	if err != nil {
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

// Manifest returns the text of the manifest, and whether the file exists.
func (f *Folder) Manifest() (content []byte, exists bool) {
	return f.stored.content, f.stored.Info != nil
}

// Pending returns the text of the pending manifest that an interrupted run left, and whether the file exists. The text
// may be incomplete.
func (f *Folder) Pending() (content []byte, exists bool) {
	return f.pending.content, f.pending.Info != nil
}

// Path returns the full path for a slash-separated path relative to the folder.
func (f *Folder) Path(relative string) string {
	return filepath.Join(f.Dir, filepath.FromSlash(relative))
}

// HasManifestText reports whether the manifest file has this text, ignoring CRLF line ends in the file. A missing file
// counts as empty.
func (f *Folder) HasManifestText(manifest string) bool {
	return manifest == text.WithLF(string(f.stored.content))
}

// Spare returns the text that the last run saved outside the folder in case the manifest is lost, or "" if there is
// none.
func (f *Folder) Spare() string {
	content, _ := f.disk.ReadFile(f.sparePath()) // most folders have none
	return content
}

func (f *Folder) sparePath() string { return f.disk.watch().SpareOf(f.Path(ManifestName)) }
