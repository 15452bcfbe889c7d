package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

const loggedAt = "2026-03-10T12:00:00Z"

func claudeReply(id, agent, spawn, effort string, output int) string {
	return fmt.Sprintf(
		`{"agentId":%q,"message":{"id":%q,"role":"assistant","model":"claude-opus-5-6","usage":{"input_tokens":1,`+
			`"cache_read_input_tokens":20,"cache_creation_input_tokens":300,"output_tokens":%d,"output_tokens_details":`+
			`{"thinking_tokens":2}}},"attributionAgent":%q,"type":"assistant","timestamp":%q,"effort":%q,"sessionId":"s"}`+"\n",
		spawn,
		id,
		output,
		agent,
		loggedAt,
		effort,
	)
}

func codexLine(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", loggedAt, kind, payload)
}

func codexRequest(id, thread string, output int) string {
	return codexLine(
		"token_usage_record",
		fmt.Sprintf(`"response_id":%q,"thread_id":%q,"model":"gpt-5.5","usage":{"input_tokens":100,`+
			`"cached_input_tokens":30,"cache_write_input_tokens":5,"output_tokens":%d,`+
			`"reasoning_output_tokens":4}`, id, thread, output),
	)
}

func compressed(text string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil))
}

func writeLogs(s *scratch) {
	const claude, codex = "home/.claude/projects/p/", "home/.codex/"
	long := `{"type":"user","message":{"content":"` + strings.Repeat("A private prompt. ", 60_000) + `"}}` + "\n"
	blocks := claudeReply("m1", "", "", "medium", 1) + claudeReply("m1", "", "", "medium", 900)
	s.write(claude+"s.jsonl", long+blocks+`{"type":"assistant","message":{"model":"<synthetic>"}}`+"\n")
	s.write(
		claude+"fork.jsonl",
		"\ufeff"+strings.ReplaceAll(blocks, "\n", "\r\n")+claudeReply("cut", "", "", "low", 1)[:90],
	)
	s.write(
		claude+"s/subagents/agent-1.jsonl",
		claudeReply("m2", "=scout", "1", "high", 70)+`{"type":"assistant","message":{"id":"new"}}`,
	)
	s.write(claude+"s/subagents/agent-2.jsonl", claudeReply("m3", "", "2", "high", 80))
	s.write(claude+"s/subagents/agent-2.meta.json", `{"agentType":"=scout"}`)

	parent := codexLine("session_meta", `"id":"p"`) + codexLine("turn_context", `"effort":"xhigh"`) +
		codexRequest("r1", "p", 50)
	resumed := codexLine("event_msg", `"type":"thread_settings_applied","thread_settings":{"reasoning_effort":"low"}`)
	s.write(codex+"archived_sessions/rollout-p.jsonl", parent+resumed+codexRequest("r2", "p", 40))
	s.write(
		codex+"sessions/1/rollout-c.jsonl.zst",
		compressed(codexLine("session_meta", `"id":"c","parent_thread_id":"p","agent_role":"worker"`)+
			parent+codexLine("turn_context", `"effort":"high"`)+codexRequest("r3", "c", 30)),
	)
	s.write(codex+"sessions/1/rollout-old.jsonl", codexLine("event_msg", `"type":"token_count"`))
	s.write(codex+"sessions/1/rollout-bad.jsonl.zst", "not compressed")

	s.write(
		"home/.copilot/session-state/1/events.jsonl",
		`{"type":"subagent.started","data":{"agentName":"task"},"agentId":"a"}
{"type":"session.usage_record","agentId":"a","timestamp":"`+loggedAt+`",`+
			`"data":{"usage":{"model":"m","reasoningEffort":"max",`+
			`"inputTokens":9,"cacheReadTokens":2,"cacheWriteTokens":3,"outputTokens":8,"reasoningTokens":1,"apiCallId":"c"}}}`,
	)
}

func TestUsageCountsEachRequestOnceAndSaysWhatItCouldNotRead(t *testing.T) {
	s := newScratch(t)
	s.says(0, "usage", ".claude/projects")
	writeLogs(s)
	s.write(homeConfig, `{"effort": {"agent_overrides": {"worker": "low", "=scout": "high"}}}`)
	s.write("work/prices.json", `{"gpt-5.5": {"input_cost_per_token": 0.01, "output_cost_per_token": 0.1,
		"cache_read_input_token_cost": 0, "cache_creation_input_token_cost": 0}}`)
	r := s.expect(2, "usage", "--csv", "--check", "--prices", "prices.json")
	diff := cmp.Diff(
		`host,agent,model,effort,wanted,off_policy,spawns,requests,input,cache_read,cache_write,output,reasoning,cost
claude,(main),claude-opus-5-6,medium,,false,1,1,1,20,300,900,2,
claude,'=scout,claude-opus-5-6,high,high,false,2,2,2,40,600,150,4,
codex,(main),gpt-5.5,xhigh,,false,1,1,65,30,5,50,4,5.650000
codex,(main),gpt-5.5,low,,false,1,1,65,30,5,40,4,4.650000
codex,worker,gpt-5.5,high,low,true,1,1,65,30,5,30,4,3.650000
copilot,task,m,max,,false,1,1,4,2,3,8,1,
`,
		r.stdout,
	)
	if diff != "" {
		t.Error(diff)
	}
	for _, want := range []string{"were skipped: 2", "a newer host: 1", "rollout-bad.jsonl.zst: cannot be read"} {
		if !strings.Contains(r.stderr, want) {
			t.Errorf("stderr lacks %q: %s", want, r.stderr)
		}
	}
	s.says(0, "usage task --check --json", `"cache_write": 3`)
	s.says(0, "usage --until 2026-03-01", "Found no requests")
	s.says(1, "usage --since yesterday", "neither a date")
	s.says(0, "usage --since 2026-03-01 --by day", "2026-03-1")
	for line := range strings.Lines(s.expect(0, "usage").stdout) {
		if strings.ContainsAny(line, "\x1b█") || strings.Contains(line, "private") {
			t.Errorf("not plain, or not ours to print: %s", line)
		}
	}
	// A file that was last written before --since is not even opened.
	must(0, os.Chtimes(s.path("home/.codex/sessions/1/rollout-bad.jsonl.zst"), time.Time{}, time.Unix(0, 0)))
	if said := s.expect(0, "usage", "--since", "2026-03-01").stderr; strings.Contains(said, "rollout-bad") {
		t.Error(said)
	}
}
