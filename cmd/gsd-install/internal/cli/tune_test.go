package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	findTask  = "  - {name: find, prompt: Which function retries, check: holds shouldRetry}\n"
	editTask  = "  - {name: edit, prompt: Edit the file, check: holds mended file}\n"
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

// tuned returns each level's effort, trials, passes, invalid trials and cents, and then the recommended effort.
func (s *scratch) tuned(code int, line string) string {
	s.t.Helper()
	flags, extra, _ := strings.Cut(line, " -- ")
	report := gjson.Parse(s.expect(code, strings.Fields(flags+" --json -- "+extra)...).stdout)
	summary := ""
	for _, l := range report.Get("levels").Array() {
		summary += fmt.Sprintf(
			"%s %s %s %s %.2f; ",
			l.Get("effort"),
			l.Get("trials"),
			l.Get("passed"),
			l.Get("invalid"),
			100*l.Get("cost").Num,
		)
	}
	isOurs := func(e os.DirEntry) bool { return strings.Contains(e.Name(), "tune") }
	if left := must(os.ReadDir(s.path("tmp"))); slices.ContainsFunc(left, isOurs) {
		s.t.Errorf("left behind: %v", left)
	}
	return summary + cmp.Or(report.Get("recommended.effort").Str, "none")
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

func TestTune(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"it finds the level, in turns, and leaves the repository alone": func(s *scratch) {
			s.toTune(findTask + editTask)
			s.env = append(s.env, "GIT_DIR="+s.path("work/.git"))
			before := s.workTree()
			s.tunes(0, tuneScout+"5 --repeat 2 -- acceptEdits", "low 4 0 0 16.00; medium 4 4 0 32.00; high 4 4 0 48.00; medium")
			s.is("home/starts", strings.Repeat("low medium high ", 4))
			if !maps.Equal(before, s.workTree()) {
				s.t.Error("the repository has changed")
			}
		},
		"a copy is of its ref, with the agent, and with no history and no tasks": func(s *scratch) {
			s.toTune("")
			s.write("work/file", "older")
			s.git("work", "commit", "--all", "--message", "second")
			s.write("work/file", "newer")
			s.git("work", "commit", "--all", "--message", "third")
			s.write("work/tasks.yaml", "tasks: [{name: a, prompt: Describe, check: holds older_1_true_true, ref: HEAD~}]")
			s.tunes(0, tuneScout+"5 --repeat 1 --levels max", "high 1 1 0 12.00; max 1 1 0 20.00; high")
		},
		"the cap stops it, and a rerun goes on": func(s *scratch) {
			s.toTune(findTask)
			s.tunes(2, tuneScout+"0.1 --repeat 1 --record ../log", "low 1 0 0 4.00; medium 1 1 0 8.00; high 0 0 0 0.00; none")
			s.write("log", s.read("log")+`{"task":"fi`)
			s.says(0, tuneScout+"5 --repeat 1 --record ../log", "To use it: gsd-install set scout medium")
			s.is("home/starts", "low medium high ")
			s.replace("work/.claude/agents/scout.md", "The prompt", "A new prompt")
			s.says(0, tuneScout+"5 --repeat 1 --record ../log", "The evidence is thin")
			s.is("home/starts", "low medium high low medium high ")
		},
		"a refused tool is invalid, and three stop it": func(s *scratch) {
			s.toTune(editTask)
			s.tunes(2, tuneScout+"5", "low 1 0 1 4.00; medium 1 0 1 8.00; high 1 0 1 12.00; none")
		},
		"nothing is spent on a mistake": func(s *scratch) {
			s.toTune(findTask)
			s.says(1, "tune scout --tasks tasks.yaml --max-cost 5", "pass --yes")
			s.says(1, "tune scout --tasks tasks.yaml --yes", "needs --max-cost")
			s.says(1, tuneScout+"5 --record file", "file:1: is no trial")
			s.says(1, tuneScout+"5 -- --effort max", "choose them with --levels")
			s.says(0, tuneScout+"5 --dry-run --models haiku", "18 trials")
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
