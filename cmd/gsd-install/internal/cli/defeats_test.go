package cli

import (
	"fmt"
	"strings"
	"testing"
)

// A defeat is a setting or a variable that overrides the agent a, whose file says xhigh.
type defeat struct {
	host string
	// file and content are a file within the home folder, or env is a variable.
	file, content, env string
	runs, cause        string
}

const pinnedConfig = `{"effort": {"agent_overrides": {"a": "xhigh"}},
	"model_profile_overrides": {"opencode": {"sonnet": "anthropic/claude-opus-4-8"}}}`

func defeats() map[string]defeat {
	const settings = ".claude/settings.json"
	const role = "name = 'a'\ndescription = 'd'\nmodel_reasoning_effort = 'low'\ndeveloper_instructions = 'x'\n"
	return map[string]defeat{
		"a namesake in a subfolder": {
			"claude",
			".claude/agents/sub/x.md",
			agentTemplate("a", "effort: low\n"),
			"",
			"low",
			"x.md",
		},
		"a namesake on Codex": {"codex", ".codex/agents/0.toml", role, "", "low", "0.toml"},
		"a namesake on Copilot": {
			"copilot",
			".copilot/agents/0.md",
			agentTemplate("a", "reasoning-effort: low\n"),
			"",
			"low",
			"0.md",
		},
		"a namesake on OpenCode": {
			"opencode",
			".config/opencode/agents/z.md",
			agentTemplate("a", "variant: low\n"),
			"",
			"", // it has no model, and takes none from the file that it replaces
			"z.md",
		},
		"the variable": {"claude", "", "", "CLAUDE_CODE_EFFORT_LEVEL=LOW", "low", "CLAUDE_CODE_EFFORT_LEVEL"},
		"the subagents' model": {
			"claude",
			"",
			"",
			"CLAUDE_CODE_SUBAGENT_MODEL=claude-haiku-4-5",
			"",
			"CLAUDE_CODE_SUBAGENT_MODEL",
		},
		"the session's model": {"claude", settings, `{"model": "claude-sonnet-4-6"}`, "", "high", "model in"},
		"the general cap":     {"claude", settings, `{"maxEffortLevel": "low"}`, "", "low", "maxEffortLevel"},
		"a model's cap": {
			"claude", settings, `{"maxEffortLevel": "low", "modelSettings": {"opus": {"maxEffortLevel": "high"}}}`, "",
			"high", "modelSettings.opus.maxEffortLevel",
		},
		"the extra body": {
			"claude", settings, `{"model": "claude-opus-4-8"}`, `CLAUDE_CODE_EXTRA_BODY={"output_config":{"effort":"low"}}`,
			"low", "CLAUDE_CODE_EXTRA_BODY",
		},
		"a role in config.toml": {
			"codex",
			".codex/config.toml",
			"[agents.a]\ndescription = 'd'\nconfig_file = 'role.toml'\n",
			"",
			"low",
			"agents.a.config_file",
		},
		"Copilot's settings": {
			"copilot",
			".copilot/settings.json",
			`{"subagents": {"agents": {"a": {"effortLevel": "low"}}}}`,
			"",
			"low",
			"effortLevel",
		},
	}
}

func (d defeat) arrange(s *scratch) {
	s.template("a", "")
	s.write(homeConfig, pinnedConfig)
	s.write("home/.codex/role.toml", "model_reasoning_effort = 'low'\n")
	s.expect(0, "install", "--templates", "t", "--host", d.host)
	if d.file != "" {
		s.write("home/"+d.file, d.content)
	}
	if d.env != "" {
		s.env = append(s.env, d.env)
	}
}

func TestAnEffortThatWillNotRunIsNeverReported(t *testing.T) {
	t.Parallel()
	for name, d := range defeats() {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t)
			d.arrange(s)

			s.says(0, "explain a", "a runs at "+d.runs)
			row := s.list(d.host)["a"]
			if row.Effort != d.runs || row.Wanted != "xhigh" || !strings.Contains(row.Source, d.cause) {
				t.Errorf("%+v", row)
			}
		})
	}
}

func TestCodexTrustIsJudgedAsCodexJudgesIt(t *testing.T) {
	t.Parallel()
	judged := func(warns bool, trust map[string]string, arrange func(*scratch) (cwd string)) func(*scratch) {
		return func(s *scratch) {
			cwd, config := s.path(arrange(s)), ""
			for dir, level := range trust {
				config += fmt.Sprintf("[projects.'%s']\ntrust_level = '%s'\n", s.path(dir), level)
			}
			s.write("home/.codex/config.toml", config)
			s.expect(0, "install", "--local", "--codex", "--cwd", cwd)
			if said := s.expect(0, "explain", "--cwd", cwd).stderr; strings.Contains(said, "does not trust") != warns {
				s.t.Errorf("explain said: %s", said)
			}
		}
	}
	project := func(dir string) func(*scratch) string {
		return func(s *scratch) string { s.write(dir+"/.planning/.keep", ""); return dir }
	}
	rows(t, map[string]func(*scratch){
		"a worktree": judged(false, map[string]string{"main": "trusted"}, worktree),
		"a link": judged(false, map[string]string{"work": "trusted"}, func(s *scratch) string {
			s.link("alias", "work")
			return "alias"
		}),
		"outside git": judged(true, map[string]string{"plain": "trusted"}, project("plain/app")),
		"an untrusted folder": judged(
			true,
			map[string]string{"work": "trusted", "work/app": "untrusted"},
			project("work/app"),
		),
	})
}
