package generator_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/internal/testkit"
)

const manifest = "claude/gsd-install.lock.json"

func realSite(t *testing.T) *site {
	t.Helper()
	return newSite(t, store.OSDisk(), t.TempDir())
}

func TestTheTableOfFilesOnDisk(t *testing.T) {
	const theirs = "My own words.\n"
	link := func(s *site) {
		s.write("dotfiles/a.md", theirs)
		s.remove(claudeA)
		s.link(s.path("dotfiles/a.md"), s.path(claudeA))
	}
	folder := func(s *site) {
		s.remove(claudeA)
		s.write(claudeA+"/inner", theirs)
	}
	neverOurs := func(s *site) {
		s.remove(manifest)
		s.write(claudeA, theirs)
	}
	changeTemplate := func(s *site) { s.write("src/a.md", template("a", "Newer.")) }
	for name, c := range map[string]struct {
		arrange                  func(*site)
		wanted, force, notWanted entry.Action
	}{
		"absent":              {func(s *site) { s.remove(claudeA) }, entry.Create, entry.Create, entry.Forget},
		"equal, not recorded": {func(s *site) { s.remove(manifest) }, entry.Unchanged, entry.Unchanged, ""},
		"as we last wrote it": {changeTemplate, entry.Update, entry.Update, entry.Delete},
		"edited since": {
			func(s *site) { s.write(claudeA, s.read(claudeA)+theirs) }, entry.Conflict, entry.Update, entry.Keep,
		},
		"never ours": {neverOurs, entry.Conflict, entry.Update, ""},
		"a symlink":  {link, entry.Conflict, entry.Conflict, entry.Keep},
		"a folder":   {folder, entry.Conflict, entry.Conflict, entry.Keep},
		"empty":      {func(s *site) { s.write(claudeA, "") }, entry.Create, entry.Create, entry.Delete},
		"CRLF": {
			func(s *site) { s.write(claudeA, strings.ReplaceAll(s.read(claudeA), "\n", "\r\n")) },
			entry.Unchanged,
			entry.Unchanged,
			entry.Delete,
		},
	} {
		for column, step := range map[string]struct {
			run  command
			want entry.Action
		}{
			"wanted": {install, c.wanted}, "forced": {forced, c.force},
			"not wanted": {installWith(generator.Selection{Exclude: []string{"a"}}, true), c.notWanted},
			"uninstall":  {uninstall, c.notWanted},
		} {
			t.Run(name+"/"+column, func(t *testing.T) {
				s := realSite(t)
				s.run(install)
				c.arrange(s)
				before, hadTheirs := s.read(claudeA), s.anyFileContains(theirs)
				got := stepOf(s.run(step.run))
				if got.Action != step.want || hadTheirs != s.anyFileContains(theirs) {
					t.Fatalf("the step is %q, want %q; the user's text survives: %t", got.Action, step.want, s.anyFileContains(theirs))
				}
				checkOutcome(t, s, got, before, column == "uninstall")
			})
		}
	}
}

func checkOutcome(t *testing.T, s *site, step generator.Step, before string, uninstalled bool) {
	t.Helper()
	_, err := os.Lstat(s.path(claudeA))
	recorded := strings.Contains(s.read(manifest), "agents/a.md")
	switch step.Action {
	case entry.Create, entry.Update, entry.Unchanged:
		if !s.isUpToDate() || !recorded {
			t.Errorf("in step: %t, recorded: %t", s.isUpToDate(), recorded)
		}
	case entry.Delete, entry.Forget:
		if err == nil || recorded {
			t.Errorf("still there: %t, recorded: %t", err == nil, recorded)
		}
	case entry.Conflict, entry.Keep, "":
		if err != nil || s.read(claudeA) != before || (step.Reason == "") != (step.Action == "") {
			t.Errorf("the file was touched, or not reported: %+v", step)
		}
	}
	if (s.read(claudeB) == "") != uninstalled && step.Action != "" || uninstalled && s.read(manifest) != "" {
		t.Errorf("the rest did not go ahead: %v", s.tree())
	}
}

func TestBackupsNeverReplaceEachOther(t *testing.T) {
	s := realSite(t)
	for _, text := range []string{"first", "second", "first"} {
		s.write(claudeA, text)
		s.must(os.Chmod(s.path(claudeA), 0o600))
		s.run(forced)
	}
	s.write(claudeA, "third")
	if step := stepOf(s.run(forcedUninstall)); step.Backup != s.path("claude/gsd-install-backups/a.md.2") {
		t.Errorf("the step names the backup %q", step.Backup)
	}
	want := map[string]string{
		"claude/gsd-install-backups/a.md":   "first",
		"claude/gsd-install-backups/a.md.1": "second",
		"claude/gsd-install-backups/a.md.2": "third",
	}
	if diff := cmp.Diff(want, s.tree()); diff != "" {
		t.Error(diff)
	}
	info, err := os.Stat(s.path("claude/gsd-install-backups/a.md"))
	if err != nil || info.Mode().Perm() != keptMode(0o600) {
		t.Errorf("a private file's backup: %v, %v", info, err)
	}
}

func TestModesSurviveAndASecondRunWritesNothing(t *testing.T) {
	s := realSite(t)
	s.run(install)
	s.must(os.Chmod(s.path(claudeA), 0o666))
	s.must(os.Chmod(s.path(codexA), 0o400))
	for level, c := range map[string]command{"low": install, "max": sync} {
		s.config = `{"effort":{"default":"` + level + `"}}`
		if plan := s.run(c); plan.Count(entry.Update) != 4 {
			t.Fatalf("%d updates", plan.Count(entry.Update))
		}
		s.write(manifest, strings.ReplaceAll(s.read(manifest), "\n", "\r\n"))
		watched := &faultyFs{Fs: s.disk.Fs}
		again := *s
		again.disk.Fs = watched
		if again.run(c); watched.writes.Load() > 0 {
			t.Errorf("a second run made %d writes", watched.writes.Load())
		}
	}
	for name, want := range map[string]os.FileMode{claudeA: 0o666, codexA: 0o400} {
		if info, err := os.Stat(s.path(name)); err != nil || info.Mode().Perm() != keptMode(want) {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

func TestLinkedFoldersStayLinks(t *testing.T) {
	s := realSite(t)
	s.must(os.MkdirAll(s.path("dotfiles/claude"), 0o755))
	s.must(os.MkdirAll(s.path("dotfiles/shared"), 0o755))
	s.link("dotfiles/claude", s.path("claude"))
	s.link("../shared", s.path("dotfiles/claude/agents"))
	s.write("dotfiles/shared/a.md", "mine")
	s.run(forced)
	if !strings.Contains(s.read("dotfiles/shared/a.md"), "effort: high") ||
		s.read("dotfiles/claude/gsd-install-backups/a.md") != "mine" ||
		!s.isUpToDate() {
		t.Errorf("after install: %v", s.tree())
	}
	s.run(uninstall)
	if entries, err := os.ReadDir(s.path("claude/agents")); err != nil || len(entries) > 0 {
		t.Errorf("after uninstall the link gives %v, %v", entries, err)
	}
}

func TestBadPlacesAndManifestsStopEverythingBeforeAWrite(t *testing.T) {
	forge := func(from, to string) func(*site) {
		return func(s *site) { s.write(manifest, strings.Replace(s.read(manifest), from, to, 1)) }
	}
	replace := func(name string, with func(*site)) func(*site) {
		return func(s *site) {
			s.must(os.RemoveAll(s.path(name)))
			with(s)
		}
	}
	for want, arrange := range map[string]func(*site){
		"lock.json: has format 5, and this gsd-install reads up to 4": func(s *site) {
			s.write(manifest, `{"format":5,"files":[]}`)
		},
		"lock.json:2: is damaged": forge(`"format"`, "<<<<<<< HEAD"),
		"lacks its format":        func(s *site) { s.write(manifest, "null") },
		"unexpected EOF":          func(s *site) { s.write(manifest, "") },
		`"agents/../../victim.md" leaves the agents folder`: forge("agents/a.md", "agents/../../victim.md"),
		`"/victim.md" leaves the agents folder`:             forge("agents/a.md", "/victim.md"),
		`"agents/..\\victim.md" leaves`:                     forge("agents/a.md", `agents/..\\victim.md`),
		`"settings.json" leaves`:                            forge("agents/a.md", "settings.json"),
		"lacks its agent or its hash":                       forge("agents/a.md", "agents/mine.md"),
		"has an unknown effort":                             forge(`"high"`, `"high\nhooks: x"`),
		`belongs to the host "codex"`:                       forge(`"claude"`, `"codex"`),
		"lock.json: is a folder": replace(manifest, func(s *site) {
			s.write(manifest+"/x", "x")
		}),
		"agents: is not a folder": replace("claude/agents", func(s *site) {
			s.write("claude/agents", "x")
		}),
		"claude: is a link to nothing": replace("claude", func(s *site) {
			s.link("gone", s.path("claude"))
		}),
	} {
		t.Run(want, func(t *testing.T) {
			for _, c := range []command{forced, sync, forcedUninstall} {
				s := realSite(t)
				s.run(install)
				s.config = `{"effort":{"default":"low"}}`
				arrange(s)
				before := s.tree()
				if _, err := s.try(c); err == nil || !strings.Contains(err.Error(), want) || !cmp.Equal(before, s.tree()) {
					t.Errorf("error %v, want %q; changed: %s", err, want, cmp.Diff(before, s.tree()))
				}
			}
		})
	}
}

func TestTwoHostsCannotShareAFolder(t *testing.T) {
	s := realSite(t)
	s.must(os.Mkdir(s.path("claude"), 0o755))
	s.link("claude", s.path("codex"))
	if _, err := s.try(install); err == nil || !strings.Contains(err.Error(), "is also the folder of Claude Code") {
		t.Errorf("error %v", err)
	}
}

func TestTemplatesCannotBeTheirOwnOutput(t *testing.T) {
	s := realSite(t)
	s.must(os.Mkdir(s.path("claude"), 0o755))
	s.link("../src", s.path("claude/agents"))
	if _, err := s.try(forced); err == nil || !strings.Contains(err.Error(), "cannot be templates and output at once") {
		t.Errorf("error %v", err)
	}
}

func TestASkippedTemplatesFilesStay(t *testing.T) {
	s := realSite(t)
	s.write("src/other-name.md", template("c", "Prompt c."))
	s.run(install)
	before := s.tree()
	s.write("src/other-name.md", "---\nbroken")
	if _, err := s.try(install); err == nil || !cmp.Equal(before, s.tree()) {
		t.Fatalf("a bad template did not stop the install: %v", err)
	}
	plan := s.run(installWith(generator.Selection{SkipInvalid: new(true)}, false))
	if len(plan.Invalid) != 1 || !s.anyFileContains("Prompt c.") || !strings.Contains(s.read(manifest), "agents/c.md") ||
		!s.isUpToDate() {
		t.Errorf("invalid %v, tree %v", plan.Invalid, s.tree())
	}
}

func TestAnEditDuringTheRunIsNotOverwritten(t *testing.T) {
	s := realSite(t)
	s.run(install)
	s.config = `{"effort":{"default":"low"}}`
	racing := *s
	racing.disk.Fs = &faultyFs{Fs: s.disk.Fs, beforeWrite: func(path string) {
		if strings.HasSuffix(filepath.ToSlash(path), "claude/.gsd-install.pending") {
			s.write(claudeA, "saved by an editor")
		}
	}}
	_, err := racing.try(install)
	isRefused := err != nil && strings.Contains(err.Error(), "changed it during this run")
	if !isRefused || s.read(claudeA) != "saved by an editor" {
		t.Errorf("error %v, file %q", err, s.read(claudeA))
	}
}

func TestAFileThatAppearsDuringAFirstInstallIsNotOverwritten(t *testing.T) {
	s := realSite(t)
	racing := *s
	racing.disk.Fs = &faultyFs{Fs: s.disk.Fs, beforeWrite: func(path string) {
		if dir := filepath.ToSlash(filepath.Dir(path)); strings.Contains(dir, "claude/") && s.read(claudeA) == "" {
			s.write(claudeA, "saved by an editor")
		}
	}}
	_, err := racing.try(install)
	if err == nil || !strings.Contains(err.Error(), "changed it during this run") {
		t.Errorf("the error is %v", err)
	}
	for name := range s.tree() {
		if strings.Contains(name, ".tmp") {
			t.Errorf("%s was left behind", name)
		}
	}
	if s.read(claudeA) != "saved by an editor" {
		t.Errorf("the file is now %q", s.read(claudeA))
	}
}

// link creates a symbolic link. It skips the test on a system that cannot, such as Wine.
func (s *site) link(target, name string) {
	s.t.Helper()
	testkit.Symlink(s.t, target, name)
}

// keptMode returns the part of a mode that the system stores. Windows stores only whether a file is read-only.
func keptMode(mode os.FileMode) os.FileMode {
	if runtime.GOOS == "windows" {
		return 0o444 | (mode>>7&1)*0o222
	}
	return mode
}
