package usage_test

import (
	"testing"

	"gsd-install/hosts/usage"
)

func TestEachClassOfTokensHasItsOwnPrice(t *testing.T) {
	prices, err := usage.ParsePrices(`{"m": {"input_cost_per_token": 1, "output_cost_per_token": 10,
		"cache_read_input_token_cost": 100, "cache_creation_input_token_cost": 1000}}`)
	if err != nil {
		t.Fatal(err)
	}
	tokens := usage.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}
	cost, isPriced := prices.Cost(usage.Request{Context: &usage.Context{Model: "m"}, Tokens: tokens})
	if cost != 4321 || !isPriced {
		t.Errorf("the cost is %v, priced %t", cost, isPriced)
	}
}
