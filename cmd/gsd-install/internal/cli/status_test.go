package cli

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type reported struct {
	Host, Kind, Message string
	Agents, Fix         []string
}

func (s *scratch) problems() []reported {
	r := s.call("status", "--json", "--home", s.path("home"))
	problems := decodeJSON[struct{ Problems []reported }](r.stdout).Problems
	if (r.code == 2) != (len(problems) > 0) {
		s.t.Fatalf("%+v", r)
	}
	return problems
}

// troubles has each agent of each problem.
func troubles(problems []reported) map[string]bool {
	found := map[string]bool{}
	for _, problem := range problems {
		for _, agent := range append(slices.Clone(problem.Agents), problem.Message)[:max(len(problem.Agents), 1)] {
			found[problem.Host+" "+problem.Kind+" "+agent] = true
		}
	}
	return found
}

// mishaps each cause a problem.
func mishaps() map[string]func(*scratch) {
	policy := func(key, value string) func(*scratch) {
		return func(s *scratch) { s.expect(0, "config", "set", key, value, "--no-sync", "--force", "--global") }
	}
	return map[string]func(*scratch){
		"an edit by hand": policy("effort.default", "medium"),
		"a ceiling":       policy("effort.ceiling", "high"),
		"a built-in agent": policy(
			"effort.agent_overrides.*xplore*",
			"low",
		),
		"a pin": policy("model_overrides.ours", "sonnet"),
		"a hand-written agent": policy(
			"effort.agent_overrides.r*",
			"low",
		),
		"a key for nobody": policy("effort.agent_overrides.nobody", "low"),
		"gsd-core's installer": func(s *scratch) {
			s.gsdCorePlanner()
			s.expect(0, "effort-sync")
			s.gsdCorePlanner()
		},
		"a deleted agent":    func(s *scratch) { s.remove(claudeAgents + "ours.md") },
		"a changed template": func(s *scratch) { s.template("ours", "color: red\n") },
		"a namesake": func(s *scratch) {
			s.write(claudeAgents+"z.md", agentTemplate("rogue", ""))
			policy("effort.agent_overrides.rogue", "low")(s)
		},
		"a cap":                func(s *scratch) { s.write("home/.claude/settings.json", `{"maxEffortLevel": "low"}`) },
		"an untrusted project": func(s *scratch) { s.expect(0, "install", "--local", "--codex") },
		"a damaged extension": func(s *scratch) {
			s.expect(0, "live", "on", "--claude")
			s.remove("home/.claude/skills/live-effort/hooks/register.js")
		},
	}
}

func troubled(t *testing.T) *scratch {
	s := newScratch(t)
	s.template("ours", "")
	s.expect(0, "install", "--templates", "t", "--host", "claude,codex")
	s.write(claudeAgents+"a[b]/rogue.md", agentTemplate("rogue", "effort: max\n"))
	s.write("work/.claude/agents/r2.md", agentTemplate("r2", ""))
	s.write("home/.opencode/agents/r3.md", agentTemplate("r3", "model: openai/gpt-5.5\nvariant: xhigh\n"))
	s.write("home/.config/opencode/opencode.json", `{"agent": {"r4": {"model": "openai/gpt-5.5"}}}`)
	s.write("home/.config/opencode/agents/r4.md", agentTemplate("r4", ""))
	s.write(claudeAgents+"broken.md", "no header")

	return s
}

func TestEachMishapIsAProblem(t *testing.T) {
	t.Parallel()
	for name, cause := range mishaps() {
		s := troubled(t)
		before := s.problems()
		if cause(s); len(before) > 0 || len(s.problems()) == 0 {
			t.Errorf("%s: before it %+v, and after it %+v", name, before, s.problems())
		}
	}
}

func TestEachFixClearsItsProblemAndMakesNoOther(t *testing.T) {
	t.Parallel()
	checkSome(t, 3, func(drawn *rapid.T) {
		s := troubled(t)
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(mishaps()))), 3, 3).Draw(drawn,
			"mishaps") {
			mishaps()[name](s)
		}
		s.env = append(s.env, "HOME="+s.path("other"), "USERPROFILE="+s.path("other")) // a fix must keep --home
		hasFix := func(problem reported) bool { return problem.Fix != nil }
		for problems := s.problems(); slices.ContainsFunc(problems, hasFix); {
			fixed, before := problems[slices.IndexFunc(problems, hasFix)], troubles(problems)
			r := s.call(fixed.Fix...)
			problems = s.problems()
			for trouble := range troubles(problems) {
				// Nothing can be said of what a cap does to an agent until its file is back.
				isRevealed := trouble == "claude overridden ours" && fixed.Kind == "drift"
				if troubles([]reported{fixed})[trouble] || !before[trouble] && !isRevealed || r.code == 1 {
					drawn.Fatalf("after %q there is %s\n%+v\n%+v", fixed.Fix, trouble, r, problems)
				}
			}
		}
	})
}

func TestPrintedAdviceWorksAsPrinted(t *testing.T) {
	t.Parallel()
	advice := regexp.MustCompile("(?m)(?:^  |`)gsd-install ([^`\n]*)")
	for line, mishap := range map[string]string{
		"list": "an edit by hand", "list --claude": "a deleted agent", "set Explore low": "", "install --copilot": "",
		"config set model_overrides.ours haiku": "", "list Explore": "a damaged extension",
	} {
		s := troubled(t)
		if mishap != "" {
			mishaps()[mishap](s)
			mishaps()["a built-in agent"](s)
		}
		r := s.expect(0, strings.Fields(line)...)
		advised := advice.FindAllStringSubmatch(r.stdout+r.stderr, -1)
		for _, command := range advised {
			if r := s.call(
				strings.Fields(strings.ReplaceAll(command[1], "'", ""))...); r.code != 0 &&
				command[1] != "status --json" {
				t.Errorf("%s advised %s, which gave %+v", line, command[1], r)
			}
		}
		if len(advised) == 0 {
			t.Errorf("%s advised nothing", line)
		}
		for _, problem := range s.problems() {
			if problem.Fix != nil && problem.Host == "claude" && !strings.HasPrefix(line, "install") {
				t.Errorf("%s advised %q, which left %+v", line, advised, problem)
			}
		}
	}
}

func TestAnotherHostsCopyOfAnAgentIsNoProblem(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.template("a", "")
	s.expect(0, "add", "t", "--local", "--host", "claude,copilot")
	if r := s.expect(0, "set", "a", "low"); r.stderr != "" {
		t.Error(r.stderr)
	}
	s.expect(0, "status")
}
