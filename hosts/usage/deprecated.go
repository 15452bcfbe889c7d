package usage

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// The program no longer uses these names. They stay for library users.

// Prices are dollars per token, by model, in the order input, output, cache read, cache write.
type Prices map[resolver.Model][4]gjson.Result

// ParsePrices reads LiteLLM's price JSON.
func ParsePrices(content string) (Prices, error) {
	content = text.Unmarked(content)
	prices := Prices{}
	if !text.IsJSON(content) {
		content = ""
	}
	for model, entry := range gjson.Parse(content).ForEach {
		if input := entry.Get("input_cost_per_token"); input.Type == gjson.Number {
			prices[resolver.Model(model.Str)] = [4]gjson.Result{
				input,
				entry.Get("output_cost_per_token"),
				entry.Get("cache_read_input_token_cost"),
				entry.Get("cache_creation_input_token_cost"),
			}
		}
	}
	if len(prices) == 0 {
		return nil, errors.New("is not LiteLLM's price JSON: an object of models, each with input_cost_per_token")
	}
	return prices, nil
}

// Cost says false if the model, or a class of tokens that the request used, has no price.
func (p Prices) Cost(request Request) (dollars float64, isPriced bool) {
	for _, provider := range []resolver.Model{"", "anthropic/", "openai/"} {
		rates, isListed := p[provider+request.Model]
		if !isListed {
			continue
		}
		for i, count := range []int64{request.Input, request.Output, request.CacheRead, request.CacheWrite} {
			if count > 0 && rates[i].Type != gjson.Number {
				return 0, false
			}
			dollars += float64(count) * rates[i].Num
		}
		return dollars, true
	}
	return 0, false
}

// Sum gives the rows, the most output first.
func Sum(requests []Request, by []Dimension, judge func(Context) Verdict, prices Prices) []Row {
	rows := Tabulate(requests, by, judge, prices.Cost)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Output, a.Output) })
	return rows
}
