package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/spf13/afero"
)

func TestInspectSaysWhatIsAtAPath(t *testing.T) {
	x := onDisk(t, tree{
		"file": "text", "folder/": "", "huge": "",
		"link": "-> file", "dangling": "-> gone", "to-folder": "-> folder", "to-huge": "-> huge",
	})
	x.must(os.Truncate(x.path("huge"), 64<<20+1))
	type result struct {
		BlockedBy       Blocker
		Content, Target string
	}
	for name, c := range map[string]struct{ plain, throughLink result }{
		"gone":      {},
		"file":      {result{Content: "text"}, result{Content: "text"}},
		"folder":    {result{BlockedBy: IsFolder}, result{BlockedBy: IsFolder}},
		"huge":      {result{BlockedBy: IsTooLarge}, result{BlockedBy: IsTooLarge}},
		"link":      {result{BlockedBy: IsLink, Content: "text"}, result{Content: "text", Target: x.path("file")}},
		"dangling":  {result{BlockedBy: IsLink}, result{BlockedBy: IsLink}},
		"to-folder": {result{BlockedBy: IsLink}, result{BlockedBy: IsLink}},
		"to-huge":   {result{BlockedBy: IsLink}, result{BlockedBy: IsLink}},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(inspect func(string, *bytes.Buffer) (FileState, error), want result) {
				buffer := bytes.NewBufferString("stale")
				state, err := inspect(x.path(name), buffer)
				wantError(t, err, "")
				equal(t, "state", result{state.BlockedBy, buffer.String(), state.LinkTarget}, want)
				equal(t, "exists", state.Info != nil, name != "gone")
				equal(t, "readable", state.Readable, want.Content != "")
			}
			check(x.disk.Inspect, c.plain)
			check(x.disk.InspectThroughLink, c.throughLink)

			content, err := x.disk.ReadFile(x.path(name))
			equal(t, "ReadFile", content, c.plain.Content)
			equal(t, "ReadFile failed", err != nil, c.plain.Content == "")
			equal(t, "ErrNotExist", errors.Is(err, fs.ErrNotExist), name == "gone" || name == "dangling")
			equal(t, "ReadOrNil is nil", ReadOrNil(x.disk, x.path(name)) == nil, c.plain.Content == "")
		})
	}
}

// An unopenableFs fails to open any file, which shows that a read was tried without the cost of one.
type unopenableFs struct{ afero.Fs }

func (unopenableFs) OpenFile(string, int, fs.FileMode) (afero.File, error) {
	return nil, errors.New("tried to read")
}

func TestAFileOfExactly64MiBIsRead(t *testing.T) {
	x := onDisk(t, tree{"a": ""})
	x.must(os.Truncate(x.path("a"), 64<<20))
	disk := Disk{Fs: unopenableFs{x.disk.Fs}}
	state, _, err := disk.InspectText(x.path("a"))
	wantError(t, err, "tried to read")
	equal(t, "readable after a failed read", state.Readable, false)
	_, err = disk.ReadFile(x.path("a"))
	wantError(t, err, "tried to read")
}

func TestPathErrorNamesThePathThatTheUserKnows(t *testing.T) {
	for name, c := range map[string]struct {
		cause error
		want  string
	}{
		"no permission": {fs.ErrPermission, "a: cannot write: permission denied; check the permissions of it and its folder"},
		"anything else": {errors.New("full"), "a: cannot write: full; fix that and run the command again"},
	} {
		t.Run(name, func(t *testing.T) {
			err := PathError("a", "write", fmt.Errorf("outer: %w", &fs.PathError{Op: "open", Path: "tmp", Err: c.cause}))
			equal(t, "message", err.Error(), c.want)
			equal(t, "wraps the cause", errors.Is(err, c.cause), true)
		})
	}
	wantError(t, PathError("a", "write", nil), "")
}
