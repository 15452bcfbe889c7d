package store

import (
	"path"
	"path/filepath"
	"strconv"
)

// backupsName lies beside agents/, because hosts load whatever is inside that.
const backupsName = "gsd-install-backups"

// backUp saves what the change is about to replace, under the first name that no other backup has.
func (f *Folder) backUp(change *Change) error {
	for number := 0; ; number++ {
		name := path.Base(change.Path)
		if number > 0 {
			name += "." + strconv.Itoa(number)
		}
		backup := f.Path(backupsName + "/" + name)
		saved, err := f.saveAs(backup, change)
		if err != nil {
			return PathError(backup, "write the backup", err)
		}
		if saved {
			change.BackupPath = backup
			return nil
		}
	}
}

// saveAs says whether the backup of this name now holds the content, on the disk itself.
func (f *Folder) saveAs(backup string, change *Change) (bool, error) {
	dir := filepath.Dir(backup)
	if err := MakeFolder(f.disk, dir); err != nil {
		return false, err
	}
	earlier, content, err := f.disk.InspectText(backup)
	if err != nil || earlier.Info != nil && (content != change.Backup || earlier.BlockedBy != "") {
		return false, err
	}
	if earlier.Info == nil {
		f.disk.watch().WillWrite(backup, []byte(change.Backup))
		temp := filepath.Join(dir, tempName(0))
		change.Lost, err = f.disk.create(temp, precious(change.Backup, f.original(change)))
		if err == nil {
			err = f.disk.moveOver(temp, original{path: backup})
		}
	}
	for _, parent := range []string{dir, f.Dir} {
		if err == nil {
			err = f.disk.syncDir(parent)
		}
	}
	return err == nil, err
}
