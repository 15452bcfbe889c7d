package store

import (
	"path"
	"path/filepath"
	"strconv"
)

// BackupsFolder is beside agents/ and not inside it, because hosts load whatever they find there.
const BackupsFolder = "gsd-install-backups"

// backUp saves change.Backup under the first of NAME, NAME.1, NAME.2 and so on that is free, or that already has the
// same content.
func (f *Folder) backUp(change *Change) error {
	if err := MakeFolder(f.disk, f.Path(BackupsFolder)); err != nil {
		return err
	}
	if err := f.disk.watch().KeepPrivate(f.Path(BackupsFolder)); err != nil {
		return err
	}
	for number := 0; ; number++ {
		name := path.Base(change.Path)
		if number > 0 {
			name += "." + strconv.Itoa(number)
		}
		backup := f.Path(BackupsFolder + "/" + name)
		saved, err := f.tryBackup(backup, change)
		if err != nil {
			return PathError(backup, "write the backup", err)
		}
		if saved {
			change.BackupPath = backup
			return nil
		}
	}
}

// tryBackup saves change.Backup at the path backup, unless something else is there. It reports whether that file now
// has the content, flushed to the disk.
func (f *Folder) tryBackup(backup string, change *Change) (bool, error) {
	dir := filepath.Dir(backup)
	existing, content, err := f.disk.InspectText(backup)
	if err != nil {
		return false, err
	}
	if existing.Info == nil {
		if err := f.writeBackup(backup, change); err != nil {
			return false, err
		}
	} else if content != change.Backup || existing.BlockedBy != "" {
		return false, nil
	}
	for _, parent := range []string{dir, f.Dir} {
		if err := f.disk.syncDir(parent); err != nil {
			return false, err
		}
	}
	return true, nil
}

// writeBackup creates a backup with the permissions and the metadata of the file that it preserves.
func (f *Folder) writeBackup(backup string, change *Change) error {
	f.disk.watch().WillWrite(backup, []byte(change.Backup))
	temp := filepath.Join(filepath.Dir(backup), tempName(0))
	var err error
	change.Lost, err = f.disk.create(temp, durableFile(change.Backup, f.originalOf(change)))
	if err != nil {
		return err
	}
	return f.disk.renameOver(temp, original{path: backup})
}
