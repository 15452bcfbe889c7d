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

// A request is the part of a call to Anthropic's, OpenAI's or Google's API that we read.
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

// effort lets a level that a later message states replace the request's own.
func (r request) effort() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.OutputConfig.Effort != "" {
			return message.OutputConfig.Effort
		}
	}
	level := strings.ToLower(r.GenerationConfig.ThinkingConfig.ThinkingLevel)
	return cmp.Or(r.OutputConfig.Effort, r.Reasoning.Effort, level)
}

func (r request) budget() int {
	return max(r.Thinking.Budget, r.GenerationConfig.ThinkingConfig.ThinkingBudget)
}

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

// blocks reads content that is a list of blocks, or a bare string.
func blocks(content json.RawMessage) []contentBlock {
	var list []contentBlock
	if json.Unmarshal(content, &list) != nil {
		list = make([]contentBlock, 1)
		_ = json.Unmarshal(content, &list[0].Text) // anything else holds no text
	}
	return list
}

func textOf(content json.RawMessage) string {
	var text strings.Builder
	for _, block := range blocks(content) {
		text.WriteString(block.Text)
	}
	return text.String()
}

// toolResults gives what the host answered to each tool call, by the call's id.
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

// A reply is a model's turn: tool calls, or else a closing word.
type reply struct {
	id    int
	model string
	calls []identifiedCall
}

type identifiedCall struct {
	id string
	host.ToolCall
}

// event writes one server-sent event. A host that has stopped listening is no error of ours.
func event(w io.Writer, name, fields string, args ...any) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s%s}\n\n", name, text.JSON(name), fmt.Sprintf(fields, args...))
}

func (r reply) asAnthropic(w io.Writer) {
	event(w, "message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],`+
		`"usage":{"input_tokens":1,"output_tokens":1}}`, r.id, text.JSON(r.model))
	block := func(index int, start, delta string) {
		event(w, "content_block_start", `,"index":%d,"content_block":%s`, index, start)
		event(w, "content_block_delta", `,"index":%d,"delta":%s`, index, delta)
		event(w, "content_block_stop", `,"index":%d`, index)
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
	event(w, "message_delta", `,"delta":{"stop_reason":%s},"usage":{"output_tokens":1}`, text.JSON(stop))
	event(w, "message_stop", "")
}

func (r reply) asOpenAI(w io.Writer) {
	const response = `,"response":{"id":"resp_%d","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`
	event(w, "response.created", response, r.id)
	for _, call := range r.calls {
		event(w, "response.output_item.done",
			`,"item":{"type":"function_call","call_id":%s,"namespace":%s,"name":%s,"arguments":%s}`, text.JSON(call.id),
			text.JSON(call.Namespace), text.JSON(call.Name), text.JSON(string(call.Arguments)))
	}
	if len(r.calls) == 0 {
		event(w, "response.output_item.done",
			`,"item":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`)
	}
	event(w, "response.completed", response, r.id)
}

func (r reply) asGoogle(w io.Writer) {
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

// route gives the encoder for a request's path, and the model if the path names it.
func route(path string) (encode func(reply, io.Writer), model string) {
	switch rest, method, _ := strings.Cut(path, ":"); {
	case strings.HasSuffix(path, "/messages"):
		return reply.asAnthropic, ""
	case strings.HasSuffix(path, "/responses"):
		return reply.asOpenAI, ""
	case method == "streamRawPredict":
		return reply.asAnthropic, rest[strings.LastIndexByte(rest, '/')+1:]
	case method == "streamGenerateContent":
		return reply.asGoogle, rest[strings.LastIndexByte(rest, '/')+1:]
	}
	return nil, ""
}
