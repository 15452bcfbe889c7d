//go:build external && unix

package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gsd-install/cmd/gsd-install/internal/verify"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// This file is the model's side of a play.

func (p *play) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.quota != nil {
		setQuotaHeaders(w.Header(), *p.quota)
	}
	serve(w, r, func(body, model string) (string, served, []host.ToolCall) {
		request, calls, waits := p.note(body, model)
		if waits {
			select { // a spawn may be asynchronous
			case <-p.finished:
			case <-time.After(10 * time.Second):
			}
		}
		return fmt.Sprint(p.mark, request.Input, "-", request.depth), request, calls
	})
}

// serve answers a request in the protocol that its path names.
func serve(w http.ResponseWriter, r *http.Request, answer func(body, model string) (string, served, []host.ToolCall)) {
	body := string(must(io.ReadAll(r.Body)))
	model, method := "", path.Base(r.URL.Path)
	if parts := regexp.MustCompile(`/models?/(.+)[:/]([^:/]+)$`).FindStringSubmatch(r.URL.Path); parts != nil {
		model, method = parts[1], parts[2]
	}
	if method == "invoke" || method == "rawPredict" { // the host asks whether the model exists
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"type":"message","role":"assistant","content":[],"usage":{}}`)
		return
	}
	const onBedrock = "invoke-with-response-stream"
	encode := map[string]func(string, served, []host.ToolCall) []string{
		"messages": anthropicEvents, "streamRawPredict": anthropicEvents, onBedrock: anthropicEvents,
		"responses": openAIEvents, "completions": chatEvents, "streamGenerateContent": googleEvents,
	}[method]
	if encode == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	if method == onBedrock {
		w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	}
	for _, event := range encode(answer(body, cmp.Or(gjson.Get(body, "model").Str, model))) {
		switch {
		case method == onBedrock:
			_, _ = w.Write(verify.BedrockFrame([]byte(`{"type":` + event + `}`)))
		case strings.HasPrefix(event, "{"):
			_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
		default:
			_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s}\n\n", strings.Split(event, `"`)[1], event)
		}
	}
}

func chatEvents(id string, request served, _ []host.ToolCall) []string {
	return []string{fmt.Sprintf(`{"id":%q,"choices":[{"index":0,"delta":{"role":"assistant","content":"done"},`+
		`"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`,
		id, request.Input, request.Output, request.Input+request.Output)}
}

func readRequest(body, model string) served {
	request := served{body: body, model: model}
	for _, path := range []string{
		"reasoning.effort", "reasoning_effort", "output_config.effort", "messages.#.output_config.effort",
	} {
		for _, level := range gjson.Get(body, path).Array() {
			request.effort = level.Str
		}
	}
	request.effort = cmp.Or(
		strings.ToLower(gjson.Get(body, "generationConfig.thinkingConfig.thinkingLevel").Str),
		request.effort,
	)
	const tools = `[tools.#.name,tools.#.function.name,input.#.tools.#.name,` +
		`tools.#.functionDeclarations.#.name]|@flatten:{"deep":true}`
	for _, name := range gjson.Get(body, tools).Array() {
		request.tools = append(request.tools, name.Str)
	}
	return request
}

func (p *play) note(body, model string) (request served, calls []host.ToolCall, waits bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	n := int64(len(p.requests)+p.side+1) + time.Now().UnixMilli()%1000*10
	request = readRequest(body, model)
	request.Tokens = logs.Tokens{Input: 1000 + n, CacheRead: 200 + n, Output: 50 + n}
	request.depth = p.depthOf(body)
	if request.depth < 0 || len(request.tools) == 0 {
		p.side++
		return request, nil, false
	}
	p.requests = append(p.requests, request)
	isFirst := !p.spawned[request.depth]
	p.spawned[request.depth] = true
	if p.isFan {
		return request, p.fanOut(request, isFirst), request.depth == 0 && !isFirst
	}
	switch {
	case request.depth == len(p.chain) && isFirst:
		close(p.finished)
	case request.depth < len(p.chain) && isFirst:
		return request, []host.ToolCall{p.spawnCall(request.depth, request.tools)}, false
	}
	return request, nil, request.depth < len(p.chain)
}

// fanOut ends the play once every agent that the host has started has called.
func (p *play) fanOut(request served, isFirst bool) (calls []host.ToolCall) {
	switch {
	case request.depth == 0 && isFirst:
		for i := range p.chain {
			calls = append(calls, p.spawnCall(i, request.tools))
		}
	case request.depth == 0:
		p.started = new(0)
		for _, output := range gjson.Get(request.body, `input.#(type=="function_call_output")#.output`).Array() {
			if p.host == "codex" && strings.HasPrefix(output.Str, "{") {
				*p.started++
			}
		}
	}
	if p.started != nil && len(p.spawned) > *p.started {
		p.finish.Do(func() { close(p.finished) })
	}
	return calls
}

func (r served) quotedAnswer() string { return strconv.Quote(cmp.Or(r.answer, "done")) }

// anthropicEvents always has a block of text, so that a reply with a call has two.
func anthropicEvents(id string, request served, calls []host.ToolCall) []string {
	events := []string{
		fmt.Sprintf(`"message_start","message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],`+
			`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":0}}`,
			id, request.model, request.Input, request.CacheRead, request.CacheWrite),
		`"content_block_start","index":0,"content_block":{"type":"text","text":""}`,
		`"content_block_delta","index":0,"delta":{"type":"text_delta","text":` + request.quotedAnswer() + `}`,
		`"content_block_stop","index":0`,
	}
	stop, verdicts := "end_turn", []string{}
	for i, call := range calls {
		callID := fmt.Sprint("toolu_", strings.ReplaceAll(id, "-", ""), i)
		stop, verdicts = "tool_use", append(verdicts, fmt.Sprintf(`%q:{"type":"evaluated","outcome":"not_flagged"}`, callID))
		events = append(
			events,
			fmt.Sprintf(
				`"content_block_start","index":%d,"content_block":{"type":"tool_use","id":%q,"name":%q,"input":{}}`,
				i+1,
				callID,
				call.Name,
			),
			fmt.Sprintf(
				`"content_block_delta","index":%d,"delta":{"type":"input_json_delta","partial_json":%q}`,
				i+1,
				call.Arguments,
			),
			fmt.Sprintf(`"content_block_stop","index":%d`, i+1),
		)
	}
	// In auto mode the API reviews each tool call.
	review := `"safeguard_results":[{"type":"dangerous_tool_use","status":{"type":"available",` +
		`"tool_uses":{` + strings.Join(verdicts, ",") + `}}}]`
	end := fmt.Sprintf(
		`"message_delta","delta":{"stop_reason":%q,%s},"usage":{%s}`,
		stop,
		review,
		joinKeys(fmt.Sprint(`"output_tokens":`, request.Output), request.billed),
	)
	return append(events, end, `"message_stop"`)
}

func openAIEvents(id string, request served, calls []host.ToolCall) []string {
	const done = `"response.output_item.done","item":`
	var events []string
	for i, call := range calls {
		events = append(
			events,
			done+fmt.Sprintf(`{"type":"function_call","call_id":"call_%d%s","namespace":%q,"name":%q,"arguments":%q}`,
				i, id, call.Namespace, call.Name, call.Arguments),
		)
	}
	if len(calls) == 0 {
		events = append(events, done+`{"type":"message","role":"assistant","content":[{"type":"output_text","text":`+
			request.quotedAnswer()+`}]}`)
	}
	input := request.Input + request.CacheRead
	return append(events, fmt.Sprintf(`"response.completed","response":{"id":%q,"usage":{"input_tokens":%d,`+
		`"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		id, input, request.CacheRead, request.Output, input+request.Output))
}

func googleEvents(_ string, request served, calls []host.ToolCall) []string {
	if slices.Contains(request.tools, "complete_task") {
		calls = []host.ToolCall{{Name: "complete_task", Arguments: json.RawMessage(`{"result":"done"}`)}}
	}
	parts := []string{`{"text":"done"}`}
	for _, call := range calls {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.Name, call.Arguments))
	}
	return []string{
		`{"candidates":[{"content":{"role":"model","parts":[` + strings.Join(parts, ",") + `]},"finishReason":"STOP"}]}`,
	}
}

func (p *play) spawnCall(i int, tools []string) host.ToolCall {
	task := fmt.Sprint(p.task, p.mark, i+1)
	spawn := host.SpawnRequest{Agent: p.chain[i], ID: fmt.Sprint("step_", i, p.mark[4:len(p.mark)-1]), Prompt: task}
	call, _ := hosts.ForRuntime(resolver.Runtime(p.host)).Probe.Spawn(spawn, tools)
	arguments, effortKey := decodeJSON[map[string]any](string(call.Arguments)), "reasoning_effort"
	if p.host == "claude" {
		effortKey = "effort"
	}
	for key, value := range map[string]string{effortKey: p.callerEffort, "model": p.callerModel} {
		if value != "" {
			arguments[key] = value
		}
	}
	call.Arguments = must(json.Marshal(arguments))
	return call
}

// depthOf returns the place in the chain of the agent that sent a request, or -1. It is the highest mark before the
// agent's first reply: Claude Code quotes the session's prompt to a subagent, and a parent's calls hold later marks.
func (p *play) depthOf(body string) int {
	depth, mark := -1, regexp.MustCompile(p.mark+`(\d)`)
	for _, item := range gjson.Get(body, "[messages,input,contents]|@flatten").Array() {
		isOwnTurn := item.Get("role").Str == "assistant" || item.Get("role").Str == "model" ||
			item.Get("type").Str == "function_call"
		if isOwnTurn && depth >= 0 {
			break
		}
		for _, found := range mark.FindAllStringSubmatch(item.Raw, -1) {
			depth = max(depth, must(strconv.Atoi(found[1])))
		}
	}
	return depth
}
