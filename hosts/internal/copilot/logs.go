package copilot

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"gsd-install/internal/logs"
	"gsd-install/resolver"
)

func logFormat() logs.Format {
	return logs.Format{
		Folders: []string{"session-state"},
		IsLog:   func(name string) bool { return name == "events.jsonl" },
		Open: func(file logs.File) logs.LineReader {
			return &logReader{file: file, agents: map[string]string{"": logs.Main}}
		},
	}
}

type logReader struct {
	file     logs.File
	dir      string
	agents   map[string]string // names, by id
	sawReply bool
}

func (r *logReader) SawReply() bool { return r.sawReply }

func (r *logReader) Wants(kind string, _ []byte) bool {
	r.sawReply = r.sawReply || kind == "assistant.message"
	return kind == "session.start" || kind == "subagent.started" || kind == "session.usage_record"
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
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
		context := logs.Context{
			Agent:  cmp.Or(r.agents[agentID], "(unknown)"),
			Model:  resolver.Model(usage.Get("model").Str),
			Effort: resolver.Effort(usage.Get("reasoningEffort").Str),
			Dir:    r.dir,
			Spawn:  filepath.Base(filepath.Dir(r.file.Path)) + agentID,
		}
		tokens, ok := tokenKeys().Read(usage)
		id := cmp.Or(usage.Get("apiCallId").Str, line.Get("id").Str)
		return ok && r.file.Add(logs.Record{
			ID: id, Timestamp: line.Get("timestamp").Str, Context: context, Tokens: logs.WithoutCache(tokens),
		})
	}
	return true
}

func tokenKeys() logs.TokenKeys {
	return logs.TokenKeys{
		Input:      "inputTokens",
		CacheRead:  "cacheReadTokens",
		CacheWrite: "cacheWriteTokens",
		Output:     "outputTokens",
		Reasoning:  "reasoningTokens",
	}
}
