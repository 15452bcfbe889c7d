package usage

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

func copilotFormat() format {
	return format{
		folders: []string{"session-state"},
		isLog:   func(name string) bool { return name == "events.jsonl" },
		open:    func(file *logFile) lineReader { return &copilotReader{file: file, agents: map[string]string{"": Main}} },
	}
}

type copilotReader struct {
	file     *logFile
	dir      string
	agents   map[string]string // names, by id
	sawReply bool
}

func (r *copilotReader) lacksUsage() bool { return r.sawReply }

func (r *copilotReader) wants(kind string, _ []byte) bool {
	r.sawReply = r.sawReply || kind == "assistant.message"
	return kind == "session.start" || kind == "subagent.started" || kind == "session.usage_record"
}

func (r *copilotReader) read(kind string, line gjson.Result) bool {
	agentID := line.Get("agentId").Str
	switch kind {
	case "session.start":
		r.dir = line.Get("data.context.cwd").Str
	case "subagent.started":
		if agentID != "" {
			r.agents[agentID] = line.Get("data.agentName").Str
		}
	case "session.usage_record":
		usage := line.Get("data.usage")
		context := Context{
			Agent:  cmp.Or(r.agents[agentID], "(unknown)"),
			Model:  resolver.Model(usage.Get("model").Str),
			Effort: resolver.Effort(usage.Get("reasoningEffort").Str),
			Dir:    r.dir,
			Spawn:  filepath.Base(filepath.Dir(r.file.path)) + agentID,
		}
		tokens, ok := copilotTokenKeys().read(usage)
		id := cmp.Or(usage.Get("apiCallId").Str, line.Get("id").Str)
		return ok && r.file.add(id, line.Get("timestamp").Str, context, tokens.withoutCache(), false)
	}
	return true
}

func copilotTokenKeys() tokenKeys {
	return tokenKeys{
		input:      "inputTokens",
		cacheRead:  "cacheReadTokens",
		cacheWrite: "cacheWriteTokens",
		output:     "outputTokens",
		reasoning:  "reasoningTokens",
	}
}
