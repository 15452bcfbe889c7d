package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/spf13/afero"

	"gsd-install/internal/parallel"
)

// A Change writes or removes one file.
type Change struct {
	Path string // slash-separated, and relative to the folder
	// Current is what was at Path when the change was planned. Apply fails if the file has been modified since.
	Current FileState
	// Content writes the new file into an empty buffer. It is nil for a removal.
	Content func(*bytes.Buffer) error
	// MustSync is set for content that cannot be generated again, which is flushed so that it survives a power cut.
	MustSync bool
	// If NeedsBackup is set, the text in Backup is saved in the backups folder before the change is made.
	NeedsBackup bool
	Backup      string

	// BackupPath is where the backup was saved. Apply sets it.
	BackupPath string
	// Lost describes the metadata of the old file, such as its owner, that could not be kept. Apply sets it.
	Lost []string
}

// A Transaction is everything that one run changes in one folder. Its folder paths are slash-separated, and relative to
// Folder.
type Transaction struct {
	Folder  *Folder
	Changes []*Change
	// Manifest is the text of the new manifest. If it is empty, the manifest is removed.
	Manifest string
	// Spare is the part of the manifest that could not be rebuilt if the manifest were lost, or "" if there is no such
	// part. It is saved outside the folder, where the disk's Watcher says.
	Spare string
	// Recovered is the old manifest plus the entries that were recovered from an interrupted run or from the spare. It is
	// empty if nothing was recovered.
	Recovered string
	// DirsToSweep lists the folders that may contain temporary files from a killed run.
	DirsToSweep []string
	// DirsToDraft lists direct subfolders that, if missing, are filled under a temporary name and then renamed into
	// place. No change may be in a subfolder of one of them.
	DirsToDraft []string
	// DirsToPrune lists the folders to remove at the end, if they are empty.
	DirsToPrune []string

	// drafts maps each folder of DirsToDraft that is being created to its draft: the temporary folder that is filled in
	// its place.
	drafts map[string]string
}

// Apply carries out the transactions. The caller must have locked their folders.
//
// It writes the pending manifests, then the backups, then the files, and finally renames the pending manifests into
// place. Wherever it is interrupted, every file is either wholly old or wholly new, and the next run finishes the job.
func Apply(transactions []*Transaction) error {
	each := func(phase func(*Transaction) error) error {
		return parallel.For(len(transactions), func(i int) error { return phase(transactions[i]) })
	}
	if err := each((*Transaction).Allow); err != nil {
		return err
	}
	var touched atomic.Bool
	err := each((*Transaction).prepare)
	if err == nil {
		err = writeAll(transactions, &touched)
	}
	if err == nil {
		return each((*Transaction).commit)
	}
	if !touched.Load() {
		for _, t := range transactions {
			t.removePending()
		}
	}
	return err
}

// Allow asks the disk's watcher about every place that the transaction would write to, and returns the first refusal.
func (t *Transaction) Allow() error {
	f := t.Folder
	places := slices.Clone(t.DirsToPrune)
	if !f.HasManifestText(t.Manifest) || f.pending.Info != nil {
		places = append(places, ".")
	}
	for _, change := range t.Changes {
		places = append(places, path.Dir(change.Path))
		if change.Current.LinkTarget != "" {
			places = append(places, change.Path)
		}
		if change.NeedsBackup {
			places = append(places, BackupsFolder)
		}
	}
	slices.Sort(places)
	for _, place := range slices.Compact(places) {
		if err := Allow(f.disk, f.Path(place)); err != nil {
			return err
		}
	}
	return nil
}

// needsPending reports whether the transaction writes a new manifest, which starts as a pending one.
func (t *Transaction) needsPending() bool {
	return t.Manifest != "" && !t.Folder.HasManifestText(t.Manifest)
}

func (f *Folder) manifestFile() original { return original{f.Path(ManifestName), f.stored.Info} }

// originalOf returns the file that the change replaces or removes. For a link that is written through, that is the
// link's target.
func (f *Folder) originalOf(change *Change) original {
	return original{cmp.Or(change.Current.LinkTarget, f.Path(change.Path)), change.Current.Info}
}

// prepare cleans up after any interrupted run, and writes the pending manifest.
func (t *Transaction) prepare() error {
	f := t.Folder
	manifestPath := f.Path(ManifestName)
	changesManifest := t.Recovered != "" || !f.HasManifestText(t.Manifest)
	if changesManifest && f.stored.BlockedBy != "" {
		return PathError(manifestPath, "write", errors.New("it is a symlink, which is never replaced"))
	}
	if err := t.sweep(); err != nil {
		return err
	}
	if err := f.clearInterruptedRun(t.Recovered); err != nil {
		return err
	}
	if !t.needsPending() {
		return nil
	}
	f.disk.watch().WillWrite(f.Path(PendingName), []byte(t.Manifest))
	_, err := f.disk.create(f.Path(PendingName), durableFile(t.Manifest, f.manifestFile()))
	return PathError(manifestPath, "write", err)
}

// sweep removes leftover temporary files from every folder that a run writes to.
func (t *Transaction) sweep() error {
	f := t.Folder
	dirs := slices.Concat([]string{".", BackupsFolder}, t.DirsToDraft, t.DirsToSweep)
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if info, err := f.disk.Fs.Stat(f.Path(dir)); err == nil && !info.IsDir() {
			continue
		}
		if err := Sweep(f.disk, f.Path(dir)); err != nil {
			return err
		}
	}
	return nil
}

// clearInterruptedRun removes the pending manifest of an interrupted run. It saves the recovered manifest first, so
// that a second interruption cannot lose the record of what that run wrote.
func (f *Folder) clearInterruptedRun(recovered string) error {
	manifestPath := f.Path(ManifestName)
	if recovered != "" {
		if _, err := f.disk.replace(durableFile(recovered, f.manifestFile()), 0); err != nil {
			return PathError(manifestPath, "write", err)
		}
		var err error
		f.stored, err = f.read(ManifestName)
		if err != nil {
			return err
		}
	}
	if f.pending.Info == nil {
		return nil
	}
	return PathError(f.Path(PendingName), "remove", f.disk.remove(f.Path(PendingName)))
}

// commit is the last phase. It prunes empty folders, saves the spare, and renames the pending manifest into place or
// removes the manifest.
func (t *Transaction) commit() error {
	f := t.Folder
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(t.DirsToPrune))) {
		if err := f.removeIfEmpty(f.Path(dir)); err != nil {
			return err
		}
	}
	manifestPath := f.Path(ManifestName)
	t.saveSpare()
	switch {
	case t.needsPending():
		f.disk.watch().WillWrite(manifestPath, []byte(t.Manifest))
		f.disk.watch().WillRemove(f.Path(PendingName))
		err := f.disk.Fs.Rename(f.Path(PendingName), manifestPath)
		if err == nil {
			err = f.disk.syncDir(f.Dir)
		}
		return PathError(manifestPath, "write", err)
	case !f.HasManifestText(t.Manifest):
		return PathError(manifestPath, "remove", f.disk.remove(manifestPath))
	}
	return nil
}

// removeIfEmpty removes dir if it is an empty folder. It leaves a link to a folder alone.
func (f *Folder) removeIfEmpty(dir string) error {
	found, _, err := f.disk.InspectText(dir)
	if err != nil || found.BlockedBy != IsFolder {
		return err
	}
	names, err := f.disk.Names(dir)
	if err != nil || len(names) > 0 {
		return err
	}
	return PathError(dir, "remove", f.disk.remove(dir))
}

// removePending removes the pending manifest of a run that failed before it changed any file.
func (t *Transaction) removePending() {
	f := t.Folder
	if t.needsPending() && f.pending.Info == nil {
		_ = f.disk.remove(f.Path(PendingName)) // if this fails, the next run removes it
	}
}

// saveSpare writes or removes the manifest's spare. A failure is only a warning, since the run is complete without a
// spare.
func (t *Transaction) saveSpare() {
	disk := t.Folder.disk
	path := t.Folder.sparePath()
	if path == "" || t.Spare == t.Folder.Spare() {
		return
	}
	var err error
	if t.Spare == "" {
		err = disk.remove(path)
	} else {
		disk.watch().WillWrite(path, []byte(t.Spare))
		err = disk.Fs.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			err = afero.WriteFile(disk.Fs, path, []byte(t.Spare), 0o600)
		}
	}
	if err != nil {
		disk.watch().Warn(fmt.Sprintf("no spare of %s is kept: %v", t.Folder.Path(ManifestName), err))
	}
}
