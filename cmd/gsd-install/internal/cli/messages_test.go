package cli

import (
	"strings"
	"testing"
)

func TestMessagesSayWhatIsTrue(t *testing.T) {
	t.Parallel()
	silent := func(s *scratch, code int, line, text string) {
		s.t.Helper()
		if r := s.expect(code, strings.Fields(line)...); strings.Contains(r.stdout+r.stderr, text) {
			s.t.Fatalf("%s said %q:\n%s%s", line, text, r.stdout, r.stderr)
		}
	}
	rows(t, map[string]func(*scratch){
		"a linked agent that live reaches": func(s *scratch) {
			s.write("dotfiles/a.md", agentTemplate("a", ""))
			s.link(claudeAgents+"a.md", "dotfiles/a.md")
			s.run("live on", "set a low", "effort-sync", "status")
			s.runsAt("claude", "a", "low")
		},
		"a model for every agent, and so for a fork": func(s *scratch) {
			s.run("live on --claude", "set * --model sonnet", "status")
		},
		"a host whose folder has been deleted": func(s *scratch) {
			s.handWritten("codex", "c", "", "")
			file := s.handWritten("claude", "a", "", "")
			s.run("set c low")
			s.remove("home/.codex")
			s.run("set a low", "effort-sync")
			s.has(file, "effort: low")
			s.run("uninstall --global")
		},
		"a check of gsd-core's agents": func(s *scratch) {
			s.gsdCorePlanner()
			s.run("effort-sync")
			s.gsdCorePlanner()
			s.says(2, "check", "To write these changes: gsd-install effort-sync --no-defaults")
			s.run("effort-sync --no-defaults", "check")
		},
		"a level above a ceiling that does not reach the file": func(s *scratch) {
			s.run("install --local --claude", "config set effort.ceiling low --global")
			s.says(0, "set gsd-planner medium", "it runs at medium, above your ceiling of low; run gsd-install live on")
		},
		"a config that live would not read": func(s *scratch) {
			s.write("work/c.json", "{}")
			s.write("home/.claude/settings.json", "{}")
			silent(s, 0, "set Explore low --config c.json", "live on")
			s.says(0, "live on --config c.json", "reads only your usual config")
		},
		"two errors in status": func(s *scratch) {
			s.write("home/.claude/gsd-install.lock.json", "{")
			s.write("home/.claude/gsd-file-manifest.json", "{")
			s.write("home/.codex/gsd-install.lock.json", "{")
			silent(s, 2, "status", `\n`)
			if problems := s.problems(); len(problems) != 3 {
				s.t.Errorf("%+v", problems)
			}
		},
		"a remark about many agents": func(s *scratch) {
			s.run("install --opencode")
			s.says(0, "set gsd-* low", "(9 agents: ")
		},
		"a check that passes": func(s *scratch) {
			s.says(0, "install --opencode", "note:")
			silent(s, 0, "check", "note:")
		},
		"the variable that decides": func(s *scratch) {
			s.env = append(s.env, "CLAUDE_CODE_SUBAGENT_EFFORT=low")
			s.says(0, "explain Explore --claude", "because of CLAUDE_CODE_SUBAGENT_EFFORT")
			s.says(0, "list Explore --claude", "the host's CLAUDE_CODE_SUBAGENT_EFFORT")
		},
		"a key for another host's agent": func(s *scratch) {
			s.write("home/.codex/config.toml", "")
			s.run("set explorer low")
			silent(s, 0, "explain Explore --claude", "matches no agent")
		},
		"a model that only needs an install": func(s *scratch) {
			s.run("install --opencode", "config set model_profile_overrides.opencode.opus openai/gpt-5")
			silent(s, 0, "explain gsd-planner --json", "not_applied")
			s.says(0, "explain gsd-planner", "install writes it")
			s.followAdvice()
			s.runsAt("opencode", "gsd-planner", "high")
		},
		"a tool whose name has a space": func(s *scratch) {
			s.template("a", "tools: Read, Team Notes\n")
			s.says(0, "install --templates t --copilot", "Team Notes")
		},
		"an uninstall beside gsd-core's damaged manifest": func(s *scratch) {
			file := s.handWritten("claude", "a", "max", "")
			s.run("set a low")
			s.write("home/.claude/gsd-file-manifest.json", "{")
			s.run("uninstall")
			s.has(file, "effort: max")
		},
	})
}

func TestANarrowTableCutsExplanationsFirstAndKeepsNamesApart(t *testing.T) {
	t.Parallel()
	const why = "your level for standard agents, through live"
	for width := 30; width <= 120; width++ {
		var table []row
		for _, part := range []string{"backend", "frontend", "database"} {
			table = append(table, row{cells: []string{"performance-testing:" + part + "-performance-engineer", why}})
		}
		whole := table[0].cells[0]
		table = (&printer{width: width}).fitToTerminal(table, 2, []int{1}, 0)
		if a, b, c := table[0].cells[0], table[1].cells[0], table[2].cells[0]; a == b || b == c || a == c {
			t.Fatalf("at %d columns the names are %q, %q and %q", width, a, b, c)
		}
		if width >= 70 && table[0].cells[0] != whole {
			t.Fatalf("at %d columns the name is cut to %q beside %q", width, table[0].cells[0], table[0].cells[1])
		}
	}
}
