package prices

import (
	"math"
	"strings"
	"testing"

	"gsd-install/hosts/logs"
	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func TestEachKindOfUsageHasItsPrice(t *testing.T) {
	book := NewBook(testkit.Must(Parse(`{"m": {"input_cost_per_token": 1, "output_cost_per_token": 10,
		"cache_read_input_token_cost": 100, "cache_creation_input_token_cost": 1000,
		"input_cost_per_token_above_1k_tokens": 2, "input_cost_per_token_priority": 3, "output_cost_per_token_flex": 5,
		"provider_specific_entry": {"fast": 6, "us": 1.5},
		"search_context_cost_per_query": {"search_context_size_medium": 7}}}`)))
	each := logs.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}
	for _, c := range []struct {
		tokens  logs.Tokens
		billing logs.Billing
		want    float64
	}{
		{each, logs.Billing{Logged: 9}, 4321},
		{each, logs.Billing{HourWrites: 3}, 1327},
		{each, logs.Billing{Speed: logs.Fast}, 6 * 4321},
		{each, logs.Billing{Speed: logs.Flex}, 4321.0 / 2},
		{logs.Tokens{Input: 2}, logs.Billing{IsRegional: true, Searches: 2}, 17},
		{logs.Tokens{Input: 1000}, logs.Billing{}, 1000},
		{logs.Tokens{Input: 1000, CacheRead: 1}, logs.Billing{}, 2100},
		{logs.Tokens{Input: 1001}, logs.Billing{Prompt: 600}, 1001},
		{logs.Tokens{Input: 1001}, logs.Billing{Speed: logs.Priority}, 6006},
	} {
		if got := book.Cost("m", c.tokens, c.billing); got != (Cost{Dollars: c.want, IsPriced: true}) {
			t.Errorf("%+v costs %v", c, got)
		}
	}
}

func TestAListedModelIsFoundUnderEachOfItsNames(t *testing.T) {
	book := NewBook(nil)
	for _, name := range []resolver.Model{
		"claude-opus-4-8", "claude-opus-4.8", "claude-opus-4-8[1m]", "anthropic/claude-opus-4-8-20260101",
		"global.anthropic.claude-opus-4-8-20260101-v1:0", "claude-opus-4-8@20260101", "gpt-5.5-2026-01-01",
		"claude-opus-4-8-latest", "openrouter/anthropic/claude-opus-4.8:thinking", "anthropic/claude-4.8-opus",
	} {
		if got := book.Cost(name, logs.Tokens{Input: 1000}, logs.Billing{}).Dollars; math.Abs(got-0.005) > 1e-9 {
			t.Errorf("%s costs %v", name, got)
		}
	}
	if book.Cost("mystery", logs.Tokens{Input: 1}, logs.Billing{}).IsPriced {
		t.Error("a model that is not listed has a price")
	}
	if book.Cost("arn:aws:bedrock:r:1:application-inference-profile/o46", logs.Tokens{Input: 1}, logs.Billing{}).IsPriced {
		t.Error("a profile's random name is taken for a model")
	}
	if book.SimilarModel("gpt-6.9-astra") != "gpt-6-astra" || book.SimilarModel("mystery") != "" {
		t.Errorf("the stand-in is %s", book.SimilarModel("gpt-6.9-astra"))
	}
}

func TestAnEntryWithNoOutputPriceIsNamed(t *testing.T) {
	table, _ := Parse(`{"m": {"input_cost_per_token": 1, "output_cost_per_tokn": 1}}`)
	book := NewBook(table)
	book.Cost("m", logs.Tokens{Output: 1}, logs.Billing{})
	if faults := book.Faults(); len(faults) != 1 || !strings.Contains(faults[0], "no output_cost_per_token") {
		t.Errorf("the faults are %q", faults)
	}
}

func TestAUsersPriceChangesOnlyWhatItNames(t *testing.T) {
	table, _ := Parse(`{"claude-opus-4-6": {"input_cost_per_token": 1e-5, "output_cost_per_token": 1},
		"us.anthropic.claude-sonnet-4-6": {"input_cost_per_token": 1e-3, "output_cost_per_token": 1},
		"ollama/claude-sonnet-4-6": {"input_cost_per_token": 0}, "x/glm-4.6": {"input_cost_per_token": 1}}`)
	for name, want := range map[resolver.Model]float64{
		"claude-opus-4-6": 0.011, "eu.anthropic.claude-opus-4-6": 0.0121, "claude-sonnet-4-6": 0.0033,
		"us.anthropic.claude-sonnet-4-6": 1.1, "lmstudio/glm-4.6": 0, "openrouter/x/y:free": 0,
		"global.anthropic.claude-sonnet-4-6": 0.0033,
	} {
		cost := NewBook(table).Cost(name, logs.Tokens{Input: 1000, CacheRead: 1000}, logs.Billing{})
		if !cost.IsPriced || math.Abs(cost.Dollars-want) > 1e-9 {
			t.Errorf("%s costs %+v, want %v", name, cost, want)
		}
	}
}
