package generator_test

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// A site is a test folder that contains templates in src/, and the folders of Claude Code and Codex.
type site struct {
	t      testkit.Reporter
	disk   store.Disk
	root   string
	config string
	// extraHosts lists the hosts to target in addition to those two.
	extraHosts []resolver.Runtime
}

const (
	claudeA = "claude/agents/a.md"
	claudeB = "claude/agents/b.md"
	codexA  = "codex/agents/a.toml"
)

func template(name, body string) string {
	return "---\nname: " + name + "\ndescription: d\n---\n" + body + "\n"
}

func newSite(t testkit.Reporter, disk store.Disk, root string) *site {
	s := &site{t: t, disk: disk, root: root}
	s.write("src/a.md", template("a", "Prompt a."))
	s.write("src/b.md", template("b", "Prompt b."))
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *site) path(name string) string { return filepath.Join(s.root, name) }

func (s *site) write(name, content string) {
	s.must(s.disk.Fs.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(afero.WriteFile(s.disk.Fs, s.path(name), []byte(content), 0o644))
}

func (s *site) read(name string) string {
	data, _ := afero.ReadFile(s.disk.Fs, s.path(name))
	return string(data)
}

func (s *site) remove(name string) { s.must(s.disk.Fs.Remove(s.path(name))) }

// tree returns the content of every file outside src/, keyed by its path.
func (s *site) tree() map[string]string {
	files := map[string]string{}
	s.must(afero.Walk(s.disk.Fs, s.root, func(path string, info fs.FileInfo, err error) error {
		if name, _ := filepath.Rel(s.root, path); err == nil && !info.IsDir() && !strings.HasPrefix(name, "src") {
			files[filepath.ToSlash(name)] = s.read(name)
		}
		return err
	}))
	return files
}

func (s *site) anyFileContains(text string) bool {
	return slices.ContainsFunc(
		slices.Collect(maps.Values(s.tree())),
		func(content string) bool { return strings.Contains(content, text) },
	)
}

func (s *site) targets() []inventory.Target {
	var targets []inventory.Target
	for _, id := range append([]resolver.Runtime{"claude", "codex"}, s.extraHosts...) {
		targets = append(targets, inventory.Target{Host: hosts.ForRuntime(id), Dir: s.path(string(id)), Project: s.root})
	}
	return targets
}

func liveOn(s *site) (generator.Job, error) {
	return generator.LiveOn(s.disk, s.targets(), "/bin/gsd-install"), nil
}
func liveOff(s *site) (generator.Job, error) { return generator.LiveOff(s.disk, s.targets()), nil }

func (s *site) loadConfig() *resolver.Config {
	file := resolver.File{Path: "config", Data: []byte(s.config)}
	config, err := resolver.Load(resolver.Inputs{Project: file, IsProjectExplicit: true, Hosts: hosts.IDs()})
	s.must(err)
	return config
}

// A command makes a job for a site.
type command func(*site) (generator.Job, error)

func installWith(selection generator.Selection, force bool) command {
	return func(s *site) (generator.Job, error) {
		selection.Templates = []string{s.path("src")}
		return generator.Install(s.disk, s.loadConfig(), s.targets(), selection, force)
	}
}

func install(s *site) (generator.Job, error) { return installWith(generator.Selection{}, false)(s) }
func forced(s *site) (generator.Job, error)  { return installWith(generator.Selection{}, true)(s) }

func sync(s *site) (generator.Job, error) {
	return generator.Sync(s.disk, s.loadConfig(), s.targets(), generator.SyncOptions{Include: []string{"mine"}})
}

func uninstall(s *site) (generator.Job, error) {
	return generator.Uninstall(s.disk, s.targets(), false), nil
}

func forcedUninstall(s *site) (generator.Job, error) {
	return generator.Uninstall(s.disk, s.targets(), true), nil
}

func (s *site) try(c command) (generator.Plan, error) {
	job, err := c(s)
	if err != nil {
		return generator.Plan{}, err
	}
	return job.Apply()
}

func (s *site) run(c command) generator.Plan {
	s.t.Helper()
	plan, err := s.try(c)
	s.must(err)
	return plan
}

func (s *site) isUpToDate() bool {
	job, err := install(s)
	s.must(err)
	plan, err := job.Plan()
	s.must(err)
	return plan.Count(entry.Create, entry.Update, entry.Delete, entry.Conflict) == 0
}

// stepOf returns the step for Claude Code's a.md.
func stepOf(plan generator.Plan) generator.Step {
	for _, step := range plan.Folders[0].Steps {
		if step.File == "a.md" {
			return step
		}
	}
	return generator.Step{}
}
