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

// Temporary files have this prefix and suffix, so that no host loads them.
const (
	tempPrefix = ".gsd-install-"
	tempSuffix = ".tmp"
)

var errTooLarge = errors.New("it would be larger than the limit of 64 MiB, and could not be read again")

func tempName(index int) string { return tempPrefix + strconv.Itoa(index) + tempSuffix }

// IsTemp reports whether name is the name of one of our temporary files or folders.
func IsTemp(name string) bool {
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// An original is the file that a new file replaces. Its info is nil if there was no file at the path.
type original struct {
	path string
	info fs.FileInfo
}

// A newFile describes a file that is to be written.
type newFile struct {
	content []byte
	old     original
	// If durable is set, the file is flushed to the disk. That is slow, and only worth it for content that cannot be
	// generated again.
	durable bool
	// mode is the file's permissions. If it is 0, those of the old file are kept.
	mode fs.FileMode
}

// durableFile returns a newFile for content that cannot be generated again.
func durableFile(content string, old original) newFile {
	return newFile{content: []byte(content), old: old, durable: true}
}

// create writes a file that must not exist yet, with the permissions and the metadata of w.old. It returns a
// description of the metadata that it could not copy. If it fails, it removes the file.
func (d Disk) create(path string, w newFile) (lost []string, err error) {
	if len(w.content) > maxFileBytes {
		return nil, errTooLarge
	}
	if w.mode == 0 && w.old.info != nil {
		w.mode = w.old.info.Mode().Perm()
	}
	mode := cmp.Or(w.mode, 0o666) | 0o200 // setting extended attributes needs write permission
	file, err := d.Fs.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|noPolling, mode)
	if err != nil {
		return nil, err
	}
	_, err = file.Write(w.content)
	if err == nil && w.old.info != nil {
		lost = copyMetadata(file, w.old)
	}
	if err == nil && w.mode != 0 {
		err = d.Fs.Chmod(path, w.mode) // OpenFile applied the umask, and the file may have to be read-only
	}
	if err == nil && w.durable {
		err = file.Sync()
	}
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	if err != nil {
		_ = d.remove(path) // if this fails, the next run removes it
	}
	return lost, err
}

// replace atomically replaces w.old, unless that has been modified since it was inspected. The number goes into the
// name of the temporary file, so concurrent calls need different numbers.
func (d Disk) replace(w newFile, number int) (lost []string, err error) {
	d.watch().WillWrite(w.old.path, w.content)
	temp := filepath.Join(filepath.Dir(w.old.path), tempName(number))
	lost, err = d.create(temp, w)
	if err != nil {
		return nil, err
	}
	if w.old.info != nil && hasHardLinks(w.old.info) {
		lost = append(lost, "its hard links, whose other names keep the old content")
	}
	return lost, d.renameOver(temp, w.old)
}

// renameOver renames temp to the path of old, unless old has been modified. If it fails, it removes temp.
func (d Disk) renameOver(temp string, old original) error {
	err := d.checkUnchanged(old)
	if err == nil {
		err = d.Fs.Rename(temp, old.path)
	}
	if err != nil {
		_ = d.remove(temp) // if this fails, the next run removes it
	}
	return err
}

// checkUnchanged returns an error if a file has been modified or created at the path since it was inspected, for
// example by an editor, which knows nothing of our lock. A file that is gone is not an error.
func (d Disk) checkUnchanged(old original) error {
	now, err := d.Lstat(old.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	was := old.info
	if was == nil || now.Size() != was.Size() || now.Mode() != was.Mode() || !now.ModTime().Equal(was.ModTime()) {
		return errors.New("something else changed it during this run")
	}
	return nil
}

// remove removes a file or an empty folder. It is not an error if there is none.
func (d Disk) remove(path string) error {
	if !IsTemp(filepath.Base(path)) {
		d.watch().WillRemove(path)
	}
	if err := d.Fs.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Sweep removes the temporary files and folders that a killed run left in dir. It does nothing if the watcher does not
// allow writing there.
func Sweep(d Disk, dir string) error {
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

// Rewrite replaces the content of a file with what edit returns for it. It is for files that no manifest lists, such as
// a config. It writes through links, and holds the lock of the file's folder while edit runs. A missing file is passed
// to edit as "". Rewrite returns a description of the old file's metadata that could not be kept.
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
	if err := Sweep(d, dir); err != nil {
		return nil, err
	}
	lost, err = d.replace(durableFile(after, original{target, found.Info}), 0)
	if err == nil {
		err = d.syncDir(dir)
	}
	return lost, PathError(path, "write", err)
}

// Restore atomically writes a file with the given content and permissions, creating its folder if necessary. It
// replaces whatever is at the path, except a folder. A link is replaced, not followed.
func Restore(disk Disk, path string, content []byte, mode fs.FileMode) error {
	found, _, err := disk.InspectText(path)
	if err != nil {
		return err
	}
	if err := disk.Fs.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return PathError(path, "write", err)
	}
	if found.BlockedBy == IsLink {
		if err := disk.remove(path); err != nil {
			return PathError(path, "write", err)
		}
		found = FileState{}
	}
	_, err = disk.replace(newFile{content: content, old: original{path, found.Info}, durable: true, mode: mode}, 0)
	return PathError(path, "write", err)
}
