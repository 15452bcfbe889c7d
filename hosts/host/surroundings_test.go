package host

import (
	"path/filepath"
	"strings"
	"testing"

	"gsd-install/internal/text"
)

// checkouts returns the files of a repository at /main, with a linked worktree, a submodule and a nested repository,
// and of a bare repository's worktree.
func checkouts() map[string]string {
	return map[string]string{
		"/main/.git/HEAD":                     "ref: refs/heads/secret",
		"/main/.git/worktrees/tree/commondir": "../..\n",
		"/w/tree/.git":                        "gitdir: ../../main/.git/worktrees/tree\n",
		"/main/sub/.git":                      "gitdir: ../.git/modules/sub\n",
		"/main/nested/.git/HEAD":              "ref",
		"/main/decoy/.git/notes":              "not a repository",
		"/bare.git/worktrees/x/commondir":     "../..\n",
		"/x/.git":                             "gitdir: ../bare.git/worktrees/x\r\n",
	}
}

func TestTheNearestRepositoryIsFound(t *testing.T) {
	for name, c := range map[string]struct{ dir, root, main, gitDir string }{
		"at the root":                     {"/main", "/main", "/main", "/main/.git"},
		"below the root":                  {"/main/a/b", "/main", "/main", "/main/.git"},
		"a nested repository":             {"/main/nested/a", "/main/nested", "/main/nested", "/main/nested/.git"},
		"a .git folder without HEAD":      {"/main/decoy", "/main", "/main", "/main/.git"},
		"a linked worktree":               {"/w/tree/src", "/w/tree", "/main", "/main/.git"},
		"a submodule":                     {"/main/sub", "/main/sub", "/main/sub", "/main/.git/modules/sub"},
		"a worktree of a bare repository": {"/x", "/x", "/x", "/bare.git"},
		"none":                            {dir: "/elsewhere/a"},
	} {
		got, found := FindRepository(native(c.dir), machine("", checkouts(), nil).ReadFile)
		equal(t, name, got, Repository{Root: native(c.root), Main: native(c.main), GitDir: native(c.gitDir)})
		equal(t, name, found, c.root != "")
	}
}

func TestTheSearchForAgentsEndsAtTheRepositorysRoot(t *testing.T) {
	for name, c := range map[string]struct {
		upward, start, upTo, inMain string
		inRepository                bool
	}{
		"in the home folder":      {},
		"outside a repository":    {"/a/b /a", "/a/b", "/a/b /a", "", false},
		"in a main checkout":      {"/main/a /main /", "/main/a", "/main/a /main", "", true},
		"in a worktree":           {"/w/tree/a /w/tree /w", "/w/tree/a", "/w/tree/a /w/tree", "/main/a /main", true},
		"the root is too high up": {"/w/tree/a/b /w/tree/a", "/w/tree/a/b", "/w/tree/a/b /w/tree/a", "", false},
	} {
		s := machine(c.upward, checkouts(), nil)
		_, found := RepositoryOf(s)
		equal(t, name+": RepositoryOf", found, c.inRepository)
		equal(t, name+": StartOf", StartFolders(s), paths(c.start))
		equal(t, name+": UpToTheRepository", UpToTheRepository(s), paths(c.upTo))
		equal(t, name+": InTheMainCheckout", InTheMainCheckout(s), paths(c.inMain))
	}
}

func TestAWrittenPathIsRelativeToItsFolderUnlessItIsAbsolute(t *testing.T) {
	absolute := t.TempDir()
	equal(t, "relative", ResolvePath(native("/a/b"), " ../c/d\n"), native("/a/c/d"))
	equal(t, "absolute", ResolvePath(native("/a/b"), filepath.ToSlash(absolute)+"/c/..\n"), absolute)
}

func TestAVariableIsOnForTheUsualWords(t *testing.T) {
	for value, want := range map[string]bool{
		"1": true, "true": true, "YES": true, "On": true, "": false, "0": false, "false": false, "2": false,
	} {
		equal(t, value, IsOn(value), want)
		equal(t, value+" with spaces", IsOn(" "+value+"\n"), want)
	}
}

func TestSettingsAreDecodedLeniently(t *testing.T) {
	type settings struct{ A, B string }
	deep := strings.Repeat("[", text.MaxDepth) + strings.Repeat("]", text.MaxDepth)
	for name, c := range map[string]struct {
		content string
		want    settings
	}{
		"standard JSON":       {`{"a": "1", "b": "2"}`, settings{"1", "2"}},
		"comments and commas": {`{/* c */ "a": "1",} // end`, settings{A: "1"}},
		"a byte-order mark":   {"\ufeff" + `{"a": "1"}`, settings{A: "1"}},
		"a wrong type":        {`{"a": 1, "b": "2"}`, settings{B: "2"}},
		"a syntax error":      {`{"a": "1", "b"}`, settings{}},
		"too deep":            {`{"a": "1", "c": ` + deep + `}`, settings{}},
		"empty":               {"", settings{}},
	} {
		equal(t, name, DecodeSettings[settings]([]byte(c.content)), c.want)
	}
}
