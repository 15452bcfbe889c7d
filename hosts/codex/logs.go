package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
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

// A logReader implements logs.LineReader for the log of one thread.
type logReader struct {
	file logs.File
	// context and speed are as the latest lines set them, and apply to the requests that follow.
	context  logs.Context
	speed    logs.Speed
	sawReply bool
}

func (r *logReader) SawReply() bool { return r.sawReply }

func (r *logReader) Wants(kind string, head []byte) bool {
	switch kind {
	case "session_meta", "turn_context", "token_usage_record":
		return true
	case "event_msg":
		// A token_count event repeats the usage, and a fork inherits its totals, so these events are never summed.
		r.sawReply = r.sawReply || bytes.Contains(head, []byte(`"token_count"`))
		return bytes.Contains(head, []byte(`"thread_settings_applied"`))
	}
	r.sawReply = r.sawReply || bytes.Contains(head, []byte(`"role":"assistant"`))
	return false
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
	payload := line.Get("payload")
	switch {
	case kind == "session_meta" && r.context.Spawn == "":
		// Only the first one counts, because a fork logs its parent's session_meta after its own.
		r.context.Spawn = payload.Get("id").Str
		r.context.Dir = payload.Get("cwd").Str
		r.context.Agent = agentOf(payload)
	case kind == "turn_context":
		r.context.Effort = resolver.Effort(payload.Get("effort").Str)
		r.context.Model = resolver.Model(payload.Get("model").Str)
	case kind == "event_msg" && payload.Get("type").Str == "thread_settings_applied":
		r.context.Effort = resolver.Effort(payload.Get("thread_settings.reasoning_effort").Str)
		speeds := map[string]logs.Speed{"priority": logs.Priority, "fast": logs.Priority, "flex": logs.Flex}
		r.speed = speeds[payload.Get("thread_settings.service_tier").Str]
	case kind == "token_usage_record":
		return r.readUsage(payload, line.Get("timestamp").Str)
	}
	return true
}

// readUsage records one request. It returns false if the line lacks a required field.
func (r *logReader) readUsage(payload gjson.Result, timestamp string) bool {
	tokens, ok := tokenKeys().Read(payload.Get("usage"))
	if !ok {
		return false
	}
	context := r.context
	context.Model = cmp.Or(resolver.Model(payload.Get("model").Str), context.Model)
	context.Effort = loggedLevel(context.Effort, context.Model)
	thread := payload.Get("thread_id").Str
	// A gateway may give many replies the same response ID, so the ID includes the thread, the turn and the counts. A
	// fork's copy of a request keeps all of these, and so gets the ID of the original.
	id := fmt.Sprint(payload.Get("response_id").Str, thread, payload.Get("turn_id").Str, tokens)
	return r.file.Add(logs.Record{
		ID:        id,
		Timestamp: timestamp,
		Context:   context,
		Tokens:    logs.WithoutCache(tokens),
		Billing:   logs.Billing{Speed: r.speed},
		IsCopy:    thread != context.Spawn,
	})
}

// loggedLevel returns the level that was sent for the setting in a log.
func loggedLevel(setting resolver.Effort, model resolver.Model) resolver.Effort {
	if setting == "" || setting.Rank() >= 0 {
		return setting
	}
	return cmp.Or(catalog(findBundled).sentLevel(setting, model), setting)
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

// agentOf returns the agent that a session_meta line names. A thread that Codex starts for a job of its own, such as a
// review, has no role, so it is named after the job, in parentheses.
func agentOf(meta gjson.Result) string {
	source := meta.Get("source.subagent")
	if job := cmp.Or(source.Str, source.Get("other").Str, meta.Get("source.internal").Str); job != "" {
		return "(" + job + ")"
	}
	if role := cmp.Or(meta.Get("agent_role").Str, source.Get("thread_spawn.agent_role").Str); role != "" {
		return role
	}
	if meta.Get("parent_thread_id").Str != "" || source.Exists() {
		return "default"
	}
	return logs.Main
}
