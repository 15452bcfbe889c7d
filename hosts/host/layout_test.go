package host

import (
	"path/filepath"
	"testing"
)

func TestALayoutLoadsOnlyWhatItsHostWould(t *testing.T) {
	layout := Layout{Folders: []string{"agents"}, Extension: ".md", SkipsPrefix: []string{"_"}}
	for path, want := range map[string]bool{
		"agents/a.md": true, "agents/_a.md": false, "agents/team/a.md": false, "agents/a.toml": false, "other/a.md": false,
	} {
		if layout.Loads(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestAWorktreeLeadsToItsMainCheckout(t *testing.T) {
	files := map[string][]byte{
		"/tree/.git":                          []byte("gitdir: ../main/.git/worktrees/tree\n"),
		"/main/.git/worktrees/tree/commondir": []byte("../..\n"),
	}
	repository, found := FindRepository(filepath.FromSlash("/tree/src"), func(path string) []byte {
		return files[filepath.ToSlash(path)]
	})
	if !found || filepath.ToSlash(repository.Root+" "+repository.Main) != "/tree /main" {
		t.Errorf("%+v", repository)
	}
}
