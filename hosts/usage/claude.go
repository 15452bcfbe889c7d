package usage

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

func claudeFormat() format {
	return format{
		folders: []string{"projects"},
		isLog:   func(name string) bool { return strings.HasSuffix(name, ".jsonl") },
		open:    func(file *logFile) lineReader { return &claudeReader{file: file} },
	}
}

type claudeReader struct {
	file *logFile
	// sessionAgent is the one that a session was started as, and subagent the one that the file's meta.json names.
	sessionAgent, subagent string
	sawReply               bool
	// counted is the message of the last request. Each further block of its reply repeats it.
	counted claudeMessage
}

func (r *claudeReader) lacksUsage() bool { return r.sawReply }

func (r *claudeReader) wants(kind string, head []byte) bool {
	return kind == "assistant" || kind == "agent-setting" || bytes.Contains(head, []byte(`"role":"assistant"`))
}

func (r *claudeReader) read(kind string, line gjson.Result) bool {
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

func claudeTokenKeys() tokenKeys {
	return tokenKeys{
		input:      "input_tokens",
		cacheRead:  "cache_read_input_tokens",
		cacheWrite: "cache_creation_input_tokens",
		output:     "output_tokens",
		details:    "output_tokens_details",
		reasoning:  "thinking_tokens",
	}
}

// A claudeMessage is what is read of a reply's message.
type claudeMessage struct{ id, model, usage string }

func readClaudeMessage(object gjson.Result) (message claudeMessage) {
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
func (r *claudeReader) readReply(line gjson.Result) bool {
	var context Context
	var message claudeMessage
	var session, agentID, timestamp string
	for key, value := range line.ForEach {
		switch key.Str {
		case "message":
			message = readClaudeMessage(value)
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
	context.Agent = cmp.Or(context.Agent, r.sessionAgent, Main)
	tokens, ok := claudeTokenKeys().read(gjson.Parse(message.usage))
	if !ok || !r.file.add(message.id, timestamp, context, tokens, false) {
		return false
	}
	r.counted = message
	return true
}

func (r *claudeReader) subagentOfFile() string {
	if r.subagent == "" {
		meta, _ := afero.ReadFile(r.file.disk, strings.TrimSuffix(r.file.path, ".jsonl")+".meta.json") // it may have none
		r.subagent = cmp.Or(gjson.GetBytes(meta, "agentType").Str, "(unknown)")
	}
	return r.subagent
}
