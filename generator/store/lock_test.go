package store

import (
	"errors"
	"syscall"
	"testing"
)

func (x *fixture) logLock(dir string) (func(), error) {
	x.log("lock", dir)
	return func() { x.log("unlock", dir) }, nil
}

func TestFoldersAreLockedOnceEachInSortedOrder(t *testing.T) {
	x := inMemory(t, nil)
	x.disk.Lock = x.logLock
	unlock, err := x.disk.LockAll([]string{x.path("b"), x.path("a"), x.path("b")})
	x.must(err)
	equal(t, "events", x.events, []string{"lock a", "lock b"})
	unlock()
	equal(t, "events", x.logged("unlock"), []string{"unlock a", "unlock b"})
}

func TestAFilesystemWithoutLocksIsOnlyAWarning(t *testing.T) {
	for name, c := range map[string]struct {
		cause     error
		continues bool
	}{
		"unsupported":   {errors.ErrUnsupported, true},
		"no locks":      {syscall.ENOLCK, true},
		"NFS":           {syscall.EBADF, true},
		"another error": {syscall.EIO, false},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, nil)
			x.disk.Lock = func(dir string) (func(), error) {
				if dir == x.path("b") {
					return nil, c.cause
				}
				return x.logLock(dir)
			}
			unlock, err := x.disk.LockAll([]string{x.path("a"), x.path("b"), x.path("c")})
			unlock()
			equal(t, "succeeded and warned", []bool{err == nil, len(x.warnings) == 1}, []bool{c.continues, c.continues})
			want := []string{"unlock a"}
			if c.continues {
				want = append(want, "unlock c")
			}
			equal(t, "events", x.logged("unlock"), want)
		})
	}
}
