package store

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"gsd-install/internal/parallel"
)

// This file is the middle phase of Apply: it changes the files, once the pending manifests are written.

// writeAll makes the changes of all the transactions, in parallel. It sets touched as soon as it has done something
// that only a pending manifest records, after which those manifests must stay even if the run fails.
func writeAll(transactions []*Transaction, touched *atomic.Bool) error {
	type task struct {
		*Transaction
		change *Change
	}
	var tasks []task
	for _, t := range transactions {
		defer t.discardDrafts()
		if err := t.makeBackupsAndFolders(touched); err != nil {
			return err
		}
		for _, change := range t.Changes {
			tasks = append(tasks, task{t, change})
		}
	}
	err := parallel.With(len(tasks), func(i int, buffer *bytes.Buffer) error {
		t, change := tasks[i].Transaction, tasks[i].change
		if draft, isDrafted := t.drafts[path.Dir(change.Path)]; isDrafted {
			return t.Folder.writeIntoDraft(draft, change, buffer)
		}
		err := t.Folder.applyChange(change, i, buffer)
		if err == nil {
			touched.Store(true)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, t := range transactions {
		if err := t.publishDrafts(touched); err != nil {
			return err
		}
	}
	return nil
}

// makeBackupsAndFolders saves the backups, and creates the folders that new files need.
func (t *Transaction) makeBackupsAndFolders(touched *atomic.Bool) error {
	made := map[string]bool{".": true}
	for _, change := range t.Changes {
		if change.NeedsBackup {
			if err := t.Folder.backUp(change); err != nil {
				return err
			}
		}
		if dir := path.Dir(change.Path); change.Current.Info == nil && !made[dir] {
			made[dir] = true
			if err := t.makeFolder(dir, touched); err != nil {
				return err
			}
		}
	}
	return nil
}

// makeFolder creates dir if it is missing. For one of DirsToDraft it creates a draft instead: a temporary folder that
// is filled and then renamed, which saves a rename for each file.
func (t *Transaction) makeFolder(dir string, touched *atomic.Bool) error {
	f := t.Folder
	if !slices.Contains(t.DirsToDraft, dir) {
		touched.Store(true) // only the pending manifest records that we created the folder
		return MakeFolder(f.disk, f.Path(dir))
	}
	if _, err := f.disk.Lstat(f.Path(dir)); !errors.Is(err, fs.ErrNotExist) {
		return PathError(f.Path(dir), "create the folder", err) // nil if the folder exists
	}
	if !canRenameFolders {
		return MakeFolder(f.disk, f.Path(dir))
	}
	if t.drafts == nil {
		t.drafts = map[string]string{}
	}
	t.drafts[dir] = f.Path(tempPrefix + dir + tempSuffix)
	f.disk.watch().WillMakeFolder(f.Path(dir))
	return PathError(f.Path(dir), "create the folder", f.disk.Fs.MkdirAll(t.drafts[dir], 0o777))
}

// writeIntoDraft creates the change's file in a draft. It needs no temporary file, since no host reads a draft.
func (f *Folder) writeIntoDraft(draft string, change *Change, buffer *bytes.Buffer) error {
	buffer.Reset()
	err := change.Content(buffer)
	if err == nil {
		f.disk.watch().WillWrite(f.Path(change.Path), buffer.Bytes())
		file := newFile{content: buffer.Bytes(), durable: change.MustSync}
		_, err = f.disk.create(filepath.Join(draft, path.Base(change.Path)), file)
	}
	return PathError(f.Path(change.Path), "write", err)
}

// publishDrafts renames the drafts into place. It fails if something else has created one of the folders in the
// meantime.
func (t *Transaction) publishDrafts(touched *atomic.Bool) error {
	f := t.Folder
	for dir, draft := range t.drafts {
		if err := f.disk.renameOver(draft, original{path: f.Path(dir)}); err != nil {
			return PathError(f.Path(dir), "create the folder", err)
		}
		touched.Store(true)
		delete(t.drafts, dir)
	}
	return nil
}

// discardDrafts removes the drafts that were not published.
func (t *Transaction) discardDrafts() {
	for _, draft := range t.drafts {
		_ = t.Folder.disk.Fs.RemoveAll(draft) // if this fails, the next run removes it
	}
}

// applyChange replaces or removes one file. The number is for its temporary file, as in replace.
func (f *Folder) applyChange(change *Change, number int, buffer *bytes.Buffer) error {
	old := f.originalOf(change)
	if change.Content == nil {
		err := f.disk.checkUnchanged(old)
		if err == nil {
			err = f.disk.remove(old.path)
		}
		return PathError(old.path, "remove", err)
	}
	buffer.Reset()
	err := change.Content(buffer)
	if err == nil {
		file := newFile{content: buffer.Bytes(), old: old, durable: change.MustSync}
		change.Lost, err = f.disk.replace(file, number)
	}
	return PathError(old.path, "write", err)
}
