package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// The rule of this file: nothing rises unless the user asked for it, and taking a choice away gives back what was
// there.

const codexPlanner = "home/.codex/agents/gsd-planner.toml"

// gsdCoreOn writes agents as gsd-core's installer does, each with the effort if that is not empty.
func (s *scratch) gsdCoreOn(h, effort string, names ...string) {
	files := map[string]string{}
	var dir string
	for _, name := range names {
		file := s.handWritten(h, name, effort, "")
		dir = filepath.Dir(filepath.Dir(file))
		files["agents/"+filepath.Base(file)] = fmt.Sprintf("%x", sha256.Sum256([]byte(s.read(file))))
	}
	s.write(filepath.Join(dir, "gsd-file-manifest.json"), string(text.JSON(map[string]any{"files": files})))
}

// run runs each line, split at spaces, and fails unless it exits with 0.
func (s *scratch) run(lines ...string) {
	s.t.Helper()
	for _, line := range lines {
		s.expect(0, strings.Fields(line)...)
	}
}

// followAdvice runs the fix of each problem that status reports.
func (s *scratch) followAdvice() {
	s.t.Helper()
	for _, problem := range s.problems() {
		if problem.Fix != nil {
			s.expect(0, problem.Fix...)
		}
	}
}

// runsAt fails unless list says that the agent runs at the level. An empty level is the session's.
func (s *scratch) runsAt(h, name, want string) {
	s.t.Helper()
	if row, isListed := s.list(h)[name]; !isListed || row.Effort != want {
		s.t.Fatalf("%s on %s: %+v, want the effort %q", name, h, row, want)
	}
}

func TestNothingRisesUnasked(t *testing.T) {
	t.Parallel()
	onCodex := func(then func(s *scratch, original string)) func(*scratch) {
		return func(s *scratch) {
			s.gsdCoreOn("codex", "", "gsd-planner", "gsd-executor")
			then(s, s.read(codexPlanner))
		}
	}
	rows(t, map[string]func(*scratch){
		"a ceiling over gsd-core's agents": onCodex(func(s *scratch, original string) {
			s.run("config set effort.ceiling high")
			s.is(codexPlanner, original)
			s.run("config unset effort.ceiling")
			s.is(codexPlanner, original)
		}),
		"live on, with nothing set": func(s *scratch) {
			s.gsdCoreOn("claude", "", "gsd-planner")
			s.run("live on")
			s.runsAt("claude", "gsd-planner", "")
		},
		"status of gsd-core's agents": onCodex(func(s *scratch, _ string) { s.says(0, "status", "No problem") }),
		"a model for every agent": onCodex(func(s *scratch, _ string) {
			s.run("set * --model gpt-5.5")
			s.has(codexPlanner, "gpt-5.5")
			s.lacks(codexPlanner, "effort")
		}),
		"a level and its unset": onCodex(func(s *scratch, original string) {
			s.run("set gsd-planner low", "unset gsd-planner")
			s.is(codexPlanner, original)
		}),
		"an unset after gsd-core has rewritten the file": onCodex(func(s *scratch, original string) {
			s.run("set gsd-planner low")
			s.write(codexPlanner, original)
			s.run("unset gsd-planner", "status")
		}),
		"an unset of a key that was removed from another project": func(s *scratch) {
			const file = "work/.claude/agents/a.md"
			s.write(file, agentTemplate("a", "effort: low\n"))
			s.write("other/.git/HEAD", "")
			s.run("set a medium --model opus", "unset a --cwd ../other", "unset a")
			s.is(file, agentTemplate("a", "effort: low\n"))
		},
		"the unset of a ceiling that made an earlier release adopt gsd-core's agents": func(s *scratch) {
			const manifest = "home/.codex/gsd-install.lock.json"
			s.gsdCoreOn("codex", "", "gsd-planner")
			s.run("config set effort.ceiling high", "effort-sync")
			s.write(manifest, strings.ReplaceAll(s.read(manifest), `"synced": true,`, ""))
			synced := s.read(codexPlanner)
			s.gsdCoreOn("codex", "", "gsd-planner", "gsd-executor")
			s.write(codexPlanner, synced)
			s.run("config unset effort.ceiling")
			s.lacks(codexPlanner, "xhigh")
		},
		"advice for one of gsd-core's agents": onCodex(func(s *scratch, original string) {
			s.write(homeConfig, `{"effort": {"agent_overrides": {"gsd-executor": "low"}}}`)
			s.followAdvice()
			s.runsAt("codex", "gsd-executor", "low")
			s.is(codexPlanner, original)
		}),
		"a sync is remembered when gsd-core rewrites": func(s *scratch) {
			s.gsdCoreOn("claude", "xhigh", "gsd-planner") // the sync has nothing to change
			s.run("effort-sync")
			s.gsdCoreOn("claude", "", "gsd-planner")
			s.says(2, "status", "gsd-core wrote its file without an effort")
			s.run("live on")
			s.runsAt("claude", "gsd-planner", "xhigh")
		},
		"a ceiling lowers gsd-core's own level, and gives it back": func(s *scratch) {
			s.gsdCoreOn("claude", "max", "gsd-codebase-mapper")
			s.run("config set effort.ceiling high")
			s.runsAt("claude", "gsd-codebase-mapper", "high")
			s.run("config unset effort.ceiling")
			s.runsAt("claude", "gsd-codebase-mapper", "max")
		},
		"the advice for an agent that the config names": func(s *scratch) {
			file := s.handWritten("claude", "a", "", "")
			original := s.read(file)
			s.write(homeConfig, `{"effort": {"agent_overrides": {"a": "low"}}}`)
			s.followAdvice()
			s.has(file, "effort: low")
			s.run("unset a")
			s.is(file, original)
		},
		"the advice for a default": func(s *scratch) {
			file := s.handWritten("claude", "a", "", "")
			original := s.read(file)
			s.run("config set effort.default low")
			s.followAdvice()
			s.run("set a medium", "unset a")
			s.has(file, "effort: low")
			s.run("config unset effort.default")
			s.is(file, original)
		},
		"a ceiling over a file that another project lowered": func(s *scratch) {
			s.write(projectConfig, `{"effort": {"default": "low"}}`)
			s.run("install --global --claude")
			s.remove("work/.planning")
			s.run("config set effort.ceiling high", "config unset effort.ceiling", "live on")
			s.runsAt("claude", "gsd-planner", "low")
		},
		"a project's inherit under your ceiling": func(s *scratch) {
			s.handWritten("claude", "a", "low", "")
			s.write(homeConfig, `{"effort": {"ceiling": "high"}}`)
			s.write(projectConfig, `{"effort": {"default": "inherit"}}`)
			s.run("live on")
			s.runsAt("claude", "a", "low")
			s.runsAt("claude", "general-purpose", "")
		},
		"an unset of what an earlier release set": func(s *scratch) {
			s.gsdCoreOn("codex", "medium", "gsd-planner", "gsd-executor")
			original := s.read(codexPlanner)
			s.run("set gsd-planner low")
			s.replace("home/.codex/gsd-install.lock.json", `"by": "config"`, `"by": "gsd-core"`)
			s.run("unset gsd-planner")
			s.is(codexPlanner, original)
		},
		"an unset after an earlier release's sync": onCodex(func(s *scratch, _ string) {
			const manifest = "home/.codex/gsd-install.lock.json"
			s.run("effort-sync")
			s.write(manifest, strings.ReplaceAll(s.read(manifest), `"synced": true,`, ""))
			s.run("set * low", "unset *")
			s.has(codexPlanner, "xhigh")
		}),
		"a lower ceiling over a file that was edited under a higher one": func(s *scratch) {
			s.run("install --claude", "config set effort.ceiling xhigh")
			s.replace(claudeAgents+"gsd-planner.md", "effort: xhigh", "effort: high")
			s.run("config set effort.ceiling low")
			s.runsAt("claude", "gsd-planner", "low")
		},
		"a model for an agent that follows the session": func(s *scratch) {
			s.handWritten("claude", "a", "", "")
			s.says(0, "set a --model sonnet", "can be above your session's")
			s.says(0, "list a", "you set its model")
			s.run("live on", "config set effort.ceiling medium")
			s.says(0, "list a", "session, at most medium")
		},
		"a session that the settings start above the ceiling": onCodex(func(s *scratch, _ string) {
			s.run("config set effort.ceiling medium", "status")
			s.write("home/.codex/config.toml", "model_reasoning_effort = 'xhigh'\n")
			s.says(2, "status", "starts at xhigh, above your ceiling of medium; only live")
		}),
		"an unset after a rename": func(s *scratch) {
			file := s.handWritten("claude", "a", "low", "")
			s.run("set a max")
			s.replace(file, "name: a", "name: z")
			s.run("unset a")
			s.has(file, "effort: low")
		},
		"a level and its unset, on a file above the ceiling": func(s *scratch) {
			file := s.handWritten("claude", "a", "max", "")
			original := s.read(file)
			s.run("config set effort.ceiling high", "set a low", "unset a")
			s.is(file, original)
		},
		"a run on a model whose default is not known": func(s *scratch) {
			s.handWritten("codex", "a", "", "a-newer-model")
			s.run("config set effort.ceiling medium")
			s.says(0, "run a go --dry-run --codex", "attempt 1: effort medium")
		},
		"a run that follows the session": func(s *scratch) {
			s.handWritten("claude", "a", "", "")
			s.run("config set effort.ceiling low")
			s.says(0, "run a go --dry-run", "attempt 1: effort low")
			s.run("config set effort.ceiling high")
			s.says(0, "run a go --dry-run", "attempt 1: effort inherit")
			s.write("home/.claude/settings.json", `{"modelSettings": {"opus": {"effortLevel": "xhigh"}}, "model": "opus"}`)
			s.says(0, "run a go --dry-run", "attempt 1: effort high")
		},
		"a run on Codex that follows the session": func(s *scratch) {
			s.handWritten("codex", "a", "", "")
			s.run("config set effort.ceiling medium")
			s.write("home/.codex/config.toml", "model_reasoning_effort = 'low'\n")
			s.says(0, "run a go --dry-run --codex", "attempt 1: effort inherit")
			s.write("home/.codex/config.toml", "model_reasoning_effort = 'xhigh'\n")
			s.says(0, "run a go --dry-run --codex", "attempt 1: effort medium")
			s.write("home/.codex/cheap.config.toml", "model_reasoning_effort = 'low'\n")
			s.says(0, "run a go --dry-run --codex -- --profile cheap", "attempt 1: effort inherit")
			s.move("home/.codex/config.toml", "home/.codex/big.config.toml")
			s.says(0, "run a go --dry-run --codex -- --profile=big", "attempt 1: effort medium")
			s.write("home/.codex/config.toml", fmt.Sprintf("projects.'%s'.trust_level = 'trusted'\n", s.path("work")))
			s.write("work/.codex/config.toml", "model_reasoning_effort = 'low'\n")
			s.says(0, "run a go --dry-run --codex -- --profile=big", "attempt 1: effort inherit")
		},
	})
}

func drawLevel(drawn *rapid.T, label string, others ...string) string {
	return rapid.SampledFrom(append(others, "low", "medium", "high", "xhigh")).Draw(drawn, label)
}

// drawMachine gives the host agents of every origin, of which some have another level than their config gives.
func (s *scratch) drawMachine(drawn *rapid.T, h string) {
	maybe := func(line string) {
		if rapid.Bool().Draw(drawn, line) {
			s.run(line + " --host " + h)
		}
	}
	s.handWritten(h, "mine", drawLevel(drawn, "mine", ""), "")
	s.gsdCoreOn(h, drawLevel(drawn, "gsd-core's", "", ""), "gsd-planner", "gsd-codebase-mapper")
	s.write("home/.claude/skills/x/.claude-plugin/plugin.json", `{"name": "kit"}`)
	s.write("home/.claude/skills/x/agents/scout.md", agentTemplate("scout", "effort: medium\n"))
	s.template("ours", "")
	s.write(projectConfig, fmt.Sprintf(`{"effort": {"default": %q}}`, drawLevel(drawn, "an earlier project's", "inherit")))
	maybe("install --global --templates t")
	maybe("effort-sync")
	maybe("effort-sync --include mine")
	s.remove("work/.planning")
	maybe("config set effort.default " + drawLevel(drawn, "default") + " --no-sync")
	maybe("set gsd-planner " + drawLevel(drawn, "planner"))
	if rapid.Bool().Draw(drawn, "gsd-core again") {
		s.gsdCoreOn(h, drawLevel(drawn, "gsd-core's again", ""), "gsd-planner", "gsd-codebase-mapper")
	}
	maybe("live on")
}

// levelsAt returns the rank of what each agent sends in a session at the level.
func (s *scratch) levelsAt(h string, session resolver.Effort) map[string]int {
	ranks := map[string]int{}
	for _, row := range gjson.Get(s.expect(0, "list", "--json", "--host", h).stdout, "agents").Array() {
		rank := cmp.Or(resolver.Effort(row.Get("effort").Str), session).Rank()
		if most := resolver.Effort(row.Get("at_most").Str); most != "" {
			rank = min(rank, most.Rank())
		}
		ranks[row.Get("name").Str] = rank
	}
	return ranks
}

// hasNoLevel reports whether neither the agent's file nor live gives it a level.
func (s *scratch) hasNoLevel(h, name string) bool {
	result := gjson.Get(s.expect(0, "explain", name, "--json", "--host", h).stdout, "agents.0.hosts.0")
	return result.Get("installed").Str == noValue && result.Get("effort").Str != result.Get("wanted").Str
}

// agentTree is like homeTree, without the config and the manifests.
func (s *scratch) agentTree() map[string]string {
	files := s.homeTree()
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.Contains(name, "agents") })
	return files
}

func TestAChoiceRaisesOnlyWhatItNamesAndItsUnsetGivesAllBack(t *testing.T) {
	t.Parallel()
	checkSome(t, 8, func(drawn *rapid.T) {
		s := newScratch(t)
		h := rapid.SampledFrom([]string{"claude", "codex"}).Draw(drawn, "host")
		session := resolver.Effort(drawLevel(drawn, "session", "max"))
		s.drawMachine(drawn, h)
		names := []string{"mine", "gsd-codebase-mapper"}
		if _, isInstalled := s.list(h)["ours"]; isInstalled {
			names = append(names, "ours")
		}
		name, level := rapid.SampledFrom(names).Draw(drawn, "agent"), drawLevel(drawn, "level")
		choices := rapid.Permutation([][2]string{
			{"config set effort.ceiling " + drawLevel(drawn, "ceiling"), "config unset effort.ceiling"},
			{"set " + name + " " + level, "config unset effort.agent_overrides." + name},
			{"set * --model " + modelsByHost()[h][1], "unset *"},
			{"config set fast_mode.enabled true", "config unset fast_mode.enabled"},
		}).Draw(drawn, "choices")[:rapid.IntRange(1, 3).Draw(drawn, "how many")]

		var trees []map[string]string
		var levels []map[string]int
		for _, choice := range choices {
			trees, levels = append(trees, s.agentTree()), append(levels, s.levelsAt(h, session))
			s.run(choice[0] + " --host " + h)
			before := levels[len(levels)-1]
			for agent, rank := range s.levelsAt(h, session) {
				isNamed := strings.HasPrefix(choice[0], "set "+agent) && rank <= resolver.Effort(level).Rank()
				// A host has a default level for each model, which no file or answer of ours decides.
				isModel := strings.Contains(choice[0], "--model")
				if rank > before[agent] && !isNamed && (!isModel || !s.hasNoLevel(h, agent)) {
					drawn.Fatalf("%q raised %s from rank %d to %d", choice[0], agent, before[agent], rank)
				}
			}
		}
		for i, choice := range slices.Backward(choices) {
			s.run(choice[1] + " --host " + h)
			if diff := gocmp.Diff(trees[i], s.agentTree()) + gocmp.Diff(levels[i], s.levelsAt(h, session)); diff != "" {
				drawn.Fatalf("after %q:\n%s", choice, diff)
			}
		}
	})
}
