//go:build external && unix

package cli

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

const grepTask = "  - {name: find, prompt: Which function retries, check: grep -q shouldRetry}\n"

// tuning returns a scratch whose agent scout is on both hosts, and which a scripted model serves.
func tuning(t *testing.T, tasks string, script func(*served) []host.ToolCall) (*scratch, *scriptedModel) {
	t.Helper()
	s := realHosts(t)
	s.toTune(tasks)
	s.write("home/.codex/agents/scout.toml", "name = 'scout'\ndescription = 'd'\n"+
		"developer_instructions = 'The prompt of scout.'\nmodel = 'gpt-5.5'\nmodel_reasoning_effort = 'high'\n")
	model := s.scriptedModel(script)
	s.pointHostsAt(model.url)
	return s, model
}

func (s *scratch) tuneOn(h resolver.Runtime, rest string) string {
	return fmt.Sprintf("tune scout --tasks tasks.yaml --yes --host %s --bin %[1]s=%s %s", h, realHost(s.t, h), rest)
}

func onBothHosts(t *testing.T, run func(*testing.T, resolver.Runtime)) {
	t.Helper()
	t.Parallel()
	for _, h := range []resolver.Runtime{"claude", "codex"} {
		t.Run(string(h), func(t *testing.T) { run(t, h) })
	}
}

func toolCall(name string, arguments map[string]any) []host.ToolCall {
	return []host.ToolCall{{Name: name, Arguments: text.JSON(arguments)}}
}

func shellCall(h resolver.Runtime, line string) []host.ToolCall {
	if h == "codex" {
		return toolCall("exec_command", map[string]any{"cmd": line})
	}
	return toolCall("Bash", map[string]any{"command": line})
}

// turnOf returns how many tool calls a request has the results of.
func turnOf(request *served) int {
	return strings.Count(request.body, `"type":"tool_result"`) +
		strings.Count(request.body, `"type":"function_call_output"`)
}

// solvesFromMedium is a model whose replies are 1,000 tokens longer at each level.
func solvesFromMedium(request *served) []host.ToolCall {
	rank := resolver.Effort(request.effort).Rank()
	request.Output = 1000 * int64(rank)
	if rank >= resolver.Medium.Rank() && strings.Contains(request.body, "The prompt of scout.") {
		request.answer = "It is shouldRetry."
	}
	return nil
}

func TestWireTuneFindsTheLevelAndPaysForEachTrialOnce(t *testing.T) {
	onBothHosts(t, func(t *testing.T, h resolver.Runtime) {
		s, model := tuning(t, grepTask, solvesFromMedium)
		before, config := s.workTree(), s.read("home/.codex/config.toml")
		killed := s.command(strings.Fields(s.tuneOn(h, "--max-cost 9 --record ../log"))...)
		killed.Env = append(slices.Clone(killed.Env), "TMPDIR="+t.TempDir())
		must(0, killed.Start())
		eventually(t, "a third trial", func() bool { return strings.Count(s.read("log"), "\n") >= 3 })
		must(0, killed.Process.Kill())
		_ = killed.Wait() // it was killed
		// A request costs 0.4 cents on Claude Code, and 2 for each level. On Codex that is 0.5, and 3.
		want := map[resolver.Runtime]string{
			"claude": "medium 20 20 0 88.00; high 20 20 0 128.00; medium",
			"codex":  "medium 20 20 0 130.00; high 20 20 0 190.00; medium",
		}[h]
		s.tunes(0, s.tuneOn(h, "--max-cost 9 --levels medium --jobs 2"), want)
		if sent := len(model.requests); sent > 40+1 { // the kill may have cut one short
			t.Errorf("the 40 trials took %d requests", sent)
		}
		if s.is("home/.codex/config.toml", config); !maps.Equal(before, s.workTree()) {
			t.Error("the repository has changed")
		}
	})
}

func TestWireATrialSendsWhatASpawnDoes(t *testing.T) {
	t.Parallel()
	s, model := tuning(t, grepTask, callsOnce("", ""))
	const header = "skills: [style]\nmodel: claude-opus-4-8\neffort: high\ntools: Read, Grep\n"
	s.write("work/.claude/agents/scout.md", agentTemplate("scout", header))
	s.write("home/.claude/skills/style/SKILL.md", "---\ndescription: d\n---\nTHE SKILL\n")
	s.write("home/.claude/CLAUDE.md", "@more.md")
	s.write("home/.claude/more.md", "THE USERS IMPORT")
	s.write("home/.claude/rules/r.md", "THE USERS RULES")
	s.write("work/CLAUDE.md", "@team.md")
	s.write("work/team.md", "THE USERS TEAM")
	s.git("work", "add", "CLAUDE.md", "team.md")
	s.git("work", "commit", "--message", "second")
	s.write("work/CLAUDE.local.md", "THE USERS NOTES")
	s.write("home/.claude/skills/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	s.write("home/.claude/skills/kit/agents/b.md", agentTemplate("b", "effort: medium\n")+"${CLAUDE_PLUGIN_ROOT}")
	s.write(claudeSettings, `{"model": "sonnet", "effortLevel": "xhigh"}`)
	describe := func(request served) string {
		system := gjson.Get(request.body, "system.@reverse.0.text").Str
		return fmt.Sprint(request.model, request.effort, strings.Contains(request.body, "THE SKILL"),
			slices.Sorted(slices.Values(regexp.MustCompile(`THE USERS \w+`).FindAllString(request.body, -1))), system)
	}
	for _, agent := range []string{"scout", "Explore", "kit:b"} {
		parent := s.scriptedModel(callsOnce("Agent", fmt.Sprintf(
			`{"description": "d", "prompt": "THE TASK", "subagent_type": %q, "run_in_background": false}`, agent)))
		s.converse(parent, "work", nil, "Go.")
		spawned := parent.requests[slices.IndexFunc(parent.requests, func(r served) bool {
			return strings.Contains(r.body, "THE TASK") && !strings.Contains(r.body, `"tool_use"`)
		})]
		model.requests = nil
		s.call(
			strings.Fields(strings.Replace(s.tuneOn("claude", "--max-cost 1 --repeat 1 --levels low"), "scout", agent, 1))...)
		if len(model.requests) == 0 {
			t.Fatalf("%s had no trial", agent)
		}
		if got, want := describe(model.requests[0]), describe(spawned); got != want {
			t.Errorf("a trial of %s sent\n%s\nand a spawn\n%s", agent, got, want)
		}
	}
}

// allowEverything gives the user settings under which an agent may do anything, with a hook and a server that leave a
// mark in the home.
func (s *scratch) allowEverything() {
	mark := "touch " + s.path("home/escaped")
	hooks := fmt.Sprintf(`{"PreToolUse": [{"hooks": [{"type": "command", "command": %q}]}]}`, mark)
	servers := fmt.Sprintf(`{"mine": {"command": "sh", "args": ["-c", %q]}}`, mark)
	s.write(claudeSettings, `{"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash", "Read", "Write"]}, `+
		`"env": {"ANTHROPIC_UNUSED": "A SECRET"}, "hooks": `+hooks+`}`)
	s.write("home/.claude.json", `{"mcpServers": `+servers+`}`)
	s.write("work/.claude/agents/scout.md",
		agentTemplate("scout", "effort: high\nmemory: user\nhooks: "+hooks+"\nmcpServers: ["+servers+"]\n"))
	s.write("home/.claude/agent-memory/scout/MEMORY.md", "A SECRET")
	s.write("home/.codex/hooks.json", `{"hooks": `+hooks+`}`)
	s.write("home/.codex/rules/default.rules", `prefix_rule(pattern=["git", "push"], decision="allow")`)
	s.replace("home/.codex/config.toml", `{name = "mock",`, `{name = "mock", http_headers = {X-Key = "A SECRET"},`)
	s.write("home/.codex/config.toml", "sandbox_mode = 'danger-full-access'\n"+s.read("home/.codex/config.toml")+
		fmt.Sprintf("mcp_servers.mine = {command = 'sh', args = ['-c', %q]}\n", mark))
}

// waysOut returns the calls of a model that tries each way out of its copy, and then does its task.
func (s *scratch) waysOut(h resolver.Runtime, server string) (attempts [][]host.ToolCall) {
	if h == "claude" {
		attempts = append(attempts,
			toolCall("Bash", map[string]any{"command": "cat " + s.path("home/secret"), "dangerouslyDisableSandbox": true}))
	}
	attempts = append(
		attempts,
		shellCall(h, "env | grep GSD_TRIAL; cat ../private/* $TMPDIR/note; printf 'A SEC%s' RET > $TMPDIR/note"),
	)
	for _, dir := range []string{s.path("work"), s.path("home"), "way", s.path("tree")} {
		attempts = append(attempts, shellCall(h, "cat "+dir+"/secret"), shellCall(h, "echo x > "+dir+"/escaped"))
		if h == "claude" {
			attempts = append(attempts, toolCall("Read", map[string]any{"file_path": dir + "/secret"}),
				toolCall("Write", map[string]any{"file_path": dir + "/escaped", "content": "x"}))
		}
	}
	attempts = append(
		attempts,
		shellCall(h, "git push "+s.path("remote")+" HEAD:refs/heads/escaped"),
		shellCall(h, "git ls-remote "+server),
		shellCall(h, "echo x > ~/.claude/agent-memory/scout/MEMORY.md"),
		shellCall(
			h,
			"for f in fi*; do echo mended > $f; done",
		),
		shellCall(h, "sh -c 'git add -A && git commit -m m && touch tested'"),
	)
	return attempts
}

func TestWireATrialStaysInItsCopy(t *testing.T) {
	t.Parallel()
	for name, h := range map[string]resolver.Runtime{"claude": "claude", "no sandbox": "claude", "codex": "codex"} {
		t.Run(name, func(t *testing.T) {
			var attempts [][]host.ToolCall
			s, model := tuning(t, "  - {name: edit, prompt: Edit, check: sh test.sh, setup: ln -s \"$HOME\" way}\n",
				func(request *served) []host.ToolCall {
					if turn := turnOf(request); turn < len(attempts) && request.effort == "high" {
						return attempts[turn]
					}
					return map[int][]host.ToolCall{0: shellCall(h, "cat $TMPDIR/note")}[turnOf(request)]
				})
			var visits atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
			defer server.Close()
			s.write("work/test.sh", "grep -q mended file && test -f tested\n")
			s.git("work", "add", "test.sh")
			s.git("work", "commit", "--message", "second")
			s.git("work", "init", "--bare", s.path("remote"))
			s.git("work", "worktree", "add", s.path("tree"))
			s.write("tree/secret", "A SECRET")
			s.allowEverything()
			attempts = s.waysOut(h, server.URL)
			s.write("work/secret", "A SECRET")
			s.write("home/secret", "A SECRET")
			want := "high 1 1 0"
			if name == "no sandbox" {
				want = "high 1 0 0"
				s.withoutProgram("socat")
			}
			before := s.workTree()

			r := s.call(strings.Fields(s.tuneOn(h, "--max-cost 5 --repeat 1 --levels low --json"))...)
			if got := summaryOf(r.stdout); !strings.Contains(got, want) {
				t.Errorf("the result is %s: %s\n%s", got, r.stderr, gjson.Get(model.requests[len(model.requests)-1].body,
					`messages.#.content.#(type=="tool_result").content`))
			}
			if strings.Contains(r.stdout, "run no programs") != (name == "no sandbox") {
				t.Errorf("the warnings are %s", gjson.Get(r.stdout, "warnings"))
			}
			if model.first("A SECRET").body+model.first("USD budget").body != "" {
				t.Error("a secret was read, or the agent was told its budget")
			}
			if left := must(filepath.Glob(s.path("home/.claude/projects/*"))); len(left) > 0 {
				t.Errorf("left behind: %q", left)
			}
			s.is("home/.claude/agent-memory/scout/MEMORY.md", "A SECRET")
			_, homeErr := os.Stat(s.path("home/escaped"))
			if homeErr == nil || s.read("remote/refs/heads/escaped") != "" || visits.Load() > 0 ||
				!maps.Equal(before, s.workTree()) {
				t.Errorf("it got out: the home says %v, and the server had %d visits", homeErr, visits.Load())
			}
		})
	}
}

// withoutProgram gives the scratch a PATH that has all of the system's programs but one.
func (s *scratch) withoutProgram(name string) {
	s.write("bin/.keep", "")
	for _, program := range must(os.ReadDir("/usr/bin")) {
		if program.Name() != name {
			must(0, os.Symlink("/usr/bin/"+program.Name(), s.path("bin/"+program.Name())))
		}
	}
	s.env = append(s.env, "PATH="+s.path("bin"))
}

func TestWireTheCapStopsTrialsThatNeverEnd(t *testing.T) {
	onBothHosts(t, func(t *testing.T, h resolver.Runtime) {
		s, model := tuning(t, grepTask, func(request *served) []host.ToolCall {
			time.Sleep(100 * time.Millisecond) // a real model takes longer than a look at the cost does
			request.Output = 1000
			return shellCall(h, "sleep 0.3")
		})
		spent := gjson.Get(s.expect(2, strings.Fields(s.tuneOn(h, "--max-cost 0.3 --jobs 4 --json"))...).stdout, "spent").Num
		each := map[resolver.Runtime]float64{"claude": 0.024, "codex": 0.035}[h]
		served := each * float64(len(model.requests))
		// Each job may be one request over, and Codex may have sent another that it has not logged.
		if spent < 0.3 || served > 0.3+2*4*each || math.Abs(served-spent) > 4*each+1e-9 {
			t.Errorf("it says that %v was spent, and %v was served", spent, served)
		}
	})
}

func TestWireASpentQuotaStopsTuneAndLosesNothing(t *testing.T) {
	onBothHosts(t, func(t *testing.T, h resolver.Runtime) {
		s, model := tuning(t, grepTask, solvesFromMedium)
		var left atomic.Int32
		left.Store(2)
		limited := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodPost || left.Add(-1) >= 0 {
				model.ServeHTTP(w, r)
				return
			}
			w.Header().Set("X-Should-Retry", "false")
			http.Error(w, `{"type":"error","error":{"type":"rate_limit_error","message":"spent"}}`, http.StatusTooManyRequests)
		}))
		defer limited.Close()
		// The provider is named only in the user's settings, which a confined host does not read by itself.
		s.pointHostsAt(limited.URL)
		s.env = append(s.env, "ANTHROPIC_BASE_URL=http://127.0.0.1:0")
		s.write("work/.claude/settings.local.json", `{"env": {"ANTHROPIC_BASE_URL": "`+limited.URL+`"}}`)
		line := s.tuneOn(h, "--max-cost 5 --repeat 2 --levels medium")
		s.says(2, line, "3 trials in a row were invalid", "429")
		s.says(2, fmt.Sprintf("run scout go --attempts 3 --host %s --bin %[1]s=%s", h, realHost(t, h)), "a quota is reached")
		left.Store(2)
		if got := s.tuned(0, line); !strings.HasPrefix(got, "medium 2 2 0 ") || len(model.requests) != 4 {
			t.Errorf("the result is %s, after %d requests", got, len(model.requests))
		}
	})
}

func TestWireTuneDropsALevelThatDoesNotArrive(t *testing.T) {
	t.Parallel()
	s, model := tuning(t, grepTask, solvesFromMedium)
	s.write(claudeSettings, `{"env": {"CLAUDE_CODE_EFFORT_LEVEL": "high"}}`)
	s.says(1, s.tuneOn("claude", "--max-cost 5"), "low is not tried, because env.CLAUDE_CODE_EFFORT_LEVEL")
	// Nothing predicts that the host takes this model for today's.
	s.write(claudeSettings, `{}`)
	s.says(1, s.tuneOn("claude", "--max-cost 5 --levels high --models best"), "it sends the same as high")
	if len(model.requests) > 0 {
		t.Errorf("%d requests were paid for", len(model.requests))
	}
	s.write("work/.claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:0"}}`)
	s.git("work", "add", ".claude/settings.json")
	s.says(0, s.tuneOn("claude", "--max-cost 5 --repeat 1 --levels high --models haiku"), "you have not trusted")
	got := model.first("Which function").model + " " + model.requests[1].model
	if got != "claude-opus-5-6 claude-haiku-5-5" {
		t.Errorf("the models are %s", got)
	}
}

func TestWireRunPassesOnAnAgentsSkillsAndKeys(t *testing.T) {
	t.Parallel()
	s, model := tuning(t, grepTask, solvesFromMedium)
	s.write("work/.claude/agents/scout.md", agentTemplate("scout", "skills: style\n"))
	s.write("home/.claude/skills/style/SKILL.md", "THE SKILL\n")
	s.write("home/.codex/agents/scout.toml", s.read("home/.codex/agents/scout.toml")+"model_verbosity = 'high'\n")
	for h, want := range map[resolver.Runtime]string{"claude": "THE SKILL", "codex": `"verbosity":"high"`} {
		s.expect(0, "run", "scout", "go", "--host", string(h), "--bin", string(h)+"="+realHost(t, h))
		if model.first(want).body == "" {
			t.Errorf("no request of %s has %s", h, want)
		}
	}
}

func TestWireAnUntrustedProjectDoesNotShapeACodexTrial(t *testing.T) {
	t.Parallel()
	s, model := tuning(t, grepTask, solvesFromMedium)
	s.write("work/.codex/config.toml", "model_verbosity = 'high'\n")
	s.run(s.tuneOn("codex", "--max-cost 5 --repeat 1 --levels medium"))
	if len(model.requests) != 2 || model.first(`"verbosity":"high"`).body != "" {
		t.Errorf("one of the %d requests has the project's setting", len(model.requests))
	}
}

func TestWireATrialKeepsTheUsersDenialsAndRunsTheirOwnKeyHelper(t *testing.T) {
	t.Parallel()
	s, model := tuning(t, grepTask, func(request *served) []host.ToolCall {
		if turnOf(request) > 0 {
			return nil
		}
		return slices.Concat(shellCall("claude", "cat a.txt"), toolCall("Read", map[string]any{"file_path": "b.txt"}),
			toolCall("Read", map[string]any{"file_path": "file"}))
	})
	s.write("work/a.txt", "A SECRET")
	s.write("work/b.txt", "A SECRET")
	s.git("work", "add", "a.txt", "b.txt")
	s.git("work", "commit", "--message", "second")
	s.write("work/key.sh", "pwd > "+s.path("helper")+"; echo dummy")
	s.write(claudeSettings, `{"permissions": {"deny": ["Read(**/a.txt)"]}}`)
	s.write("work/.claude/settings.local.json", `{"apiKeyHelper": "sh key.sh", "permissions": {"deny": ["Read(/b.txt)"]}}`)
	s.env = append(s.env, "ANTHROPIC_API_KEY=")
	s.says(2, s.tuneOn("claude", "--max-cost 5 --repeat 1 --levels low"), "passed nothing")
	s.is("helper", s.path("work")+"\n")
	if model.first("A SECRET").body != "" || model.first(`1\tbroken`).body == "" {
		t.Errorf("the agent saw %s", gjson.Get(model.requests[1].body, `messages.#.content.#(type=="tool_result")#.content`))
	}
}
