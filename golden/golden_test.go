package golden

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

var update = flag.Bool("update", false, "rewrite the expected trees")

const project = "/project"

// A tree maps slash-separated paths to the content of files.
type tree map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readTree(from afero.Fs, root string) tree {
	files := tree{}
	_ = afero.Walk(from, root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files[filepath.ToSlash(must(filepath.Rel(root, path)))] = string(must(afero.ReadFile(from, path)))
		}
		return nil // a missing tree is read as empty, which the comparison then reports
	})
	return files
}

func (files tree) write(t *testing.T, to afero.Fs, root string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := to.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := afero.WriteFile(to, path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// An installation is a local install in memory.
type installation struct {
	disk    store.Disk
	targets []inventory.Target
	plan    generator.Plan
}

func configOf(text string) *resolver.Config {
	return must(
		resolver.Load(
			resolver.Inputs{Project: resolver.File{Path: "config.json", Data: []byte(text)}, Hosts: hosts.IDs()},
		),
	)
}

// install installs the templates on the hosts. If templates is nil, it installs the built-in agents.
func install(t *testing.T, templates tree, config string, on []*host.Host) (installation, error) {
	t.Helper()
	i := installation{disk: store.Disk{Fs: afero.NewMemMapFs()}}
	for _, h := range on {
		i.targets = append(i.targets,
			inventory.Target{Host: h, Dir: filepath.Join(project, "out", string(h.ID)), Project: project})
	}
	var selection generator.Selection
	if templates != nil {
		selection.Templates = []string{filepath.Join(project, "templates")}
		templates.write(t, i.disk.Fs, selection.Templates[0])
	}
	job, err := generator.Install(i.disk, configOf(config), i.targets, selection, false)
	if err == nil {
		i.plan, err = job.Apply()
	}
	return i, err
}

func (i installation) tree() tree { return readTree(i.disk.Fs, filepath.Join(project, "out")) }

// messages returns the warnings and notes that the user is shown for the install.
func (i installation) messages() string {
	var lines []string
	for _, problem := range append(i.plan.Warnings, i.plan.Skipped...) {
		lines = append(lines, problem.Error())
	}
	for _, folder := range i.plan.Folders {
		for _, note := range folder.Notes.List {
			lines = append(lines, string(folder.Host.ID)+": "+note.Message+" ("+strings.Join(note.Agents, ", ")+")")
		}
	}
	return strings.Join(append(lines, ""), "\n")
}

func fixtureTemplates(name string) tree {
	if name == "builtin" {
		return nil
	}
	return readTree(afero.NewOsFs(), filepath.Join("..", "testdata", "templates", name))
}

func fixtureConfig(name string) string {
	if name == "" {
		return ""
	}
	return string(must(os.ReadFile(filepath.Join("..", "testdata", "configs", name+".json"))))
}

func compare(t *testing.T, name string, got tree) {
	t.Helper()
	dir := filepath.Join("testdata", name)
	if *update {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		got.write(t, afero.NewOsFs(), dir)
	}
	if diff := cmp.Diff(readTree(afero.NewOsFs(), dir), got); diff != "" {
		t.Errorf("%s differs (-want +got); if that is meant, run `go test ./golden -update` and read the result:\n%s",
			dir, diff)
	}
}

func TestInstalledTrees(t *testing.T) {
	all, two := hosts.All(), hosts.All()[:2]
	for _, c := range []struct {
		name, templates, config string
		on                      []*host.Host
	}{
		{"defaults", "builtin", "", two},
		{"layer-templates", "small", "", all},
		{"layer-default", "small", "default", two},
		{"layer-tier-defaults", "small", "tier-defaults", two},
		{"layer-overrides", "small", "overrides", two},
		{"layer-agent-tiers", "small", "agent-tiers", two},
		{"levels", "levels", "opencode-pin", all},
		{"adr-443", "levels", "adr-443", two},
		{"pins-and-fast-mode", "small", "pins", all},
		{"governance", "small", "governance", all},
		{"loose", "loose", "", all},
	} {
		t.Run(c.name, func(t *testing.T) {
			installed := must(install(t, fixtureTemplates(c.templates), fixtureConfig(c.config), c.on))
			got := installed.tree()
			got["notes.txt"] = installed.messages()
			compare(t, c.name, got)
		})
	}
}

func TestSyncAfterAConfigChange(t *testing.T) {
	const pin = `"model_profile_overrides": {"opencode": {"opus": "openai/gpt-5.5", "sonnet": ` +
		`"anthropic/claude-opus-4-8"}}`
	const before = `{"effort": {"agent_overrides": {"plain": "inherit"}}, ` + pin + `}`
	const after = `{"effort": {"default": "max", "agent_overrides": {"gsd-planner": "inherit"}}, ` + pin + `}`
	synced := must(install(t, fixtureTemplates("small"), before, hosts.All()))
	must(must(generator.Sync(synced.disk, configOf(after), synced.targets, generator.SyncOptions{})).Apply())
	compare(t, "sync", synced.tree())
	diff := cmp.Diff(must(install(t, fixtureTemplates("small"), after, hosts.All())).tree(), synced.tree())
	if diff != "" {
		t.Errorf("a sync differs from a fresh install:\n%s", diff)
	}
}

func TestTwoSourcesAndAnExtension(t *testing.T) {
	installed := must(install(t, fixtureTemplates("small"), fixtureConfig("opencode-pin"), hosts.All()))
	team := filepath.Join(project, "team")
	fixtureTemplates("team").write(t, installed.disk.Fs, team)
	selection := generator.Selection{Change: &generator.Change{Add: team}}
	job := must(
		generator.Install(installed.disk, configOf(fixtureConfig("opencode-pin")), installed.targets, selection, false),
	)
	installed.plan = must(job.Apply())
	got := installed.tree()
	got["notes.txt"] = installed.messages()
	compare(t, "two-sources", got)
}
