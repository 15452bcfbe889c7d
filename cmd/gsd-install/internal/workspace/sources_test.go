package workspace_test

import (
	"strings"
	"testing"

	"gsd-install/generator"
	"gsd-install/internal/testkit"
)

func TestASourceBecomesAFullPathOrURL(t *testing.T) {
	for _, c := range []struct {
		name        string
		typed, want string
	}{
		{"builtin", "builtin", "builtin"},
		{"a folder", "mine", "/p/mine"},
		{"a missing folder", "./gone/away", "/p/gone/away"},
		{"owner/repo", "owner/repo", "https://github.com/owner/repo#:"},
		{"a path below a folder that exists", "mine/typo", "/p/mine/typo"},
		{"a URL", "https://git.example/a.git#v1", "https://git.example/a.git#v1"},
		{"a page on GitHub", "https://github.com/o/r/tree/main/agents", "https://github.com/o/r#main:agents"},
		{"an scp-like URL", "git@there:repo", "git@there:repo"},
		{"a folder that looks like a URL", "git@here:repo", "/p/git@here:repo"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := inMemory(t, setup{files: files{"/p/mine/": "", "/p/builtin/": "", "/p/git@here:repo/": ""}})
			ws := m.open()
			typed := []string{c.typed}
			selection := testkit.Must(ws.ResolveSources(generator.Selection{Templates: typed}))
			m.equal("source", selection.Templates[0], c.want)
			m.equal("the caller's slice", typed[0], c.typed)
			m.equal("cache", selection.Git.CacheDir, "/home/.cache/gsd-install")
			m.has("git's environment", strings.Join(selection.Git.Environ, " "), "=/home")
		})
	}
}

func TestABlankSourceIsRefused(t *testing.T) {
	m := inMemory(t, setup{})
	_, err := m.open().ResolveSources(generator.Selection{Templates: []string{"builtin", ""}})
	m.has("error", message(err), "--templates is blank")
}
