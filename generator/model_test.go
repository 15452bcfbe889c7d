package generator_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"pgregory.net/rapid"

	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func memorySite(t testkit.Reporter) *site {
	return newSite(t, store.Disk{Fs: afero.NewMemMapFs()}, "/p")
}

func drawEffortConfig(t *rapid.T) string {
	effort := rapid.SampledFrom(resolver.Efforts())
	return fmt.Sprintf(
		`{"effort":{"agent_overrides":{"a":%q},"routing_tier_defaults":{"light":%q},"agent_tiers":{"b":%q}}}`,
		effort.Draw(t, "a"),
		effort.Draw(t, "light"),
		rapid.SampledFrom(resolver.Tiers()).Draw(t, "tier"),
	)
}

func TestWhatAUserWroteIsAlwaysInItsFileOrABackup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := memorySite(t)
		written := map[string]string{} // each mark, and the file that it went into
		name := rapid.SampledFrom([]string{"a", "b", "mine"})
		running := func(c command) func(*rapid.T) { return func(*rapid.T) { s.run(c) } }
		t.Repeat(map[string]func(*rapid.T){
			"install":          running(install),
			"sync":             running(sync),
			"uninstall":        running(uninstall),
			"forced uninstall": running(forcedUninstall),
			"forced install": func(t *rapid.T) {
				if s.run(forced); !s.isUpToDate() {
					t.Fatalf("not in step: %v", s.tree())
				}
			},
			"config change": func(t *rapid.T) { s.config = drawEffortConfig(t) },
			"template change": func(t *rapid.T) {
				s.write("src/a.md", template(rapid.SampledFrom([]string{"a", "mine", "renamed"}).Draw(t, "name"), "Changed."))
			},
			"user edit": func(t *rapid.T) {
				file := fmt.Sprintf(rapid.SampledFrom([]string{"claude/agents/%s.md", "codex/agents/%s.toml"}).Draw(t, "host"),
					name.Draw(t, "name"))
				mark := fmt.Sprintf("# mark %d.\n", len(written))
				s.write(file, s.read(file)+mark)
				written[mark] = file
			},
			"": func(t *rapid.T) {
				for mark, file := range written {
					if !isInFileOrBackup(s.tree(), file, mark) {
						t.Fatalf("%q is neither in %s nor in a backup of it: %v", mark, file, s.tree())
					}
				}
			},
		})
	})
}

func isInFileOrBackup(tree map[string]string, file, mark string) bool {
	for name, content := range tree {
		if (name == file || strings.HasPrefix(name, strings.Replace(file, "agents", "gsd-install-backups", 1))) &&
			strings.Contains(content, mark) {
			return true
		}
	}
	return false
}

func TestSyncLeavesTheSameBytesAsAFreshInstall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		synced, fresh := memorySite(t), memorySite(t)
		synced.config = drawEffortConfig(t)
		synced.run(install)
		for range rapid.IntRange(1, 3).Draw(t, "changes") {
			synced.config = drawEffortConfig(t)
			synced.run(sync)
		}
		fresh.config = synced.config
		fresh.run(install)
		if diff := cmp.Diff(fresh.tree(), synced.tree()); diff != "" || !synced.isUpToDate() {
			t.Fatalf("(-fresh +synced)\n%s", diff)
		}
	})
}

// TestNoSequenceLosesAChoiceOrALastCopy runs on the real disk, because it needs links.
func TestNoSequenceLosesAChoiceOrALastCopy(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		root, _ := os.MkdirTemp(parent, "")
		disk := store.OSDisk()
		disk.Fs = &faultyFs{Fs: disk.Fs} // it never flushes
		s := newSite(t, disk, root)
		s.extraHosts = []resolver.Runtime{"gemini"}
		theirs := map[string]string{
			"gemini/settings.json":  "{\r\n  \"ui\": {} // mine\r\n}",
			"codex/hooks.json":      `{"hooks": {}}`,
			"claude/agents/mine.md": "---\nname: mine\neffort:  'Low' # why\n---\nx\n",
		}
		if drawLink(t, "two hosts share agents/") {
			s.must(os.MkdirAll(s.path("claude/agents"), 0o755))
			s.must(os.MkdirAll(s.path("codex"), 0o755))
			s.must(os.Symlink("../claude/agents", s.path("codex/agents")))
		}
		for name, content := range theirs {
			s.write(name, content)
		}
		s.run(install)
		isLastCopy := false
		trying := func(c command) func(*rapid.T) {
			return func(*rapid.T) { _, _ = s.try(c) } // a command that fails must not lose anything either
		}
		t.Repeat(map[string]func(*rapid.T){
			"install": trying(forced), "sync": trying(sync), "live on": trying(liveOn), "live off": trying(liveOff),
			"config change": func(t *rapid.T) {
				s.config = fmt.Sprintf(`{"effort":{"default":%q}}`,
					rapid.SampledFrom(append(resolver.Efforts(), "")).Draw(t, "level"))
			},
			"hand-set effort": func(t *rapid.T) {
				const mine = "claude/agents/mine.md"
				level := rapid.SampledFrom([]string{"MEDIUM", "MAX"}).Draw(t, "level")
				theirs[mine] = "---\nname: mine\neffort: " + level + "\n---\nx\n"
				s.write(mine, theirs[mine])
			},
			"emptied or linked template": func(t *rapid.T) {
				if isLastCopy || s.read(claudeA) == "" {
					return
				}
				s.remove("src/a.md")
				isLastCopy = true
				if drawLink(t, "linked") {
					s.must(os.Symlink(s.path(claudeA), s.path("src/a.md")))
				} else {
					s.write("src/a.md", "")
				}
			},
			"uninstall": func(t *rapid.T) {
				isLastCopy = isLastCopy && s.read("src/a.md") != ""
				s.run(uninstall)
				for name, content := range theirs {
					if s.read(name) != content {
						t.Fatalf("%s came back as %q", name, s.read(name))
					}
				}
			},
			"": func(t *rapid.T) {
				if isLastCopy && !strings.Contains(s.read(claudeA), "Prompt a.") {
					t.Fatal("the last copy is gone")
				}
			},
		})
	})
}

// drawLink draws whether to create a link. It returns false on Windows, because Wine cannot create links.
func drawLink(t *rapid.T, label string) bool {
	return rapid.Bool().Draw(t, label) && runtime.GOOS != "windows"
}
