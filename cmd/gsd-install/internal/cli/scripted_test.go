//go:build external && unix

package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A scriptedModel answers each request as its script says.
type scriptedModel struct {
	url string
	// repeatsID gives every reply one id, as some gateways do.
	repeatsID bool
	// quota is as in a play.
	quota *host.Window
	// script may change the request's tokens, and returns the reply's tool calls.
	script func(request *served) []host.ToolCall

	mutex    sync.Mutex
	requests []served
}

func (s *scratch) scriptedModel(script func(*served) []host.ToolCall) *scriptedModel {
	model := &scriptedModel{script: script}
	server := httptest.NewServer(model)
	s.t.Cleanup(server.Close)
	model.url = server.URL
	return model
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if m.quota != nil {
		setQuotaHeaders(w.Header(), *m.quota)
	}
	serve(w, r, func(body, model string) (string, served, []host.ToolCall) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		request := readRequest(body, model)
		request.Tokens = logs.Tokens{Input: 1000, Output: 100}
		calls := m.script(&request)
		m.requests = append(m.requests, request)
		if m.repeatsID {
			return "same", request, calls
		}
		return rand.Text(), request, calls
	})
}

// first returns the first request that holds the words.
func (m *scriptedModel) first(words string) served {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, request := range m.requests {
		if strings.Contains(request.body, words) && len(request.tools) > 0 {
			return request
		}
	}
	return served{effort: "never spawned"}
}

// callsOnce is a script that answers the first request that offers the tool with a call of it.
func callsOnce(tool, arguments string) func(*served) []host.ToolCall {
	return func(request *served) []host.ToolCall {
		if arguments == "" || !slices.Contains(request.tools, tool) {
			return nil
		}
		call := host.ToolCall{Name: tool, Arguments: json.RawMessage(arguments)}
		arguments = ""
		return []host.ToolCall{call}
	}
}

// converse sends the prompts to one process of Claude Code, each once the turn before it has ended. It returns each
// turn's result.
func (s *scratch) converse(
	model *scriptedModel,
	dir string,
	flags []string,
	prompts ...string,
) (results []gjson.Result) {
	s.t.Helper()
	_, env := hosts.ForRuntime("claude").Probe.Command(host.ProbeRun{URL: model.url, Effort: resolver.Inherit})
	args := strings.Fields("-p --input-format stream-json --output-format stream-json --verbose --permission-mode auto")
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, realHost(s.t, "claude"), append(args, flags...)...)
	cmd.Dir, cmd.Env = s.path(dir), slices.Concat(s.env, env, []string{"TMPDIR=" + s.t.TempDir()})
	if model.quota != nil {
		cmd.Env = append(cmd.Env, "ANTHROPIC_API_KEY=")
	}
	input, lines := must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))
	lines.Buffer(nil, 1<<24)
	must(0, cmd.Start())
	for _, prompt := range prompts {
		must(fmt.Fprintf(input, `{"type":"user","message":{"role":"user","content":%s}}`+"\n", text.JSON(prompt)))
		for lines.Scan() && gjson.Get(lines.Text(), "type").Str != "result" {
			continue
		}
		results = append(results, gjson.Parse(lines.Text()))
	}
	must(0, input.Close())
	for lines.Scan() {
		if line := gjson.Parse(lines.Text()); line.Get("type").Str == "result" {
			results = append(results, line) // an agent in the background has had a turn of its own
		}
	}
	if err := cmd.Wait(); err != nil {
		s.t.Fatalf("%v: %.600s", err, results[len(results)-1].Raw)
	}
	return results
}
