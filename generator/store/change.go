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

// This file carries out the changes of transactions whose pending manifests are written.

// writeAll sets touched once anything has happened that the pending manifests must account for.
func writeAll(transactions []*Transaction, touched *atomic.Bool) error {
	type task struct {
		*Transaction
		change *Change
	}
	var tasks []task
	for _, t := range transactions {
		defer t.discardDrafts()
		if err := t.makeRoom(touched); err != nil {
			return err
		}
		for _, change := range t.Changes {
			tasks = append(tasks, task{t, change})
		}
	}
	err := parallel.With(len(tasks), func(i int, buffer *bytes.Buffer) error {
		t, change := tasks[i].Transaction, tasks[i].change
		if draft, isDrafted := t.drafts[path.Dir(change.Path)]; isDrafted {
			return t.Folder.writeInto(draft, change, buffer)
		}
		err := t.Folder.carryOut(change, i, buffer)
		if err == nil {
			touched.Store(true)
		}
		return err
	})
	for _, t := range transactions {
		if err == nil {
			err = t.publishDrafts(touched)
		}
	}
	return err
}

// makeRoom makes the backups, and the folders that new files need.
func (t *Transaction) makeRoom(touched *atomic.Bool) error {
	made := map[string]bool{".": true}
	for _, change := range t.Changes {
		if change.BacksUp {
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

// makeFolder gives a drafted folder that is missing a draft: a temporary folder that is filled and then renamed, which
// spares each file a rename of its own.
func (t *Transaction) makeFolder(dir string, touched *atomic.Bool) error {
	f := t.Folder
	if !slices.Contains(t.DirsToDraft, dir) {
		touched.Store(true) // only the pending manifest knows that the folder is ours
		return MakeFolder(f.disk, f.Path(dir))
	}
	if _, err := f.disk.Lstat(f.Path(dir)); !errors.Is(err, fs.ErrNotExist) {
		return PathError(f.Path(dir), "create the folder", err)
	}
	if !renamesFolders {
		return MakeFolder(f.disk, f.Path(dir))
	}
	if t.drafts == nil {
		t.drafts = map[string]string{}
	}
	t.drafts[dir] = f.Path(tempPrefix + dir + tempSuffix)
	f.disk.watch().WillMakeFolder(f.Path(dir))
	return PathError(f.Path(dir), "create the folder", f.disk.Fs.MkdirAll(t.drafts[dir], 0o777))
}

func (f *Folder) writeInto(draft string, change *Change, buffer *bytes.Buffer) error {
	buffer.Reset()
	err := change.Content(buffer)
	if err == nil {
		f.disk.watch().WillWrite(f.Path(change.Path), buffer.Bytes())
		file := write{content: buffer.Bytes(), durable: change.MustSync}
		_, err = f.disk.create(filepath.Join(draft, path.Base(change.Path)), file)
	}
	return PathError(f.Path(change.Path), "write", err)
}

// publishDrafts replaces no folder that something else has made meanwhile.
func (t *Transaction) publishDrafts(touched *atomic.Bool) error {
	f := t.Folder
	for dir, draft := range t.drafts {
		if err := f.disk.moveOver(draft, original{path: f.Path(dir)}); err != nil {
			return PathError(f.Path(dir), "create the folder", err)
		}
		touched.Store(true)
		delete(t.drafts, dir)
	}
	return nil
}

func (t *Transaction) discardDrafts() {
	for _, draft := range t.drafts {
		_ = t.Folder.disk.Fs.RemoveAll(draft) // the next run sweeps it otherwise
	}
}

func (f *Folder) carryOut(change *Change, number int, buffer *bytes.Buffer) error {
	old := f.original(change)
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
		change.Lost, err = f.disk.replace(write{content: buffer.Bytes(), like: old, durable: change.MustSync}, number)
	}
	return PathError(old.path, "write", err)
}
