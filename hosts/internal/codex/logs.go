package codex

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
		Folders: []string{"sessions", "archived_sessions"},
		IsLog: func(name string) bool {
			return strings.HasPrefix(name, "rollout-") && strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl")
		},
		Open: func(file logs.File) logs.LineReader {
			return &logReader{file: file, context: logs.Context{Agent: logs.Main}}
		},
	}
}

type logReader struct {
	file     logs.File
	context  logs.Context
	sawReply bool
}

func (r *logReader) SawReply() bool { return r.sawReply }

func (r *logReader) Wants(kind string, head []byte) bool {
	switch kind {
	case "session_meta", "turn_context", "token_usage_record":
		return true
	case "event_msg":
		// A token_count repeats the usage, and its totals carry into forks, so it is never summed.
		r.sawReply = r.sawReply || bytes.Contains(head, []byte(`"token_count"`))
		return bytes.Contains(head, []byte(`"thread_settings_applied"`))
	}
	r.sawReply = r.sawReply || bytes.Contains(head, []byte(`"role":"assistant"`))
	return false
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
	payload := line.Get("payload")
	switch {
	case kind == "session_meta" && r.context.Spawn == "": // a fork replays its parent's after its own
		r.context.Spawn = payload.Get("id").Str
		r.context.Dir = payload.Get("cwd").Str
		if role := payload.Get("agent_role").Str; role != "" || payload.Get("parent_thread_id").Str != "" {
			r.context.Agent = cmp.Or(role, "default")
		}
	case kind == "turn_context":
		r.context.Effort = resolver.Effort(payload.Get("effort").Str)
		r.context.Model = resolver.Model(payload.Get("model").Str)
	case kind == "event_msg" && payload.Get("type").Str == "thread_settings_applied":
		r.context.Effort = resolver.Effort(payload.Get("thread_settings.reasoning_effort").Str)
	case kind == "token_usage_record":
		context := r.context
		context.Model = cmp.Or(resolver.Model(payload.Get("model").Str), context.Model)
		context.Effort = cmp.Or(sentLevel(context.Effort, context.Model), context.Effort)
		tokens, ok := tokenKeys().Read(payload.Get("usage"))
		id := payload.Get("response_id").Str
		isCopy := payload.Get("thread_id").Str != context.Spawn
		return ok && r.file.Add(logs.Record{
			ID: id, Timestamp: line.Get("timestamp").Str, Context: context, Tokens: logs.WithoutCache(tokens), IsCopy: isCopy,
		})
	}
	return true
}

func tokenKeys() logs.TokenKeys {
	return logs.TokenKeys{
		Input:      "input_tokens",
		CacheRead:  "cached_input_tokens",
		CacheWrite: "cache_write_input_tokens",
		Output:     "output_tokens",
		Reasoning:  "reasoning_output_tokens",
	}
}
