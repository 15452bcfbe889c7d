package inventory

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestAnAdoptionFollowsItsAgent(t *testing.T) {
	host, left := hosts.ForRuntime("claude"), testkit.Agent("a", "effort: low\n")
	manifest := entry.NewManifest(host)
	manifest.Adoptions = []entry.Adoption{{
		Path: "agents/a.md", Agent: "a", Fingerprint: entry.Fingerprint(host, left),
		Keys: map[entry.KeyName]entry.Key{entry.EffortKey: {Value: "low", Original: entry.Line{Value: "max", Number: 4}}},
	}}
	renamed := strings.Replace(left, "name: a", "name: z", 1)
	for name, c := range map[string]struct {
		files   map[string]string
		adopted string
	}{
		"in place":         {map[string]string{"a.md": left + "More."}, "a.md"},
		"a renamed file":   {map[string]string{"team/b.md": left + "More."}, "team/b.md"},
		"a renamed agent":  {map[string]string{"b.md": renamed}, "b.md"},
		"a copy":           {map[string]string{"a.md": left, "b.md": renamed}, "a.md"},
		"a replaced file":  {map[string]string{"a.md": testkit.Agent("other", "effort: low\n")}, ""},
		"two that swapped": {map[string]string{"a.md": testkit.Agent("other", ""), "b.md": left}, "b.md"},
	} {
		disk, target := store.Disk{Fs: afero.NewMemMapFs()}, Target{Host: host, Dir: "host"}
		c.files["../"+store.ManifestName] = manifest.Encode()
		for file, content := range c.files {
			testkit.Must(0, afero.WriteFile(disk.Fs, filepath.Join(target.AgentsDir(), file), []byte(content), 0o644))
		}
		adopted := ""
		for _, agent := range testkit.Must(ListFiles(disk, target)).All() {
			if agent.Adoption != nil && agent.Spec.Effort == resolver.Max {
				adopted += strings.TrimPrefix(agent.Relative, "agents/")
			}
		}
		if adopted != c.adopted {
			t.Errorf("%s: the adopted file is %q", name, adopted)
		}
	}
}
