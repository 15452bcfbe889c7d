//go:build external && unix

package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// liveCast has each host's built-in agents: one that the config names, and one that it does not.
func liveCast() map[string][2]string {
	return map[string][2]string{
		"claude":   {"Explore", "Plan"},
		"codex":    {"explorer", "worker"},
		"copilot":  {"explore", "general-purpose"},
		"opencode": {"explore", "general"},
	}
}

func goLive(t *testing.T, host string) *scratch {
	s := realHosts(t)
	s.write("it's a folder/gsd-install", string(must(os.ReadFile(s.program))))
	s.program = s.path("it's a folder/gsd-install")
	s.write(
		homeConfig,
		`{"effort": {"ceiling": "xhigh",
		"agent_overrides": {"`+liveCast()[host][0]+`": "low", "scout": "high", "a": "xhigh"}},
		"model_profile_overrides": {"opencode": {"sonnet": "anthropic/claude-opus-4-8"}},
		"dynamic_routing": {"enabled": true}}`,
	)
	s.template("a", "")
	s.expect(0, "install", "--templates", "t", "--host", host)
	s.installPlugin(resolver.Runtime(host))
	s.expect(0, "live", "on", "--host", host)
	if host == "codex" {
		s.trustHooks()
	}
	return s
}

func TestWireLiveGivesEachSpawnItsLevel(t *testing.T) {
	t.Parallel()
	for host, cast := range liveCast() {
		t.Run(host, func(t *testing.T) {
			s, named := goLive(t, host), cast[0]
			// A role's effort beats Codex's hook, so there a built-in agent shows what differs by project.
			mover, session := "a", "medium"
			switch host {
			case "codex":
				mover = named
			case "opencode":
				session = ""
			}
			s.write("work/one/.planning/config.json", `{"effort": {"agent_overrides": {"`+mover+`": "high"}}}`)
			s.write("work/two/.planning/config.json", `{"effort": {"agent_overrides": {"`+mover+`": "max"}}}`)
			cases := map[*play]string{
				{chain: []string{named}}:                       "low",
				{chain: []string{"a"}}:                         "xhigh",
				{chain: []string{cast[1]}}:                     session,
				{chain: []string{mover}, cwd: "one"}:           "high",
				{chain: []string{mover}, cwd: "two"}:           "xhigh",
				{chain: []string{named}, task: "[attempt 1] "}: "medium",
			}
			if host != "opencode" {
				cases[&play{chain: []string{named}, callerEffort: "high"}] = "high"
			}
			if host == "claude" || host == "copilot" {
				cases[&play{chain: []string{"kit:scout"}}] = "high"
			}
			for p, want := range cases {
				p.host = host
				s.checkPlay(p, want, session)
			}
			if r := s.verify(0, resolver.Runtime(host), named)[named]; r.Status != "ok" || r.Got != "low" {
				t.Errorf("verify: %+v", r)
			}
		})
	}
}

func TestWireLiveNeverBreaksASpawn(t *testing.T) {
	t.Parallel()
	for host := range liveCast() {
		t.Run(host, func(t *testing.T) {
			s := goLive(t, host)
			s.write(projectConfig, `{"effort": {"default": "low", "agent_overrides": {"a": "low"}}`)
			for _, failure := range []struct{ name, script string }{
				{"a broken config", ""}, {"a crash", "echo '{'; exit 2"}, {"a hang", "exec sleep 20"}, {"no program", ""},
			} {
				if failure.script != "" || failure.name == "no program" {
					must(0, os.Remove(s.program))
				}
				if failure.script != "" {
					s.write("it's a folder/gsd-install", "#!/bin/sh\n"+failure.script)
				}
				if sent := s.perform(&play{host: host, chain: []string{"a"}}).last().effort; sent != "xhigh" {
					t.Errorf("with %s, the agent sent %q", failure.name, sent)
				}
			}
			if row := s.list(host)["a"]; row.Effort != "xhigh" {
				t.Errorf("list says %+v", row)
			}
		})
	}
}

func TestWireLiveOutlastsAnInstallOfGSDCore(t *testing.T) {
	t.Parallel()
	for host := range liveCast() {
		t.Run(host, func(t *testing.T) {
			s := realHosts(t)
			s.expect(0, "live", "on", "--host", host)
			s.installGSDCore(host)
			again := s.expect(0, "live", "on", "--host", host, "--dry-run", "--json").stdout
			if !decodeJSON[struct {
				InStep bool `json:"in_step"`
			}](again).InStep {
				t.Errorf("gsd-core damaged the extension: %s", again)
			}
		})
	}
}

func TestWireUsageIsWhatWasServed(t *testing.T) {
	t.Parallel()
	type key struct{ Agent, Model, Effort string }
	type sums struct {
		Requests int
		logs.Tokens
	}
	for host, again := range map[string][][]string{
		"claude":  {{"--continue"}, {"--continue", "--fork-session"}},
		"codex":   {{"resume", "--last"}},
		"copilot": nil,
	} {
		t.Run(host, func(t *testing.T) {
			s := realHosts(t)
			s.template("a", "effort: low\n")
			s.template("b", "effort: xhigh\n")
			s.expect(0, "install", "--templates", "t", "--host", host)
			plays := []*play{{chain: []string{"a", "b"}}, {chain: []string{"b"}}}
			for _, args := range again {
				plays = append(plays, &play{chain: []string{"a"}, args: args})
			}
			want := map[key]sums{}
			for _, p := range plays {
				if p.host = host; s.perform(p).last().body == "" {
					t.Fatalf("%q was not spawned with %q", p.chain, p.args)
				}
				for _, r := range p.requests {
					k := key{append([]string{logs.Main}, p.chain...)[r.depth], r.model, r.effort}
					sum := want[k]
					sum.Requests++
					sum.Add(r.Tokens)
					want[k] = sum
				}
			}
			ageLogs(s)
			got := map[key]sums{}
			printed := s.expect(0, "usage", "--json", "--check")
			for _, row := range decodeJSON[struct {
				Rows []struct {
					key
					sums
				}
			}](printed.stdout).Rows {
				got[row.key] = row.sums
			}
			if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(printed.stderr, "were skipped: 1") {
				t.Errorf("(-served +reported)\n%s%s", diff, printed.stderr)
			}
		})
	}
}

// ageLogs cuts one log's last line short, and archives and compresses two of Codex's.
func ageLogs(s *scratch) {
	var logs []string
	for name := range s.homeTree() {
		if strings.HasSuffix(name, ".jsonl") && (strings.Contains(name, "/projects/") || strings.Contains(name, "/session")) {
			logs = append(logs, name)
		}
	}
	slices.Sort(logs)
	s.write(logs[0], s.read(logs[0])+`{"type":"assistant","mess`)
	if strings.Contains(logs[0], ".codex") {
		s.write(logs[1]+".zst", compressed(s.read(logs[1])))
		s.write("home/.codex/archived_sessions/"+filepath.Base(logs[2]), s.read(logs[2]))
		must(0, errors.Join(os.Remove(s.path(logs[1])), os.Remove(s.path(logs[2]))))
	}
}

// checkPlay compares the wire, and what list says, with the level wanted for the agent and for the session.
func (s *scratch) checkPlay(p *play, want, session string) {
	s.perform(p)
	if p.last().effort != want || p.at(0).effort != session || p.side > 0 {
		s.t.Errorf("%s in %q, task %q: sent %q, want %q; the session sent %q, with %d extra requests",
			p.chain, p.cwd, p.task, p.last().effort, want, p.at(0).effort, p.side)
	}
	row := s.list(p.host, "--cwd", s.path("work/"+p.cwd))[p.chain[0]]
	if p.task+p.callerEffort == "" && row.Effort != want && (row.State != "left_alone" || want != session) {
		s.t.Errorf("%s in %q: sent %q, but list says %+v", p.chain, p.cwd, want, row)
	}
}
