package generator

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

const (
	// No host loads a file with this prefix and suffix.
	tempPrefix = ".gsd-install-"
	tempSuffix = ".tmp"
	// backupsName lies beside agents/, because hosts load whatever is inside it.
	backupsName = "gsd-install-backups"
)

// durability says whether a file is flushed before it is relied on. Only what
// cannot be made again is worth the time.
type durability bool

const durable durability = true

func tempName(index int) string { return tempPrefix + strconv.Itoa(index) + tempSuffix }

// create writes a new file, with the permissions of like if that is not nil. A failure leaves no file.
func (d Disk) create(path string, content []byte, like fs.FileInfo, flush durability) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = like.Mode().Perm()
	}
	file, err := d.Fs.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|noPolling, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err == nil && like != nil {
		err = d.Fs.Chmod(path, mode) // the umask has had its say in OpenFile
	}
	if err == nil && flush {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err != nil {
		_ = d.remove(path) // the next run sweeps it otherwise
	}
	return err
}

// replace puts content at path in one step, provided that what is there is still old.
func (d Disk) replace(path, temp string, content []byte, old fs.FileInfo, flush durability) error {
	if err := d.create(temp, content, old, flush); err != nil {
		return err
	}
	return d.moveOver(temp, path, old)
}

func (d Disk) moveOver(temp, path string, old fs.FileInfo) error {
	err := d.checkUnchanged(path, old)
	if err == nil {
		err = d.Fs.Rename(temp, path)
	}
	if err != nil {
		_ = d.remove(temp) // the next run sweeps it otherwise
	}
	return err
}

// checkUnchanged guards against an editor, which knows nothing of our lock.
func (d Disk) checkUnchanged(path string, old fs.FileInfo) error {
	now, err := d.lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case old == nil || now.Size() != old.Size() || now.Mode() != old.Mode() || !now.ModTime().Equal(old.ModTime()):
		return errors.New("something else changed it during this run")
	}
	return nil
}

func (d Disk) remove(path string) error {
	if err := d.Fs.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// backUp saves the step's file, if it is to be saved, under the first name that no other backup has.
func (p *FolderPlan) backUp(step *Step) error {
	if !step.BacksUp {
		return nil
	}
	for number := 0; ; number++ {
		name := step.File
		if number > 0 {
			name += "." + strconv.Itoa(number)
		}
		shown := filepath.Join(p.Dir, backupsName, name)
		saved, err := p.folder.saveAs(name, step.found)
		if err != nil {
			return pathError(shown, "write the backup", err)
		}
		if saved {
			step.Backup = shown
			return nil
		}
	}
}

// saveAs says whether the backup of this name now holds the original, on the disk itself.
func (f *folder) saveAs(name string, original snapshot) (bool, error) {
	dir := f.path(backupsName)
	if err := f.disk.Fs.MkdirAll(dir, 0o777); err != nil {
		return false, err
	}
	path, temp := filepath.Join(dir, name), filepath.Join(dir, tempName(0))
	earlier, err := f.disk.snapshot(path)
	if err != nil || earlier.info != nil && earlier.content != original.content {
		return false, err
	}
	if earlier.info == nil {
		if err = f.disk.create(temp, []byte(original.content), original.info, durable); err == nil {
			err = f.disk.moveOver(temp, path, nil)
		}
	}
	for _, parent := range []string{dir, f.dir} {
		if err == nil {
			err = f.disk.syncDir(parent)
		}
	}
	return err == nil, err
}
