package prices

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
)

// The classes of tokens, which index rates.
const (
	input = iota
	output
	cacheRead
	cacheWrite
	hourWrite // a cache write that is kept for an hour
	classes
)

// rates has the dollars per token for each class. A class with no price has NaN, which makes any cost that uses it NaN
// too.
type rates [classes]float64

// A model has the prices in one entry of a Table.
type model struct {
	base rates
	// longContext has the rates for requests with long prompts, sorted by size.
	longContext []tier
	// factors has the multiplier of each rate, for each logs.Speed.
	factors [logs.Flex + 1]rates
	// regionalFactor multiplies the token cost of a request that had to stay in the United States.
	regionalFactor float64
	// searchCost is the dollars per web search.
	searchCost float64
}

// A tier has the rates for the whole of a request whose prompt is above a number of tokens.
type tier struct {
	above int64
	rates
}

// readModel parses one entry of LiteLLM's price JSON.
func readModel(entry gjson.Result) *model {
	unpriced := rates{math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	m := &model{
		base:           readRates(entry, "", unpriced),
		regionalFactor: cmp.Or(entry.Get("provider_specific_entry.us").Num, 1),
		searchCost:     entry.Get("search_context_cost_per_query.search_context_size_medium").Num,
	}
	// Each key such as input_cost_per_token_above_200k_tokens defines a tier.
	for key := range entry.ForEach {
		suffix, isInput := strings.CutPrefix(key.Str, "input_cost_per_token")
		size := strings.TrimSuffix(strings.TrimPrefix(suffix, "_above_"), "k_tokens")
		if thousands, err := strconv.ParseInt(size, 10, 32); isInput && err == nil {
			m.longContext = append(m.longContext, tier{thousands * 1000, readRates(entry, suffix, m.base)})
		}
	}
	slices.SortFunc(m.longContext, func(a, b tier) int { return cmp.Compare(a.above, b.above) })

	fast := cmp.Or(entry.Get("provider_specific_entry.fast").Num, 1)
	m.factors[logs.Standard] = rates{1, 1, 1, 1, 1}
	m.factors[logs.Fast] = rates{fast, fast, fast, fast, fast}
	m.factors[logs.Priority] = m.readFactors(entry, "_priority", m.factors[logs.Fast])
	m.factors[logs.Flex] = m.readFactors(entry, "_flex", m.factors[logs.Standard])
	return m
}

// rateKeys returns the JSON key of each class's rate.
func rateKeys() [classes]string {
	return [classes]string{
		"input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost",
		"cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr",
	}
}

// readRates returns the rates whose keys end in suffix. A missing rate is taken from defaults, except that a one-hour
// cache write then costs twice as much as input.
func readRates(entry gjson.Result, suffix string, defaults rates) rates {
	result := defaults
	for class, key := range rateKeys() {
		if rate := entry.Get(key + suffix); rate.Type == gjson.Number && rate.Num >= 0 {
			result[class] = rate.Num
		} else if class == hourWrite {
			result[class] = 2 * result[input]
		}
	}
	return result
}

// readFactors returns the ratio of each rate whose key ends in suffix to its base rate. A missing ratio is taken from
// defaults.
func (m *model) readFactors(entry gjson.Result, suffix string, defaults rates) rates {
	factors := defaults
	for class, key := range rateKeys() {
		if rate := entry.Get(key + suffix).Num; rate > 0 && m.base[class] > 0 {
			factors[class] = rate / m.base[class]
		}
	}
	return factors
}

// cost returns a request's cost in dollars. isPriced is false if the request used a class of tokens that has no price.
func (m *model) cost(tokens logs.Tokens, billing logs.Billing) (dollars float64, isPriced bool) {
	prompt := cmp.Or(int64(billing.Prompt), logs.TotalInput(tokens))
	applicable := m.base
	for _, tier := range m.longContext {
		if prompt > tier.above {
			applicable = tier.rates
		}
	}
	hourWrites := min(int64(billing.HourWrites), tokens.CacheWrite)
	counts := [classes]int64{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite - hourWrites, hourWrites}
	for class, count := range counts {
		if count > 0 {
			dollars += float64(count) * applicable[class] * m.factors[billing.Speed][class]
		}
	}
	if billing.IsRegional {
		dollars *= m.regionalFactor
	}
	if math.IsNaN(dollars) || math.IsInf(dollars, 0) {
		return 0, false
	}
	return dollars + float64(billing.Searches)*m.searchCost, true
}
