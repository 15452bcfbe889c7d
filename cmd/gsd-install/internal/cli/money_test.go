package cli

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

const claudeLogs = "home/.claude/projects/p/"

// logOnClaude logs one request of the agent a, with 10,000 tokens in and 1,000 out.
func (s *scratch) logOnClaude(model, effort string) {
	s.write(claudeLogs+"s.jsonl", fmt.Sprintf(`{"type":"assistant","timestamp":%q,"attributionAgent":"a","effort":%q,`+
		`"message":{"id":"m","model":%q,"usage":{"input_tokens":10000,"output_tokens":1000}}}`+"\n",
		time.Now().Format(time.RFC3339), effort, model))
}

// totals fails unless usage's total is so many dollars. It returns the JSON.
func (s *scratch) totals(want float64, args ...string) gjson.Result {
	s.t.Helper()
	printed := gjson.Parse(s.expect(0, append([]string{"usage", "--json"}, args...)...).stdout)
	if math.Abs(printed.Get("total_cost").Num-want) > 1e-9 {
		s.t.Fatalf("the total is not %v: %s", want, printed.Raw)
	}
	return printed
}

func TestTheModelsThatPeopleUseHaveTheirPrices(t *testing.T) {
	t.Parallel()
	for model, perMillion := range map[string][2]float64{
		"gpt-6.3-astra": {8, 40}, "gpt-6.2-astra": {8, 40}, "gpt-6.2-sol": {2, 10}, "gpt-5-codex": {1.25, 10},
		"gpt-5.1-codex-mini": {0.25, 2}, "gpt-5.2-codex": {1.75, 14}, "GLM-5.1": {1.4, 4.4}, "kimi-k3": {3, 15},
		"deepseek-v4-pro": {0.66, 1.98}, "eu.anthropic.claude-sonnet-4-6": {3.3, 16.5},
		"us.anthropic.claude-sonnet-4-20250514-v1:0": {3, 15},
	} {
		s := newScratch(t)
		s.logOnClaude(model, "")
		if printed := s.totals(perMillion[0]/100 + perMillion[1]/1000); printed.Get("rows.0.cost_is_guess").Bool() {
			t.Errorf("the price of %s is a guess", model)
		}
	}
}

func TestEachModelThatAHostIsKnownToOfferHasAPrice(t *testing.T) {
	t.Parallel()
	book := prices.NewBook(nil)
	for _, h := range hosts.All() {
		for _, model := range append(h.Models.Known.List(), h.UsualModel()) {
			isAlias := !strings.ContainsAny(string(model), "0123456789") && !strings.HasPrefix(string(model), "gpt")
			isFree := strings.Contains(string(model), "gemma")
			isWayToCall := strings.HasPrefix(string(model), "openai/") && strings.HasSuffix(string(model), "-pro")
			cost := book.Cost(model, logs.Tokens{Input: 1, Output: 1}, logs.Billing{})
			if !isAlias && !isFree && !isWayToCall && (!cost.IsPriced || cost.GuessedFrom != "") {
				t.Errorf("%s on %s has no price", model, h.ID)
			}
		}
	}
}

func TestUsagePricesWhatItCanAndSaysWhatItCannot(t *testing.T) {
	t.Parallel()
	withPrices := func(file string, then func(*scratch)) func(*scratch) {
		return func(s *scratch) {
			s.logOnClaude("House-1.5", "")
			s.write("work/p.json", file)
			then(s)
		}
	}
	entry := func(name, input string) string {
		return fmt.Sprintf(`{%q: {"input_cost_per_token": %s, "output_cost_per_token": 0.001}}`, name, input)
	}
	isUsed := func(s *scratch) { s.totals(2, "--prices", "p.json") }
	says := func(code int, text string) func(*scratch) {
		return func(s *scratch) { s.says(code, "usage --prices p.json", text) }
	}
	rows(t, map[string]func(*scratch){
		"a newer model": func(s *scratch) {
			s.logOnClaude("gpt-6.4-astra", "")
			printed := s.totals(0.12)
			if !printed.Get("rows.0.cost_is_guess").Bool() ||
				printed.Get(`guessed_models.gpt-6\.4-astra`).Str != "gpt-6.3-astra" {
				s.t.Error(printed.Raw)
			}
			s.says(0, "usage", "~$0.12")
		},
		"the flex tier": func(s *scratch) {
			flex := codexLine("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"flex"}`)
			s.write("home/.codex/sessions/rollout-1.jsonl", flex+codexRequest("r", "", 1000))
			s.totals((70*5 + 30*0.5 + 1000*30) / 2e6)
			s.write(
				"home/.codex/sessions/rollout-1.jsonl",
				flex+strings.Replace(flex, `"flex"`, "null", 1)+codexRequest("r", "", 1000),
			)
			s.totals((70*5 + 30*0.5 + 1000*30) / 1e6)
		},
		"what Copilot charged": func(s *scratch) {
			s.write("home/.copilot/session-state/1/events.jsonl", `{"type":"session.usage_record","timestamp":"`+loggedAt+
				`","data":{"usage":{"model":"m","inputTokens":9,"outputTokens":8,"copilotUsage":{"totalNanoAiu":25e9}}}}`)
			s.totals(0.25)
		},
		"a provider in front": withPrices(entry("acme/house-1.5", "0.0001"), isUsed),
		"another spelling":    withPrices(entry("house-1-5-20260101", "0.0001"), isUsed),
		"a number in quotes":  withPrices(entry("House-1.5", `" 1e-4"`), isUsed),
		"another model": withPrices(
			entry("mouse-1.5", "0.0001"),
			says(0, `no request is to a model named ["mouse-1.5"]`),
		),
		"a price that is none": withPrices(entry("house-1.5", `"cheap"`), says(1, `input_cost_per_token is "cheap"`)),
		"a huge price":         withPrices(entry("house-1.5", "1e308"), says(1, "no number of dollars from 0")),
		"a fault beside a good entry": withPrices(
			`{"other": {"input_cost_per_token": 1}, "house-1.5": {"input_cost_per_token": -1}}`,
			says(0, `in the entry "house-1.5", input_cost_per_token is -1`)),
		"broken JSON": withPrices("{\n\"a\": {},\n}", says(1, "line 3")),
	})
}

func TestNoPriceBreaksUsage(t *testing.T) {
	t.Parallel()
	price := rapid.SampledFrom([]string{"0", "1e-320", "1e6", "1e308", "1e999", "-1", `"NaN"`, `"Inf"`, "null", "[]", "1"})
	checkSome(t, 8, func(drawn *rapid.T) {
		s := newScratch(t)
		s.write(
			claudeLogs+"s.jsonl",
			`{"type":"assistant","timestamp":"`+loggedAt+`","message":{"id":"m","model":"m","usage":`+
				`{"input_tokens":1e18,"output_tokens":5,"speed":"fast","server_tool_use":{"web_search_requests":9}}}}`,
		)
		s.write("work/p.json", fmt.Sprintf(`{"ok": {"input_cost_per_token": 1}, "m": {"input_cost_per_token": %s,
			"output_cost_per_token": %s, "provider_specific_entry": {"fast": %s},
			"search_context_cost_per_query": {"search_context_size_medium": %s}}}`,
			price.Draw(drawn, "in"), price.Draw(drawn, "out"), price.Draw(drawn, "fast"), price.Draw(drawn, "search")))
		s.run("usage --prices p.json", "usage --prices p.json --json")
	})
}

const openCodeData = "home/.local/share/opencode/"

// writeDatabase writes a database of OpenCode's with one message that cost $2.50. more is SQL for rows before it.
func (s *scratch) writeDatabase(file, more string) {
	const message = `'{"role":"assistant","time":{"created":5},"cost":2.5,"tokens":{"input":1,"output":2}}'`
	s.write(openCodeData+".keep", "")
	database := must(sqlite3.Open(s.path(file)))
	defer database.Close()
	must(0, database.Exec(`CREATE TABLE session (id, parent_id, time_created);
		CREATE TABLE message (id, session_id, data); INSERT INTO message VALUES `+more+`('1', 's', `+message+`)`))
}

func TestUsageReadsWhatTheHostWouldAndNamesTheRest(t *testing.T) {
	t.Parallel()
	rows(t, map[string]func(*scratch){
		"a project's folder that is a link": func(s *scratch) {
			s.write("elsewhere/s.jsonl", claudeReply("m", "a", "1", "low", 7))
			s.link("home/.claude/projects/p", "elsewhere")
			s.link("elsewhere/loop", "elsewhere")
			s.link("home/.claude/projects/q", "gone")
			s.counts(1, 7)
			s.says(0, "usage", "projects/q: is a link to nothing")
		},
		"the folder of earlier versions": func(s *scratch) {
			s.write("home/.config/claude/projects/p/s.jsonl", claudeReply("m", "a", "1", "low", 7))
			s.counts(1, 7)
		},
		"OpenCode's old store": func(s *scratch) {
			s.write(openCodeData+"storage/message/s/m.json", "{}")
			s.says(0, "usage", "storage/message: is in the format of an older version")
		},
		"a database that a variable names": func(s *scratch) {
			s.writeDatabase("mine.sqlite", "")
			s.env = append(s.env, "OPENCODE_DB="+s.path("mine.sqlite"))
			s.totals(2.5)
		},
		"a recent row with cache writes, in a database that looks old": func(s *scratch) {
			s.writeDatabase(openCodeData+"opencode.db", fmt.Sprintf(`('0', 's', '{"role":"assistant","time":{"created":%d},`+
				`"cost":1,"tokens":{"input":1,"output":2,"cache":{"write":1000}}}'), `, time.Now().UnixMilli()))
			must(0, os.Chtimes(s.path(openCodeData+"opencode.db"), time.Time{}, time.Unix(9, 0)))
			if printed := s.totals(1, "--since", "1d"); printed.Get("rows.0.cache_write").Int() != 1000 {
				s.t.Error(printed.Raw)
			}
		},
		"today": func(s *scratch) {
			s.logOnClaude("gpt-6.3-astra", "")
			s.totals(0.12, "--since", "Today")
			s.totals(0, "--until", "yesterday")
		},
	})
}

func TestUsageShowsNoVariantThatItsModelLacks(t *testing.T) {
	t.Parallel()
	const ownVariants = `{"provider": {"openai": {"models": {"gpt-5.5": {"variants": {"max": {}}}}}}}`
	for _, c := range []struct{ provider, variant, config, want string }{
		{"openai", "xhigh", "{}", "xhigh"},
		{"openai", "none", "{}", "none"},
		{"openai", "max", "{}", ""},
		{"openai", "max", ownVariants, "max"},
		{"mine", "max", "{}", "max"},
	} {
		s := newScratch(t)
		s.write("home/.config/opencode/opencode.json", c.config)
		s.writeDatabase(openCodeData+"opencode.db", fmt.Sprintf(`('0', 's', '{"role":"assistant","time":{"created":9},`+
			`"providerID":%q,"modelID":"gpt-5.5","variant":%q,"tokens":{"input":1,"output":1}}'), `, c.provider, c.variant))
		row := gjson.Get(s.expect(0, "usage", "--json").stdout, `rows.#(model=="gpt-5.5")`)
		if !row.Exists() || row.Get("effort").Str != c.want {
			t.Errorf("%+v: %s", c, row.Raw)
		}
	}
}

// drawSpelling returns one way to write an ID such as claude-opus-4-6, and whether that names a region.
func drawSpelling(drawn *rapid.T, id string) (spelling string, isRegional bool) {
	pick := func(label string, options ...string) string { return rapid.SampledFrom(options).Draw(drawn, label) }
	if dash := strings.LastIndexByte(id, '-'); pick("dots", "", "yes") != "" {
		id = id[:dash] + "." + id[dash+1:]
	}
	prefix := pick("prefix", "", "anthropic/", "openrouter/anthropic/", "anthropic.", "global.anthropic.", "us.anthropic.",
		"eu.anthropic.", "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.")
	spelling = prefix + id + pick(
		"suffix",
		"",
		"-20260101",
		"@20260101",
		"-20260101-v1:0",
		"-v1",
		"@default",
		"-2026-01-01",
	)
	if pick("case", "", "upper") != "" {
		spelling = strings.ToUpper(spelling)
	}
	return spelling + pick("context", "", "[1m]"), strings.HasSuffix(prefix, "us.anthropic.") || prefix == "eu.anthropic."
}

func TestEverySpellingOfAModelHasTheSameLevelsVerdictAndPrice(t *testing.T) {
	t.Parallel()
	ids := []string{"claude-opus-4-5", "claude-sonnet-4-6", "claude-haiku-4-5", "claude-opus-4-8", "claude-fable-5-2"}
	claude := hosts.ForRuntime("claude")
	checkSome(t, 8, func(drawn *rapid.T) {
		id := rapid.SampledFrom(ids).Draw(drawn, "model")
		spelling, isRegional := drawSpelling(drawn, id)
		for _, level := range resolver.Levels() {
			if got, want := claude.Sent(level, resolver.Model(spelling)), claude.Sent(level, resolver.Model(id)); got != want {
				drawn.Fatalf("%s is sent %q for %s, and %s is sent %q", spelling, got, level, id, want)
			}
		}
		wanted := rapid.SampledFrom([]string{id, "claude-sonnet-5"}).Draw(drawn, "wanted")
		s := newScratch(t)
		s.handWritten("claude", "a", "", "")
		s.run("set a xhigh --model " + wanted)
		effort := string(claude.Sent(resolver.XHigh, resolver.Model(id)))
		s.logOnClaude(id, effort)
		price := gjson.Get(s.expect(0, "usage", "--json").stdout, "total_cost").Num
		if isRegional {
			price *= 1.1
		}
		s.logOnClaude(spelling, effort)
		s.totals(price)
		if code := s.call(
			"usage",
			"--check",
		).code; (code == 0) != (wanted == id) ||
			host.ModelID(resolver.Model(spelling)) != resolver.Model(id) {
			drawn.Fatalf("with %s wanted, a request to %s exits with %d", wanted, spelling, code)
		}
	})
}

func TestANameOfTheUsersOwnHasThePriceOfItsModel(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.logOnClaude(profileARN, "")
	s.totals(0)
	s.write(claudeSettings, `{"modelOverrides": {"claude-opus-4-6": "`+profileARN+`"}}`)
	s.totals(0.075)
	s.logOnClaude("claude-opus-9", "")
	s.says(0, "usage --csv", "claude-opus-9 has no list price")
}
