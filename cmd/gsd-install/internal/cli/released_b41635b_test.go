package cli

import (
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"gsd-install/generator/store"
)

// thirdRelease returns a scratch with what b41635b stored, on a disk in memory. The files have the paths at which they
// were written, because a history and a source's entry name theirs.
func thirdRelease(t *testing.T) *scratch {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stored paths are those of Unix")
	}
	s := &scratch{t: t, root: "/opt/example", disk: store.Disk{Fs: afero.NewMemMapFs()}}
	s.program = s.path("gsd-install")
	s.env = []string{"HOME=" + s.path("home")}
	files := map[string]string{"gsd-install": "", "work/.git/HEAD": ""}
	for from, to := range map[string]string{"home": "home/", "project": "work/"} {
		for name, content := range filesIn(os.DirFS(released + "b41635b/" + from)) {
			files[to+name] = content
		}
	}
	for name, content := range files {
		must(0, afero.WriteFile(s.disk.Fs, s.path(name), []byte(content), 0o644))
	}
	return s
}

// filesIn returns the content of every file, by its slash-separated path.
func filesIn(tree fs.FS) map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must(fs.ReadFile(tree, name)))
		}
		return err
	}))
	return files
}

func (s *scratch) filesInMemory(dir string) map[string]string {
	return filesIn(afero.NewIOFS(afero.NewBasePathFs(s.disk.Fs, s.path(dir))))
}

func TestTheThirdReleasesChoicesStillHold(t *testing.T) {
	t.Parallel()
	s := thirdRelease(t)
	s.expect(0, "check", "--global", "--host", "claude,copilot,opencode")
	// The level of writer was set with --host claude, which left its file on Codex for the next sync.
	s.says(2, "check --global --host codex", "1 to update, 3 unchanged")
	claude := s.list("claude", "--global")
	for name, want := range map[string]listed{
		"reviewer":     {Origin: "installed", Effort: "high"},
		"mine":         {Origin: "hand-written", Effort: "low", Model: "sonnet"},
		"included":     {Origin: "hand-written", Effort: "max"},
		"gsd-planner":  {Origin: "gsd-core", Effort: "xhigh"},
		"gsd-executor": {Origin: "gsd-core", Effort: "high"},
	} {
		got := claude[name]
		if got.Origin != want.Origin || got.Effort != want.Effort || got.Model != want.Model || got.State != "in_step" {
			t.Errorf("got %+v, want %+v in step", got, want)
		}
	}
	if _, isInstalled := claude["unwanted"]; isInstalled || claude["writer"].Model != "haiku" {
		t.Errorf("the choice of a source's agents, or the model of one, is lost: %+v", claude)
	}
	if on := strings.Count(s.expect(0, "live", "status", "--json").stdout, `"on": true`); on != 4 {
		t.Errorf("live is on for %d hosts", on)
	}
}

func TestUninstallGivesBackWhatTheThirdReleaseTook(t *testing.T) {
	t.Parallel()
	s := thirdRelease(t)
	s.expect(0, "uninstall", "--global")
	left := s.filesInMemory("home")
	maps.DeleteFunc(left, func(name, _ string) bool {
		return isState(name) || strings.Contains(name, "gsd-install-backups") || name == ".gsd/defaults.json"
	})
	if diff := cmp.Diff(filesIn(os.DirFS(released+"b41635b/authors")), left); diff != "" {
		t.Errorf("(-the authors' +left)\n%s", diff)
	}
}

func TestEveryStepOfTheThirdReleaseCanBeUndone(t *testing.T) {
	t.Parallel()
	s := thirdRelease(t)
	s.says(0, "undo --list", "set judge medium --local")
	for range 10 {
		s.expect(0, "undo")
	}
	s.says(1, "undo", "nothing to undo")
	if diff := cmp.Diff(filesIn(os.DirFS(released+"b41635b/authors")), s.filesInMemory("home")); diff != "" {
		t.Errorf("(-the authors' +left)\n%s", diff)
	}
	if left := slices.Sorted(
		maps.Keys(s.filesInMemory("work")),
	); !slices.Equal(
		left,
		[]string{".git/HEAD", "team/judge.md"},
	) {
		t.Errorf("the project still has %q", left)
	}
}

func TestTheThirdReleasesProjectKeepsItsSourcesAndItsPin(t *testing.T) {
	t.Parallel()
	s := storedBy(t, "b41635b")
	s.exampleSourceHasMovedOn()
	// That release let the home config shape a project's files. docs/upgrading.md says to move such keys.
	s.says(2, "check --local", "writer  medium -> high")
	s.expect(0, "set", "writer", "medium", "--model", "haiku", "--local", "--no-sync")
	s.says(0, "check --local", "3 unchanged")
	s.says(0, "install --local --update", "1 updated")
	s.has("work/.claude/agents/scout.md", "Newer.")
	s.has("work/.claude/agents/judge.md", "effort: medium")
}

func TestTheThirdReleasesTrialsAreNotPaidForAgain(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.remove("work/.git")
	s.importRepository("work", released+"b41635b/tune/repository.fast-export")
	s.write("home/.keep", "")
	s.write("record", string(must(os.ReadFile(released+"b41635b/tune/trials.jsonl"))))
	s.tunes(0, tuneScout+"5 --repeat 2 --record ../record", "low 2 0 0 8.00; medium 2 2 0 16.00; high 2 2 0 24.00; none")
	s.is("home/starts", "")
}
