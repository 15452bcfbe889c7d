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
	Path    string // slash-separated, within the folder
	Current FileState
	// Content writes the new file into an empty buffer. It is nil for a removal.
	Content func(*bytes.Buffer) error
	// MustSync says that the content cannot be made again, so that it must last through a power cut.
	MustSync bool
	// BacksUp says that Backup is saved first.
	BacksUp bool
	Backup  string

	// Apply fills these in: where the backup went, and what the new file could not take over from the old.
	BackupPath string
	Lost       []string
}

// A Transaction is all that one run does to one folder.
type Transaction struct {
	Folder  *Folder
	Changes []*Change
	// Manifest is the one to leave behind, or "" for none.
	Manifest string
	// Spare is the part of the manifest that nothing could make again if the manifest were lost, or "" for none.
	Spare string
	// Recovered is the manifest with what a run that was cut short got as far as writing, or "" if that is nothing.
	Recovered string
	// DirsToSweep has the folders that may hold a killed run's temporary files.
	DirsToSweep []string
	// DirsToDraft has folders, directly in this one, that are made whole if they are missing. No change lies below one.
	DirsToDraft []string
	// DirsToPrune has the folders to remove at the end, if they are empty.
	DirsToPrune []string

	// drafts has, for each drafted folder that is being made, the temporary one that is filled in its place.
	drafts map[string]string
}

// Apply carries out transactions on folders that are locked. Whenever it stops, every file is wholly old or wholly
// new, and the next run finishes the job.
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
			t.withdraw()
		}
	}
	return err
}

// Allow asks the disk's watcher about every place that the transaction would write to.
func (t *Transaction) Allow() error {
	f := t.Folder
	places := slices.Clone(t.DirsToPrune)
	if !f.Stores(t.Manifest) || f.pending.Info != nil {
		places = append(places, ".")
	}
	for _, change := range t.Changes {
		places = append(places, path.Dir(change.Path))
		if change.Current.LinkTarget != "" {
			places = append(places, change.Path)
		}
		if change.BacksUp {
			places = append(places, backupsName)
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

// stages says that the transaction ends by renaming a pending manifest into place.
func (t *Transaction) stages() bool { return t.Manifest != "" && !t.Folder.Stores(t.Manifest) }

func (f *Folder) manifestFile() original { return original{f.Path(ManifestName), f.stored.Info} }

func (f *Folder) original(change *Change) original {
	return original{cmp.Or(change.Current.LinkTarget, f.Path(change.Path)), change.Current.Info}
}

// prepare clears what an earlier run left, and writes the pending manifest.
func (t *Transaction) prepare() error {
	f := t.Folder
	manifestPath := f.Path(ManifestName)
	if f.stored.BlockedBy != "" && (t.Recovered != "" || !f.Stores(t.Manifest)) {
		return PathError(manifestPath, "write", errors.New("it is a symlink, which is never replaced"))
	}
	if err := t.sweep(); err != nil {
		return err
	}
	if err := f.settleAbandonedRun(t.Recovered); err != nil {
		return err
	}
	if !t.stages() {
		return nil
	}
	f.disk.watch().WillWrite(f.Path(PendingName), []byte(t.Manifest))
	_, err := f.disk.create(f.Path(PendingName), precious(t.Manifest, f.manifestFile()))
	return PathError(manifestPath, "write", err)
}

func (t *Transaction) sweep() error {
	f := t.Folder
	dirs := slices.Concat([]string{".", backupsName}, t.DirsToDraft, t.DirsToSweep)
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if info, err := f.disk.Fs.Stat(f.Path(dir)); err == nil && !info.IsDir() {
			continue
		}
		if err := f.disk.sweep(f.Path(dir)); err != nil {
			return err
		}
	}
	return nil
}

// settleAbandonedRun makes safe what the old pending manifest knew, before that goes.
func (f *Folder) settleAbandonedRun(recovered string) error {
	manifestPath := f.Path(ManifestName)
	if recovered != "" {
		if _, err := f.disk.replace(precious(recovered, f.manifestFile()), 0); err != nil {
			return PathError(manifestPath, "write", err)
		}
		var err error
		if f.stored, err = f.read(ManifestName); err != nil {
			return err
		}
	}
	if f.pending.Info == nil {
		return nil
	}
	return PathError(f.Path(PendingName), "remove", f.disk.remove(f.Path(PendingName)))
}

// commit comes last, and puts the manifest in place or removes it.
func (t *Transaction) commit() error {
	f := t.Folder
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(t.DirsToPrune))) {
		if err := f.removeIfEmpty(f.Path(dir)); err != nil {
			return err
		}
	}
	manifestPath := f.Path(ManifestName)
	t.keepSpare()
	switch {
	case t.stages():
		f.disk.watch().WillWrite(manifestPath, []byte(t.Manifest))
		f.disk.watch().WillRemove(f.Path(PendingName))
		err := f.disk.Fs.Rename(f.Path(PendingName), manifestPath)
		if err == nil {
			err = f.disk.syncDir(f.Dir)
		}
		return PathError(manifestPath, "write", err)
	case !f.Stores(t.Manifest):
		return PathError(manifestPath, "remove", f.disk.remove(manifestPath))
	}
	return nil
}

// removeIfEmpty leaves alone a link to a folder.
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

// withdraw takes back the pending manifest of a run that failed before it changed any file.
func (t *Transaction) withdraw() {
	if f := t.Folder; t.stages() && f.pending.Info == nil {
		_ = f.disk.remove(f.Path(PendingName)) // the next run removes it otherwise
	}
}

// keepSpare only warns of a failure, since the run is whole without a spare.
func (t *Transaction) keepSpare() {
	disk, path := t.Folder.disk, t.Folder.sparePath()
	if path == "" || t.Spare == t.Folder.Spare() {
		return
	}
	var err error
	if t.Spare == "" {
		err = disk.remove(path)
	} else {
		disk.watch().WillWrite(path, []byte(t.Spare))
		err = cmp.Or(disk.Fs.MkdirAll(filepath.Dir(path), 0o700), afero.WriteFile(disk.Fs, path, []byte(t.Spare), 0o600))
	}
	if err != nil {
		disk.watch().Warn(fmt.Sprintf("no spare of %s is kept: %v", t.Folder.Path(ManifestName), err))
	}
}
