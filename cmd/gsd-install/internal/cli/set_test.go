package cli

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// modelsByHost has two models that each host knows.
func modelsByHost() map[string][2]string {
	return map[string][2]string{
		"claude": {"haiku", "claude-opus-4-8"}, "codex": {"gpt-5.5", "gpt-6-sol"},
		"copilot": {"claude-sonnet-5", "claude-opus-4.8"}, "gemini": {"gemini-3.1-pro-preview", "gemini-3-flash-preview"},
		"opencode": {"openai/gpt-5.5", "anthropic/claude-opus-4-7"}, "kilo": {"openai/gpt-5.5", "anthropic/claude-opus-4-7"},
	}
}

// handWritten writes an agent of the user's own for the host, and returns its file.
func (s *scratch) handWritten(h, name, effort, model string) string {
	facts := hosts.ForRuntime(resolver.Runtime(h))
	file := filepath.Join(facts.GlobalDir("home", func(string) string { return "" }), "agents", name+facts.Suffix)
	header := ""
	if effort != "" && facts.Carrier.Channel == host.InFile {
		header += facts.Carrier.Key + ": " + effort + "\n"
	}
	if model != "" {
		header += "model: '" + model + "' # mine\n"
	}
	s.write(file, agentTemplate(name, header))
	if h == "codex" {
		s.write(file, codexRole(name, effort, model))
	}
	return file
}

func TestASyncOfModelsGivesWhatAnInstallGivesAndUnsetGivesAllBack(t *testing.T) {
	t.Parallel()
	checkSome(t, 4, func(rt *rapid.T) {
		s, h := newScratch(t), rapid.SampledFrom(hostNames()).Draw(rt, "host")
		models := modelsByHost()[h]
		s.template(
			"ours",
			rapid.SampledFrom([]string{"", "model: 'sonnet' # why\n", "effort: inherit\n"}).Draw(rt, "template"),
		)
		s.handWritten(
			h,
			"mine",
			rapid.SampledFrom([]string{"", "high", "max"}).Draw(rt, "effort"),
			rapid.SampledFrom([]string{"", models[1]}).Draw(rt, "model"),
		)
		s.write(homeConfig, "{}")
		s.expect(0, "install", "--templates", "t", "--host", h)
		agents := func() map[string]string {
			tree := s.homeTree()
			maps.DeleteFunc(tree, func(name, _ string) bool { return filepath.Base(filepath.Dir(name)) != "agents" })
			return tree
		}
		before := agents()
		for range 4 {
			name, model := rapid.SampledFrom([]string{"ours", "mine"}).
				Draw(rt, "agent"),
				models[rapid.IntRange(0, 1).Draw(rt, "to")]
			level := rapid.SampledFrom([][]string{nil, {"low"}, {"inherit"}}).Draw(rt, "level")
			s.expect(0, slices.Concat([]string{"set", name, "--model", model, "--host", h}, level)...)
			s.expect(0, "check", "--host", h)
			if row := s.list(h)[name]; row.Model != model || row.State == "stale" {
				rt.Fatalf("%+v, want %s", row, model)
			}
		}
		s.expect(0, "unset", "ours")
		s.expect(0, "unset", "mine")
		s.expect(0, "check", "--host", h)
		if diff := cmp.Diff(before, agents()); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func (s *scratch) skill(name, header string) {
	s.write("home/.claude/skills/"+name+"/SKILL.md", agentTemplate(name, header))
}

func TestModels(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"the effort is clamped for the new model, and the tier stays": func(s *scratch) {
			file := s.handWritten("codex", "mine", "max", "gpt-6-sol")
			s.says(0, "set mine --model gpt-5.5", "max -> xhigh")
			s.expect(0, "uninstall")
			s.is(file, codexRole("mine", "max", "gpt-6-sol"))
			s.template("a", "model: opus\n")
			s.expect(0, "install", "--templates", "t", "--claude")
			s.expect(0, "set", "a", "--model", "haiku")
			s.has(claudeAgents+"a.md", "effort: xhigh")
		},
		"a host that the model does not suit is named": func(s *scratch) {
			s.write(homeConfig, `{"model_overrides": {"gsd-planner": "opus"}}`)
			s.expect(0, "install")
			s.says(0, "set gsd-plan* --model haiku", `Codex is left out, because it has no model "haiku"`)
			s.has(claudeAgents+"gsd-planner.md", "model: haiku")
			s.says(0, "resolve-model gsd-planner --raw", "haiku")
		},
		"status and usage judge it": func(s *scratch) {
			logSpawns(s, "Explore", "medium", 1, 10)
			s.says(0, "set Explore --model haiku", "live on")
			s.says(2, "status", "only live can reach it")
			s.says(2, "usage --check --json", `"wanted_model": "haiku"`)
			s.expect(0, "live", "on")
			s.expect(0, "status")
			s.write("home/.claude/settings.json", `{"availableModels": ["opus"]}`)
			s.says(2, "status", "availableModels")
		},
		"a ceiling says what it does not reach": func(s *scratch) {
			s.write(claudeAgents+".keep", "")
			s.says(0, "config set effort.ceiling medium", "caps these too (7 agents: general-purpose, Explore")
		},
		"a skill is named apart from the agents": func(s *scratch) {
			s.skill("deep", "effort: max\n")
			s.write(homeConfig, `{"effort": {"default": "low", "agent_overrides": {"*": "low"}}}`)
			s.says(0, "list --skills", "max      max      its author's choice")
			s.says(1, "set --skill dep low", `did you mean "deep"`)
			s.says(0, "set --skill deep high", "live on")
			s.expect(0, "live", "on")
			s.says(0, "explain --skill deep --json", `"effort": "high"`)
			s.expect(0, "unset", "--skill", "deep")
			s.says(0, "list --skills --json", `"effort": "max"`)
		},
	})
}

func TestTheHookAnswersOfModelsCeilingsAndSkills(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write(
		homeConfig,
		`{"dynamic_routing": {"enabled": true}, "effort": {"ceiling": "high", "skill_overrides": {"cheap": "low"},
		"agent_overrides": {"worker": "low", "teammate": "low"}, "agent_models": {"claude": {"Explore": "haiku"}}}}`,
	)
	for question, want := range map[string]string{
		`"agent": "Explore", "session_effort": "low"`:                          `{"effort":"low","model":"haiku"}`,
		`"agent": "Explore", "model": "opus", "session_effort": "low"`:         ``,
		`"agent": "Explore", "callers_effort": "max"`:                          `{"model":"haiku"}`,
		`"agent": "Plan", "effort": "max"`:                                     `{"effort":"high"}`,
		`"agent": "Plan", "effort": "low"`:                                     ``,
		`"effort": "max"`:                                                      ``,
		`"effort": "max", "skills": [{"name": "cheap"}, {"name": "other"}]`:    `{"effort":"low"}`,
		`"agent": "teammate", "skills": [{"name": "own", "effort": "medium"}]`: ``,
		`"agent": "teammate", "effort": "max", "scripted": true`:               ``,
	} {
		if got := s.expect(0, "hook", "claude", `{"v": 2, `+question+`}`).stdout; got != want {
			t.Errorf("%s: got %s, want %s", question, got, want)
		}
	}
	s.says(0, `hook codex {"model":"gpt-5.5","tool_input":{"agent_type":"worker","task_name":"x_attempt_1"}}`, `"medium"`)
}

func TestUnsetWithAHostKeepsTheModelsOfOtherHosts(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	claudes := s.handWritten("claude", "a", "", "")
	codexs := s.handWritten("codex", "a", "", "")
	s.expect(0, "set", "a", "--model", "haiku", "--host", "claude")
	s.expect(0, "set", "a", "--model", "gpt-5.5", "--host", "codex")
	s.expect(0, "unset", "a", "--host", "codex")
	s.lacks(codexs, "gpt-5.5")
	s.has(claudes, "model: haiku")
	s.has(homeConfig, "haiku")
}

func TestListNamesTheFileThatAnAgentInheritsItsEffortFrom(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.write("work/.opencode/agents/a.md", agentTemplate("a", ""))
	s.write("work/.opencode/opencode.json", `{"agent": {"a": {"model": "openai/gpt-5.5", "variant": "low"}}}`)
	s.write(homeConfig, `{"effort": {"default": "inherit"}}`)
	s.says(0, "list a --host opencode", "overridden by agent.a in ")
}

func TestAGlobalConfigDirDoesNotSendAChoiceToTheProject(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude", "--config-dir", s.path("elsewhere"))
	s.expect(0, "set", "gsd-planner", "low", "--claude", "--config-dir", s.path("elsewhere"))
	s.has(homeConfig, "low")
	s.is(projectConfig, "")
}

func TestAConfigDirThatIsTheProjectsKeepsAChoiceInTheProject(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.expect(0, "install", "--claude", "--local")
	s.expect(0, "set", "gsd-planner", "low", "--claude", "--config-dir", ".claude")
	s.has(projectConfig, "low")
	s.is(homeConfig, "")
}
