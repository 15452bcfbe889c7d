//go:build external && unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"gsd-install/resolver"
)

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

func (s *scratch) mockAPI() *mockAPI {
	api := &mockAPI{}
	server := httptest.NewServer(api)
	s.t.Cleanup(server.Close)
	s.pointHostsAt(server.URL)
	return api
}

// pointHostsAt points both hosts at a mock, as a user would point them at a gateway.
func (s *scratch) pointHostsAt(url string) {
	s.env = append(s.env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "MOCK_KEY=dummy")
	s.write("home/.codex/config.toml", `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false, shell_snapshot = false}
model_providers.mock = {name = "mock", env_key = "MOCK_KEY", wire_api = "responses", base_url = "`+url+`/v1"}
`)
}

func TestWireRun(t *testing.T) {
	t.Parallel()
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
