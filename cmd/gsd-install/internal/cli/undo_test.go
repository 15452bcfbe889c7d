package cli

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

// tree has every file and folder of the scratch but the history and the cache.
func (s *scratch) tree() map[string]string {
	files := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "home/.local" || name == "home/.cache" {
			return fs.SkipDir
		}
		files[name] = fmt.Sprint(must(entry.Info()).Mode(), s.read(name))
		return err
	}))
	return files
}

func writingCommands() []string {
	return []string{
		"install",
		"install --local --templates t --host claude,gemini",
		"install --force --templates t",
		"set mine low",
		"set * medium --personal",
		"set gsd-planner max --local",
		"config unset effort.agent_overrides.mine",
		"effort-sync --include mine",
		"live on --host claude,codex,opencode",
		"live off",
		"uninstall --force",
		"uninstall --global",
		"effort sync --apply",
		"add t --local",
		"add builtin gsd-plan*",
		"remove gsd-planner",
		"remove t",
	}
}

func TestAsManyUndosGiveBackTheStartingTree(t *testing.T) {
	t.Parallel()
	checkSome(t, 3, func(drawn *rapid.T) {
		s := newScratch(t)
		s.template("mine", "")
		s.write(claudeAgents+"mine.md", agentTemplate("mine", "effort: 'high'\r\n"))
		s.write(codexHooks, `{"hooks": {}}`)
		trees := []map[string]string{s.tree()}
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(writingCommands()), 6, 6).Draw(drawn, "commands") {
			if s.call(strings.Fields(line)...); !cmp.Equal(s.tree(), trees[len(trees)-1]) {
				trees = append(trees, s.tree())
			}
		}
		for _, earlier := range slices.Backward(trees[:len(trees)-1]) {
			r := s.call("undo")
			if diff := cmp.Diff(earlier, s.tree()); diff != "" {
				drawn.Fatalf("%+v\n%.2000s", r, diff)
			}
		}
		s.says(1, "undo", "nothing to undo")
	})
}

func TestTheHistory(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"has no step of another project's": func(s *scratch) {
			s.write("other/.git/HEAD", "")
			s.expect(0, "install", "--local", "--cwd", s.path("other"))
			s.says(1, "undo", "nothing to undo")
			s.expect(0, "undo", "--cwd", s.path("other"))
		},
		"keeps twenty steps, for its owner alone": func(s *scratch) {
			for i := range 23 {
				s.expect(0, "config", "set", "dynamic_routing.max_escalations", strconv.Itoa(i))
			}
			steps := gjson.Get(s.expect(0, "undo", "--list", "--json").stdout, "steps.#").Int()
			mode := must(os.Stat(s.path(historyDir))).Mode().Perm()
			if steps != 20 || mode != 0o700 && runtime.GOOS != "windows" {
				s.t.Errorf("%d steps, with the mode %v", steps, mode)
			}
		},
		"is only a warning where it cannot be written": func(s *scratch) {
			s.write(historyDir, "")
			s.says(0, "install", "cannot be undone")
			s.expect(0, "check")
		},
	})
}

func TestPurgeLeavesNoFolderOfTheHistorys(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write("home/.claude/settings.json", "{}")
	s.expect(0, "install", "--claude")
	s.expect(0, "uninstall", "--purge")
	if left := must(os.ReadDir(s.path("home"))); len(left) != 1 {
		t.Errorf("the home has %v", left)
	}
}
