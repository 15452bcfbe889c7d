//go:build unix

package store

import (
	"os"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"

	"gsd-install/internal/testkit"
)

func TestAPipeIsNeverRead(t *testing.T) {
	x := onDisk(t, tree{"link": "-> pipe"})
	x.must(unix.Mkfifo(x.path("pipe"), 0o600))
	for name, blocker := range map[string]Blocker{"pipe": IsSpecial, "link": IsLink} {
		state, _, err := x.disk.InspectText(x.path(name))
		x.must(err)
		equal(t, name, FileState{BlockedBy: state.BlockedBy, Readable: state.Readable}, FileState{BlockedBy: blocker})
		_, err = x.disk.ReadFile(x.path(name))
		wantError(t, err, "not a regular file")
	}
}

func TestABrokenHardLinkIsReported(t *testing.T) {
	x := onDisk(t, tree{"linked": "1", "single": "2"})
	x.must(os.Link(x.path("linked"), x.path("other")))
	linked, single := x.change("linked", "A"), x.change("single", "B")
	x.must(x.apply(Transaction{Changes: []*Change{linked, single}}, nil))
	equal(t, "lost", linked.Lost, []string{"its hard links, whose other names keep the old content"})
	equal(t, "lost", single.Lost, nil)
}

func TestExtendedAttributesAreKept(t *testing.T) {
	x := onDisk(t, tree{"a": "1"})
	if err := xattr.Set(x.path("a"), "user.note", []byte("mine")); err != nil {
		t.Skip("this filesystem has no extended attributes:", err)
	}
	x.must(x.apply(Transaction{}, tree{"a": "A"}))
	value, err := xattr.Get(x.path("a"), "user.note")
	x.must(err)
	equal(t, "attribute", string(value), "mine")
}

func TestTheOwnerIsKept(t *testing.T) {
	x := onDisk(t, tree{"a": "1"})
	if err := os.Chown(x.path("a"), 1234, 5678); err != nil {
		t.Skip("this user cannot change a file's owner:", err)
	}
	x.must(x.apply(Transaction{}, tree{"a": "A"}))
	stat := testkit.Must(os.Stat(x.path("a"))).Sys().(*syscall.Stat_t)
	equal(t, "owner", []uint32{stat.Uid, stat.Gid}, []uint32{1234, 5678})
}

func TestALockKeepsOthersOutAndLeavesNoFile(t *testing.T) {
	x := onDisk(t, nil)
	other := flock.New(x.dir, flock.SetFlag(os.O_RDONLY))
	unlock := testkit.Must(x.disk.LockAll([]string{x.dir}))
	equal(t, "another run gets in", testkit.Must(other.TryRLock()), false)
	equal(t, "files", x.tree(), nil)
	unlock()
	equal(t, "another run gets in afterwards", testkit.Must(other.TryLock()), true)
	x.must(other.Unlock())
}
