//go:build external && unix

package cli

import (
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

func (s *scratch) costs(want float64, args ...string) gjson.Result {
	s.t.Helper()
	report := gjson.Parse(s.expect(0, append([]string{"usage", "--json"}, args...)...).stdout)
	if got := report.Get("total_cost").Num; math.Abs(got-want) > 0.0001 || want == 0 {
		s.t.Errorf("we say $%v, and the judge $%v:\n%s", got, want, report.Get("@ugly"))
	}
	return report
}

func TestWireOurTotalIsClaudeCodesOwn(t *testing.T) {
	t.Parallel()
	const advisor = `{"type":"advisor_message","model":"claude-fable-5-2","input_tokens":30000,"output_tokens":21000}`
	const turn = `{"type":"message","input_tokens":10000,"cache_read_input_tokens":50000,` +
		`"cache_creation_input_tokens":2500,"output_tokens":350}`
	kinds := []string{
		``, `"cache_creation":{"ephemeral_1h_input_tokens":3000,"ephemeral_5m_input_tokens":2000}`, `"speed":"fast"`,
		`"inference_geo":"us","iterations":[` + advisor + `]`, `"server_tool_use":{"web_search_requests":3}`,
		`"iterations":[` + turn + `,` + turn + `]`,
	}
	for _, model := range []string{"opus", "haiku"} { // only the first has a fast mode, and the second a long context
		s := realHosts(t)
		s.skill("forked", "context: fork\n")
		s.skill("inline", "")
		s.env = append(s.env, "DISABLE_COMPACT=1")
		sent, spawn := 0, callsOnce(
			"Agent",
			`{"description":"d","prompt":"Look.","subagent_type":"Plan","run_in_background":false}`,
		)
		mock := s.scriptedModel(func(request *served) []host.ToolCall {
			request.Tokens = logs.Tokens{Input: 20_000, CacheRead: 100_000, CacheWrite: 5000, Output: 700}
			request.billed = kinds[sent%len(kinds)]
			sent++
			return spawn(request)
		})
		mock.repeatsID = true
		results := s.converse(mock, "work", []string{"--model", model}, "One.", "/forked", "/inline", "Four.", "Five.")
		total := results[len(results)-1].Get("total_cost_usd").Num
		rows := s.costs(total, "--by", "agent,skill").Get("rows.#.[agent,skill]|@ugly").Raw
		for _, row := range []string{`["/forked","forked"]`, `["(main)","inline"]`, `["Plan",null]`, `["(advisor)",`} {
			if !strings.Contains(rows, row) {
				t.Errorf("%s lacks %s", rows, row)
			}
		}

		// A fork repeats all those requests in a log of its own.
		before := len(mock.requests)
		s.converse(mock, "work", []string{"--model", model, "--continue", "--fork-session"}, "Six.")
		counted, report := int64(0), s.expect(0, "usage", "--json").stdout
		for _, count := range gjson.Get(report, `rows.#(agent!="(advisor)")#.requests`).Array() {
			counted += count.Int()
		}
		if counted != int64(before+1) {
			t.Errorf("%d requests are counted, of %d", counted, before+1)
		}
	}
}

func TestWireOurTotalIsWhatOpenCodeLogs(t *testing.T) {
	t.Parallel()
	for _, h := range []string{"opencode", "kilo"} {
		t.Run(h, func(t *testing.T) {
			s := realHosts(t)
			s.handWritten(h, "a", "low", "openai/gpt-5.5")
			s.replace("home/.config/"+h+"/agents/a.md", "---\nname", "---\nmode: subagent\nname")
			s.perform(&play{host: h, chain: []string{"a"}})
			p := s.perform(&play{host: h, chain: []string{"a"}})
			const sum = "SELECT sum(json_extract(data, '$.cost')) AS cost FROM message"
			logged := gjson.Get(s.hostCommand(resolver.Runtime(h), "db", sum, "--format", "json"), "0.cost").Num
			row := s.costs(logged).Get(`rows.#(agent=="a")`)
			if row.Get("effort").Str != "low" || row.Get("spawns").Int() != 2 || row.Get("model").Str != p.last().model {
				t.Error(row)
			}
		})
	}
}

func TestWireOurTotalForCodexIsCcusages(t *testing.T) {
	t.Parallel()
	s := realHosts(t)
	s.handWritten("codex", "a", "low", "")
	for _, tier := range []string{"default", "fast"} {
		s.perform(&play{host: "codex", chain: []string{"a"}, args: []string{"-m", "gpt-5.5", "-c", "service_tier=" + tier}})
	}
	peer := s.hostCommand("ccusage", "codex", "daily", "--offline", "--json")
	s.costs(gjson.Get(peer, "totals.costUSD").Num)
}
