//go:build heavy

package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script starts in a link to its working folder, and its home folder has been moved and left a link behind.
func TestScriptsPassBehindLinks(t *testing.T) {
	links := newScratch(t)
	links.link("probe", "tmp")
	runScripts(t, func(env *testscript.Env) {
		alias := links.path(filepath.Base(env.WorkDir))
		must(0, os.Symlink(env.WorkDir, alias))
		env.Cd = alias
		if name := filepath.Base(env.WorkDir); name == "script-install" || name == "script-errors" {
			return // these start with no home folder
		}
		home := filepath.Join(env.WorkDir, "home")
		must(0, os.MkdirAll(home, 0o755))
		must(0, os.Rename(home, alias+"-home"))
		must(0, os.Symlink(alias+"-home", home))
	})
}
