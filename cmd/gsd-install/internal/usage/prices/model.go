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

const (
	// maxPrice and maxCost limit a price and the cost of one request, in dollars, so that no sum can overflow.
	maxPrice = 1e6
	maxCost  = 1e15
	// flexFactor is the part of the standard price that OpenAI's flex tier costs.
	flexFactor = 0.5
)

// readPrice returns a price that is a number, or a number in quotes. It reports whether that is within the limits.
func readPrice(value gjson.Result) (float64, bool) {
	price, err := strconv.ParseFloat(strings.TrimSpace(cmp.Or(value.Str, value.Raw)), 64)
	if err != nil || math.IsNaN(price) || price < 0 || price > maxPrice {
		return 0, false
	}
	return price, true
}

// priceAt returns the price at a path of the entry, or 0 if it has no valid one.
func priceAt(entry gjson.Result, path string) float64 {
	price, _ := readPrice(entry.Get(path))
	return price
}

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
	// regionalFactor multiplies the token cost of a request that had to stay in one region.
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
		regionalFactor: cmp.Or(priceAt(entry, "provider_specific_entry.us"), 1),
		searchCost:     priceAt(entry, "search_context_cost_per_query.search_context_size_medium"),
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

	fast := cmp.Or(priceAt(entry, "provider_specific_entry.fast"), 1)
	m.factors[logs.Standard] = rates{1, 1, 1, 1, 1}
	m.factors[logs.Fast] = rates{fast, fast, fast, fast, fast}
	m.factors[logs.Priority] = m.readFactors(entry, "_priority", m.factors[logs.Fast])
	m.factors[logs.Flex] = m.readFactors(entry, "_flex", rates{flexFactor, flexFactor, flexFactor, flexFactor, flexFactor})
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
		if rate, isValid := readPrice(entry.Get(key + suffix)); isValid {
			result[class] = rate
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
		if rate := priceAt(entry, key+suffix); rate > 0 && m.base[class] > 0 {
			factors[class] = rate / m.base[class]
		}
	}
	return factors
}

// cost returns a request's cost. It has no price if the request used a class of tokens that has none.
func (m *model) cost(tokens logs.Tokens, billing logs.Billing) Cost {
	var dollars float64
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
	if math.IsNaN(dollars) || dollars > maxCost {
		return Cost{}
	}
	return Cost{Dollars: dollars + float64(billing.Searches)*m.searchCost, IsPriced: true}
}

// completedFrom returns a copy of the prices in which each rate that is missing has the ratio to the input rate that it
// has in list. A missing surcharge for a region is taken from list too.
func (m model) completedFrom(list *model) *model {
	for class := cacheRead; class < classes; class++ {
		if math.IsNaN(m.base[class]) {
			m.base[class] = m.base[input] * list.base[class] / list.base[input]
		}
	}
	if m.regionalFactor == 1 {
		m.regionalFactor = list.regionalFactor
	}
	return &m
}
