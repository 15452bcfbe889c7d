package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	homeConfig    = "home/.gsd/defaults.json"
	projectConfig = "work/.planning/config.json"
	claudeAgents  = "home/.claude/agents/"
	installAll    = "install --templates t --host claude,codex,copilot,opencode"
)

func (s *scratch) template(name, extra string) {
	s.write("work/t/"+name+".md", agentTemplate(name, extra))
}

func TestNoUsersBytesOrChoicesAreLost(t *testing.T) {
	t.Parallel()
	installTwo := func(s *scratch) {
		s.template("a", "")
		s.template("b", "")
		s.expect(0, "install", "--templates", "t")
	}
	keepsAfter := func(damage func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			installTwo(s)
			damage(s)
			s.says(0, "install --skip-invalid", "1 kept")
			s.has(claudeAgents+"a.md", "The prompt of a.")
		}
	}
	rows(t, map[string]func(*scratch){
		"an emptied template":       keepsAfter(func(s *scratch) { s.write("work/t/a.md", "") }),
		"a template with no header": keepsAfter(func(s *scratch) { s.write("work/t/a.md", "Only words.") }),
		"a renamed, broken template": keepsAfter(
			func(s *scratch) { s.write("work/t/c.md", "---\n"); must(0, os.Remove(s.path("work/t/a.md"))) },
		),
		"a template that links to its output": func(s *scratch) {
			installTwo(s)
			s.link("work/t/a.md", claudeAgents+"a.md")
			s.says(1, "install --force", "cannot be templates and output at once")
			s.says(0, "uninstall --force", "the only copy")
			s.has("work/t/a.md", "The prompt of a.")
		},
		"an author's effort": func(s *scratch) {
			s.write(claudeAgents+"mine.md", agentTemplate("mine", "effort: low\n"))
			s.expect(0, "effort-sync", "--include", "*")
			s.has(claudeAgents+"mine.md", "effort: low")
		},
		"hosts that share a folder, one run each": func(s *scratch) {
			s.expect(0, "install", "--claude")
			s.link("home/.config/opencode/agents", claudeAgents)
			s.says(1, "install --opencode --force", "is also the folder of Claude Code")
		},
	})
}

func TestNoAgentIsWiderThanItsTemplateOrBreaksItsHost(t *testing.T) {
	t.Parallel()
	const copilotA, opencodeA = "home/.copilot/agents/a.agent.md", "home/.config/opencode/agents/a.md"
	installs := func(header, said, file, text string) func(*scratch) {
		return func(s *scratch) {
			s.template("a", header+"\n")
			s.says(0, installAll, said)
			s.has(file, text)
		}
	}
	leavesOut := func(name, file string) func(*scratch) {
		return func(s *scratch) {
			s.template(name, "")
			if s.says(0, installAll, "needs that name for an agent of its own"); s.read(file) != "" {
				s.t.Errorf("%s was written", file)
			}
		}
	}
	rows(t, map[string]func(*scratch){
		"NotebookEdit": installs("tools: Read, NotebookEdit", "no counterpart", copilotA, "tools: [Read]\n"),
		"MultiEdit":    installs("tools: Read, MultiEdit", "no counterpart", opencodeA, "edit: deny"),
		"bash":         installs("tools: Read, bash", "no tool named bash", opencodeA, "bash: deny"),
		"shell":        installs("tools: Read, shell", "no tool named shell", copilotA, "tools: [Read]\n"),
		"curly quotes": installs(
			"disallowedTools: “Bash”",
			"is read as [Bash]",
			claudeAgents+"a.md",
			"disallowedTools: [Bash]",
		),
		"a semicolon": installs("disallowedTools: Bash; Edit", "is read as [Bash, Edit]", opencodeA, "bash: deny"),
		"allowed_tools": installs(
			"allowed_tools: Read",
			`read "allowed_tools" as "tools"`,
			claudeAgents+"a.md",
			"\ntools: Read",
		),
		"an MCP tool":       installs("tools: Read, mcp__db__query", "", copilotA, "db/query"),
		"an editor's tool":  installs("tools: ['codebase']", "is read as", claudeAgents+"a.md", "tools: [Grep, Glob]"),
		"an editor's model": installs("model: GPT-4.1", "model is left out", claudeAgents+"a.md", "description: d\n---"),
		"effortLevel":       installs("effortLevel: low", "", claudeAgents+"a.md", "effort: low"),
		"reasoning-effort":  installs("reasoning-effort: low", "", copilotA, "reasoning-effort: low"),
		"skills":            installs("skills: one, two", "", copilotA, "skills: [one, two]"),
		"fable":             installs("model: fable", "", claudeAgents+"a.md", "effort: xhigh"),
		"a model without effort": installs(
			"model: claude-sonnet-4",
			"sends none to the model",
			claudeAgents+"a.md",
			"effort",
		),
		"build":           leavesOut("build", "home/.config/opencode/agents/build.md"),
		"general-purpose": leavesOut("general-purpose", "home/.copilot/agents/general-purpose.agent.md"),
		"tools under metadata": func(s *scratch) {
			s.template("a", "metadata:\n  tools: Read\n")
			s.says(1, installAll, "tools stands under metadata")
		},
		"a plugin's skills and commands": func(s *scratch) {
			s.write("work/t/agents/a.md", agentTemplate("a", ""))
			s.write("work/t/skills/b/SKILL.md", agentTemplate("b", ""))
			s.write("work/t/commands/c.md", agentTemplate("c", ""))
			s.says(0, installAll, "skipped 2 files (a skill or a command")
		},
		"Claude's folder, spelt otherwise": func(s *scratch) {
			s.write("work/t/a.md", agentTemplate("a", "")+"Read $HOME/.claude/notes.")
			s.says(0, installAll, "Claude Code's folders")
		},
		"the true cause of a clash": func(s *scratch) {
			s.write("work/t/c-expert.md", agentTemplate("C# Expert", ""))
			s.write("work/t/cpp.md", agentTemplate("C++ Expert", ""))
			s.says(0, installAll, `would share the file name "c-expert"`)
		},
		"a pin for a hand-written agent": func(s *scratch) {
			s.write(claudeAgents+"mine.md", agentTemplate("mine", ""))
			s.write(homeConfig, `{"model_overrides": {"mine": "best"}}`)
			s.says(0, "effort-sync --include mine", "the config's model or fast mode is not applied")
		},
	})
}

// worktree makes a repository whose config is not committed, and returns a worktree of it.
func worktree(s *scratch) string {
	s.write("main/file", "")
	s.commit("main")
	s.write("main/.planning/config.json", `{"effort": {"agent_overrides": {"gsd-planner": "low"}}}`)
	s.git("main", "worktree", "add", "--quiet", s.path("tree"))
	return "tree"
}

// layouts have a config that gives gsd-planner low, or must not, and return the folder to ask from.
func layouts() map[string]func(*scratch) (cwd, effort string) {
	parentSays := func(claim, effort string) func(*scratch) (string, string) {
		return func(s *scratch) (string, string) {
			s.write("top/.planning/config.json", `{`+claim+`, "effort": {"agent_overrides": {"gsd-planner": "low"}}}`)
			s.write("top/api/src/file", "")
			s.commit("top/api")
			return "top/api/src", effort
		}
	}
	return map[string]func(*scratch) (string, string){
		"a worktree":     func(s *scratch) (string, string) { return worktree(s), "low" },
		"sub_repos":      parentSays(`"sub_repos": ["api"]`, "low"),
		"under planning": parentSays(`"planning": {"sub_repos": ["api"]}`, "low"),
		"multiRepo":      parentSays(`"multiRepo": true`, "low"),
		"not claimed":    parentSays(`"sub_repos": ["web"]`, "xhigh"),
	}
}

func TestThePolicyIsFound(t *testing.T) {
	t.Parallel()
	cases := map[string]func(*scratch){
		"a worktree's files stay in it": func(s *scratch) {
			s.expect(0, "install", "--local", "--cwd", s.path(worktree(s)))
			s.has("tree/.claude/agents/gsd-planner.md", "effort: low")
		},
		"a dangling link": func(s *scratch) {
			s.link(homeConfig, "gone")
			s.says(1, "install", "is a link to nothing")
		},
		"gsd-core under COPILOT_CONFIG_DIR": func(s *scratch) {
			s.write("moved/gsd-file-manifest.json", `{"files": {"agents/gsd-planner.agent.md": ""}}`)
			s.write("moved/agents/gsd-planner.agent.md", agentTemplate("gsd-planner", ""))
			s.env = append(s.env, "COPILOT_CONFIG_DIR="+s.path("moved"))
			s.says(0, "effort-sync", "none -> xhigh")
		},
		"templates outside the project": func(s *scratch) {
			s.write("outside/a.md", agentTemplate("a", ""))
			s.expect(0, "install", "--local", "--templates", "../outside")
			s.remove("work/.git")
			s.commit("work")
			s.says(0, "install", "1 unchanged")
		},
		"agents that lead out of the project": func(s *scratch) {
			s.write("outside/.keep", "")
			s.link("work/.claude/agents", "outside")
			s.says(0, "install --local --quiet", "leads out of the project, to ")
		},
	}
	for name, arrange := range layouts() {
		cases[name] = func(s *scratch) {
			cwd, want := arrange(s)
			if got := s.expect(0, "resolve-execution", "gsd-planner", "--raw", "--cwd", s.path(cwd)).stdout; got != want+"\n" {
				s.t.Errorf("got %s", got)
			}
		}
	}
	rows(t, cases)
}

func TestRunSpendsNothingOnAMistakeAndPassesOnlyByItsCheck(t *testing.T) {
	t.Parallel()
	sliced := func(fields string, check func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.expect(0, "install")
			s.write("work/s.json", strings.Replace(trivialSlice, "{", "{"+fields, 1))
			check(s)
		}
	}
	startsNothing := func(line, said string) func(*scratch) {
		return sliced("", func(s *scratch) { s.says(1, line, said) })
	}
	rows(t, map[string]func(*scratch){
		"a slice that claims to be done": sliced(`"signals": ["answer_sufficient_without_more_tools"],`, func(s *scratch) {
			s.expect(2, "run", "gsd-planner", "go", "--slice", "s.json", "--until", "exit 1")
			if r := s.expect(0, "run", "gsd-planner", "go", "--slice", "s.json", "--until", "exit 0"); r.stdout != "" {
				s.t.Errorf("a host started for work that was done: %s", r.stdout)
			}
		}),
		"a repeated key": sliced(`"actions": ["irreversible_action"], "actions": [],`, func(s *scratch) {
			s.says(1, "govern decide s.json", "actions: appears twice")
		}),
		"ask before write": sliced(
			`"user_intent": {"priority": ["speed"], "confirmation_style": "ask_before_write"},`,
			func(s *scratch) {
				s.says(3, "run gsd-planner go --slice s.json", "pass --confirmed")
				s.says(0, "run gsd-planner go --slice s.json --confirmed", "stdin: go")
				s.says(0, "govern decide s.json --confirmed", `"continue"`)
			},
		),
		"a check that cannot run": sliced("", func(s *scratch) {
			s.says(2, "run gsd-planner go --slice s.json --until no-such-check", "after 1 attempt")
		}),
		"a mistyped flag":      startsNothing("run gsd-planner --atempts=3", `did you mean "--attempts"`),
		"only the host's flag": startsNothing("run gsd-planner -- --permission-mode plan", "needs a prompt"),
		"-q":                   sliced("", func(s *scratch) { s.says(0, "run gsd-planner -q go", "stdin: go") }),
		"an author's effort": func(s *scratch) {
			s.write(claudeAgents+"mine.md", agentTemplate("mine", "effort: low\n"))
			s.says(0, "run mine go", "--effort | low")
		},
		"attempts": sliced("", func(s *scratch) {
			s.env = append(s.env, "FAKE_EXIT=1")
			s.says(2, "run gsd-codebase-mapper go", "--attempts 3 would retry")
			s.says(2, "run gsd-codebase-mapper go --attempts 3", "attempt 3: effort high")
		}),
	})
}

func TestOutputStaysShortAndSafe(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"equal errors": func(s *scratch) {
			for i := range 200 {
				s.write(fmt.Sprintf("work/t/%d.md", i), "---\n")
			}
			if said := s.expect(1, "install", "--templates", "t").stderr; strings.Count(said, "\n") > 10 {
				s.t.Errorf("%d lines", strings.Count(said, "\n"))
			}
		},
		"a control character in JSON": func(s *scratch) {
			s.write(homeConfig, `{"model_overrides": {"gsd-planner": "a\u009bb"}}`)
			if printed := s.expect(0, "resolve-model", "gsd-planner").stdout; !strings.Contains(printed, `a\u009bb`) {
				s.t.Errorf("%q", printed)
			}
		},
		"a decomposed key": func(s *scratch) {
			s.write(homeConfig, `{"effort": {"agent_overrides": {"cafe\u0301": "low"}}}`)
			s.says(0, "resolve-execution caf\u00e9 --raw", "low")
		},
		"a linked file with the wanted content": func(s *scratch) {
			s.expect(0, "install", "--claude")
			s.write("stow/planner.md", s.read(claudeAgents+"gsd-planner.md"))
			s.link(claudeAgents+"gsd-planner.md", "stow/planner.md")
			s.says(0, "check", "In step")
		},
	})
}
