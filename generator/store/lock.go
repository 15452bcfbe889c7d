package store

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const lockTimeout = time.Minute

// LockAll locks the folders, whose paths must have their links resolved. It locks them in sorted order, so that two
// runs cannot deadlock. On a filesystem without locks it only warns. The caller must call unlock even if there is an
// error.
func (d Disk) LockAll(dirs []string) (unlock func(), err error) {
	var releases []func()
	unlock = func() {
		for _, release := range releases {
			release()
		}
	}
	if d.Lock == nil {
		return unlock, nil
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		release, err := d.Lock(dir)
		if slices.ContainsFunc(noLockErrors(), func(cause error) bool { return errors.Is(err, cause) }) {
			d.watch().Warn("this filesystem has no locks, so do not run two gsd-install commands at once")
			continue
		}
		if err != nil {
			return unlock, PathError(dir, "lock the folder", err)
		}
		releases = append(releases, release)
	}
	return unlock, nil
}

// noLockErrors returns the errors with which a filesystem reports that it cannot lock a folder. NFS uses EBADF.
func noLockErrors() []error { return []error{errors.ErrUnsupported, syscall.ENOLCK, syscall.EBADF} }

// acquire takes the lock, waiting at most lockTimeout.
func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another gsd-install has held it for a minute")
	}
	return err
}
