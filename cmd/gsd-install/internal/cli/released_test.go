package cli

import (
	"os"
	"strings"
	"testing"
)

// storedByTheFirstRelease gives a scratch whose home and working folder hold what 3e586ae wrote.
func storedByTheFirstRelease(t *testing.T) *scratch {
	t.Helper()
	const stored = "../../../../testdata/released/3e586ae/"
	s := newScratch(t)
	must(0, os.CopyFS(s.path("home"), os.DirFS(stored+"home")))
	must(0, os.CopyFS(s.path("work"), os.DirFS(stored+"project")))
	return s
}

func TestInstallsOfTheFirstReleaseAreInStepAndStillOurs(t *testing.T) {
	for scope, c := range map[string]struct{ config, removed string }{
		"--global": {"../home/.gsd/defaults.json", "9 deleted"},
		"--local":  {".planning/config.json", "4 deleted"},
	} {
		s := storedByTheFirstRelease(t)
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
	s := storedByTheFirstRelease(t)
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
	validated := storedByTheFirstRelease(t).expect(0, "govern", "validate", "--strict", "log.jsonl")
	if validated.stdout != "2 records: 2 valid, 0 invalid, 0 warnings\n" {
		t.Error(validated.stdout)
	}
}
