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

// readReply goes over the line once, since a reply's text can be long.
func (r *claudeReader) readReply(line gjson.Result) bool {
	var context Context
	var message gjson.Result
	var session, agentID, timestamp string
	for key, value := range line.ForEach {
		switch key.Str {
		case "message":
			message = value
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
	context.Model = resolver.Model(message.Get("model").Str)
	if context.Model == "<synthetic>" {
		return true
	}
	context.Spawn = session + agentID
	if context.Agent == "" && agentID != "" {
		context.Agent = r.subagentOfFile()
	}
	context.Agent = cmp.Or(context.Agent, r.sessionAgent, Main)
	values, ok := counts(message.Get("usage"), "input_tokens", "output_tokens",
		"cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens_details.thinking_tokens")
	return ok && r.file.add(message.Get("id").Str, timestamp, context, tokensOf(values), false)
}

func (r *claudeReader) subagentOfFile() string {
	if r.subagent == "" {
		meta, _ := afero.ReadFile(r.file.disk, strings.TrimSuffix(r.file.path, ".jsonl")+".meta.json") // it may have none
		r.subagent = cmp.Or(gjson.GetBytes(meta, "agentType").Str, "(unknown)")
	}
	return r.subagent
}
