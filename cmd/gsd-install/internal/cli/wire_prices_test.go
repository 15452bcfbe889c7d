//go:build external && unix

package cli

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/hosts"
	"gsd-install/hosts/host"
	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A priceEntry is one model in LiteLLM's form.
type priceEntry map[string]any

func rounded(value float64) float64 { return must(strconv.ParseFloat(fmt.Sprintf("%.5g", value), 64)) }

func TestWireTheListPricesAreTheHosts(t *testing.T) {
	t.Parallel()
	const file = checkout + "cmd/gsd-install/internal/usage/prices/list.json"
	s := realHosts(t)
	models := s.openCodesModels()
	checkVariants(t, models)
	entries := openCodesPrices(models)
	older := []resolver.Model{"claude-opus-4-1", "claude-opus-4", "claude-sonnet-4"}
	for _, model := range append(older, hosts.ForRuntime("claude").Models.Known.List()...) {
		if strings.HasPrefix(string(model), "claude-") {
			entries[string(model)] = s.claudesPrices(model)
		}
	}
	var lines []string
	for _, model := range slices.Sorted(maps.Keys(entries)) {
		lines = append(lines, fmt.Sprintf("%q: %s", model, text.JSON(entries[model])))
	}
	body := strings.Join(lines, ",\n") + "\n}\n"
	if *update {
		about := text.JSON(map[string]string{
			"date": time.Now().Format(time.DateOnly),
			"origin": "Claude Code's total_cost_usd for its own models, and `opencode models --verbose` (from models.dev) " +
				"for the rest",
		})
		must(0, os.WriteFile(file, []byte(`{"_about": `+string(about)+",\n"+body), 0o644))
	}
	if _, embedded, _ := strings.Cut(string(must(os.ReadFile(file))), "\n"); embedded != body {
		t.Errorf("run .ci/prices, and read the result:\n%s", cmp.Diff(embedded, body))
	}
}

// openCodesModels returns the models that can call tools, of OpenCode's common providers.
func (s *scratch) openCodesModels() (models []gjson.Result) {
	cmd := exec.Command(realHost(s.t, "opencode"), "models", "--verbose", "--pure")
	cmd.Dir = s.path("work")
	cmd.Env = append([]string{"OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"}, s.env...)
	for name := range strings.FieldsSeq(`ANTHROPIC_API_KEY OPENAI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY OPENCODE_API_KEY
		GITHUB_TOKEN OPENROUTER_API_KEY ZHIPU_API_KEY MOONSHOT_API_KEY DEEPSEEK_API_KEY XAI_API_KEY AZURE_API_KEY
		AZURE_RESOURCE_NAME AWS_BEARER_TOKEN_BEDROCK`) {
		cmd.Env = append(cmd.Env, name+"=dummy")
	}
	cmd.Env = append(cmd.Env, "AWS_EC2_METADATA_DISABLED=true")
	cmd.Stdout = must(os.Create(s.path("models"))) // it does not wait for a pipe to take all
	must(0, cmd.Run())
	for _, listed := range regexp.MustCompile(`(?ms)^\{.*?^\}`).FindAllString(s.read("models"), -1) {
		if model := gjson.Parse(listed); model.Get("capabilities.toolcall").Bool() {
			models = append(models, model)
		}
	}
	return models
}

// openCodesPrices takes each model's price from its maker, or else from a reseller that charges the maker's price.
func openCodesPrices(models []gjson.Result) map[string]priceEntry {
	entries := map[string]priceEntry{}
	pricedBy := map[resolver.Model]string{}
	for provider := range strings.FieldsSeq("anthropic openai google zai moonshotai deepseek xai azure github-copilot") {
		for _, model := range models {
			name, suffix := model.Get("id").Str, ""
			if model.Get("options.serviceTier").Str == "priority" {
				name, suffix = model.Get("api.id").Str, "_priority"
			}
			id := host.ModelID(resolver.Model(name))
			isOtherWayToCall := name != model.Get("api.id").Str && model.Get("options.speed").Str == ""
			isPricedElsewhere := pricedBy[id] != "" && pricedBy[id] != provider ||
				provider == "azure" && !strings.Contains(name, "codex")
			if model.Get("providerID").Str != provider || model.Get("cost.input").Num == 0 ||
				isOtherWayToCall || isPricedElsewhere {
				continue
			}
			pricedBy[id] = provider
			if entries[name] == nil {
				entries[name] = priceEntry{}
			}
			entries[name].takeOpenCodes(model.Get("cost"), suffix)
			for _, tier := range model.Get("cost.tiers").Array() {
				entries[name].takeOpenCodes(tier, fmt.Sprintf("_above_%dk_tokens", tier.Get("tier.size").Int()/1000))
			}
		}
	}
	return entries
}

// checkVariants compares the bundled list of OpenCode's variants with the host's own.
func checkVariants(t *testing.T, models []gjson.Result) {
	const file = checkout + "hosts/opencode/variants.txt"
	var lines []string
	for _, model := range models {
		levels := host.LadderOf(slices.Collect(maps.Keys(model.Get("variants").Map())))
		lines = append(lines, fmt.Sprintf("%s/%s\t%s\n",
			model.Get("providerID").Str, model.Get("id").Str, strings.Join(resolver.Strings(levels), " ")))
	}
	slices.Sort(lines)
	want := "# Each model and its levels, from models.dev (MIT) as OpenCode lists them.\n" + strings.Join(lines, "")
	if *update {
		must(0, os.WriteFile(file, []byte(want), 0o644))
	}
	if diff := cmp.Diff(string(must(os.ReadFile(file))), want); diff != "" {
		t.Errorf("run .ci/prices, and read the result:\n%s", diff)
	}
}

func TestWireEachModelThatCodexOffersHasItsLevelsAndAPrice(t *testing.T) {
	t.Parallel()
	book, codex := prices.NewBook(nil), hosts.ForRuntime("codex")
	listed := gjson.Get(realHosts(t).hostCommand("codex", "debug", "models"), "models").Array()
	if len(listed) == 0 || listed[0].Get("slug").Str != string(codex.UsualModel()) {
		t.Fatalf("the first of Codex's %d models is not %s", len(listed), codex.UsualModel())
	}
	for _, model := range listed {
		slug := resolver.Model(model.Get("slug").Str)
		for _, level := range resolver.Levels() {
			isOffered := model.Get(`supported_reasoning_levels.#(effort=="` + string(level) + `")`).Exists()
			if host.RefusesSpawn(codex, host.Spawn{Model: slug, Effort: level}) == isOffered {
				t.Errorf("%s at %s: Codex offers it: %t", slug, level, isOffered)
			}
		}
		cost := book.Cost(slug, logs.Tokens{Input: 1, CacheRead: 1, Output: 1}, logs.Billing{})
		if model.Get("visibility").Str == "list" && (!cost.IsPriced || cost.GuessedFrom != "") {
			t.Errorf("%s has no price", slug)
		}
	}
}

// takeOpenCodes uses the price of plain input for a model that has no price for its cache.
func (e priceEntry) takeOpenCodes(cost gjson.Result, suffix string) {
	for key, path := range map[string]string{
		"input_cost_per_token": "input", "output_cost_per_token": "output",
		"cache_read_input_token_cost": "cache.read", "cache_creation_input_token_cost": "cache.write",
	} {
		perMillion := cost.Get(path).Num
		if perMillion == 0 {
			perMillion = cost.Get("input").Num
		}
		e[key+suffix] = rounded(perMillion / 1e6)
	}
}

// claudesCosts returns what Claude Code charges for each of these replies.
func (s *scratch) claudesCosts(model resolver.Model, replies ...served) (costs []float64) {
	prompts := slices.Repeat([]string{"Go on."}, len(replies))
	mock := s.scriptedModel(func(request *served) []host.ToolCall {
		request.Tokens, request.billed = replies[0].Tokens, replies[0].billed
		replies = replies[1:]
		return nil
	})
	s.env = append(s.env, "DISABLE_COMPACT=1", "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP=1")
	total := 0.0
	for _, result := range s.converse(mock, "work", []string{"--model", string(model)}, prompts...) {
		if result.Get("modelUsage."+string(model)+".costBasis").Str != "list" {
			s.t.Fatalf("Claude Code has no price for %s: %s", model, result.Get("modelUsage"))
		}
		costs = append(costs, result.Get("total_cost_usd").Num-total)
		total = result.Get("total_cost_usd").Num
	}
	return costs
}

func (s *scratch) claudesPrices(model resolver.Model) priceEntry {
	const some, short, long = 1000, 100_000, 200_000
	keys := strings.Fields(`input_cost_per_token output_cost_per_token cache_read_input_token_cost
		cache_creation_input_token_cost cache_creation_input_token_cost_above_1hr`)
	eachClass := func(input int64) []served {
		return []served{
			{Tokens: logs.Tokens{Input: input + some}},
			{Tokens: logs.Tokens{Input: input, Output: some}},
			{Tokens: logs.Tokens{Input: input, CacheRead: some}},
			{Tokens: logs.Tokens{Input: input, CacheWrite: some}},
			{
				Tokens: logs.Tokens{Input: input, CacheWrite: some},
				billed: `"cache_creation":{"ephemeral_1h_input_tokens":1000}`,
			},
		}
	}
	entry := priceEntry{}
	take := func(costs []float64, input int64, suffix string) {
		for i, key := range keys {
			entry[key+suffix] = rounded((costs[i] - costs[0]/float64(input+some)*float64(input)) / some)
		}
	}
	costs := s.claudesCosts(model, append(eachClass(0),
		served{Tokens: logs.Tokens{Input: some}, billed: `"speed":"fast"`},
		served{Tokens: logs.Tokens{Input: some}, billed: `"inference_geo":"us"`},
		served{billed: `"server_tool_use":{"web_search_requests":1}`},
		served{Tokens: logs.Tokens{Input: short + some}},
		served{Tokens: logs.Tokens{Input: long + some}},
	)...)
	take(costs, 0, "")
	entry["provider_specific_entry"] = priceEntry{"fast": rounded(costs[5] / costs[0]), "us": rounded(costs[6] / costs[0])}
	entry["search_context_cost_per_query"] = priceEntry{"search_context_size_medium": rounded(costs[7])}
	for i, size := range []int64{short, long} {
		if rounded(costs[8+i]/float64(size+some)) != entry[keys[0]] {
			take(s.claudesCosts(model, eachClass(size+some)...), size+some, fmt.Sprintf("_above_%dk_tokens", size/1000))
			break
		}
	}
	return entry
}
