package cli

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const released = checkout + "testdata/released/"

// storedBy returns a scratch whose home and working folder hold what a release wrote.
func storedBy(t *testing.T, release string) *scratch {
	t.Helper()
	s := newScratch(t)
	must(0, os.CopyFS(s.path("home"), os.DirFS(released+release+"/home")))
	must(0, os.CopyFS(s.path("work"), os.DirFS(released+release+"/project")))
	return s
}

func TestInstallsOfTheFirstReleaseAreInStepAndStillOurs(t *testing.T) {
	t.Parallel()
	for scope, c := range map[string]struct{ config, removed string }{
		"--global": {"../home/.gsd/defaults.json", "9 deleted"},
		"--local":  {".planning/config.json", "4 deleted"},
	} {
		s := storedBy(t, "3e586ae")
		if checked := s.expect(0, "check", scope, "--config", c.config); strings.Count(checked.stdout, "unchanged") != 4 {
			t.Errorf("%s: not all four hosts were checked:\n%s", scope, checked.stdout)
		}
		s.write("work/low.json", `{"effort": {"default": "low"}}`)
		s.expect(2, "check", scope, "--config", "low.json")
		s.expect(0, "install", scope, "--config", "low.json")
		s.expect(0, "check", scope, "--config", "low.json")
		if removed := s.expect(0, "uninstall", scope); strings.Count(removed.stdout, c.removed) != 4 {
			t.Errorf("%s: not every file was known as ours:\n%s", scope, removed.stdout)
		}
	}
}

func TestBackupsOfTheFirstReleaseStayBesideNewOnes(t *testing.T) {
	t.Parallel()
	s := storedBy(t, "3e586ae")
	s.write("home/.claude/agents/gsd-planner.md", "My third planner.\n")
	s.expect(0, "install", "--global", "--force")
	for suffix, which := range map[string]string{"": "first", ".1": "second", ".2": "third"} {
		path := s.path("home/.claude/gsd-install-backups/gsd-planner.md" + suffix)
		if got := string(must(os.ReadFile(path))); got != "My "+which+" planner.\n" {
			t.Errorf("%s holds %q", path, got)
		}
	}
}

func TestTheGovernanceLogOfTheFirstReleaseIsValid(t *testing.T) {
	t.Parallel()
	validated := storedBy(t, "3e586ae").expect(0, "govern", "validate", "--strict", "log.jsonl")
	if validated.stdout != "2 records: 2 valid, 0 invalid, 0 warnings\n" {
		t.Error(validated.stdout)
	}
}

func TestWhatTheSecondReleaseTookIsGivenBack(t *testing.T) {
	t.Parallel()
	s := storedBy(t, "0be274b")
	s.expect(0, "effort-sync", "--check", "--global")
	for _, host := range []string{"claude", "codex"} {
		if row := s.list(host)["mine"]; row.State != "in_step" || row.Effort != "low" {
			t.Errorf("%s: %+v", host, row)
		}
	}
	if on := strings.Count(s.expect(0, "live", "status", "--json").stdout, `"on": true`); on != 4 {
		t.Errorf("live is on for %d hosts", on)
	}
	s.expect(0, "uninstall", "--global")

	want := &scratch{root: t.TempDir()}
	must(0, os.CopyFS(want.path("home"), os.DirFS(released+"0be274b/authors")))
	left := s.homeTree()
	maps.DeleteFunc(left, func(name, _ string) bool {
		return strings.Contains(name, "gsd-install-backups") || strings.HasSuffix(name, "defaults.json")
	})
	if diff := cmp.Diff(want.homeTree(), left); diff != "" {
		t.Errorf("(-the authors' +left)\n%s", diff)
	}
}

func TestTheSecondReleasesPinAndPersonalLayerStillHold(t *testing.T) {
	t.Parallel()
	s := storedBy(t, "0be274b")
	s.exampleSourceHasMovedOn()

	s.says(0, "check", "1 unchanged")
	s.says(0, "resolve-execution scout --raw", "low")
	s.expect(0, "install")
	s.lacks("work/.claude/agents/scout.md", "Newer.")
	s.says(0, "install --update", "1 updated")
	s.has("work/.claude/agents/scout.md", "Newer.")
}

// importRepository makes dir a repository from the output of git fast-export.
func (s *scratch) importRepository(dir, exported string) {
	s.write(dir+"/.keep", "")
	s.git(dir, "init", "--quiet")
	importer := exec.Command("git", "fast-import", "--quiet")
	importer.Dir, importer.Env = s.path(dir), s.env
	importer.Stdin = bytes.NewReader(must(os.ReadFile(exported)))
	must(0, importer.Run())
	s.git(dir, "checkout", "--quiet", "main")
}

// exampleSourceHasMovedOn serves the git source that the releases pinned, with one more commit.
func (s *scratch) exampleSourceHasMovedOn() {
	s.importRepository("repo", released+"0be274b/agents.fast-export")
	s.write("repo/scout.md", agentTemplate("scout", "")+"Newer.")
	s.commit("repo")
	s.write("home/.gitconfig", fmt.Sprintf("[url %q]\ninsteadOf = %s\n", s.url("repo"), exampleURL))
}
