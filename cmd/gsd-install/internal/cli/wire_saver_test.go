//go:build external && unix

package cli

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

const saversNotice = "so the saver lowers subagents"

// logIn stores a dummy login of a subscriber, for whom alone Claude Code reads a quota.
func (s *scratch) logIn() {
	s.write("home/.claude/.credentials.json", `{"claudeAiOauth": {"accessToken": "dummy", "refreshToken": "dummy",
		"expiresAt": 4102444800000, "scopes": ["user:inference"], "subscriptionType": "max"}}`)
}

func setQuotaHeaders(header http.Header, window host.Window) {
	reset := fmt.Sprint(window.ResetsAt.Unix())
	header.Set("Anthropic-Ratelimit-Unified-Status", "allowed")
	header.Set("Anthropic-Ratelimit-Unified-7d-Utilization", fmt.Sprint(window.PercentUsed/100))
	header.Set("Anthropic-Ratelimit-Unified-7d-Reset", reset)
	header.Set("X-Codex-Secondary-Used-Percent", fmt.Sprint(window.PercentUsed))
	header.Set("X-Codex-Secondary-Window-Minutes", "10080")
	header.Set("X-Codex-Secondary-Reset-At", reset)
}

func used(percent float64, resetsIn time.Duration) *host.Window {
	return &host.Window{PercentUsed: percent, ResetsAt: time.Now().Add(resetsIn)}
}

// saving returns a scratch with live and the saver on, and with the hand-written agents mine, kept and lowest.
func saving(t *testing.T, h string) *scratch {
	t.Helper()
	s := realHosts(t)
	s.handWritten(h, "mine", map[string]string{"claude": "xhigh"}[h], "")
	s.handWritten(h, "kept", "", "")
	s.handWritten(h, "lowest", "", "")
	s.write("home/.claude/skills/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	s.write("home/.claude/skills/kit/agents/scout.md", agentTemplate("scout", "effort: max\n"))
	s.run("live on --host "+h, "set lowest low", "config set effort.saver.from 80",
		"config set effort.saver.ceiling medium", "config set effort.saver.keep ke*")
	if h == "codex" {
		s.trustHooks()
	}
	return s
}

// sentAt has a session at high spawn the agents, and returns the level of the session and of each. On Codex another
// session must have had a reply first, since a log lacks the reading of the reply that spawns.
func (s *scratch) sentAt(h string, quota *host.Window, p *play) string {
	s.t.Helper()
	if h == "codex" {
		s.perform(&play{host: h, quota: quota})
	}
	p.host, p.quota, p.session = h, quota, resolver.High
	if h == "claude" {
		p.args = []string{"--output-format", "stream-json", "--verbose"}
	}
	s.perform(p)
	var levels []string
	for depth := range len(p.chain) + 1 {
		levels = append(levels, p.at(depth).effort)
	}
	for _, request := range p.requests {
		if request.depth == 0 && request.effort != "high" {
			s.t.Errorf("the session sent %q", request.effort)
		}
	}
	return strings.Join(levels, " ")
}

func TestWireTheSaverLowersSubagentsWhileTheQuotaIsLow(t *testing.T) {
	onBothHosts(t, func(t *testing.T, runtime resolver.Runtime) {
		h := string(runtime)
		s := saving(t, h)
		builtIn := liveCast()[h][0]
		cast, plain, lowered := []string{
			builtIn,
			"mine",
			"kept",
			"lowest",
		}, "high high high high low", "high medium medium high low"
		if h == "claude" {
			cast, plain, lowered = append(cast, "kit:scout"), "high high xhigh high low max", lowered+" medium"
		}
		for _, c := range []struct {
			name  string
			quota *host.Window
			want  string
		}{
			{"below the threshold", used(79, time.Hour), plain},
			{"above it", used(86, time.Hour), lowered},
			{"after the reset", used(86, -time.Minute), plain},
			{"with a broken reading", used(math.NaN(), time.Hour), plain},
		} {
			p := &play{chain: cast, isFan: true}
			if got := s.sentAt(h, c.quota, p); got != c.want {
				t.Errorf("%s: the levels are %s, want %s", c.name, got, c.want)
			}
			// `codex exec` prints no hook's message, so another test asks what Codex's own screen would get.
			if told := strings.Count(p.output, saversNotice); h == "claude" && (told > 1 || (told == 1) != (c.want == lowered)) {
				t.Errorf("%s: the user was told %d times", c.name, told)
			}
		}
		for p, want := range map[*play]string{
			{chain: []string{builtIn}, task: "[attempt 1] "}:  "high high",
			{chain: []string{builtIn}, callerEffort: "xhigh"}: "high xhigh",
		} {
			if got := s.sentAt(h, used(86, time.Hour), p); got != want {
				t.Errorf("with %q and %q, the levels are %s", p.task, p.callerEffort, got)
			}
		}
	})
}

func TestWireNoCeilingRaisesASpawnWhoseCallNamesAModel(t *testing.T) {
	t.Parallel()
	s := saving(t, "codex")
	sent := func(quota float64) string {
		return s.sentAt("codex", used(quota, time.Hour), &play{chain: []string{"explorer"}, callerModel: "gpt-6.2-sol"})
	}
	free := sent(10)
	saved := sent(90)
	s.run("config set effort.ceiling medium")
	if capped := sent(10); free != "high low" || saved != free || capped != free {
		t.Errorf("the levels are %s, and %s under the saver, and %s under a ceiling", free, saved, capped)
	}
}

func TestWireTheSaverLowersASkillForItsTurnAlone(t *testing.T) {
	t.Parallel()
	s := saving(t, "claude")
	s.write("home/.claude/skills/deep/SKILL.md", "---\ndescription: d\neffort: max\n---\nThink.\n")
	s.write("home/.claude/skills/keen/SKILL.md", "---\ndescription: d\neffort: max\n---\nThink.\n")
	s.logIn()
	model := s.scriptedModel(callsOnce("", ""))
	model.quota = used(86, time.Hour)
	s.converse(model, "work", []string{"--effort", "high"}, "Hello.", "/deep", "/keen", "Again.")
	var levels []string
	for _, request := range model.requests {
		if len(request.tools) > 0 {
			levels = append(levels, request.effort)
		}
	}
	if got := strings.Join(levels, " "); got != "high medium max high" {
		t.Errorf("the levels are %s", got)
	}
}

func TestWireCodexShowsTheSaversNoticeOnce(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	model := s.scriptedModel(func(request *served) []host.ToolCall {
		if turn := turnOf(request); turn < 3 && request.effort == "high" {
			spawn := host.SpawnRequest{ID: fmt.Sprint("a", turn), Agent: "explorer", Prompt: "Look."}
			call, _ := hosts.ForRuntime("codex").Probe.Spawn(spawn, request.tools)
			return []host.ToolCall{call}
		}
		return nil
	})
	model.quota = used(86, time.Hour)
	s.pointHostsAt(model.url)
	s.run("live on --host codex", "config set effort.saver.from 80")
	s.trustHooks()

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	server := exec.CommandContext(ctx, realHost(t, "codex"), "app-server", "-c", "model_reasoning_effort=high")
	server.Dir, server.Env = s.path("work"), append(slices.Clone(s.env), "TMPDIR="+t.TempDir())
	input, lines := must(server.StdinPipe()), bufio.NewScanner(must(server.StdoutPipe()))
	lines.Buffer(nil, 1<<24)
	must(0, server.Start())
	must(fmt.Fprintln(input, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"t","version":"1"}}}`+"\n"+
		`{"method":"initialized"}`+"\n"+`{"id":2,"method":"thread/start","params":{}}`))
	thread, told := "", 0
	for lines.Scan() {
		message := gjson.Parse(lines.Text())
		if started := message.Get("result.thread.id").Str; started != "" {
			thread = started
			const turn = `{"id":3,"method":"turn/start","params":{"threadId":%q,"input":[{"type":"text","text":"Go."}]}}`
			must(fmt.Fprintf(input, turn+"\n", thread))
		}
		told += strings.Count(message.Get(`params.run.entries.#(kind=="warning").text`).Str, saversNotice)
		if message.Get("method").Str == "turn/completed" && message.Get("params.threadId").Str == thread {
			break
		}
	}
	must(0, input.Close())
	_ = server.Wait() // only its messages matter
	if told != 1 {
		t.Errorf("the user was told %d times", told)
	}
}
