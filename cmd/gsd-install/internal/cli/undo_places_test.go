package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"pgregory.net/rapid"

	"gsd-install/internal/testkit"
)

// The rule of this file: undo takes the step that the user means, or nothing.

const historyDir = "home/.local/state/gsd-install"

func (s *scratch) copyTree(from, to string) { must(0, os.CopyFS(s.path(to), os.DirFS(s.path(from)))) }

func TestUndoTakesTheStepThatIsMeant(t *testing.T) {
	t.Parallel()
	afterAGlobalChoice := func(then func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.run("config set effort.ceiling high --global")
			then(s)
			s.has(homeConfig, "high")
		}
	}
	rows(t, map[string]func(*scratch){
		"a renamed project": afterAGlobalChoice(func(s *scratch) {
			s.run("install --local", "set gsd-planner low")
			s.move("work", "renamed")
			s.saysIn("renamed", 0, "undo", "set gsd-planner low")
			s.has("renamed/.claude/agents/gsd-planner.md", "effort: xhigh")
			s.saysIn("renamed", 0, "undo", "install --local")
		}),
		"a project that was renamed and edited": afterAGlobalChoice(func(s *scratch) {
			s.run("set gsd-planner low --local")
			s.move("work", "renamed")
			s.write("renamed/.planning/config.json", "{}")
			s.saysIn("renamed", 2, "undo --force", "which is gone")
		}),
		"a project that was renamed after an uninstall": afterAGlobalChoice(func(s *scratch) {
			s.run("install --local", "uninstall --local")
			s.move("work", "renamed")
			s.saysIn("renamed", 2, "undo", "`uninstall --local` cannot be undone")
		}),
		"a copied project": afterAGlobalChoice(func(s *scratch) {
			s.run("set gsd-planner low --local")
			s.copyTree("work", "copy")
			s.saysIn("copy", 2, "undo", "seems to be a copy")
			s.has(projectConfig, "low")
		}),
		"a history that cannot be written": afterAGlobalChoice(func(s *scratch) {
			s.move(historyDir+"/history", "kept")
			s.write(historyDir+"/history", "")
			s.says(0, "install --dry-run", "cannot be undone")
			s.says(0, "install", "cannot be undone")
			s.remove(historyDir + "/history")
			s.move("kept", historyDir+"/history")
			s.says(2, "undo", "`install` cannot be undone")
			s.says(0, "undo --force", "forgotten")
			s.says(0, "undo --dry-run", "effort.ceiling")
		}),
		"a step that is too big": afterAGlobalChoice(func(s *scratch) {
			s.run("install --claude")
			for _, name := range []string{"gsd-planner.md", "gsd-executor.md"} {
				must(0, os.Truncate(s.path(claudeAgents+name), 33<<20))
			}
			s.says(0, "uninstall --force --dry-run", "cannot be undone")
		}),
		"steps that the history has dropped": afterAGlobalChoice(func(s *scratch) {
			for i := range 21 {
				s.run(fmt.Sprint("config set dynamic_routing.max_escalations --local ", i))
			}
			for range 20 {
				s.run("undo")
			}
			s.says(2, "undo", "too old")
		}),
		"twenty commands in other projects": func(s *scratch) {
			s.run("set gsd-planner low --local")
			s.write("other/.git/HEAD", "")
			for i := range 21 {
				s.run(fmt.Sprint("config set dynamic_routing.max_escalations --local --cwd ../other ", i))
			}
			s.says(0, "undo", "set gsd-planner low")
		},
		"a copy of the home": afterAGlobalChoice(func(s *scratch) {
			s.copyTree("home", "copy")
			s.run("undo --home ../copy")
			s.is("copy/.gsd/defaults.json", "")
		}),
		"a copy of the home, and a step outside it": func(s *scratch) {
			s.run("set gsd-planner low --local")
			s.copyTree("home", "copy")
			s.says(2, "undo --home ../copy --force", "is a copy")
			s.has(projectConfig, "low")
		},
		"another branch": func(s *scratch) {
			s.remove("work/.git")
			s.run("install --local --claude", "set gsd-planner low")
			first := s.commit("work")
			s.run("set gsd-planner max")
			second := s.commit("work")
			s.git("work", "checkout", "--quiet", first)
			s.says(2, "undo", "switched branches")
			s.git("work", "checkout", "--quiet", second)
			s.says(0, "undo", "set gsd-planner max")
			s.has(teamPlanner, "effort: low")
		},
		"an emptied record": afterAGlobalChoice(func(s *scratch) {
			s.run("set gsd-planner low --local")
			must(0, os.Truncate(must(filepath.Glob(s.path(historyDir + "/history/2.*")))[0], 0))
			s.says(1, "undo", "is damaged")
		}),
		"a damaged record": afterAGlobalChoice(func(s *scratch) {
			s.run("install")
			step := must(filepath.Glob(s.path(historyDir + "/history/2.*")))[0]
			s.replace(must(filepath.Rel(s.root, step)), `gsd-planner.md",`, `gsd-planner.md";`)
			s.keepsHome(func() { s.says(1, "undo", "is damaged") })
		}),
	})
}

// saysIn is like says, for a command that starts in another folder.
func (s *scratch) saysIn(dir string, code int, line, text string) {
	s.t.Helper()
	moved := *s
	moved.dir = dir
	moved.says(code, line, text)
}

func TestTheThirdReleasesHistoryIsUndoneInACopyOfTheHome(t *testing.T) {
	t.Parallel()
	s := thirdRelease(t)
	original := s.filesInMemory("home")
	for name, content := range original {
		must(0, afero.WriteFile(s.disk.Fs, s.path("copy/"+name), []byte(content), 0o644))
	}
	s.saysIn("copy", 0, "undo --home .", "Undoing")
	if !gocmp.Equal(original, s.filesInMemory("home")) || len(s.filesInMemory("copy")) == len(original) {
		t.Error("the original home has changed, or the copy has not")
	}
}

// A pastStep is the files of the home and of each project before a command that changed some.
type pastStep struct {
	line, project string
	before        map[string]string
}

func TestUndoNeverTakesAnotherStepOrReportsWhatItDidNotDo(t *testing.T) {
	t.Parallel()
	testkit.NeedGit(t)
	checkSome(t, 3, func(drawn *rapid.T) {
		s := newScratch(t)
		s.move("work", "home")
		s.remove("home/.git")
		dirs := map[string]string{"a": "a", "b": "b"} // the folder that each project is in now
		for _, dir := range dirs {
			s.write(dir+"/README", dir)
			s.commit(dir)
		}
		files := func() map[string]string {
			all := s.homeTree()
			maps.DeleteFunc(all, func(name, _ string) bool { return strings.Contains(name, ".cache") })
			for project, dir := range dirs {
				all[project] = s.read(dir + "/.planning/config.json")
			}
			return all
		}
		var past []pastStep
		for i := range 14 {
			project := rapid.SampledFrom([]string{"a", "b"}).Draw(drawn, "project")
			s.dir = dirs[project]
			before := files()
			line := fmt.Sprint("config set dynamic_routing.max_escalations ", i)
			switch rapid.SampledFrom(
				strings.Fields("local local global lost rename copy branch undo undo undo"),
			).Draw(
				drawn,
				"act",
			) {
			case "local":
				s.run(line + " --local")
				past = append(past, pastStep{line, project, before})
			case "global":
				s.run(line + " --global")
				past = append(past, pastStep{line, "", before})
			case "lost":
				s.write(historyDir+"/history/.keep", "")
				s.move(historyDir, "kept")
				s.write(historyDir, "")
				s.says(0, line+" --global", "cannot be undone")
				s.remove(historyDir)
				s.move("kept", historyDir)
				past = append(past, pastStep{line: line})
			case "rename":
				dirs[project] = fmt.Sprint(project, i)
				s.move(s.dir, dirs[project])
			case "copy":
				s.copyTree("home", fmt.Sprint("copy", i))
				s.call("undo", "--force", "--home", s.path(fmt.Sprint("copy", i)))
				if diff := gocmp.Diff(before, files()); diff != "" {
					drawn.Fatalf("an undo in a copy changed the original:\n%s", diff)
				}
			case "branch":
				s.git(s.dir, "switch", "--quiet", "--create", fmt.Sprint("branch", i))
				s.commit(s.dir)
				s.git(s.dir, "switch", "--quiet", "--detach", "HEAD~")
				past = s.checkUndo(drawn, past, project, files)
				s.git(s.dir, "switch", "--quiet", "--force", fmt.Sprint("branch", i))
			default:
				past = s.checkUndo(drawn, past, project, files)
			}
		}
	})
}

// checkUndo runs undo in the project, and returns the steps that are left. It fails unless undo either takes back the
// newest step of the project or of the global files, or changes nothing and says so.
func (s *scratch) checkUndo(
	drawn *rapid.T,
	past []pastStep,
	project string,
	files func() map[string]string,
) []pastStep {
	want := files()
	r := s.call("undo")
	if r.code == 0 {
		at := len(past) - 1
		for at >= 0 && past[at].project != "" && past[at].project != project {
			at--
		}
		if at < 0 || past[at].before == nil || !strings.Contains(r.stdout, past[at].line+" ") {
			drawn.Fatalf("undo took another step than the newest: %+v", r)
		}
		key := cmp.Or(past[at].project, filepath.FromSlash(homeConfig))
		if want[key] == past[at].before[key] {
			drawn.Fatalf("undo reported a change that it did not make: %+v", r)
		}
		if want[key] = past[at].before[key]; want[key] == "" && past[at].project == "" {
			delete(want, key)
		}
		past = slices.Delete(past, at, at+1)
	}
	if diff := gocmp.Diff(want, files()); diff != "" {
		drawn.Fatalf("%+v\n%s", r, diff)
	}
	return past
}
