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

// The classes of tokens.
const (
	input = iota
	output
	cacheRead
	cacheWrite
	hourWrite
	classes
)

// rates are dollars per token. A class that has no price has NaN, which any sum keeps.
type rates [classes]float64

// A model is one entry of a table.
type model struct {
	usual rates
	// long has the rates of a whole request whose prompt is above a size, from the smallest size up.
	long []tier
	// factors has, for each speed, what it multiplies each rate by.
	factors          [logs.Flex + 1]rates
	regional, search float64
}

type tier struct {
	above int64
	rates
}

func readModel(entry gjson.Result) *model {
	unpriced := rates{math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	m := &model{
		usual:    readRates(entry, "", unpriced),
		regional: cmp.Or(entry.Get("provider_specific_entry.us").Num, 1),
		search:   entry.Get("search_context_cost_per_query.search_context_size_medium").Num,
	}
	for key := range entry.ForEach {
		suffix, isInput := strings.CutPrefix(key.Str, "input_cost_per_token")
		size := strings.TrimSuffix(strings.TrimPrefix(suffix, "_above_"), "k_tokens")
		if thousands, err := strconv.ParseInt(size, 10, 32); isInput && err == nil {
			m.long = append(m.long, tier{thousands * 1000, readRates(entry, suffix, m.usual)})
		}
	}
	slices.SortFunc(m.long, func(a, b tier) int { return cmp.Compare(a.above, b.above) })

	fast := cmp.Or(entry.Get("provider_specific_entry.fast").Num, 1)
	m.factors[logs.Standard] = rates{1, 1, 1, 1, 1}
	m.factors[logs.Fast] = rates{fast, fast, fast, fast, fast}
	m.factors[logs.Priority] = m.readFactors(entry, "_priority", m.factors[logs.Fast])
	m.factors[logs.Flex] = m.readFactors(entry, "_flex", m.factors[logs.Standard])
	return m
}

func rateKeys() [classes]string {
	return [classes]string{
		"input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost",
		"cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr",
	}
}

// readRates reads the keys that end in the suffix. Where an hour in the cache has no price, it costs twice the input.
func readRates(entry gjson.Result, suffix string, otherwise rates) rates {
	read := otherwise
	for class, key := range rateKeys() {
		if rate := entry.Get(key + suffix); rate.Type == gjson.Number && rate.Num >= 0 {
			read[class] = rate.Num
		} else if class == hourWrite {
			read[class] = 2 * read[input]
		}
	}
	return read
}

func (m *model) readFactors(entry gjson.Result, suffix string, otherwise rates) rates {
	factors := otherwise
	for class, key := range rateKeys() {
		if rate := entry.Get(key + suffix).Num; rate > 0 && m.usual[class] > 0 {
			factors[class] = rate / m.usual[class]
		}
	}
	return factors
}

func (m *model) cost(tokens logs.Tokens, billing logs.Billing) (dollars float64, isPriced bool) {
	inForce, prompt := m.usual, cmp.Or(int64(billing.Prompt), logs.PromptOf(tokens))
	for _, tier := range m.long {
		if prompt > tier.above {
			inForce = tier.rates
		}
	}
	forAnHour := min(int64(billing.HourWrites), tokens.CacheWrite)
	counts := [classes]int64{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite - forAnHour, forAnHour}
	for class, count := range counts {
		if count > 0 {
			dollars += float64(count) * inForce[class] * m.factors[billing.Speed][class]
		}
	}
	if billing.IsRegional {
		dollars *= m.regional
	}
	if math.IsNaN(dollars) || math.IsInf(dollars, 0) {
		return 0, false
	}
	return dollars + float64(billing.Searches)*m.search, true
}
