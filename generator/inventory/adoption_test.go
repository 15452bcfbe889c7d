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
	host := hosts.ForRuntime("claude")
	synced := testkit.Agent("a", "effort: low\n")
	manifest := entry.NewManifest(host)
	manifest.Adoptions = []entry.Adoption{{
		Path: "agents/a.md", Agent: "a", Fingerprint: entry.Fingerprint(host, synced),
		Keys: map[entry.KeyName]entry.Key{entry.EffortKey: {Value: "low", Original: entry.Line{Value: "max", Number: 4}}},
	}}
	renamed := strings.Replace(synced, "name: a", "name: z", 1)
	for name, c := range map[string]struct {
		files   map[string]string
		adopted string
	}{
		"in place":                   {map[string]string{"a.md": synced + "More."}, "a.md"},
		"a renamed file":             {map[string]string{"team/b.md": synced + "More."}, "team/b.md"},
		"a renamed agent":            {map[string]string{"b.md": renamed}, "b.md"},
		"a copy":                     {map[string]string{"a.md": synced, "b.md": renamed}, "a.md"},
		"a replaced file":            {map[string]string{"a.md": testkit.Agent("other", "effort: low\n")}, ""},
		"a second agent of the name": {map[string]string{"a.md": synced, "b.md": synced}, "a.md"},
		"a copy of a broken file":    {map[string]string{"a.md": "No header.", "b.md": synced}, ""},
		"renamed, without our keys":  {map[string]string{"b.md": strings.Replace(renamed, "low", "max", 1)}, ""},
		"two that swapped":           {map[string]string{"a.md": testkit.Agent("other", ""), "b.md": synced}, "b.md"},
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

func TestTheClosestAdoptionWins(t *testing.T) {
	content := agent("a", "effort: low")
	fingerprint := entry.Fingerprint(inMemory(t, nil).host, content)
	adoption := func(file, name, fingerprint, effort string) entry.Adoption {
		keys := map[entry.KeyName]entry.Key{entry.EffortKey: {Value: effort}}
		return entry.Adoption{Path: "agents/" + file, Agent: name, Fingerprint: fingerprint, Keys: keys}
	}
	for name, c := range map[string]struct{ better, worse entry.Adoption }{
		"the text beats the keys and the path": {
			adoption("z.md", "a", fingerprint, "max"), adoption("a.md", "a", "x", "low"),
		},
		"the keys beat the path": {adoption("z.md", "a", "x", "low"), adoption("a.md", "a", "x", "max")},
		"the name beats the path": {
			adoption("0.md", "a", fingerprint, "low"), adoption("a.md", "old", fingerprint, "low"),
		},
		"the name settles a tie": {
			adoption("z.md", "a", fingerprint, "low"), adoption("0.md", "old", fingerprint, "low"),
		},
		"an old entry goes by its path": {adoption("a.md", "old", "", "low"), adoption("0.md", "a", "", "max")},
	} {
		t.Run(name, func(t *testing.T) {
			x := inMemory(t, tree{"home/agents/a.md": content})
			manifest := x.manifestOf()
			manifest.Adoptions = []entry.Adoption{c.worse, c.better}
			x.save(manifest)
			equal(t, "adoption", x.snapshot().All()[0].Adoption, &c.better)
		})
	}
}

func TestABrokenFileKeepsItsAdoptionAndItsName(t *testing.T) {
	x := inMemory(t, tree{"home/agents/file.md": "No header."})
	manifest := x.manifestOf()
	manifest.Adoptions = adopt(entry.ByConfig)
	manifest.Adoptions[0].Path = "agents/file.md"
	x.save(manifest)
	found := x.snapshot().All()[0]
	equal(t, "name and IsManaged", []any{found.Name, found.IsManaged()}, []any{"a", true})
}
