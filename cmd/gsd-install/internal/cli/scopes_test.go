package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// The rule of this file: a file is shaped by its own scope's config.

const (
	personalConfig = "work/.planning/config.local.json"
	teamPlanner    = "work/.claude/agents/gsd-planner.md"
)

func TestAFileIsShapedByItsOwnScope(t *testing.T) {
	t.Parallel()
	withMine := func(then func(s *scratch, file, original string)) func(*scratch) {
		return func(s *scratch) {
			file := s.handWritten("claude", "mine", "medium", "")
			then(s, file, s.read(file))
		}
	}
	rows(t, map[string]func(*scratch){
		"a clone's config and your global agent": withMine(func(s *scratch, file, original string) {
			const clones = `{"effort": {"default": "max", "agent_models": {"claude": {"*": "opus"}}}}`
			s.write(projectConfig, clones)
			s.run("set mine low")
			s.is(file, strings.Replace(original, "medium", "low", 1))
			s.is(projectConfig, clones)
			s.run("unset mine")
			s.is(file, original)
		}),
		"a sync in a project with its own install": withMine(func(s *scratch, file, _ string) {
			s.run("set mine low", "install --local")
			s.write(projectConfig, `{"effort": {"agent_overrides": {"*": "max"}}}`)
			s.run("effort-sync")
			s.has(file, "effort: low")
			s.has(teamPlanner, "effort: max")
		}),
		"a personal level": withMine(func(s *scratch, file, original string) {
			s.says(0, "set mine low --personal", "live on")
			s.is(file, original)
		}),
		"a personal level and a global install": func(s *scratch) {
			s.run("set gsd-planner low --personal", "install --global", "effort-sync")
			s.has(claudeAgents+"gsd-planner.md", "effort: xhigh")
		},
		"your ceiling and a team's agents": func(s *scratch) {
			s.run("install --local --claude --codex", "config set effort.ceiling medium --global")
			s.write("home/.codex/config.toml", fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.path("work")))
			s.says(2, "status", "gsd-install live on --host claude")
			s.says(2, "status", "on Codex the file beats live")
			s.says(0, "install", "above your ceiling of medium")
			s.followAdvice()
			s.has(teamPlanner, "effort: xhigh")
			s.runsAt("claude", "gsd-planner", "medium")
			s.run("check", "check --home "+s.path("tmp"))
		},
		"your ceiling and a team's hand-written agent": func(s *scratch) {
			original := agentTemplate("hand", "effort: max\n")
			s.write("work/.claude/agents/hand.md", original)
			s.run("config set effort.ceiling medium --global")
			s.followAdvice()
			s.runsAt("claude", "hand", "medium")
			s.is("work/.claude/agents/hand.md", original)
			s.run("live off", "set hand high --local")
			s.run("config set effort.ceiling low --global")
			s.followAdvice()
			s.lacks("work/.claude/agents/hand.md", "low")
		},
		"a personal config that git tracks": func(s *scratch) {
			s.write(homeConfig, `{"effort": {"ceiling": "medium"}}`)
			s.write(personalConfig, `{"effort": {"default": "inherit"}}`)
			s.says(0, "resolve-execution gsd-planner --raw", "inherit")
			s.remove("work/.git")
			s.commit("work")
			s.says(0, "resolve-execution gsd-planner --raw", "medium")
			s.says(1, "set gsd-planner low --personal", "is tracked by git")
		},
		"a config that names a hand-written agent": withMine(func(s *scratch, file, _ string) {
			other := s.handWritten("claude", "other", "max", "")
			s.run("install")
			s.write(homeConfig, `{"effort": {"default": "high", "agent_overrides": {"mine": "low"}}}`)
			s.says(2, "effort-sync --check", "medium -> low")
			s.run("effort-sync")
			s.has(file, "effort: low")
			s.has(other, "effort: max")
		}),
		"another agent in an adopted one's file": withMine(func(s *scratch, file, _ string) {
			s.run("set mine inherit")
			another := strings.Replace(s.read(file), "name: mine", "name: another", 1)
			s.write(file, another)
			s.call("effort-sync")
			s.is(file, another)
		}),
		"another agent in an adopted one's file, on Gemini CLI": func(s *scratch) {
			file := s.handWritten("gemini", "mine", "", "gemini-3-pro-preview")
			s.run("set mine low", "config set effort.default low --no-sync")
			s.replace(file, "name: mine", "name: another")
			s.call("effort-sync")
			s.lacks(geminiSettings, "another")
		},
		"the heading names the project's config": func(s *scratch) {
			s.write(projectConfig, `{"effort": {"default": "low"}}`)
			s.says(0, "install --global", "(global, with the policy of "+filepath.ToSlash(s.path(projectConfig)))
			s.has(claudeAgents+"gsd-planner.md", "effort: low")
		},
		"a project's level, set on a global install": func(s *scratch) {
			s.run("install --global --claude")
			s.write(projectConfig, "{}")
			s.says(0, "set gsd-planner max", "effort-sync --global --host claude` to write it for every project")
			s.has(claudeAgents+"gsd-planner.md", "effort: xhigh")
		},
		"an unset names the config that still has the key": withMine(func(s *scratch, _, _ string) {
			s.run("set mine low --personal")
			s.says(0, "unset mine", "pass --personal to remove that")
			s.run("set Explore low --global")
			s.write(projectConfig, "{}")
			s.says(0, "unset Explore", "pass --global to remove that")
		}),
		"a removal that uncovers another template": func(s *scratch) {
			s.write("base/r.md", agentTemplate("r", "effort: medium\n"))
			s.write("over/r.md", "---\nextends: r\n---\nMore.\n")
			s.run("add ../base --global --claude", "add ../over --global")
			s.write(projectConfig, `{"effort": {"agent_overrides": {"*": "max"}}}`)
			s.run("remove ../over --global")
			s.has(claudeAgents+"r.md", "effort: medium")
		},
		"an agent that moves into the file of its twin": func(s *scratch) {
			twin := func(name, effort string) string {
				return "---\nname: " + name + "\ndescription: d\neffort: " + effort + "\n---\nThe same.\n"
			}
			s.write(claudeAgents+"m.md", twin("m", "low"))
			s.write(claudeAgents+"n.md", twin("n", "max"))
			s.run("set m medium", "set n medium")
			must(0, os.Rename(s.path(claudeAgents+"m.md"), s.path(claudeAgents+"n.md")))
			s.run("unset m")
			s.is(claudeAgents+"n.md", twin("m", "low"))
		},
		"an unset finds the key that an earlier release put in the project": withMine(func(s *scratch, _, _ string) {
			s.write(projectConfig, `{"effort": {"agent_overrides": {"mine": "low"}}}`)
			s.run("unset mine")
			s.lacks(projectConfig, "mine")
		}),
		"live is offered on a terminal, in the same step": withMine(func(s *scratch, _, _ string) {
			s.typed = "n\n"
			s.says(0, "set Explore low", "Turn live on for Claude Code now?")
			s.runsAt("claude", "Explore", "")
			before := s.homeTree()
			s.typed = "y\n"
			s.run("set Explore medium")
			s.runsAt("claude", "Explore", "medium")
			s.run("undo")
			if diff := cmp.Diff(before, s.homeTree()); diff != "" {
				s.t.Error(diff)
			}
		}),
	})
}

func scopedCommands() []string {
	return []string{
		"install --local --templates t --claude --codex", "install --global --templates t --claude --codex",
		"effort-sync", "effort-sync --global", "effort-sync --local", "effort-sync --include *", "live on", "live off",
		"set mine low", "set mine high --local", "set * medium --global", "set team low --personal", "set ours max --local",
		"set * --model opus --global", "unset mine", "unset * --global", "config set effort.ceiling high --global",
		"config set effort.default low --local", "config unset effort.ceiling --global",
	}
}

func TestAConfigThatCannotShapeAFileLeavesItsBytesTheSame(t *testing.T) {
	t.Parallel()
	const policy = `{"effort": {"default": %q, "ceiling": "xhigh", "agent_overrides": {"*e*": %[1]q, "o*": %[1]q},
		"agent_models": {"claude": {"????": "haiku"}}}}`
	// The files that each config must not shape. A home's config is tried with the other home as well.
	unshaped := map[string]string{
		homeConfig:     `^(work|other)/\.(claude|codex)/agents/ours`,
		projectConfig:  `^home.?/.*/agents/mine|^other/.*agents`,
		personalConfig: `/agents/`,
	}
	checkSome(t, 4, func(drawn *rapid.T) {
		config := rapid.SampledFrom(slices.Sorted(maps.Keys(unshaped))).Draw(drawn, "config")
		changed := fmt.Sprintf(policy, drawLevel(drawn, "level", "max"))
		lines := rapid.SliceOfN(rapid.Custom(func(drawn *rapid.T) string {
			return rapid.SampledFrom(scopedCommands()).Draw(drawn, "command") +
				rapid.SampledFrom([]string{"", "", "", " --cwd ../other", " --home ../home2"}).Draw(drawn, "where")
		}), 7, 7).Draw(drawn, "commands")
		filesWith := func(content string) map[string]string {
			s := newScratch(t)
			for _, project := range []string{"work", "other"} {
				s.write(project+"/.planning/config.json", "{}")
				s.write(project+"/t/ours.md", agentTemplate("ours", ""))
				s.write(project+"/.claude/agents/team.md", agentTemplate("team", ""))
			}
			s.write("home2/.claude/agents/mine.md", s.read(s.handWritten("claude", "mine", "medium", "")))
			s.write(config, content)
			s.run(scopedCommands()[0])
			for _, line := range lines {
				s.call(strings.Fields(line)...)
			}
			files := s.tree()
			isUnshaped := regexp.MustCompile(unshaped[config]).MatchString
			maps.DeleteFunc(files, func(name, _ string) bool { return !isUnshaped(name) })
			return files
		}
		if diff := cmp.Diff(filesWith("{}"), filesWith(changed)); diff != "" {
			drawn.Fatalf("%s shaped files:\n%s", config, diff)
		}
	})
}
