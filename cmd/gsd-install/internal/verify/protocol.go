package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

// A request has the fields that the recorder reads from a call to Anthropic's, OpenAI's or Google's API.
type request struct {
	Model string
	Tools []tool

	// Anthropic
	Messages []struct {
		Content      json.RawMessage
		OutputConfig struct{ Effort string } `json:"output_config"`
	}
	OutputConfig struct{ Effort string } `json:"output_config"`
	Thinking     struct {
		Budget int `json:"budget_tokens"`
	}

	// OpenAI
	Input []struct {
		Type   string
		CallID string `json:"call_id"`
		Output json.RawMessage
		Tools  []tool
	}
	Reasoning struct{ Effort string }

	// Google
	Contents []struct {
		Parts []struct {
			FunctionResponse struct {
				ID       string
				Response json.RawMessage
			}
		}
	}
	GenerationConfig struct {
		ThinkingConfig struct {
			ThinkingLevel  string
			ThinkingBudget int
		}
	}
}

type tool struct {
	Name                 string
	FunctionDeclarations []tool
}

// effort returns the level in the request, or "" if it has none. A level in a message overrides the request's top-level
// one, and the last such message wins.
func (r request) effort() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.OutputConfig.Effort != "" {
			return message.OutputConfig.Effort
		}
	}
	level := strings.ToLower(r.GenerationConfig.ThinkingConfig.ThinkingLevel)
	return cmp.Or(r.OutputConfig.Effort, r.Reasoning.Effort, level)
}

// budget returns the request's thinking budget in tokens, or 0 if it has none.
func (r request) budget() int {
	return max(r.Thinking.Budget, r.GenerationConfig.ThinkingConfig.ThinkingBudget)
}

// toolNames returns the names of the tools that the request offers to the model.
func (r request) toolNames() []string {
	tools := slices.Clone(r.Tools)
	for _, item := range r.Input {
		tools = append(tools, item.Tools...)
	}
	for _, group := range r.Tools {
		tools = append(tools, group.FunctionDeclarations...)
	}
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

type contentBlock struct {
	Text    string
	CallID  string `json:"tool_use_id"`
	Content json.RawMessage
}

// blocks parses content that is either a list of blocks or a plain string.
func blocks(content json.RawMessage) []contentBlock {
	var list []contentBlock
	if json.Unmarshal(content, &list) == nil {
		return list
	}
	var block contentBlock
	_ = json.Unmarshal(content, &block.Text) // content of any other type has no text
	return []contentBlock{block}
}

func textOf(content json.RawMessage) string {
	var text strings.Builder
	for _, block := range blocks(content) {
		text.WriteString(block.Text)
	}
	return text.String()
}

// toolResults returns the host's result for each tool call, by the call's ID.
func (r request) toolResults() map[string]string {
	results := map[string]string{}
	for _, message := range r.Messages {
		for _, block := range blocks(message.Content) {
			if block.CallID != "" {
				results[block.CallID] = textOf(block.Content)
			}
		}
	}
	for _, item := range r.Input {
		if item.Type == "function_call_output" {
			results[item.CallID] = textOf(item.Output)
		}
	}
	for _, content := range r.Contents {
		for _, part := range content.Parts {
			if result := part.FunctionResponse; result.ID != "" {
				results[result.ID] = string(result.Response)
			}
		}
	}
	return results
}

// A reply is one turn of the model. If it has no tool calls, it is the text "done".
type reply struct {
	id    int
	model string
	calls []identifiedCall
}

type identifiedCall struct {
	id string
	host.ToolCall
}

// writeEvent writes one server-sent event. fields is a format for the JSON members that follow the type. Errors are
// ignored, because the host may have stopped listening.
func writeEvent(w io.Writer, name, fields string, args ...any) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s%s}\n\n", name, text.JSON(name), fmt.Sprintf(fields, args...))
}

func (r reply) writeAnthropic(w io.Writer) {
	writeEvent(
		w,
		"message_start",
		`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],`+
			`"usage":{"input_tokens":1,"output_tokens":1}}`,
		r.id,
		text.JSON(r.model),
	)
	block := func(index int, start, delta string) {
		writeEvent(w, "content_block_start", `,"index":%d,"content_block":%s`, index, start)
		writeEvent(w, "content_block_delta", `,"index":%d,"delta":%s`, index, delta)
		writeEvent(w, "content_block_stop", `,"index":%d`, index)
	}
	stop := "tool_use"
	for i, call := range r.calls {
		block(i, fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, text.JSON(call.id), text.JSON(call.Name)),
			fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, text.JSON(string(call.Arguments))))
	}
	if len(r.calls) == 0 {
		stop = "end_turn"
		block(0, `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`)
	}
	writeEvent(w, "message_delta", `,"delta":{"stop_reason":%s},"usage":{"output_tokens":1}`, text.JSON(stop))
	writeEvent(w, "message_stop", "")
}

func (r reply) writeOpenAI(w io.Writer) {
	const response = `,"response":{"id":"resp_%d","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`
	writeEvent(w, "response.created", response, r.id)
	for _, call := range r.calls {
		writeEvent(w, "response.output_item.done",
			`,"item":{"type":"function_call","call_id":%s,"namespace":%s,"name":%s,"arguments":%s}`, text.JSON(call.id),
			text.JSON(call.Namespace), text.JSON(call.Name), text.JSON(string(call.Arguments)))
	}
	if len(r.calls) == 0 {
		writeEvent(w, "response.output_item.done",
			`,"item":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`)
	}
	writeEvent(w, "response.completed", response, r.id)
}

func (r reply) writeGoogle(w io.Writer) {
	var parts []string
	for _, call := range r.calls {
		parts = append(
			parts,
			fmt.Sprintf(
				`{"functionCall":{"id":%s,"name":%s,"args":%s}}`,
				text.JSON(call.id),
				text.JSON(call.Name),
				call.Arguments,
			),
		)
	}
	_, _ = fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`+"\n\n",
		cmp.Or(strings.Join(parts, ","), `{"text":"done"}`))
}

// route returns the function that writes a reply in the API that a URL path belongs to, or nil for an unknown path. It
// also returns the model, if the path names one.
func route(path string) (encode func(reply, io.Writer), model string) {
	// The paths of Google and Vertex end in /MODEL:METHOD.
	resource, method, _ := strings.Cut(path, ":")
	model = resource[strings.LastIndexByte(resource, '/')+1:]
	switch {
	case strings.HasSuffix(path, "/messages"):
		return reply.writeAnthropic, ""
	case strings.HasSuffix(path, "/responses"):
		return reply.writeOpenAI, ""
	case method == "streamRawPredict":
		return reply.writeAnthropic, model
	case method == "streamGenerateContent":
		return reply.writeGoogle, model
	}
	return nil, ""
}
