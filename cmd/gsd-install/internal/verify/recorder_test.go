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
	"gsd-install/hosts/host"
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

func checkFindings(t *testing.T, r *recorder, session string, want ...sighting) {
	t.Helper()
	got, sessions := r.findings()
	sessionEffort := sessions.effort
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(sighting{})); diff != "" || sessionEffort != session {
		t.Errorf("session effort %q; (-want +got)\n%s", sessionEffort, diff)
	}
	select {
	case <-r.settled:
	default:
		t.Error("the recorder is still waiting")
	}
}

func TestRequestsAreToldApartByTheirMarksInAnyOrder(t *testing.T) {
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
	if title := call(r.sessionMark(), "low", "]"); strings.Contains(title, "tool_use") {
		t.Errorf("a request without the spawn tool was answered with a spawn: %s", title)
	}
	spawns := call(r.sessionMark(), "medium", `],"tools":[{"name":"Agent"}]`)
	if strings.Count(spawns, `"name":"Agent"`) != 12 {
		t.Errorf("the session was answered with %s", spawns)
	}
	call(r.agentMark(1)+r.agentMark(2), "a summary of two", "]")
	want := []sighting{{agent: agents[0], refusal: "Agent type not found"}}
	for i := 11; i > 0; i-- {
		call(r.agentMark(i), fmt.Sprint("level ", i), "]")
		call(r.agentMark(i), "a later request", "]")
		want = append(want, sighting{agent: agents[12-i], seen: true, effort: fmt.Sprint("level ", 12-i), model: "m"})
	}
	call(
		r.sessionMark()+r.agentMark(0),
		"medium",
		`,{"content":[{"tool_use_id":"toolu_verify_0","content":[{"text":"Agent type not found"}]}]}]`,
	)
	checkFindings(t, r, "medium", want...)
}

func TestAnAsynchronousSessionIsHeldUntilItsAgentsHaveCalled(t *testing.T) {
	r, post := start(t, "codex", "slow", "dropped")
	session := func(input string) string {
		return post(
			"/v1/responses",
			fmt.Sprintf(`{"reasoning":{"effort":"low"},"instructions":%q,"input":[%s]}`, r.sessionMark(), input),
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
		found, _ := r.findings()
		sawSlow <- found[0].seen
	}()
	<-refused
	post("/v1/responses", fmt.Sprintf(`{"model":"m","reasoning":{"effort":"xhigh"},"instructions":%q}`, r.agentMark(0)))
	if !<-sawSlow {
		t.Error("the session was let go before its agent had called")
	}
	checkFindings(
		t,
		r,
		"low",
		sighting{agent: "slow", seen: true, effort: "xhigh", model: "m"},
		sighting{agent: "dropped", refusal: "unknown"},
	)
}

func TestOtherProvidersWaysOfSendingALevel(t *testing.T) {
	r, post := start(t, "opencode", "level", "budget")
	post(
		"/v1/models/gemini:streamGenerateContent?alt=sse",
		fmt.Sprintf(`{"x":%q,"generationConfig":{"thinkingConfig":{"thinkingLevel":"low"}}}`, r.agentMark(0)),
	)
	post("/v1/messages", fmt.Sprintf(`{"x":%q,"model":"m","thinking":{"budget_tokens":31999}}`, r.agentMark(1)))
	checkFindings(
		t,
		r,
		"",
		sighting{agent: "level", seen: true, effort: "low", model: "gemini"},
		sighting{agent: "budget", seen: true, effort: "max", model: "m"},
	)
	other, broken := post("/v1/other", "{}"), post("/v1/messages", "{")
	if !strings.HasPrefix(other, "404") || !strings.HasPrefix(broken, "400") {
		t.Errorf("got %q and %q", other, broken)
	}
}

func TestTheSessionsEffortCanNeverPassForTheAgents(t *testing.T) {
	job := Job{Host: hosts.ForRuntime("codex")}
	for _, want := range resolver.Efforts() {
		for _, inFile := range resolver.Levels() {
			session := job.sessionEffort(Expectation{Want: host.Fit{Level: want}, File: host.File{Effort: string(inFile)}})
			if session == want || session == inFile || session.Rank() < 0 {
				t.Errorf("wanting %s of a file that says %s, the session runs at %s", want, inFile, session)
			}
		}
	}
}

func TestJudge(t *testing.T) {
	high := host.Fit{Level: resolver.High, Written: resolver.High}
	inherit, lost := host.Fit{Level: resolver.Inherit}, host.Fit{Level: resolver.High, Loss: "no model"}
	for _, c := range []struct {
		want        host.Fit
		inFile, got string
		status      Status
	}{
		{high, "high", "high", Proven},
		{high, "high", "medium", Mismatch},
		{high, "low", "low", Mismatch},
		{high, "high", "", Mismatch},
		{inherit, "", "medium", Proven},
		{inherit, "", "", Proven},
		{inherit, "", "max", Mismatch},
		{inherit, "low", "low", Mismatch},
		{lost, "", "", NotApplied}, {lost, "", "high", NotApplied}, {lost, "high", "low", Mismatch},
	} {
		status, cause := judge(
			Expectation{Want: c.want, File: host.File{Effort: c.inFile}},
			sighting{seen: true, effort: c.got},
			sighting{effort: "medium"},
		)
		if status != c.status || (cause == "") != (status == Proven) {
			t.Errorf("%+v: got %s (%s)", c, status, cause)
		}
	}
}
