package claude

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/internal/logs"
	"gsd-install/resolver"
)

func logFormat() logs.Format {
	return logs.Format{
		Folders: []string{"projects"},
		IsLog:   func(name string) bool { return strings.HasSuffix(name, ".jsonl") },
		Open:    func(file logs.File) logs.LineReader { return &logReader{file: file} },
	}
}

type logReader struct {
	file logs.File
	// sessionAgent is the one that a session was started as, and subagent the one that the file's meta.json names.
	sessionAgent, subagent string
	sawReply               bool
	// counted is the message of the last request. Each further block of its reply repeats it.
	counted loggedMessage
}

func (r *logReader) SawReply() bool { return r.sawReply }

func (r *logReader) Wants(kind string, head []byte) bool {
	return kind == "assistant" || kind == "agent-setting" || bytes.Contains(head, []byte(`"role":"assistant"`))
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
	switch kind {
	case "assistant":
		return r.readReply(line)
	case "agent-setting":
		r.sessionAgent = line.Get("agentSetting").Str
	default:
		r.sawReply = r.sawReply || line.Get("message.usage").Exists()
	}
	return true
}

func tokenKeys() logs.TokenKeys {
	return logs.TokenKeys{
		Input:      "input_tokens",
		CacheRead:  "cache_read_input_tokens",
		CacheWrite: "cache_creation_input_tokens",
		Output:     "output_tokens",
		Details:    "output_tokens_details",
		Reasoning:  "thinking_tokens",
	}
}

// A loggedMessage is what is read of a reply's message.
type loggedMessage struct{ id, model, usage string }

func readMessage(object gjson.Result) (message loggedMessage) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "id":
			message.id = value.Str
		case "model":
			message.model = value.Str
		case "usage":
			message.usage = value.Raw
		}
	}
	return message
}

// readReply goes over the line once, since a reply's text can be long.
func (r *logReader) readReply(line gjson.Result) bool {
	var context logs.Context
	var message loggedMessage
	var session, agentID, timestamp string
	for key, value := range line.ForEach {
		switch key.Str {
		case "message":
			message = readMessage(value)
			if message.model == "<synthetic>" || message.id != "" && message == r.counted {
				return true
			}
		case "attributionAgent":
			context.Agent = value.Str
		case "effort":
			context.Effort = resolver.Effort(value.String())
		case "cwd":
			context.Dir = value.Str
		case "sessionId":
			session = value.Str
		case "agentId":
			agentID = value.Str
		case "timestamp":
			timestamp = value.Str
		}
	}
	context.Model = resolver.Model(message.model)
	context.Spawn = session + agentID
	if context.Agent == "" && agentID != "" {
		context.Agent = r.subagentOfFile()
	}
	context.Agent = cmp.Or(context.Agent, r.sessionAgent, logs.Main)
	tokens, ok := tokenKeys().Read(gjson.Parse(message.usage))
	if !ok || !r.file.Add(logs.Record{
		ID: message.id, Timestamp: timestamp, Context: context, Tokens: tokens,
	}) {
		return false
	}
	r.counted = message
	return true
}

func (r *logReader) subagentOfFile() string {
	if r.subagent == "" {
		meta := logs.ReadSmallFile(r.file.Disk, strings.TrimSuffix(r.file.Path, ".jsonl")+".meta.json")
		r.subagent = cmp.Or(gjson.GetBytes(meta, "agentType").Str, "(unknown)")
	}
	return r.subagent
}
