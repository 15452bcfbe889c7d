package verify

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
)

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

// writeChat writes a reply in the Chat Completions protocol. No session uses that, so the reply never has tool calls.
func (r reply) writeChat(w io.Writer) {
	_, _ = fmt.Fprintf(w, `data: {"id":"chat_%d","choices":[{"index":0,"delta":{"role":"assistant","content":"done"},`+
		`"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n", r.id)
}

// writeWhole writes a reply of Anthropic's that is not streamed. A host asks for one to see whether a model exists.
func (r reply) writeWhole(w io.Writer) {
	_, _ = fmt.Fprintf(w, `{"id":"msg_%d","type":"message","role":"assistant","model":%s,"stop_reason":"end_turn",`+
		`"content":[{"type":"text","text":"done"}],"usage":{"input_tokens":1,"output_tokens":1}}`, r.id, text.JSON(r.model))
}

// writeBedrock writes the events of writeAnthropic, each in a frame of Amazon's binary event stream.
func (r reply) writeBedrock(w io.Writer) {
	var events bytes.Buffer
	r.writeAnthropic(&events)
	for line := range bytes.Lines(events.Bytes()) {
		if event, isData := bytes.CutPrefix(line, []byte("data: ")); isData {
			_, _ = w.Write(BedrockFrame(bytes.TrimSpace(event)))
		}
	}
}

// BedrockFrame returns one event as a frame of Amazon's event stream: two lengths and their checksum, the headers, the
// payload, and a checksum of it all.
func BedrockFrame(event []byte) []byte {
	const stringType, overhead = 7, 16
	var headers []byte
	for _, header := range [][2]string{
		{":event-type", "chunk"}, {":content-type", "application/json"}, {":message-type", "event"},
	} {
		headers = append(headers, byte(len(header[0])))
		headers = append(headers, header[0]...)
		headers = append(headers, stringType)
		headers = binary.BigEndian.AppendUint16(headers, uint16(len(header[1])))
		headers = append(headers, header[1]...)
	}
	payload := text.JSON(map[string][]byte{"bytes": event})
	frame := binary.BigEndian.AppendUint32(nil, uint32(overhead+len(headers)+len(payload)))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(headers)))
	frame = binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
	frame = slices.Concat(frame, headers, payload)
	return binary.BigEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame))
}

// An endpoint is how the recorder answers at one path.
type endpoint struct {
	write       func(reply, io.Writer)
	contentType string
	// model is the model that the path names, if it names one.
	model string
}

// route returns the endpoint for a URL's path, and reports whether the recorder has one.
func route(path string) (endpoint, bool) {
	const events, whole = "text/event-stream", "application/json"
	// Bedrock's paths are /model/MODEL/METHOD, and those of Google and Vertex end in /MODEL:METHOD.
	slash := strings.LastIndexByte(path, '/')
	onBedrock := strings.TrimPrefix(path[:max(slash, 0)], "/model/")
	method := path[slash+1:]
	model := ""
	if colon := strings.LastIndexByte(path, ':'); colon > slash {
		method = path[colon+1:]
		_, model, _ = strings.Cut(path[:colon], "/models/")
	}
	found, exists := map[string]endpoint{
		"messages":                    {reply.writeAnthropic, events, ""},
		"responses":                   {reply.writeOpenAI, events, ""},
		"completions":                 {reply.writeChat, events, ""},
		"streamGenerateContent":       {reply.writeGoogle, events, model},
		"streamRawPredict":            {reply.writeAnthropic, events, model},
		"rawPredict":                  {reply.writeWhole, whole, model},
		"invoke-with-response-stream": {reply.writeBedrock, "application/vnd.amazon.eventstream", onBedrock},
		"invoke":                      {reply.writeWhole, whole, onBedrock},
	}[method]
	return found, exists
}
