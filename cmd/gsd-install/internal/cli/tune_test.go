package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	findTask  = "  - {name: find, prompt: Which function retries, check: holds shouldRetry}\n"
	editTask  = "  - {name: edit, prompt: Edit file, check: holds mended file, may_change: file}\n"
	tuneScout = "tune scout --tasks tasks.yaml --yes --max-cost "
)

// toTune makes a repository with tasks, and an agent at high that is not committed.
func (s *scratch) toTune(tasks string) {
	s.remove("work/.git")
	s.write("work/file", "broken")
	s.write("work/tasks.yaml", "tasks:\n"+tasks)
	s.write("home/.keep", "")
	s.commit("work")
	s.write("work/.claude/agents/scout.md", agentTemplate("scout", "effort: high\n"))
}

// summaryOf returns each level's effort, trials, passes, invalid trials and cents, and then the recommended effort.
func summaryOf(printed string) string {
	report := gjson.Parse(printed)
	summary := ""
	for _, l := range report.Get("levels").Array() {
		counts := fmt.Sprint(l.Get("trials"), l.Get("passed"), l.Get("invalid"))
		summary += fmt.Sprintf("%s %s %.2f; ", l.Get("effort"), counts, 100*l.Get("cost").Num)
	}
	return summary + cmp.Or(report.Get("recommended.effort").Str, "none")
}

// tuned runs tune, and returns the summaryOf its result.
func (s *scratch) tuned(code int, line string) string {
	s.t.Helper()
	flags, extra, _ := strings.Cut(line, " -- ")
	summary := summaryOf(s.expect(code, strings.Fields(flags+" --json -- "+extra)...).stdout)
	isOurs := func(e os.DirEntry) bool { return strings.Contains(e.Name(), "tune") }
	if left := must(os.ReadDir(s.path("tmp"))); slices.ContainsFunc(left, isOurs) {
		s.t.Errorf("left behind: %v", left)
	}
	return summary
}

func (s *scratch) tunes(code int, line, want string) {
	s.t.Helper()
	if got := s.tuned(code, line); got != want {
		s.t.Errorf("%s gave\n%s, want\n%s", line, got, want)
	}
}

func (s *scratch) workTree() map[string]string {
	files := map[string]string{}
	must(0, filepath.WalkDir(s.path("work"), func(path string, entry fs.DirEntry, err error) error {
		files[path] = "a folder" // its time moves on Windows, where a lock is a file
		if !entry.IsDir() {
			files[path] = fmt.Sprint(must(entry.Info()).ModTime(), string(must(os.ReadFile(path))))
		}
		return err
	}))
	return files
}

func (s *scratch) holdsOnlyPrivateFiles(dir string) {
	s.t.Helper()
	files := must(filepath.Glob(s.path(dir + "/*/*")))
	for _, file := range files {
		if mode := must(os.Stat(file)).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			s.t.Errorf("%s has the mode %s", file, mode)
		}
	}
	if len(files) < 2 {
		s.t.Errorf("%s has only %q", dir, files)
	}
}

func TestTune(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"it steps down, and leaves the repository alone": func(s *scratch) {
			s.toTune(findTask + editTask)
			s.env = append(s.env, "GIT_DIR="+s.path("work/.git"))
			before := s.workTree()
			s.tunes(0, tuneScout+"5 --repeat 1 -- --permission-mode acceptEdits",
				"low 2 0 0 8.00; medium 2 2 0 16.00; high 2 2 0 24.00; none")
			s.is("home/starts", "high medium high medium low low ")
			if !maps.Equal(before, s.workTree()) {
				s.t.Error("the repository has changed")
			}
		},
		"a file that the check names is put back": func(s *scratch) {
			s.toTune(strings.Replace(editTask, ", may_change: file", "", 1))
			s.says(2, tuneScout+"5 --repeat 1", "list it under may_change", "today's level passed nothing")
		},
		"the cap stops it, and a rerun goes on": func(s *scratch) {
			s.toTune(findTask)
			s.tunes(2, tuneScout+"0.1 --repeat 1 --record ../log", "low 0 0 0 0.00; medium 0 0 0 0.00; high 1 1 0 12.00; none")
			s.write("log", s.read("log")+`{"task":"fi`)
			s.says(0, tuneScout+"5 --repeat 1 --record ../log", "Lost at low: find", "The evidence is thin", "Spent: $0.24")
			s.is("home/starts", "high medium low ")
			s.replace("work/.claude/agents/scout.md", "The prompt", "A new prompt")
			s.run(tuneScout + "5 --repeat 1")
			s.is("home/starts", "high medium low high medium low ")
			s.holdsOnlyPrivateFiles("home/.local/state/gsd-install/trials")
			s.run("uninstall --purge")
			s.says(0, tuneScout+"5 --dry-run", "whose cost is unknown")
		},
		"three invalid trials stop it, and their cost counts": func(s *scratch) {
			s.toTune(strings.Replace(findTask, "Which", "Fail", 1))
			s.tunes(2, tuneScout+"5", "low 0 0 0 0.00; medium 0 0 0 0.00; high 3 0 3 36.00; none")
			s.says(2, tuneScout+"0.3", "--max-cost is reached")
			s.is("home/starts", "high high high ")
		},
		"running out of tokens is a failure": func(s *scratch) {
			s.toTune(strings.Replace(findTask, "Which", "Ramble", 1))
			s.says(2, tuneScout+"5 --repeat 1", "passed nothing (find: it ran out of tokens)")
		},
		"a trial on a fallback model is invalid": func(s *scratch) {
			s.toTune(findTask)
			s.env = append(s.env, "FAKE_MODEL=claude-opus-5-5")
			s.says(2, tuneScout+"5", "claude-opus-5-5 answered in place of claude-opus-5-6")
		},
		"a file that the check names after cd is put back": func(s *scratch) {
			s.toTune("  - {name: edit, prompt: Edit pkg/test, check: cd pkg && holds mended test}\n")
			s.write("work/pkg/test", "")
			s.git("work", "add", "pkg")
			s.git("work", "commit", "--message", "second")
			s.says(2, tuneScout+"5 --repeat 1", "the agent changed pkg/test")
		},
		"a file that the check names after a variable is put back, and can still be run": func(s *scratch) {
			if runtime.GOOS == "windows" {
				s.t.Skip("the check is a shell script")
			}
			s.toTune("  - {name: edit, prompt: Edit test, check: '\"$PWD/test\"'}\n")
			s.write("work/test", "#!/bin/sh\nread answer\n")
			must(0, os.Chmod(s.path("work/test"), 0o755))
			s.git("work", "add", "test")
			s.git("work", "commit", "--message", "second")
			s.says(0, tuneScout+"5 --repeat 1 --levels medium", "the agent changed test", "high    1/1")
		},
		"trials at the session's level are not reused once that has changed": func(s *scratch) {
			s.toTune(findTask)
			s.write("work/.claude/agents/scout.md", agentTemplate("scout", ""))
			for _, level := range []string{"high", "xhigh"} {
				s.write("work/.claude/settings.local.json", `{"effortLevel": "`+level+`"}`)
				if r := s.call(strings.Fields(tuneScout + "5 --repeat 1 --levels low")...); strings.Contains(r.stderr, "goes on") ||
					!strings.Contains(r.stderr, "suggest that today's level is "+level+", but a rehearsal sent medium") {
					s.t.Error(r.stderr)
				}
			}
		},
		"a file that is added to the tests is removed": func(s *scratch) {
			s.toTune("  - {name: edit, prompt: Edit tests/conftest.py, setup: mkdir tests, check: holds never && ls tests}\n")
			s.says(2, tuneScout+"5 --repeat 1", "the agent changed tests/conftest.py")
		},
		"a cost that the host has guessed is not used": func(s *scratch) {
			s.toTune(findTask)
			s.env = append(s.env, "FAKE_BASIS=unknown")
			s.tunes(0, tuneScout+"5 --repeat 1 --levels low", "low 1 0 0 4.00; high 1 1 0 12.00; none")
		},
		"nothing is spent on a mistake": func(s *scratch) {
			s.toTune(findTask)
			s.says(1, "tune scout --tasks tasks.yaml --max-cost 5", "pass --yes")
			s.says(1, "tune scout --tasks tasks.yaml --yes", "needs --max-cost")
			s.says(1, tuneScout+"5 --record file", "file:1: is no trial")
			s.says(1, tuneScout+"5 -- --effort max", "choose them with --levels")
			s.says(1, tuneScout+"5 -- --dangerously-skip-permissions", "or pass --unconfined")
			s.says(1, tuneScout+"5 --models haikoo", "did you mean")
			logSpawns(s, "scout", "high", 2, 10_000)
			s.says(
				0,
				tuneScout+"5 --dry-run --since 2026-01-01 --models haiku",
				"high on haiku, medium on haiku",
				"may not reach a verdict",
			)
			for task, fault := range map[string]string{
				"{name: a, prompt: p, chek: c}":                   `tasks.yaml:3: the key "chek"`,
				"{name: a, prompt: p, check: c, ref: nowhere}":    `tasks.yaml:3: the ref "nowhere"`,
				"{name: a, prompt: p, check: holds broken file}":  "tasks.yaml:3: the check of a passes with no work done",
				"{name: a, prompt: p, check: there-is-no-such-x}": "tasks.yaml:3: the check of a cannot run",
			} {
				s.write("work/tasks.yaml", "tasks:\n"+findTask+"  - "+task)
				s.says(1, tuneScout+"5", fault)
			}
			s.is("home/starts", "")
		},
	})
}
