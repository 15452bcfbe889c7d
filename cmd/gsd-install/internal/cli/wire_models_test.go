//go:build external && unix

package cli

import (
	"os"
	"path"
	"strings"
	"testing"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// sends fails unless the play's last agent sent the effort to the model.
func (s *scratch) sends(p *play, effort, model string) {
	s.t.Helper()
	if sent := s.perform(p).last(); sent.effort != effort || !strings.Contains(sent.model, path.Base(model)) {
		s.t.Errorf("%s sent %q to %q, want %q and %q", p.chain, sent.effort, sent.model, effort, model)
	}
}

func TestWireLiveCarriesTheModel(t *testing.T) {
	t.Parallel()
	for host, cast := range liveCast() {
		t.Run(host, func(t *testing.T) {
			s, models := goLive(t, host), modelsByHost()[host]
			file := s.handWritten(host, "mine", "", "")
			authors, agents := s.read(file), []string{cast[0], "mine"}
			if host == "claude" || host == "copilot" {
				agents = append(agents, "kit:scout")
			}
			for _, agent := range agents {
				s.expect(0, "set", agent, "high", "--model", models[0], "--no-sync")
				s.sends(&play{host: host, chain: []string{agent}}, "high", models[0])
			}
			s.is(file, authors)
			s.verify(0, resolver.Runtime(host), agents...)
			callers := map[string]string{"claude": "sonnet", "codex": models[1], "copilot": models[1]}[host]
			if callers != "" {
				s.sends(&play{host: host, chain: agents[:1], callerModel: callers}, "high", callers)
			}

			// With only a model, an agent keeps the level that it had.
			s.expect(0, "set", cast[1], "--model", models[0])
			s.sends(&play{host: host, chain: cast[1:], session: resolver.High}, "high", models[0])
		})
	}
}

func TestWireFilesCarryTheModel(t *testing.T) {
	t.Parallel()
	for host, models := range modelsByHost() {
		t.Run(host, func(t *testing.T) {
			s := realHosts(t)
			s.template("ours", "")
			s.expect(0, "install", "--templates", "t", "--host", host)
			file := s.handWritten(host, "mine", "high", models[1])
			authors := s.read(file)
			s.expect(0, "set", "ours", "low", "--model", models[0])
			s.expect(0, "set", "mine", "--model", models[0])
			for agent, effort := range map[string]string{"ours": "low", "mine": "high"} {
				if r := s.verify(0, resolver.Runtime(host), agent)[agent]; r.Got != effort ||
					!strings.Contains(r.Model, path.Base(models[0])) {
					t.Errorf("%+v", r)
				}
			}
			s.expect(0, "set", "ours", "medium", "--no-sync")
			s.expect(0, "set", "mine", "--model", models[1], "--no-sync")
			results := s.verify(2, resolver.Runtime(host))
			if results["ours"].Status != "mismatch" || !strings.Contains(results["mine"].Error, "should run on "+models[1]) {
				t.Errorf("%+v", results)
			}
			s.expect(0, "uninstall")
			s.is(file, authors)
		})
	}
}

func TestWireTheCeilingCapsWhatFollowsTheSession(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"claude", "codex", "opencode"} {
		t.Run(host, func(t *testing.T) {
			s, follower := goLive(t, host), liveCast()[host][1]
			s.write(homeConfig, `{"effort": {"ceiling": "medium"}}`)
			s.handWritten(host, "modest", "low", modelsByHost()[host][1])
			p := s.perform(&play{host: host, chain: []string{follower, "modest"}, isFan: true, session: resolver.XHigh})
			if sent := p.at(0).effort + " " + p.at(1).effort + " " + p.at(2).effort; sent != "xhigh medium low" {
				t.Errorf("the session, %s and an agent at low sent %s", follower, sent)
			}
			s.verify(0, resolver.Runtime(host), follower)
		})
	}
}

func TestWireSkills(t *testing.T) {
	t.Parallel()
	s := goLive(t, "claude")
	const fork = "context: fork\nagent: Explore\n"
	for name, header := range map[string]string{
		"inline": "effort: max\n", "forked": fork + "effort: max\n",
		"own": fork + "effort: medium\n", "deep": "effort: max\n",
	} {
		s.skill(name, header)
	}
	s.write("home/.claude/skills/x/.claude-plugin/plugin.json", `{"name": "pack"}`)
	s.write("home/.claude/skills/x/skills/tool/SKILL.md", agentTemplate("tool", ""))
	s.write(homeConfig, `{"effort": {"ceiling": "high", "agent_overrides": {"Explore": "high"},
		"skill_overrides": {"inline": "low", "forked": "low", "pack:*": "low"}}}`)
	levels := map[string]string{"inline": "low", "forked": "low", "pack:tool": "low", "own": "medium", "deep": "high"}
	for name, want := range levels {
		for prompt, call := range map[string]string{"/" + name: "", "Use it.": `{"skill": "` + name + `"}`} {
			model := s.scriptedModel(callsOnce("Skill", call))
			s.converse(model, "work", []string{"--effort", "xhigh"}, prompt, "The next turn.")
			got := model.first("The prompt of " + strings.TrimPrefix(name, "pack:")).effort
			if next := model.first("The next turn.").effort; got != want || next != "xhigh" {
				t.Errorf("%s by %q sent %q, want %q; the next turn sent %q", name, prompt, got, want, next)
			}
		}
		if r := s.verify(0, "claude", "--skill", name)[name]; r.Got != want {
			t.Errorf("verify: %+v", r)
		}
	}
}

func TestWireAWorkflowsAgentGetsItsLevel(t *testing.T) {
	t.Parallel()
	s := goLive(t, "claude")
	s.expect(0, "set", "workflow-subagent", "low")
	const script = `export const meta = { name: "w", description: "d", phases: [] };
		await agent("task-" + "plain");
		await agent("task-" + "typed", { agentType: "kit:scout" });
		await agent("task-" + "own", { effort: "xhigh" });`
	model := s.scriptedModel(callsOnce("Workflow", `{"script": `+string(text.JSON(script))+`}`))
	s.converse(model, "work", []string{"--effort", "medium", "--allowedTools", "Workflow"}, "Run a workflow.")
	for task, want := range map[string]string{"plain": "low", "typed": "high", "own": "xhigh"} {
		if got := model.first("task-" + task).effort; got != want {
			t.Errorf("the %s agent sent %q, want %q", task, got, want)
		}
	}
}

func TestWireATurnWithNoSkillAndNoSubagentStartsNoProcess(t *testing.T) {
	t.Parallel()
	for host, cast := range liveCast() {
		t.Run(host, func(t *testing.T) {
			s := goLive(t, host)
			must(0, os.Remove(s.program))
			s.write("it's a folder/gsd-install", "#!/bin/sh\necho >> '"+s.path("asked")+"'")
			if s.perform(&play{host: host}); s.read("asked") != "" {
				t.Error("the program was started")
			}
			if s.perform(&play{host: host, chain: cast[:1]}); s.read("asked") == "" {
				t.Error("the program was not started for a spawn either")
			}
		})
	}
}

func TestWireTheExtensionsOfEarlierReleasesStillWork(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"0be274b", "b41635b"} {
		for host, cast := range liveCast() {
			t.Run(release+"/"+host, func(t *testing.T) {
				s := realHosts(t)
				must(0, os.CopyFS(s.path("home"), os.DirFS(released+release+"/home")))
				const old = "/opt/example/gsd-install"
				for name, content := range s.homeTree() {
					s.write(name, strings.ReplaceAll(content, old, s.program))
				}
				if host == "codex" {
					s.trustHooks()
				}
				s.write(homeConfig, `{"effort": {"agent_overrides": {"`+cast[0]+`": "xhigh"}}}`)
				s.sends(&play{host: host, chain: cast[:1]}, "xhigh", "-")
			})
		}
	}
}
