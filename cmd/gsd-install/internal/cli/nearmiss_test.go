package cli

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

// withEveryOrigin returns a home that --home must name, with an agent of each origin and a skill.
func withEveryOrigin(s *scratch) {
	s.write("work/demo/.claude/agents/mine.md", agentTemplate("mine", "effort: high\n"))
	s.write("work/demo/.claude/skills/deploy/SKILL.md", agentTemplate("deploy", ""))
	s.write("work/demo/.claude/skills/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	s.write("work/demo/.claude/skills/kit/agents/linter.md", agentTemplate("linter", ""))
	s.template("extra", "")
	s.expect(0, "install", "--claude", "--home", "demo")
}

func TestANearMissLeadsToTheRightCommand(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	withEveryOrigin(s)
	for typed, meant := range map[string]string{
		"uninstall gsd-planner":   "remove gsd-planner",
		"uninstall mine --global": "unset mine --global",
		"uninstall live":          "live off",
		"uninstall claude":        "uninstall --host claude",
		"undo mine":               "unset mine",
		"install t":               "add t",
		"status mine":             "explain mine",
		"verify linter":           "verify kit:linter",
		"verify kit":              "verify kit:linter",
		"explain linter":          "explain kit:linter",
		"set deploy low":          "set --skill deploy low",
		"set /deploy low":         "set --skill deploy low",
		"set low mine":            "set mine low",
		"set mine haiku":          "set mine --model haiku",
		"set effort.ceiling high": "config set effort.ceiling high",
		"config set ceiling high": "config set effort.ceiling high",
		"config set mine low":     "set mine low",
		"remove mine":             "unset mine",
	} {
		before := s.workTree()
		s.says(1, typed+" --home demo", "gsd-install "+meant+" --home demo")
		if !maps.Equal(before, s.workTree()) {
			t.Errorf("%s changed a file", typed)
		}
		if !strings.HasPrefix(meant, "verify") && !strings.HasPrefix(meant, "explain") {
			s.expect(0, strings.Fields(meant+" --home demo --dry-run")...)
		}
	}
	s.says(1, "set kit low --home demo", "kit:*")
	s.says(1, "set (main) low --home demo", "`claude --effort low`")
	s.says(1, "sync", `did you mean "effort-sync"?`)
}

// Each line runs beside each of the problems, in a home that only --home names.
func TestAdviceKeepsTheHomeAndUsesPlainWords(t *testing.T) {
	t.Parallel()
	advice := regexp.MustCompile("gsd-install (" + strings.Join(everyCommand(newRoot()), "|") + ")\\b[^`\n]*")
	jargon := regexp.MustCompile(`(?i)\b(adopted|left alone|stale|pin|pinned|slice|layer|cascade)\b`)
	lines := []string{
		"list", "list --skills", "status", "explain", "explain mine", "explain nobody", "check", "sources", "usage",
		"verify nobody", "set Explore low --dry-run", "set nobody low", "set mine", "set --skill deploy low --dry-run",
		"config set effort.ceiling low --dry-run", "remove nobody", "effort-sync --codex", "live status",
		"install --templates t --dry-run", "run nobody prompt", "uninstall --dry-run",
	}
	for _, config := range []string{
		`{}`, `{"effort": {"agent_overrides": {"*": "medium", "nobody": "low"}}}`, `{"effort": {"ceiling": "low"}}`,
	} {
		s := newScratch(t)
		withEveryOrigin(s)
		s.write("work/demo/.gsd/defaults.json", config)
		advised := 0
		for _, line := range lines {
			r := s.call(strings.Fields(line + " --home demo")...)
			output := strings.ReplaceAll(r.stdout+r.stderr, s.root, "")
			for _, command := range advice.FindAllString(output, -1) {
				advised++
				if !strings.Contains(command, "--home demo") && !strings.HasSuffix(command, "--help") {
					t.Errorf("%s advises %s", line, command)
				}
			}
			if word := jargon.FindString(output); word != "" {
				t.Errorf("%s says %q:\n%s", line, word, output)
			}
		}
		if advised < len(lines)/2 {
			t.Errorf("only %d commands were advised", advised)
		}
	}
}
