package cli

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// The rule of this file: a command changes what was asked, and no more.

func (s *scratch) gsdCorePlanner() {
	const name = "gsd-planner"
	content := agentTemplate(name, "")
	s.write(claudeAgents+name+".md", content)
	s.write("home/.claude/gsd-file-manifest.json",
		fmt.Sprintf(`{"files": {"agents/%s.md": "%x"}}`, name, sha256.Sum256([]byte(content))))
}

func (s *scratch) is(name, want string) {
	s.t.Helper()
	if got := s.read(name); got != want {
		s.t.Fatalf("%s is %q, want %q", name, got, want)
	}
}

func TestACommandChangesWhatWasAskedAndNoMore(t *testing.T) {
	t.Parallel()
	opus := agentTemplate("a", "model: opus\n")
	withA := func(then func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.write(claudeAgents+"a.md", opus)
			then(s)
		}
	}
	rows(t, map[string]func(*scratch){
		"beside gsd-core's agents": withA(func(s *scratch) {
			s.gsdCorePlanner()
			s.expect(0, "effort-sync")
			s.gsdCorePlanner()
			s.says(0, "set a low", "left as they are: 1")
			s.lacks(claudeAgents+"gsd-planner.md", "effort")
		}),
		"under a project's default": func(s *scratch) {
			s.expect(0, "install", "--global")
			s.write(projectConfig, `{"effort": {"default": "max"}}`)
			s.expect(0, "set", "gsd-planner", "low", "--global")
			s.has(claudeAgents+"gsd-executor.md", "effort: high")
		},
		"an unset gives no tier": withA(func(s *scratch) {
			s.expect(0, "set", "a", "low")
			s.expect(0, "config", "unset", "effort.agent_overrides.a")
			s.is(claudeAgents+"a.md", opus)
			s.is("home/.claude/gsd-install.lock.json", "")
		}),
		"a run of one that is left alone":  withA(func(s *scratch) { s.says(0, "run a go --dry-run", "effort inherit") }),
		"a local level for a global agent": withA(func(s *scratch) { s.says(0, "set a low --local", "live on") }),
		"a pin for a hand-written agent": withA(func(s *scratch) {
			s.says(0, "config set model_overrides.a haiku", "will not arrive")
		}),
		"an idle key in an entry": func(s *scratch) {
			s.says(0, `config set model_profile_overrides.codex.opus {"model":"m","reasoning_effort":"low"}`, "has no effect")
		},
		"another config, with live on": func(s *scratch) {
			s.expect(0, "install", "--claude")
			s.expect(0, "live", "on")
			s.write("work/other.json", `{"effort": {"default": "low"}}`)
			s.says(0, "effort-sync --config other.json", "sends your usual config's levels")
		},
		"six at once": func(s *scratch) {
			s.expect(0, "install")
			for _, level := range []string{"low", "max", "medium", "xhigh", "minimal"} {
				var running sync.WaitGroup
				for _, name := range strings.Fields("planner debugger executor verifier plan-checker doc-verifier") {
					running.Go(func() { s.call("set", "gsd-"+name, level) })
				}
				running.Wait()
				s.expect(0, "check")
			}
		},
		"one host's broken file": func(s *scratch) {
			s.expect(0, "live", "on", "--claude", "--codex")
			s.write(codexHooks, "{broken")
			s.says(1, "live off", "hooks.json")
			s.is("home/.claude/skills/live-effort/hooks/register.js", "")
		},
	})
}

func TestAnEditTouchesOnlyTheAgentsThatItConcerns(t *testing.T) {
	t.Parallel()
	names := []string{"ours", "own", "plain", "gsd-planner", "near"}
	checkSome(t, 4, func(drawn *rapid.T) {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(drawn, label) }
		s := newScratch(t)
		s.template("ours", "")
		s.expect(0, "install", "--templates", "t", "--claude")
		s.gsdCorePlanner()
		s.write(claudeAgents+"own.md", agentTemplate("own", "effort: high\n"))
		s.write(
			claudeAgents+"plain.md",
			agentTemplate("plain", pick("model", "", "model: opus\n", "model: claude-haiku-4-5\n")),
		)
		s.write("work/.claude/agents/near.md", agentTemplate("near", ""))
		s.write(projectConfig, pick("project", "{}", `{"effort": {"default": "max"}}`, `{"effort": {"ceiling": "medium"}}`))
		for range 4 {
			name, level := pick("name", append(names, "o*")...), pick("level", "low", "xhigh", "")
			args := []string{"set", name, level, pick("scope", "--global", "--local", "--personal")}
			if level == "" {
				args = []string{"config", "unset", "effort.agent_overrides." + name, args[3]}
			}
			before := s.agentFiles(names)
			r := s.expect(0, args...)
			after, listed := s.agentFiles(names), s.list("claude")
			for _, agent := range names {
				isNamed := must(path.Match(name, agent))
				if !isNamed && before[agent] != after[agent] {
					drawn.Fatalf("%q changed %s", args, agent)
				}
				if isNamed && level != "" && listed[agent].Effort != level && !strings.Contains(r.stderr, agent) {
					drawn.Fatalf("%q left %+v, and said only %s", args, listed[agent], r.stderr)
				}
			}
		}
	})
}

func (s *scratch) agentFiles(names []string) map[string]string {
	files := map[string]string{}
	for _, name := range names {
		files[name] = s.read(claudeAgents+name+".md") + s.read("work/.claude/agents/"+name+".md")
	}
	return files
}
