package usage

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/resolver"
)

func codexFormat() format {
	return format{
		folders: []string{"sessions", "archived_sessions"},
		isLog: func(name string) bool {
			return strings.HasPrefix(name, "rollout-") && strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl")
		},
		open: func(file *logFile) lineReader { return &codexReader{file: file, context: Context{Agent: Main}} },
	}
}

type codexReader struct {
	file     *logFile
	context  Context
	sawReply bool
}

func (r *codexReader) lacksUsage() bool { return r.sawReply }

func (r *codexReader) wants(kind string, head []byte) bool {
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

func (r *codexReader) read(kind string, line gjson.Result) bool {
	payload := line.Get("payload")
	switch {
	case kind == "session_meta" && r.context.Spawn == "": // a fork replays its parent's after its own
		r.context.Spawn = payload.Get("id").Str
		r.context.Dir = payload.Get("cwd").Str
		if role := payload.Get("agent_role").Str; role != "" || payload.Get("parent_thread_id").Str != "" {
			r.context.Agent = cmp.Or(role, "default")
		}
	case kind == "turn_context":
		r.context.Effort = codexLevel(payload.Get("effort").Str)
		r.context.Model = resolver.Model(payload.Get("model").Str)
	case kind == "event_msg" && payload.Get("type").Str == "thread_settings_applied":
		r.context.Effort = codexLevel(payload.Get("thread_settings.reasoning_effort").Str)
	case kind == "token_usage_record":
		context := r.context
		context.Model = cmp.Or(resolver.Model(payload.Get("model").Str), context.Model)
		tokens, ok := codexTokenKeys().read(payload.Get("usage"))
		id := payload.Get("response_id").Str
		isCopy := payload.Get("thread_id").Str != context.Spawn
		return ok && r.file.add(id, line.Get("timestamp").Str, context, tokens.withoutCache(), isCopy)
	}
	return true
}

func codexTokenKeys() tokenKeys {
	return tokenKeys{
		input:      "input_tokens",
		cacheRead:  "cached_input_tokens",
		cacheWrite: "cache_write_input_tokens",
		output:     "output_tokens",
		reasoning:  "reasoning_output_tokens",
	}
}

// codexLevel gives what is sent for a setting.
func codexLevel(setting string) resolver.Effort {
	if setting == "ultra" {
		return resolver.XHigh
	}
	return resolver.Effort(setting)
}
