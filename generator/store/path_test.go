package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestIsInsideComparesWholeElements(t *testing.T) {
	for path, want := range map[string]bool{
		"/x/p": true, "/x/p/a/b": true, "/x/p/..a": true, "/x/p2": false, "/x": false, "/x/p/../q": false, "p": false,
	} {
		equal(t, path, IsInside(filepath.FromSlash(path), filepath.FromSlash("/x/p")), want)
	}
}

func TestIsWithinRefusesAPathThatCouldLeaveItsFolder(t *testing.T) {
	for path, want := range map[string]bool{
		"a": true, "agents/a.md": true, "..a": true,
		"": false, ".": false, "..": false, "../a": false, "a/../b": false, "/a": false, "a//b": false, "a/": false,
		`a\b`: false, "a\x00": false,
	} {
		equal(t, path, IsLocalPath(path), want)
	}
}

func TestFollowFindsWhereAWriteWouldGo(t *testing.T) {
	x := onDisk(t, tree{
		"real/deep/": "", "link": "-> real/deep", "chain": "-> link", "up": "-> link/..", "dangling": "-> gone/a",
		"loop": "-> loop",
	})
	x.must(os.Symlink(x.path("real"), x.path("absolute")))
	for name, c := range map[string]struct {
		path, place string
		links       []string
	}{
		"no link":          {"real/new/a", "real/new/a", nil},
		"a linked folder":  {"link/new/a", "real/deep/new/a", []string{"link"}},
		"a chain":          {"chain/a", "real/deep/a", []string{"chain", "link"}},
		".. after a link":  {"up/a", "real/a", []string{"up", "link"}},
		"a dangling link":  {"dangling", "gone/a", []string{"dangling"}},
		"an absolute link": {"absolute/a", "real/a", []string{"absolute"}},
	} {
		t.Run(name, func(t *testing.T) {
			place, links := Follow(x.disk, x.path(c.path))
			for i := range links {
				links[i] = x.relative(links[i])
			}
			equal(t, "place", place, x.path(c.place))
			equal(t, "links", links, c.links)
		})
	}
	_, links := Follow(x.disk, x.path("loop/a"))
	equal(t, "links passed in a loop", len(links), 256)
}

func TestPathsAreResolvedThroughLinks(t *testing.T) {
	x := onDisk(t, tree{"folder/": "", "file": "1", "link": "-> folder", "dangling": "-> gone"})
	for name, c := range map[string]struct {
		resolved, err string
		isDir, exists bool
	}{
		"folder":   {resolved: x.path("folder"), isDir: true, exists: true},
		"link":     {resolved: x.path("folder"), isDir: true, exists: true},
		"gone":     {resolved: x.path("gone")},
		"file":     {err: "is not a folder", exists: true},
		"dangling": {err: "is a link to nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			resolved, isDir, err := x.disk.ResolveDir(x.path(name))
			wantError(t, err, c.err)
			equal(t, "ResolveDir", []any{resolved, isDir}, []any{c.resolved, c.isDir})
			equal(t, "IsDir", x.disk.IsDir(x.path(name)), c.isDir)
			equal(t, "Exists", x.disk.Exists(x.path(name)), c.exists)
			equal(t, "is the folder", x.disk.IsSameFile(x.path(name), x.path("folder")), c.isDir)
			equal(t, "is itself", x.disk.IsSameFile(x.path(name), x.path(name)), true)
		})
	}
}
