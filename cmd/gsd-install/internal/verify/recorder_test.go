package verify

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

func start(t *testing.T, h resolver.Runtime, agents ...string) (*recorder, func(path, body string) string) {
	t.Helper()
	r := newRecorder(hosts.ForRuntime(h).Probe, agents, func() {})
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	return r, func(path, body string) string {
		response, err := http.Post(server.URL+path, "application/json", strings.NewReader(body))
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		reply, _ := io.ReadAll(response.Body)
		for line := range strings.Lines(string(reply)) {
			if data, ok := strings.CutPrefix(line, "data: "); ok && !json.Valid([]byte(data)) {
				t.Errorf("the event %s is not JSON", data)
			}
		}
		return fmt.Sprint(response.StatusCode, " ", string(reply))
	}
}

func checkObserved(t *testing.T, r *recorder, session string, want ...observation) {
	t.Helper()
	got, gotSession := r.observed()
	sessionEffort := gotSession.effort
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(observation{})); diff != "" || sessionEffort != session {
		t.Errorf("session effort %q; (-want +got)\n%s", sessionEffort, diff)
	}
	select {
	case <-r.done:
	default:
		t.Error("the recorder is still waiting")
	}
}

func TestRequestsAreToldApartByTheirMarkersInAnyOrder(t *testing.T) {
	agents := make([]string, 12)
	for i := range agents {
		agents[i] = fmt.Sprintf(`agent "%d"`, i)
	}
	r, post := start(t, "claude", agents...)
	call := func(text, effort, extra string) string {
		return post(
			"/v1/messages?beta=true",
			fmt.Sprintf(`{"model":"m","output_config":{"effort":%q},"messages":[{"content":%q}%s}`, effort, text, extra),
		)
	}
	if title := call(r.sessionMarker(), "low", "]"); strings.Contains(title, "tool_use") {
		t.Errorf("a request without the spawn tool was answered with a spawn: %s", title)
	}
	spawns := call(r.sessionMarker(), "medium", `],"tools":[{"name":"Agent"}]`)
	if strings.Count(spawns, `"name":"Agent"`) != 12 {
		t.Errorf("the session was answered with %s", spawns)
	}
	call(r.agentMarker(1)+r.agentMarker(2), "a summary of two", "]")
	want := []observation{{agent: agents[0], refusal: "Agent type not found"}}
	for i := 11; i > 0; i-- {
		call(r.agentMarker(i), fmt.Sprint("level ", i), "]")
		call(r.agentMarker(i), "a later request", "]")
		want = append(
			want,
			observation{agent: agents[12-i], hasRequest: true, effort: fmt.Sprint("level ", 12-i), model: "m"},
		)
	}
	call(
		r.sessionMarker()+r.agentMarker(0),
		"medium",
		`,{"content":[{"tool_use_id":"toolu_verify_0","content":[{"text":"Agent type not found"}]}]}]`,
	)
	checkObserved(t, r, "medium", want...)
}

func TestAnAsynchronousSessionIsHeldUntilItsAgentsHaveCalled(t *testing.T) {
	r, post := start(t, "codex", "slow", "dropped")
	session := func(input string) string {
		return post(
			"/v1/responses",
			fmt.Sprintf(`{"reasoning":{"effort":"low"},"instructions":%q,"input":[%s]}`, r.sessionMarker(), input),
		)
	}
	spawns := session(`{"tools":[{"name":"collaboration"}]}`)
	if strings.Count(spawns, `"namespace":"collaboration"`) != 2 {
		t.Errorf("the session was answered with %s", spawns)
	}
	refused, sawSlow := make(chan struct{}, 2), make(chan bool)
	r.progress = func() { refused <- struct{}{} }
	go func() {
		session(
			`{"type":"function_call_output","call_id":"toolu_verify_0","output":"{}"},{"type":"function_call_output",` +
				`"call_id":"toolu_verify_1","output":"unknown"}`,
		)
		found, _ := r.observed()
		sawSlow <- found[0].hasRequest
	}()
	<-refused
	post("/v1/responses", fmt.Sprintf(`{"model":"m","reasoning":{"effort":"xhigh"},"instructions":%q}`, r.agentMarker(0)))
	if !<-sawSlow {
		t.Error("the session was let go before its agent had called")
	}
	checkObserved(
		t,
		r,
		"low",
		observation{agent: "slow", hasRequest: true, effort: "xhigh", model: "m"},
		observation{agent: "dropped", refusal: "unknown"},
	)
}

func TestThinkingLevelsAndBudgetsAreRead(t *testing.T) {
	r, post := start(t, "opencode", "level", "budget")
	post(
		"/v1/models/gemini:streamGenerateContent?alt=sse",
		fmt.Sprintf(`{"x":%q,"generationConfig":{"thinkingConfig":{"thinkingLevel":"low"}}}`, r.agentMarker(0)),
	)
	post("/v1/messages", fmt.Sprintf(`{"x":%q,"model":"m","thinking":{"budget_tokens":31999}}`, r.agentMarker(1)))
	checkObserved(
		t,
		r,
		"",
		observation{agent: "level", hasRequest: true, effort: "low", model: "gemini"},
		observation{agent: "budget", hasRequest: true, effort: "max", model: "m"},
	)
	other, broken := post("/v1/other", "{}"), post("/v1/messages", "{")
	if !strings.HasPrefix(other, "404") || !strings.HasPrefix(broken, "400") {
		t.Errorf("got %q and %q", other, broken)
	}
}
