package store

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const lockPatience = time.Minute

// LockAll locks real folders in one order, whatever their order here, so that two runs cannot deadlock.
// Call unlock even after an error.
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
		if slices.ContainsFunc(noLocks(), func(cause error) bool { return errors.Is(err, cause) }) {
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

// noLocks are the ways in which a filesystem says that it cannot lock a folder. The last is NFS's.
func noLocks() []error { return []error{errors.ErrUnsupported, syscall.ENOLCK, syscall.EBADF} }

func acquire(lock *flock.Flock) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("another gsd-install has held it for a minute")
	}
	return err
}
