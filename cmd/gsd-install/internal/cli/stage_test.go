//go:build external && unix

package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/hosts"
	"gsd-install/hosts/usage"
	"gsd-install/resolver"
)

// A play has a real host, in the scratch's own home and with all its settings, spawn a chain of agents.
// Its mock shares nothing with verify's recorder but the form of the spawning call.
type play struct {
	host  string
	chain []string
	// task starts the last agent's task, and callerEffort is the effort in the call that spawns it.
	task, callerEffort string
	cwd                string
	// args replace the host's usual first arguments.
	args []string

	mutex    sync.Mutex
	mark     string
	requests []served
	// side counts the requests of no agent of the chain, such as a classifier's.
	side     int
	spawned  map[int]bool
	finished chan struct{}
}

// served is one request, and the tokens that its reply was given.
type served struct {
	depth         int // 0 is the session
	effort, model string
	tools         []string
	body          string
	usage.Tokens
}

func (p *play) at(depth int) served {
	if i := slices.IndexFunc(p.requests, func(r served) bool { return r.depth == depth }); i >= 0 {
		return p.requests[i]
	}
	return served{effort: "never spawned"}
}

func (p *play) last() served { return p.at(len(p.chain)) }

func (s *scratch) perform(p *play) *play {
	s.t.Helper()
	p.mark = "mark" + strconv.FormatInt(time.Now().UnixNano(), 36) + "-"
	p.spawned, p.finished = map[int]bool{}, make(chan struct{})
	server := httptest.NewServer(p)
	defer server.Close()
	host := hosts.ForRuntime(resolver.Runtime(p.host))
	args, env := host.Probe.Command(
		hosts.ProbeRun{URL: server.URL, Prompt: p.mark + "0", Effort: resolver.Medium, Agents: 4, Live: true},
	)
	args = slices.DeleteFunc(
		args,
		func(arg string) bool { return arg == "--no-session-persistence" || arg == "--ephemeral" },
	)
	env = slices.DeleteFunc(env, func(pair string) bool { return strings.Contains(pair, "PROJECT_CONFIG") })
	switch p.host {
	case "claude":
		args = slices.Concat(args, []string{"--permission-mode", "auto"}, p.args)
	case "codex":
		args = slices.Concat(args[:len(args)-1], p.args, args[len(args)-1:])
	}
	ctx, cancel := context.WithTimeout(s.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, realHost(s.t, host.ID), args...)
	cmd.Dir, cmd.Env = s.path("work/"+p.cwd), slices.Concat(s.env, env, []string{"TMPDIR=" + s.t.TempDir()})
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if len(p.requests) == 0 {
		s.t.Fatalf("%s sent nothing: %v\n%.2000s", p.host, err, output)
	}
	if !p.spawned[len(p.chain)] {
		results := gjson.Get(p.requests[len(p.requests)-1].body, `messages.#.content.#(type=="tool_result").content`)
		s.t.Logf("%s did not spawn %s: %v\n%.300s\n%.600s", p.host, p.chain, err, output, results.Raw)
	}
	return p
}

func (p *play) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isAnthropic := strings.HasSuffix(r.URL.Path, "/messages")
	body := string(must(io.ReadAll(r.Body)))
	if !isAnthropic && !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	request, call, waits := p.note(body)
	if waits {
		select { // a spawn may be asynchronous
		case <-p.finished:
		case <-time.After(10 * time.Second):
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	id := fmt.Sprint(p.mark, request.Input, request.depth)
	events := openAIEvents(id, request, call)
	if isAnthropic {
		events = anthropicEvents(id, request, call)
	}
	for _, event := range events {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s}\n\n", strings.Split(event, `"`)[1], event)
	}
}

func (p *play) note(body string) (request served, call *hosts.ToolCall, waits bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	n := int64(len(p.requests)+p.side+1) + time.Now().UnixMilli()%1000*10
	request = served{depth: -1, body: body, model: gjson.Get(body, "model").Str}
	request.Tokens = usage.Tokens{Input: 1000 + n, CacheRead: 200 + n, Output: 50 + n}
	for _, path := range []string{"reasoning.effort", "output_config.effort", "messages.#.output_config.effort"} {
		for _, level := range gjson.Get(body, path).Array() {
			request.effort = level.Str
		}
	}
	for _, name := range gjson.Get(body, "[tools.#.name,input.#.tools.#.name]|@flatten:{\"deep\":true}").Array() {
		request.tools = append(request.tools, name.Str)
	}
	request.depth = p.depthOf(body)
	if request.depth < 0 || len(request.tools) == 0 {
		p.side++
		return request, nil, false
	}
	p.requests = append(p.requests, request)
	isFirst := !p.spawned[request.depth]
	p.spawned[request.depth] = true
	switch {
	case request.depth == len(p.chain) && isFirst:
		close(p.finished)
	case request.depth < len(p.chain) && isFirst:
		return request, p.spawnCall(request), false
	}
	return request, nil, request.depth < len(p.chain)
}

func (p *play) spawnCall(request served) *hosts.ToolCall {
	task := fmt.Sprint(p.task, p.mark, request.depth+1)
	spawn := hosts.SpawnRequest{Agent: p.chain[request.depth], ID: "step_" + p.mark[4:len(p.mark)-1], Prompt: task}
	call, _ := hosts.ForRuntime(resolver.Runtime(p.host)).Probe.Spawn(spawn, request.tools)
	if p.callerEffort != "" {
		arguments, name := decodeJSON[map[string]any](string(call.Arguments)), "reasoning_effort"
		if p.host == "claude" {
			name = "effort"
		}
		arguments[name] = p.callerEffort
		call.Arguments = must(json.Marshal(arguments))
	}
	return &call
}

// anthropicEvents always has a block of text, so that a reply with a call has two.
func anthropicEvents(id string, request served, call *hosts.ToolCall) []string {
	events := []string{
		fmt.Sprintf(`"message_start","message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],`+
			`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":1}}`,
			id, request.model, request.Input, request.CacheRead),
		`"content_block_start","index":0,"content_block":{"type":"text","text":""}`,
		`"content_block_delta","index":0,"delta":{"type":"text_delta","text":"done"}`,
		`"content_block_stop","index":0`,
	}
	stop, verdicts, callID := "end_turn", "", "toolu_"+strings.NewReplacer(" ", "", "-", "").Replace(id)
	if call != nil {
		stop, verdicts = "tool_use", fmt.Sprintf(`%q:{"type":"evaluated","outcome":"not_flagged"}`, callID)
		events = append(
			events,
			fmt.Sprintf(
				`"content_block_start","index":1,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}`,
				callID,
				call.Name,
			),
			fmt.Sprintf(`"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":%q}`, call.Arguments),
			`"content_block_stop","index":1`,
		)
	}
	// In auto mode the API reviews each tool call.
	review := `"safeguard_results":[{"type":"dangerous_tool_use","status":{"type":"available",` +
		`"tool_uses":{` + verdicts + `}}}]`
	return append(
		events,
		fmt.Sprintf(
			`"message_delta","delta":{"stop_reason":%q,%s},"usage":{"output_tokens":%d}`,
			stop,
			review,
			request.Output,
		),
		`"message_stop"`,
	)
}

func openAIEvents(id string, request served, call *hosts.ToolCall) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if call != nil {
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"namespace":%q,"name":%q,"arguments":%q}`,
			"call_"+strings.ReplaceAll(id, " ", ""), call.Namespace, call.Name, call.Arguments)
	}
	input := request.Input + request.CacheRead
	return []string{
		`"response.output_item.done","item":` + item,
		fmt.Sprintf(
			`"response.completed","response":{"id":%q,"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},`+
				`"output_tokens":%d,"total_tokens":%d}}`,
			id,
			input,
			request.CacheRead,
			request.Output,
			input+request.Output,
		),
	}
}

// hostCommand runs one of a real host's own commands.
func (s *scratch) hostCommand(host resolver.Runtime, args ...string) {
	s.t.Helper()
	cmd := exec.Command(realHost(s.t, host), args...)
	cmd.Dir, cmd.Env = s.path("work"), append(slices.Clone(s.env), "COPILOT_OFFLINE=true", "TMPDIR="+s.t.TempDir())
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", host, args, err, output)
	}
}

func (s *scratch) installGSDCore(host string) {
	s.t.Helper()
	installer := exec.Command(realHost(s.t, "node"), realHost(s.t, "gsd-core"), "--"+host, "--global")
	installer.Dir, installer.Env = s.path("work"), s.env
	if output, err := installer.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
}

// installPlugin has the host itself install the plugin kit, with the agents scout and deep/digger.
func (s *scratch) installPlugin(host resolver.Runtime) {
	s.write(
		"market/.claude-plugin/marketplace.json",
		`{"name":"m","owner":{"name":"o"},"plugins":[{"name":"kit","source":"./kit"}]}`,
	)
	s.write("market/kit/.claude-plugin/plugin.json", `{"name":"kit","version":"1.0.0"}`)
	s.write("market/kit/agents/scout.md", agentTemplate("scout", ""))
	s.write("market/kit/agents/deep/file.md", agentTemplate("digger", ""))
	switch host {
	case "claude":
		s.hostCommand(host, "plugin", "marketplace", "add", s.path("market"))
		s.hostCommand(host, "plugin", "install", "kit@m")
	case "codex":
		s.hostCommand(host, "plugin", "marketplace", "add", s.path("market"))
		s.hostCommand(host, "plugin", "add", "kit@m")
	case "copilot":
		s.hostCommand(host, "plugin", "install", s.path("market/kit"))
	}
}

// depthOf gives the place in the chain of the agent that sent a request, or -1. It is the highest mark before the
// agent's first reply: Claude Code quotes the session's prompt to a subagent, and a parent's calls hold later marks.
func (p *play) depthOf(body string) int {
	depth, mark := -1, regexp.MustCompile(p.mark+`(\d)`)
	for _, item := range gjson.Get(body, "[messages,input]|@flatten").Array() {
		isOwnTurn := item.Get("role").Str == "assistant" || item.Get("type").Str == "function_call"
		if isOwnTurn && depth >= 0 {
			break
		}
		for _, found := range mark.FindAllStringSubmatch(item.Raw, -1) {
			depth = max(depth, must(strconv.Atoi(found[1])))
		}
	}
	return depth
}
