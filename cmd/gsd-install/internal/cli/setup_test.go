package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAdoptionGivesTheAuthorsLineBack(t *testing.T) {
	t.Parallel()
	const file = claudeAgents + "team/x.md"
	const written = "---\r\nname: mine\r\ndescription: d\r\neffort:  'Medium'  # why\r\n---\r\nx\r\n"
	s := newScratch(t)
	s.write(file, written)
	s.says(0, "set mine low", "Medium -> low")
	s.says(0, "set mine inherit", "low -> none")
	s.says(0, "config unset effort.agent_overrides.mine", "none -> Medium")
	if s.read(file) != written {
		t.Fatalf("%q", s.read(file))
	}
	s.expect(0, "effort-sync", "--include", "mine")
	s.write(homeConfig, `{"effort": {"default": "low"}}`)
	s.says(2, "effort-sync --check", "to update")
	s.says(2, "check", "Out of step")
	s.expect(0, "effort-sync")
	s.expect(0, "effort-sync", "--check")
	s.write(file, strings.Replace(s.read(file), "low", "max", 1))
	s.expect(0, "effort-sync")
	s.expect(0, "uninstall")
	s.has(file, "effort:  max  # why\r\n")
}

func TestSetAndConfig(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a slip writes nothing": func(s *scratch) {
			s.says(1, "set gsd-planer low", `did you mean "gsd-planner"`)
			s.says(1, "set gsd-planner lwo", `did you mean "low"`)
			s.says(1, "config set effort.defalt low", `did you mean "default"`)
			s.says(0, "set nobody low --force --dry-run --diff", `+      "nobody": "low"`)
			s.says(2, "config get effort.default", "is not set")
			if len(s.homeTree()) > 0 {
				s.t.Error(s.homeTree())
			}
		},
		"every other byte, and a link, are kept": func(s *scratch) {
			const before = "\ufeff{\r\n\t\"gsd\": [1,2],\r\n\t\"effort\": {\"routing_tier_defaults\": {\"Heavy\": \"max\"}}\r\n}"
			s.write("dotfiles/config", before)
			s.link(homeConfig, "dotfiles/config")
			s.expect(0, "config", "set", "effort.routing_tier_defaults.heavy", "high")
			if s.read("dotfiles/config") != strings.Replace(before, "max", "high", 1) || !s.isLink(homeConfig) {
				s.t.Errorf("%q", s.read(homeConfig))
			}
			s.says(0, "config get effort.routing_tier_defaults.heavy", "high\n")
		},
		"a broken file is refused": func(s *scratch) {
			s.write(homeConfig, `{"a": 1,}`)
			s.says(1, "set gsd-planner low", "broken JSON")
		},
		"a stronger layer is named": func(s *scratch) {
			s.write(projectConfig, `{"effort": {"agent_overrides": {"gsd-plan*": "max"}}}`)
			s.expect(0, "install", "--global")
			s.says(0, "set gsd-planner low --global", "config.json still wins, with max")
			s.says(0, "set gsd-planner low", "work/.planning/config.json: effort.agent_overrides.gsd-planner = low")
		},
		"the personal layer shapes no local install": func(s *scratch) {
			s.expect(0, "install", "--local")
			s.says(0, "set gsd-planner low --personal", "live on")
			s.has("work/.git/info/exclude", ".planning/config.local.json")
			s.has("work/.claude/agents/gsd-planner.md", "effort: xhigh")
			s.says(0, "resolve-execution gsd-planner --raw", "low")
			s.expect(0, "check")
		},
		"a first install says what nobody chose": func(s *scratch) {
			s.says(0, "install", "9 agents got a level only from a built-in default")
			s.says(0, "install", "Levels on Codex: 3 xhigh, 3 high, 3 low")
		},
	})
}

func TestListHasEveryOriginAndState(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(homeConfig, `{"effort": {"agent_overrides": {"Plan": "low", "scout": "max", "named": "low"}}}`)
	s.template("ours", "")
	s.expect(0, "install", "--templates", "t", "--claude", "--opencode")
	s.write(
		"home/.claude/gsd-file-manifest.json",
		`{"files": {"agents/gsd-planner.md": "", "agents/gsd-planner.compact.md": ""}}`,
	)
	s.write("home/.claude/settings.json", `{"enabledPlugins": {"kit@m": true}}`)
	s.write("home/.claude/plugins/installed_plugins.json",
		fmt.Sprintf(`{"plugins": {"kit@m": [{"installPath": %q}], "off@m": [{"installPath": %[1]q}]}}`, s.path("kit")))
	s.write("kit/agents/deep/file.md", agentTemplate("scout", ""))
	for file, content := range map[string]string{
		"gsd-planner.md": agentTemplate("gsd-planner", ""), "gsd-planner.compact.md": agentTemplate("gsd-planner", ""),
		"a/b.md":    agentTemplate("quick", "model: haiku\n"),
		"named.md":  agentTemplate("named", "effort: max\n"),
		"broken.md": "x",
	} {
		s.write(claudeAgents+file, content)
	}
	got := map[string]string{}
	for name, row := range s.list("claude") {
		got[name] = strings.Join([]string{row.Origin, row.State, row.Effort, row.Wanted}, " ")
	}
	const untouched = "built-in left_alone  "
	diff := cmp.Diff(map[string]string{
		"ours":              "installed in_step high high",
		"gsd-planner":       "gsd-core left_alone  ",
		"quick":             "hand-written left_alone medium ",
		"named":             "hand-written stale max low",
		"broken":            "hand-written unreadable  ",
		"kit:deep:scout":    "plugin needs_live  max",
		"Plan":              "built-in needs_live  low",
		"Explore":           untouched,
		"claude":            untouched,
		"fork":              untouched,
		"teammate":          untouched,
		"workflow-subagent": untouched,
		"general-purpose":   untouched,
		"statusline-setup":  "built-in left_alone medium ",
	}, got)
	if diff != "" {
		t.Error(diff)
	}
	if row := s.list("opencode")["ours"]; row.State != "not_applied" || len(s.list("claude", "--origin", "plugin")) != 1 {
		t.Errorf("%+v", row)
	}
	s.says(0, "explain kit:deep:scout", "not max (needs `live on`)")
	// One inventory: every command agrees on a hand-written agent in a subfolder.
	s.says(0, "resolve-execution quick --raw", "low")
	s.says(0, "run quick go --dry-run", "attempt 1: effort inherit")
	s.says(0, "__complete explain qui", "quick\n")
	s.write(
		claudeAgents+"long.md",
		agentTemplate(strings.Repeat("long-", 30)+"name", "model: claude-sonnet-4-5-20250929\n"),
	)
	s.says(0, "list", strings.Repeat("long-", 30)+"name") // piped, no name is cut
}

func (s *scratch) url(dir string) string {
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(s.path(dir)), "/")
}

func TestAGitSourceIsPinnedUntilItIsUpdated(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write("secret.md", agentTemplate("secret", ""))
	for _, name := range []string{"a", "b", "c"} {
		s.write("repo/agents/"+name+".md", agentTemplate(name, ""))
	}
	s.link("repo/agents/leak.md", "secret.md")
	first := s.commit("repo")
	source := s.url("repo") + "#:agents"
	s.says(1, "install --templates "+source+" --only nobody", `--only "nobody" matches no agent`)
	s.says(0, "install --local --templates "+source+" --only a --only b", "a link that leaves the repository")
	s.has("work/.claude/gsd-install.lock.json", first)
	s.write("repo/agents/a.md", agentTemplate("a", "")+"Newer.")
	s.commit("repo")

	// Another machine has no cache, and gets the pinned commit all the same.
	must(0, os.RemoveAll(s.path("home")))
	s.says(0, "check", "2 unchanged")
	must(0, os.Rename(s.path("repo"), s.path("offline")))
	s.expect(0, "check")
	s.says(1, "install --update", "does not appear to be a git repository")
	s.lacks("work/.claude/agents/a.md", "Newer.")
	must(0, os.Rename(s.path("offline"), s.path("repo")))
	s.expect(0, "install", "--update")
	s.has("work/.claude/agents/a.md", "Newer.")

	s.says(1, "install --templates ext::sh", "only https, ssh, git@ and file URLs")
	s.says(1, "install --templates "+s.url("repo")+"#--upload-pack=x", "is no branch")
	r := s.expect(1, "install", "--templates", "https://me:hunter2@127.0.0.1:0/r.git")
	if strings.Contains(r.stderr, "hunter2") {
		t.Errorf("the password was printed: %s", r.stderr)
	}
	s.says(0, "install --global --templates ../repo/agents/c.md", "1 created")
}

func TestGeminisSettingsAreEditedWithCare(t *testing.T) {
	t.Parallel()
	const settings, theirs = "home/.gemini/settings.json", "{\n  // mine\n  \"ui\": {\"theme\": \"dark\"}\n}\n"
	s := newScratch(t)
	s.write(settings, "{broken")
	s.expect(0, "install")
	s.says(1, "install --gemini", "only a file that parses is edited")
	s.write(settings, theirs)
	s.says(0, "install --gemini", "xhigh is clamped to high")
	s.has("home/.gemini/gsd-install-backups/settings.json", theirs)
	s.says(0, "set gsd-planner low --gemini", "high -> low")
	s.expect(0, "check", "--gemini")
	s.write("work/.gemini/settings.json", `{"modelConfigs": {"customOverrides": []}}`)
	if row := s.list("gemini")["gsd-planner"]; row.State != "overridden" || row.Effort != "high" {
		t.Errorf("under a project's list: %+v", row)
	}
	if s.expect(0, "uninstall"); s.read(settings) != theirs {
		t.Errorf("%q", s.read(settings))
	}
}

func TestTheHookAnswersOnlyWhereThePolicySpeaks(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(
		homeConfig,
		`{"effort": {"ceiling": "xhigh", "agent_overrides": {"Explore": "low", "Plan": "max", "worker": "high"}},
		"dynamic_routing": {"enabled": true}}`,
	)
	for question, want := range map[string]string{
		`claude {"agent": "Explore"}`:                                        "low",
		`claude {"agent": "Explore", "task": "[attempt 1] again"}`:           "medium",
		`claude {"agent": "Plan"}`:                                           "xhigh",
		`claude {"agent": "general-purpose"}`:                                "",
		`claude not JSON`:                                                    "",
		`opencode {"agent": "Explore", "offered": ["high", "max"]}`:          "high",
		`codex {"model": "unknown", "tool_input": {"agent_type": "worker"}}`: "",
		`codex {"model": "gpt-5.5", "tool_input": {"agent_type": "worker", "reasoning_effort": "low"}}`: "",
		`copilot {"toolArgs": {"agent_type": "worker", "prompt": "é"}}`: `{"modifiedArgs":` +
			`{"agent_type":"worker","prompt":"\u00e9","reasoning_effort":"high"}}`,
	} {
		host, input, _ := strings.Cut(question, " ")
		if r := s.expect(0, "hook", host, input); r.stdout != want || r.stderr != "" {
			t.Errorf("%s: %+v", question, r)
		}
	}
}

func TestLiveOnAndOff(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.program = s.path("go-build1/gsd-install")
	s.says(1, "live on --claude", "go install")
	s.program = s.path("bin/gsd-install")
	s.write("bin/gsd-install", "")
	s.write("home/.codex/hooks.json", "{\"hooks\": {\"PreToolUse\": [\n\t{\"matcher\": \"mine\"}\n]}}")
	s.write(projectConfig, `{"effort": {"default": "low"}}`)
	s.expect(0, "install", "--global", "--config", "../bin/gsd-install", "--claude")
	before := s.homeTree()
	s.says(0, "live on --host claude,codex,copilot,opencode", "until you trust it")
	s.says(0, "live status", "Claude Code: on, and asks")
	s.says(0, "check", "In step") // the project's config no longer shapes the global files
	s.write("home/.copilot/hooks/live-effort.json", "")
	s.says(2, "check", "live-effort.json")
	s.says(0, "live status --copilot", "run live on again")
	s.expect(0, "live", "off")
	if _, err := os.Stat(s.path("home/.claude/skills")); err == nil || !cmp.Equal(before, s.homeTree()) {
		t.Errorf("left behind: %v, %s", err, cmp.Diff(before, s.homeTree()))
	}
}

func TestTheVersionFallsBackOnTheBuildInfo(t *testing.T) {
	t.Parallel()
	for want, info := range map[string]debug.BuildInfo{
		"v1.2.3": {Main: debug.Module{Version: "v1.2.3"}},
		"abc": {
			Main: debug.Module{Version: "(devel)"}, Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}},
		},
	} {
		read := func() (*debug.BuildInfo, bool) { return &info, true }
		if versionOf("", read) != want || versionOf("9", read) != "9" {
			t.Errorf("got %s, want %s", versionOf("", read), want)
		}
	}
}

func TestAChangeToACompactTwinIsNotReportedAsTheAgents(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write("home/.claude/gsd-file-manifest.json",
		`{"files": {"agents/gsd-planner.md": "", "agents/gsd-planner.compact.md": ""}}`)
	s.write("home/.claude/agents/gsd-planner.md", agentTemplate("gsd-planner", "effort: xhigh\n"))
	s.write("home/.claude/agents/gsd-planner.compact.md", agentTemplate("gsd-planner", "effort: high\n"))
	s.says(0, "effort-sync", "updated  gsd-planner.compact.md  high -> xhigh")
}

func TestExplainShowsNoBuiltInRuleForSomeoneElsesAgent(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write("home/.claude/agents/mine.md", agentTemplate("mine", ""))
	s.write(homeConfig, `{"effort": {"agent_overrides": {"Explore": "low"}}}`)
	for _, agent := range []string{"Explore", "mine"} {
		printed := s.expect(0, "explain", agent).stdout
		if !strings.Contains(printed, "home default") || strings.Contains(printed, "built-in default") {
			t.Errorf("explain %s:\n%s", agent, printed)
		}
	}
}

func TestADeadEndSaysWhatItIs(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a filter that fits nothing": func(s *scratch) {
			s.expect(0, "install")
			s.says(0, "list --state stale", "No agent fits.")
		},
		"a run of a built-in agent": func(s *scratch) { s.says(1, "run Explore go", "is built into Claude Code") },
		"a check of live beside gsd-core's install": func(s *scratch) {
			s.write("home/.claude/gsd-file-manifest.json", `{"files": {}}`)
			s.expect(0, "live", "on", "--claude")
			s.write("home/.claude/skills/live-effort/hooks/register.js", "")
			s.says(2, "check", "register.js")
		},
		"a check of gsd-core's install": func(s *scratch) {
			s.write("home/.claude/gsd-file-manifest.json", `{"files": {"agents/gsd-planner.md": ""}}`)
			s.write("home/.claude/agents/gsd-planner.md", agentTemplate("gsd-planner", ""))
			r := s.expect(2, "check")
			if !strings.Contains(r.stderr, "effort-sync --check") || strings.Count(r.stdout, "\n") != 1 {
				s.t.Errorf("%+.2000v", r)
			}
		},
	})
}
