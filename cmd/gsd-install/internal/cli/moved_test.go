package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"
	"pgregory.net/rapid"

	"gsd-install/generator/entry"
)

// The rule of this file: the same files work on another machine, behind links, and after an upgrade.

// moveHome moves the home folder, and points the variables at its new path.
func (s *scratch) moveHome(to string) {
	s.move("home", to)
	s.env = append(s.env, "HOME="+s.path(to), "USERPROFILE="+s.path(to))
}

// A foldingFs is a disk that ignores the letter case of file names, and keeps it.
type foldingFs struct{ afero.Fs }

func (f foldingFs) spelled(name string) string {
	entries, _ := os.ReadDir(filepath.Dir(name))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), filepath.Base(name)) {
			return filepath.Join(filepath.Dir(name), entry.Name())
		}
	}
	return name
}

func (f foldingFs) Stat(name string) (os.FileInfo, error) { return f.Fs.Stat(f.spelled(name)) }

func (f foldingFs) OpenFile(name string, flag int, mode os.FileMode) (afero.File, error) {
	return f.Fs.OpenFile(f.spelled(name), flag, mode)
}

func TestTheSameFilesWorkElsewhere(t *testing.T) {
	t.Parallel()
	const script = "home/.claude/skills/live-effort/hooks/register.js"
	rows(t, map[string]func(*scratch){
		"a home with another path": func(s *scratch) {
			s.write("home/agents/a.md", agentTemplate("a", ""))
			s.write("home/bin/gsd-install", "")
			s.program = s.path("home/bin/gsd-install")
			s.run("add "+s.path("home/agents"), "live on")
			s.moveHome("elsewhere")
			s.run("install", "add builtin gsd-planner", "check")
			s.says(0, "live status --claude", "on, and asks "+filepath.ToSlash(s.path("elsewhere/bin")))
			s.run("remove " + s.path("elsewhere/agents"))
		},
		"a home that moved before the upgrade": func(s *scratch) {
			s.write("home/agents/a.md", agentTemplate("a", ""))
			s.run("add " + s.path("home/agents") + " --claude")
			const manifest = "home/.claude/gsd-install.lock.json"
			absolute := strings.ReplaceAll(s.read(manifest), "~", filepath.ToSlash(s.path("home")))
			s.write(manifest, strings.Replace(absolute, `"format": 4`, `"format": 3`, 1))
			s.moveHome("elsewhere")
			s.says(0, "install", "1 unchanged")
			s.has("elsewhere/.claude/gsd-install.lock.json", `"source": "~/agents"`)
		},
		"within a repository of dotfiles": func(s *scratch) {
			s.write("work/.claude/settings.json", "{}")
			s.link("home/.claude", "work/.claude")
			s.run("install --claude", "effort-sync", "set gsd-planner low", "install")
			s.has(homeConfig, "low")
		},
		"a source that is named by the home's real path": func(s *scratch) {
			s.write("real/agents/a.md", agentTemplate("a", ""))
			s.link("home", "real")
			s.run("add "+s.path("real/agents"), "add "+s.path("home/agents"))
			s.has("real/.claude/gsd-install.lock.json", `"source": "~/agents"`)
			s.lacks("real/.claude/gsd-install.lock.json", "real")
		},
		"a working folder behind a link": func(s *scratch) {
			s.write(projectConfig, `{"effort": {"default": "low"}}`)
			s.write("work/sub/.keep", "")
			s.link("alias", "work/sub")
			s.saysIn("alias", 0, "resolve-execution gsd-planner --raw", "low")
			s.says(0, "resolve-execution gsd-planner --raw --cwd ../alias", "low")
		},
		"a project's source behind a link": func(s *scratch) {
			s.template("a", "")
			s.link("alias", "work")
			s.run("install --local --templates " + s.path("alias/t"))
			s.has("work/.claude/gsd-install.lock.json", `"source": "t"`)
		},
		"usage of a project behind a link": func(s *scratch) {
			s.link("alias", "work")
			s.write(
				"home/.claude/projects/p/s.jsonl",
				fmt.Sprintf(`{"type":"assistant","cwd":%q,"timestamp":%q,"requestId":"r",`+
					`"message":{"id":"m","model":"claude-opus-4-6","usage":{"input_tokens":777,"output_tokens":1}}}`+"\n",
					s.path("work"), time.Now().Format(time.RFC3339)),
			)
			s.saysIn("alias", 0, "usage --project .", "777")
			s.says(0, "usage --project ../alias", "777")
		},
		"a rename that changes only letter case": func(s *scratch) {
			s.disk.Fs = foldingFs{s.disk.Fs}
			original := agentTemplate("scout", "effort: max\n")
			s.write(claudeAgents+"Scout.md", original)
			s.run("set scout low")
			s.move(claudeAgents+"Scout.md", claudeAgents+"scout.md")
			s.run("effort-sync", "unset scout")
			s.is(claudeAgents+"scout.md", original)
		},
		"a script that another release wrote": func(s *scratch) {
			s.run("install --claude", "live on", "set Explore --model haiku")
			before := entry.Hash([]byte(s.read(script)))
			s.write(script, "// An earlier comment.\n"+s.read(script))
			s.replace("home/.claude/gsd-install.lock.json", before, entry.Hash([]byte(s.read(script))))
			s.run("check", "status")
			s.says(0, "list Explore", "through live")
		},
		"a script with a comment of the user's": func(s *scratch) {
			s.run("install --claude", "live on")
			s.write(script, s.read(script)+"// Mine.\n")
			s.run("check", "status")
			s.write(script, s.read(script)+"throw new Error();\n")
			s.says(2, "status", "live on")
		},
	})
}

func TestCommandsGiveTheSameFilesBehindLinksAndInAMovedHome(t *testing.T) {
	t.Parallel()
	newScratch(t).link("probe", "tmp") // a case of the property cannot skip the test
	checkSome(t, 3, func(drawn *rapid.T) {
		commands := append(writingCommands(), "add HOME/agents --global", "undo", "remove HOME/agents --global")
		lines := rapid.SliceOfN(rapid.SampledFrom(commands), 6, 6).Draw(drawn, "commands")
		lines[0] = "add HOME/agents --global"
		moveAt := rapid.IntRange(1, len(lines)-1).Draw(drawn, "the home moves before")
		outcome := func(isAwkward bool) (codes []int, agents map[string]string) {
			s, home := newScratch(t), "home"
			s.template("mine", "")
			s.write("home/agents/a.md", agentTemplate("a", ""))
			s.handWritten("claude", "mine", "high", "")
			if isAwkward {
				s.link("alias", "work")
				s.dir = "alias"
			}
			for i, line := range lines {
				if isAwkward && i == moveAt {
					s.move("home", "moved")
					s.link("linked", "moved")
					home = "linked"
					s.env = append(s.env, "HOME="+s.path(home), "USERPROFILE="+s.path(home))
				}
				codes = append(codes, s.call(strings.Fields(strings.Replace(line, "HOME", s.path(home), 1))...).code)
			}
			if isAwkward {
				s.move("moved", "home")
			}
			agents = s.tree()
			maps.DeleteFunc(agents, func(name, _ string) bool { return !strings.Contains(name, "/agents/") })
			return codes, agents
		}
		wantCodes, want := outcome(false)
		codes, got := outcome(true)
		if diff := cmp.Diff(wantCodes, codes) + cmp.Diff(want, got); diff != "" {
			drawn.Fatalf("%q:\n%.3000s", lines, diff)
		}
	})
}
