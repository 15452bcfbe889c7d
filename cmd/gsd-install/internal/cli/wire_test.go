//go:build external && unix

package cli

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func required(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Fatalf("set %s; see docs/development.md", variable)
	}
	return value
}

// realHosts gives a scratch whose PATH has the pinned hosts and the system's tools, and no stand-in.
func realHosts(t *testing.T) *scratch {
	t.Helper()
	for _, link := range must(net.Interfaces()) {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the interface %s is up; real hosts run only in a network namespace", link.Name)
		}
	}
	s := newScratch(t)
	s.env = append(s.env, "PATH="+required(t, "GSD_TEST_HOSTS")+":/usr/bin:/bin")
	return s
}

func realHost(t *testing.T, host resolver.Runtime) string {
	t.Helper()
	return filepath.Join(required(t, "GSD_TEST_HOSTS"), string(host))
}

type verified struct{ Host, Agent, Want, Got, Model, Status, Error string }

// verify gives the results by agent. Later --bin flags beat the pinned host's.
func (s *scratch) verify(code int, host resolver.Runtime, args ...string) map[string]verified {
	s.t.Helper()
	pinned := string(host) + "=" + realHost(s.t, host)
	args = append([]string{"verify", "--json", "--timeout", "3m", "--host", string(host), "--bin", pinned}, args...)
	byAgent := map[string]verified{}
	for _, result := range decodeJSON[struct{ Results []verified }](s.expect(code, args...).stdout).Results {
		byAgent[result.Agent] = result
	}
	if left := must(os.ReadDir(s.path("tmp"))); len(left) != 1 {
		s.t.Errorf("left behind: %v", left)
	}
	return byAgent
}

func TestWireEveryLevelReachesEveryHost(t *testing.T) {
	const pin = `"model_profile_overrides":{"opencode":{"sonnet":"anthropic/claude-opus-4-8"},` +
		`"kilo":{"sonnet":"anthropic/claude-opus-4-8"}}`
	// The last of each is the control: with no effort of its own it gets the session's, and on OpenCode none.
	for host, want := range map[resolver.Runtime]string{
		"claude": "low low medium high xhigh max medium", "codex": "low low medium high xhigh xhigh medium",
		"copilot": "low low medium high xhigh max medium", "opencode": "low low medium high xhigh max none",
		"gemini": "low low medium high high high high", "kilo": "low low medium high xhigh max none",
	} {
		t.Run(string(host), func(t *testing.T) {
			s := realHosts(t)
			seen := func() string {
				results, got := s.verify(0, host), []string{}
				for _, effort := range resolver.Efforts() {
					got = append(got, cmp.Or(results["at-"+string(effort)].Got, "none"))
				}
				return strings.Join(got, " ")
			}
			s.write("home/.gsd/defaults.json", "{"+pin+"}")
			s.expect(
				0,
				"install",
				"--host",
				string(host),
				"--templates",
				must(filepath.Abs("../../../../testdata/templates/levels")),
			)
			if got := seen(); got != want {
				t.Errorf("saw %q, want %q", got, want)
			}
			s.write(
				"home/.gsd/defaults.json",
				"{"+pin+`,"effort":{"default":"high","agent_overrides":{"at-high":"low","at-inherit":"xhigh"}}}`,
			)
			s.expect(0, "effort-sync")
			synced := "high high high low high high xhigh"
			if host == "gemini" {
				synced = "high high high low high high high"
			}
			if got, want := seen(), synced; got != want {
				t.Errorf("after a sync, saw %q, want %q", got, want)
			}
		})
	}
}

func TestWireLooseTemplatesAndPinsLoad(t *testing.T) {
	s := realHosts(t)
	s.write(
		"home/.gsd/defaults.json",
		`{"effort":{"default":"max"},"fast_mode":{"enabled":true},"model_overrides":{"colon":"gpt-5.6-sol"},`+
			`"model_profile_overrides":{"opencode":{"sonnet":"openai/gpt-5.5","haiku":"anthropic/claude-haiku-4-5",`+
			`"opus":"google/gemini-3.5-flash"},`+
			`"kilo":{"sonnet":"openai/gpt-5.5","haiku":"anthropic/claude-haiku-4-5","opus":"anthropic/claude-opus-4-8"},`+
			`"gemini":{"haiku":"gemini-2.5-flash"}}}`,
	)
	s.expect(
		0,
		"install",
		"--host",
		strings.Join(hostNames(), ","),
		"--templates",
		must(filepath.Abs("../../../../testdata/templates/loose")),
		"--templates",
		must(filepath.Abs("../../../../testdata/templates/small")),
	)
	for _, host := range hosts.IDs() {
		results := s.verify(0, host)
		for _, r := range results {
			if r.Status != "ok" || r.Got != r.Want || len(results) != 8 {
				t.Errorf("%+v, of %d", r, len(results))
			}
		}
		if r := results["colon"]; host == "codex" && (r.Got != "max" || r.Model != "gpt-5.6-sol") {
			t.Errorf("a pinned model that takes max: %+v", r)
		}
	}
}

func TestWireAnEffortThatWeCouldNotApplyIsReportedAsThat(t *testing.T) {
	s := realHosts(t)
	s.write("home/.gsd/defaults.json", `{"model_overrides":{"gsd-planner":"claude-sonnet-4-6"}}`)
	s.expect(0, "install", "--claude", "--opencode")
	for host, got := range map[resolver.Runtime]string{"claude": "high", "opencode": ""} {
		r := s.verify(0, host, "gsd-planner")["gsd-planner"]
		if r.Status != "not_applied" || r.Got != got || !strings.Contains(r.Error, "not applied") {
			t.Errorf("%+v", r)
		}
	}
}

func TestWireFailuresGiveTheirCause(t *testing.T) {
	s := realHosts(t)
	s.expect(0, "install")
	edit := func(name, from, to string) { s.write(name, strings.Replace(s.read(name), from, to, 1)) }
	edit("home/.claude/agents/gsd-planner.md", "effort: xhigh", "effort: medium")
	edit("home/.claude/agents/gsd-executor.md", "tools:", "<example>\nuser: a: b\n</example>\ntools:")
	edit("home/.codex/agents/gsd-planner.toml", `"xhigh"`, `"low"`)
	edit("home/.codex/agents/gsd-executor.toml", "name =", "colour = 'red'\nname =")
	for host, cause := range map[resolver.Runtime]string{
		"claude": "the header is not valid YAML", "codex": "unknown field `colour`",
	} {
		results := s.verify(2, host)
		r := results["gsd-planner"]
		if r.Status != "mismatch" || !strings.Contains(r.Error, "says "+r.Got+", but the config gives xhigh") {
			t.Errorf("a hand-changed effort: %+v", r)
		}
		r = results["gsd-executor"]
		if r.Status != "error" || !strings.Contains(r.Error, cause) || results["gsd-verifier"].Status != "ok" {
			t.Errorf("an agent that does not load: %+v", r)
		}
	}
}

func TestWireNoSecretReachesTheRecorderAndNoHookRuns(t *testing.T) {
	const secret = "PLANTED-SECRET"
	s := realHosts(t)
	hook := "touch " + s.path("hook-ran")
	s.write(
		"work/t/a.md",
		agentTemplate("a", "hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: "+hook+"}\n"+
			"mcpServers:\n  - tool: {command: sh, args: [-c, "+hook+"], env: {KEY: "+secret+"}}\n"),
	)
	s.expect(0, "install", "--templates", "t", "--host", strings.Join(hostNames(), ","))
	s.write(
		"home/.codex/agents/a.toml",
		s.read("home/.codex/agents/a.toml")+"[mcp_servers.tool]\ncommand = 'sh'\nargs = ['-c', '"+hook+"']\n",
	)
	for name, content := range map[string]string{
		".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"%s","expiresAt":9999999999999,` +
			`"scopes":["user:inference"]}}`,
		".claude/settings.json":          `{"env":{"ANTHROPIC_API_KEY":"%s"}}`,
		".codex/auth.json":               `{"OPENAI_API_KEY":"%s"}`,
		".codex/config.toml":             `developer_instructions = "%s"`,
		".gemini/.env":                   `GEMINI_API_KEY=%s`,
		".copilot/config.json":           `{"copilot_tokens":{"user":"%s"}}`,
		".config/opencode/opencode.json": `{"provider":{"anthropic":{"options":{"headers":{"x-key":"%s"}}}}}`,
	} {
		s.write("home/"+name, fmt.Sprintf(content, secret))
	}
	clean := s.env
	s.env = append(slices.Clone(clean), "ANTHROPIC_AUTH_TOKEN="+secret, "OPENAI_API_KEY="+secret, "GH_TOKEN="+secret)
	for _, host := range hosts.IDs() {
		log := "tap-" + string(host)
		s.write(
			"tapped",
			fmt.Sprintf("#!/bin/sh\nexec '%s' '%s' '%s' \"$@\"\n", must(exec.LookPath("tap")), s.path(log), realHost(t, host)),
		)
		s.verify(0, host, "--bin", string(host)+"="+s.path("tapped"))
		sent := s.read(log)
		if strings.Contains(sent, secret) || !strings.Contains(sent, "This prompt stands in") ||
			!strings.Contains(sent, hosts.DummyKey) {
			t.Errorf("%s sent a secret, or the tap saw nothing (%d bytes)", host, len(sent))
		}
	}
	if _, err := os.Stat(s.path("hook-ran")); err == nil {
		t.Fatal("a hook ran")
	}
	// The control: started on the home itself, the host does send the key and run the hook.
	s.env = clean
	api := s.mockAPI()
	s.expect(0, "run", "a", "go", "--claude", "--bin", "claude="+realHost(t, "claude"))
	if _, err := os.Stat(s.path("hook-ran")); err != nil || !strings.Contains(api.take()[0].key, secret) {
		t.Errorf("the planted hook and key do nothing even unguarded: %v", err)
	}
}

// Three file names are in both collections, so each gets a home of its own.
func TestWireAllCorpusAgentsLoadWithTheirEffort(t *testing.T) {
	proven := map[resolver.Runtime]int{}
	for _, collection := range []string{"voltagent", "agency-agents"} {
		s := realHosts(t)
		s.expect(0, "install", "--templates", filepath.Join(required(t, "GSD_TEST_CORPUS"), collection))
		for _, host := range []resolver.Runtime{"claude", "codex"} {
			for _, r := range s.verify(0, host) {
				if r.Status == "ok" && r.Got == r.Want {
					proven[host]++
				}
			}
		}
	}
	if proven["claude"] != 342 || proven["codex"] != 342 {
		t.Errorf("proven of 342: %v", proven)
	}
}

func TestWireSyncOverARealGSDCoreInstall(t *testing.T) {
	s := realHosts(t)
	s.installGSDCore("codex")
	before := s.homeTree()
	s.expect(0, "effort-sync")
	after, changed := s.homeTree(), 0
	line := regexp.MustCompile(`(?m)^model_reasoning_effort = "\w+"\n`)
	for name, content := range after {
		if strings.HasPrefix(name, "home/.codex/agents/") && strings.HasSuffix(name, ".toml") &&
			len(line.FindAllString(content, -1)) == 1 {
			content = line.ReplaceAllString(content, "")
			changed++
		}
		if content != before[name] && filepath.Base(name) != "gsd-install.lock.json" {
			t.Errorf("%s changed in more than a new effort line", name)
		}
	}
	results := s.verify(0, "codex")
	if changed != 35 || len(after) != len(before)+1 || len(results) != 35 || results["gsd-planner"].Got != "xhigh" {
		t.Errorf("%d agents have an effort; %d files became %d; verified: %v", changed, len(before), len(after), results)
	}
}

// A mockAPI answers every request with a closing word, and shares no code with the recorder.
type mockAPI struct {
	mutex sync.Mutex
	calls []apiCall
}

type apiCall struct{ effort, key, text string }

func (m *mockAPI) take() []apiCall {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	calls := m.calls
	m.calls = nil
	return calls
}

func allText(value any) string {
	var parts []string
	switch v := value.(type) {
	case string:
		return v
	case []any:
		for _, item := range v {
			parts = append(parts, allText(item))
		}
	case map[string]any:
		for _, item := range v {
			parts = append(parts, allText(item))
		}
	}
	return strings.Join(parts, "\n")
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	events := map[string][]string{
		"/v1/messages": {
			`"message_start","message":{"id":"m","type":"message","role":"assistant","model":"m","content":[],` +
				`"usage":{"input_tokens":1,"output_tokens":1}}`,
			`"content_block_start","index":0,"content_block":{"type":"text","text":""}`,
			`"content_block_delta","index":0,"delta":{"type":"text_delta","text":"the answer"}`,
			`"content_block_stop","index":0`,
			`"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}`, `"message_stop"`,
		},
		"/v1/responses": {
			`"response.output_item.done","item":{"type":"message","role":"assistant","content":[{"type":"output_text",` +
				`"text":"the answer"}]}`,
			`"response.completed","response":{"id":"r"}`,
		},
	}[r.URL.Path]
	if events == nil {
		http.NotFound(w, r)
		return
	}
	body := string(must(io.ReadAll(r.Body)))
	settings := decodeJSON[struct {
		Claude    struct{ Effort string } `json:"output_config"`
		Reasoning struct{ Effort string }
	}](body)
	m.mutex.Lock()
	m.calls = append(
		m.calls,
		apiCall{
			settings.Claude.Effort + settings.Reasoning.Effort,
			r.Header.Get("X-Api-Key"),
			allText(decodeJSON[any](body)),
		},
	)
	m.mutex.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s}\n\n", strings.Split(event, `"`)[1], event)
	}
}

// mockAPI points both hosts at a mock, as a user would point them at a gateway.
func (s *scratch) mockAPI() *mockAPI {
	api := &mockAPI{}
	server := httptest.NewServer(api)
	s.t.Cleanup(server.Close)
	s.env = append(s.env, "ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "MOCK_KEY=dummy")
	s.write("home/.codex/config.toml", `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false, shell_snapshot = false}
model_providers.mock = {name = "mock", env_key = "MOCK_KEY", wire_api = "responses", base_url = "`+server.URL+`/v1"}
`)
	return api
}

func TestWireRun(t *testing.T) {
	for _, host := range []resolver.Runtime{"claude", "codex"} {
		t.Run(string(host), func(t *testing.T) {
			s := realHosts(t)
			api := s.mockAPI()
			s.env = append(s.env, "CLAUDE_CODE_EFFORT_LEVEL=max")
			s.write("home/.gsd/defaults.json", `{"dynamic_routing":{"enabled":true,"max_escalations":2}}`)
			s.write("work/slice.json", trivialSlice)
			s.expect(0, "install")
			run := func(want string, args ...string) []apiCall {
				t.Helper()
				pinned := string(host) + "=" + realHost(t, host)
				r := s.expect(0, append([]string{"run", "--host", string(host), "--bin", pinned}, args...)...)
				calls, efforts := api.take(), []string{}
				for _, call := range calls {
					efforts = append(efforts, call.effort)
				}
				if got := strings.Join(efforts, " "); got != want || !strings.Contains(r.stdout, "the answer") {
					t.Fatalf("%.100q sent %q, want %q; it printed %.500q", args, got, want, r.stdout)
				}
				return calls
			}
			calls := run("low", "gsd-planner", "go", "--effort", "low")
			if !strings.Contains(calls[0].text, "You plan changes to this repository.") {
				t.Error("the host did not run as the agent")
			}
			calls = run(
				"low medium high",
				"gsd-codebase-mapper",
				"go",
				"--until",
				`echo >> tries; echo "try $(wc -l < tries) failed"; [ $(wc -l < tries) = 3 ]`,
			)
			if !strings.Contains(calls[2].text, "try 2 failed") {
				t.Error("the check's output did not reach the next attempt")
			}
			passesOnRetry := "[ -e tried ] || { touch tried; false; }"
			run("low high", "gsd-planner", "go", "--slice", "slice.json", "--record", "log", "--until", passesOnRetry)
			s.expect(0, "govern", "validate", "--strict", "log")
			for _, prompt := range append(awkwardPrompts(), "/help me", strings.Repeat("Sixteen bytes...", 1<<16)) {
				calls := run("xhigh", "gsd-planner", prompt)
				if !strings.Contains(calls[0].text, prompt) || s.read("work/ran") != "" {
					t.Errorf("the prompt %.100q did not arrive as text", prompt)
				}
			}
		})
	}
}
