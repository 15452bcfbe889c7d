package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"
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
	t.Parallel()
	s := newScratch(t)
	s.says(0, "usage", ".claude/projects")
	writeLogs(s)
	s.write(homeConfig, `{"effort": {"agent_overrides": {"worker": "low", "=scout": "high"}}}`)
	s.write("work/prices.json", `{"gpt-5.5": {"input_cost_per_token": 0.01, "output_cost_per_token": 0.1,
		"cache_read_input_token_cost": 0, "cache_creation_input_token_cost": 0}}`)
	r := s.expect(2, "usage", "--csv", "--check", "--prices", "prices.json")
	diff := cmp.Diff(
		`host,agent,model,effort,wanted,off_policy,spawns,requests,input,cache_read,cache_write,output,reasoning,cost
codex,(main),gpt-5.5,xhigh,,false,1,1,65,30,5,50,4,5.650000
codex,(main),gpt-5.5,low,,false,1,1,65,30,5,40,4,4.650000
codex,worker,gpt-5.5,high,low,true,1,1,65,30,5,30,4,3.650000
claude,(main),claude-opus-5-6,medium,,false,1,1,1,20,300,900,2,0.019508
claude,'=scout,claude-opus-5-6,high,high,false,2,2,2,40,600,150,4,0.006016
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
	s.says(1, "usage --since lately", "neither a date")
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

func (s *scratch) counts(requests, output int64) {
	s.t.Helper()
	printed := s.expect(0, "usage", "--json", "--by", "day").stdout
	if row := gjson.Get(printed, "rows.0"); row.Get("requests").Int() != requests || row.Get("output").Int() != output {
		s.t.Errorf("want %d requests and %d tokens: %s", requests, output, printed)
	}
}

func TestEachRealRequestCountsOnce(t *testing.T) {
	t.Parallel()
	const log, prompt = "home/.claude/projects/p/", `{"type":"user","message":{"content":"Again."}}` + "\n"
	reply := func(session string, second, output int, more string) string {
		return fmt.Sprintf(`{"type":"assistant","sessionId":%q,"timestamp":"2026-03-10T12:00:0%dZ",%s"message":{"id":"m",`+
			`"model":"m","stop_reason":"end_turn","usage":{"input_tokens":5,"output_tokens":%d}}}`+"\n",
			session, second, more, output)
	}
	shutdown := func(requests, output int) string {
		return fmt.Sprintf(`{"type":"session.shutdown","timestamp":%q,"data":{"modelMetrics":{"m":{"requests":{"count":%d},`+
			`"usage":{"inputTokens":%[3]d,"outputTokens":%[3]d}}}}}`+"\n", loggedAt, requests, output)
	}
	replies := func(count int) string { return strings.Repeat(`{"type":"assistant.message"}`+"\n", count) }
	rows(t, map[string]func(*scratch){
		"a gateway repeats an id, and a resumed session the requests": func(s *scratch) {
			for session, start := range map[string]int{"first": 0, "resumed": 4} {
				s.write(log+session+".jsonl", reply(session, start, 7, "")+reply(session, start+1, 7, "")+prompt+
					reply(session, start+2, 7, "")+reply(session, start+3, 100, ""))
			}
			s.counts(3, 114)
		},
		"a side question repeats a reply under a new request": func(s *scratch) {
			s.write(log+"s.jsonl", reply("s", 1, 7, `"requestId":"1",`)+reply("s", 2, 7, `"requestId":"2",`))
			s.write(log+"s/aside.jsonl", reply("s", 1, 7, `"requestId":"3","isSidechain":true,`)+
				reply("s", 3, 7, `"requestId":"4","isSidechain":true,`))
			s.counts(3, 21)
		},
		"shutdowns that carry on": func(s *scratch) {
			s.write("home/.copilot/session-state/1/events.jsonl", replies(2)+shutdown(2, 10)+replies(3)+shutdown(5, 30))
			s.counts(5, 30)
		},
		"shutdowns that start again": func(s *scratch) {
			s.write("home/.copilot/session-state/1/events.jsonl", replies(2)+shutdown(2, 10)+replies(3)+shutdown(3, 30))
			s.counts(5, 40)
		},
		"a database that its host has open, with a fork": func(s *scratch) {
			s.write("home/.local/share/opencode/.keep", "")
			database := must(sqlite3.Open(s.path("home/.local/share/opencode/opencode.db")))
			defer database.Close()
			const data = `'{"role":"assistant","time":{"created":5},"cost":2.5,"tokens":{"input":1,"output":2,"reasoning":3}}'`
			must(0, database.Exec(`PRAGMA journal_mode = WAL;
				CREATE TABLE session (id, parent_id, time_created); CREATE TABLE message (id, session_id, data);
				INSERT INTO session VALUES ('s', NULL, 1), ('fork', NULL, 9);
				INSERT INTO message VALUES ('1', 's', `+data+`), ('2', 'fork', `+data+`), ('3', 's', '{')`))
			s.counts(1, 5)
			s.says(0, "usage", "Total: $2.50")
			s.says(0, "usage", "were skipped: 1")
		},
	})
}

func TestUsageNamesWhoSpent(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a teammate is booked under its type": func(s *scratch) {
			s.write("home/.claude/projects/p/agent-1.jsonl", claudeReply("m", "nickname", "1", "high", 1))
			s.write("home/.claude/projects/p/agent-1.meta.json", `{"agentType":"nickname","spawnedAgentType":"scout"}`)
			s.says(0, "usage --csv", "claude,scout,")
		},
		"a review is no role, and a model with no price is named": func(s *scratch) {
			s.write("home/.codex/sessions/rollout-1.jsonl",
				codexLine("session_meta", `"id":"c","parent_thread_id":"p","source":{"subagent":"review"}`)+
					strings.ReplaceAll(codexRequest("r", "c", 1), "gpt-5.5", "mystery"))
			s.says(0, "usage --csv", "codex,(review),")
			s.says(0, "usage", "No price is known for mystery; --prices FILE can give one.\nTotal: at least $0.00")
		},
	})
}
