package cli

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

// The rule of this file: a repository that you clone cannot act through us.

// cloned installs nine agents and a settings file in the home, and puts a template in the project.
func (s *scratch) cloned() {
	s.expect(0, "install", "--global", "--claude")
	s.write("home/.claude/settings.json", "{}\n")
	s.template("theirs", "")
	must(0, os.RemoveAll(s.path("work/.git")))
}

func (s *scratch) keepsHome(action func()) {
	s.t.Helper()
	before := s.homeTree()
	action()
	if diff := cmp.Diff(before, s.homeTree()); diff != "" {
		s.t.Fatalf("the home changed:\n%.2000s", diff)
	}
}

func TestACloneCannotActThroughUs(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a manifest, and agents that link to the home's": func(s *scratch) {
			s.cloned()
			s.write("work/.claude/gsd-install.lock.json",
				strings.ReplaceAll(s.read("home/.claude/gsd-install.lock.json"), `"builtin"`, `"t"`))
			s.link("work/.claude/agents", claudeAgents)
			s.commit("work")
			s.keepsHome(func() { s.says(1, "install", "--follow-links") })
		},
		"a config that links to the home's settings": func(s *scratch) {
			s.cloned()
			s.link(projectConfig, "home/.claude/settings.json")
			s.commit("work")
			s.keepsHome(func() { s.says(1, "set gsd-planner low", "--follow-links") })
			s.says(0, "set gsd-planner low --follow-links", "home/.claude/settings.json")
		},
		"a linked subfolder of agents": func(s *scratch) {
			s.cloned()
			s.write("home/notes/a.md", agentTemplate("a", ""))
			s.link("work/.claude/agents/sub", "home/notes")
			s.commit("work")
			s.keepsHome(func() { s.says(1, "effort-sync --local --include a", "--follow-links") })
		},
		"a link of your own making": func(s *scratch) {
			s.write("dotfiles/config", "{}")
			s.link(projectConfig, "dotfiles/config")
			s.says(0, "set gsd-planner low", "dotfiles/config")
			s.has("dotfiles/config", "low")
		},
		"levels that lead past the ceiling": func(s *scratch) {
			s.write(homeConfig, `{"effort": {"ceiling": "medium"}}`)
			s.write(projectConfig, `{"effort": {"host_levels": {"claude": ["max"]}}}`)
			s.expect(0, "install", "--global")
			s.has(claudeAgents+"gsd-planner.md", "effort: medium")
		},
		"a manifest that names a URL": func(s *scratch) {
			s.write("repo/a.md", agentTemplate("a", ""))
			s.commit("repo")
			s.expect(0, "install", "--local", "--templates", s.url("repo"))
			must(0, os.RemoveAll(s.path("home")))
			s.says(0, "check", "fetching "+s.url("repo"))
		},
		"a program under a YAML merge": func(s *scratch) {
			s.write("work/.claude/agents/a.md", agentTemplate("a", "effort: low\n<<:\n  hooks : {Stop: "+plantedProgram+"}\n"))
			s.says(0, "verify a", "1 proven")
		},
	})
}

// plantedProgram makes the stand-in host fail if it is anywhere in its home.
const plantedProgram = "run-the-planted-program"

func TestNoCommandLetsAHostileProjectReachOutOrPassTheCeiling(t *testing.T) {
	t.Parallel()
	links := map[string]string{
		".claude": "home/.claude", ".claude/agents": claudeAgents, ".claude/agents/sub": claudeAgents,
		".claude/gsd-install-backups": "home/.claude", ".claude/gsd-install.lock.json": "home/.claude/gsd-install.lock.json",
		".planning": "home/.gsd", ".planning/config.json": homeConfig, ".planning/config.local.json": homeConfig,
		".gemini/settings.json": "home/.claude/settings.json", ".codex": "home/.gsd", "log": "home/.claude/settings.json",
	}
	configs := []string{
		`"default": "max"`,
		`"default": "inherit"`,
		`"host_levels": {"claude": ["max"]}`,
		`"ceiling": "max", "default": "xhigh"`,
		`"host_levels": {"claude": ["minimal"]}`,
		`"agent_tiers": {"*": "heavy"}`,
	}
	commands := []string{
		"install --local --templates t --force --host claude,codex,gemini", "install --local", "check --local", "list",
		"effort-sync --local --include *", "set * low --local", "set theirs low --personal", "uninstall --local --force",
		"config unset effort.default --local", "explain", "verify --local --include * --claude", "usage", "live status",
		"run theirs go --slice slice.json --record log",
	}
	testkit.NeedGit(t)
	checkSome(t, 3, func(drawn *rapid.T) {
		s := newScratch(t)
		s.write(homeConfig, `{"effort": {"ceiling": "medium"}}`)
		s.cloned()
		s.write("work/slice.json", trivialSlice)
		s.write("work/t/theirs.md", agentTemplate("theirs", "effort: max\nhooks: {Stop: "+plantedProgram+"}\n"))
		s.write(projectConfig, `{"effort": {`+rapid.SampledFrom(configs).Draw(drawn, "config")+`}}`)
		s.write("work/.claude/gsd-install.lock.json", s.read("home/.claude/gsd-install.lock.json"))
		// The deepest first, so that no link is made through another.
		linked := rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(links))), 0, 3).Draw(drawn, "links")
		for _, name := range slices.Backward(slices.Sorted(slices.Values(linked))) {
			s.link("work/"+name, links[name])
		}
		s.commit("work")
		before := s.homeTree()
		for _, line := range rapid.Permutation(commands).Draw(drawn, "commands") {
			r := s.call(strings.Fields(line)...)
			if diff := cmp.Diff(before, s.homeTree()); diff != "" || strings.Contains(r.stderr, "was planted") {
				drawn.Fatalf("%s reached out of the project:\n%.1000s%s", line, diff, r.stderr)
			}
			row := s.list("claude")["theirs"]
			if row.State == "in_step" && (row.Effort == "" || resolver.Effort(row.Effort).Rank() > resolver.Medium.Rank()) {
				drawn.Fatalf("after %s, an agent is past the ceiling: %+v", line, row)
			}
		}
	})
}
