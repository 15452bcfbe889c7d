package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// No host loads a file with this prefix and suffix.
const (
	tempPrefix = ".gsd-install-"
	tempSuffix = ".tmp"
)

func tempName(index int) string { return tempPrefix + strconv.Itoa(index) + tempSuffix }

// IsTemp says that the name is that of a temporary file of ours.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// An original is a file that a new one stands in for. Its info is nil if there is none.
type original struct {
	path string
	info fs.FileInfo
}

// A write is one file's new content.
type write struct {
	content []byte
	like    original
	// durable flushes the file before it is relied on. Only what cannot be made again is worth the time.
	durable bool
	// mode, if it is not 0, replaces the permissions of the original.
	mode fs.FileMode
}

// precious gives the write of what cannot be made again.
func precious(content string, like original) write {
	return write{content: []byte(content), like: like, durable: true}
}

// create writes a new file that is like its original, and names what it could not carry over. A failure leaves no file.
func (d Disk) create(path string, w write) (lost []string, err error) {
	if len(w.content) > maxFileBytes {
		return nil, errTooLarge
	}
	if w.mode == 0 && w.like.info != nil {
		w.mode = w.like.info.Mode().Perm()
	}
	mode := cmp.Or(w.mode, 0o666) | 0o200 // to take attributes, it must be writable
	file, err := d.Fs.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|noPolling, mode)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(w.content)
	if err == nil && w.like.info != nil {
		lost = inherit(file, w.like)
	}
	if err == nil && w.mode != 0 {
		err = d.Fs.Chmod(path, w.mode) // the umask has had its say in OpenFile
	}
	if err == nil && w.durable {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err != nil {
		_ = d.remove(path) // the next run sweeps it otherwise
	}
	return lost, err
}

// replace puts the content in its original's place in one step, provided that the original is as it was.
// Each replace that may run at the same time needs a number of its own.
func (d Disk) replace(w write, number int) (lost []string, err error) {
	d.watch().WillWrite(w.like.path, w.content)
	temp := filepath.Join(filepath.Dir(w.like.path), tempName(number))
	if lost, err = d.create(temp, w); err != nil {
		return nil, err
	}
	if w.like.info != nil && hasOtherNames(w.like.info) {
		lost = append(lost, "its hard links, whose other names keep the old content")
	}
	return lost, d.moveOver(temp, w.like)
}

func (d Disk) moveOver(temp string, old original) error {
	err := d.checkUnchanged(old)
	if err == nil {
		err = d.Fs.Rename(temp, old.path)
	}
	if err != nil {
		_ = d.remove(temp) // the next run sweeps it otherwise
	}
	return err
}

// checkUnchanged guards against an editor, which knows nothing of our lock.
func (d Disk) checkUnchanged(old original) error {
	now, err := d.Lstat(old.path)
	switch was := old.info; {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case was == nil || now.Size() != was.Size() || now.Mode() != was.Mode() || !now.ModTime().Equal(was.ModTime()):
		return errors.New("something else changed it during this run")
	}
	return nil
}

var errTooLarge = errors.New("it would be larger than the limit of 64 MiB, and could not be read again")

func (d Disk) remove(path string) error {
	if !IsTemp(filepath.Base(path)) {
		d.watch().WillRemove(path)
	}
	if err := d.Fs.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// sweep removes the temporary files that a killed run left in a folder.
func (d Disk) sweep(dir string) error {
	names, err := d.Names(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !IsTemp(name) || Allow(d, dir) != nil {
			continue
		}
		if err := d.Fs.RemoveAll(filepath.Join(dir, name)); err != nil {
			return PathError(filepath.Join(dir, name), "remove", err)
		}
	}
	return nil
}

// Rewrite changes one file that no manifest lists, through any link, under its folder's lock. The file need not exist.
// It names what the new file could not take over.
func (d Disk) Rewrite(path string, edit func(content string) (string, error)) (lost []string, err error) {
	if err := Allow(d, path); err != nil {
		return nil, err
	}
	if err := MakeFolder(d, filepath.Dir(path)); err != nil {
		return nil, err
	}
	target := d.RealPath(path)
	dir := d.RealPath(filepath.Dir(target))
	unlock, err := d.LockAll([]string{dir})
	defer unlock()
	if err != nil {
		return nil, err
	}
	found, before, err := d.InspectText(target)
	if err != nil {
		return nil, err
	}
	if found.BlockedBy != "" {
		return nil, PathError(path, "write", errors.New("it "+string(found.BlockedBy)))
	}
	after, err := edit(before)
	if err != nil || after == before {
		return nil, err
	}
	if err := d.sweep(dir); err != nil {
		return nil, err
	}
	lost, err = d.replace(precious(after, original{target, found.Info}), 0)
	if err == nil {
		err = d.syncDir(dir)
	}
	return lost, PathError(path, "write", err)
}

// Restore puts a file back in one step, with its permissions, whatever lies at its path but a folder.
func Restore(disk Disk, path string, content []byte, mode fs.FileMode) error {
	found, _, err := disk.InspectText(path)
	if err != nil {
		return err
	}
	if err = disk.Fs.MkdirAll(filepath.Dir(path), 0o777); err == nil && found.BlockedBy == IsLink {
		err = disk.remove(path)
		found = FileState{}
	}
	if err == nil {
		_, err = disk.replace(write{content: content, like: original{path, found.Info}, durable: true, mode: mode}, 0)
	}
	return PathError(path, "write", err)
}

// Sweep removes the temporary files that a killed run left in a folder.
func Sweep(disk Disk, dir string) error { return disk.sweep(dir) }
