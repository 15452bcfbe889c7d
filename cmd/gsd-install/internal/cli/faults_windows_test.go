package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWindowsWaysOfFailing(t *testing.T) {
	rows(t, map[string]func(*scratch){
		"a batch launcher": func(s *scratch) {
			s.write("work/t/a.md", agentTemplate("R&echo.>ran", ""))
			s.write("work/launcher.cmd", "@claude %*\r\n")
			s.expect(0, "install", "--templates", "t", "--claude")
			r := s.expect(0, "run", "R&echo.>ran", "go", "--bin", "claude=launcher.cmd")
			if _, err := os.Stat(s.path("work/ran")); err == nil || !strings.Contains(r.stdout, "| R&echo.>ran |") {
				s.t.Errorf("the name did not arrive as text: %s", r.stdout)
			}
		},
		"a read-only file": func(s *scratch) {
			s.expect(0, "install", "--claude")
			must(0, os.Chmod(s.path(claudeAgents+"gsd-planner.md"), 0o444))
			s.expect(0, "set", "gsd-planner", "low")
			s.has(claudeAgents+"gsd-planner.md", "effort: low")
		},
		"a device's name": func(s *scratch) {
			s.write("work/t/a.md", agentTemplate("aux", ""))
			s.expect(0, "install", "--templates", "t")
			s.has(claudeAgents+"agent-aux.md", "name: aux")
			s.says(0, "explain aux", "aux runs at high")
		},
		"a path from the drive's root, and a backslash in a glob": func(s *scratch) {
			s.template("a", "")
			s.write("work/t/d/b.md", agentTemplate("b", ""))
			rooted := strings.TrimPrefix(s.path("work/t"), filepath.VolumeName(s.root))
			r := s.expect(0, "install", "--claude", "--templates", rooted, "--exclude", `d\*`)
			if !strings.Contains(r.stdout, " 1 created") {
				s.t.Error(r.stdout)
			}
		},
	})
}
