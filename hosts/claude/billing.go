package claude

import (
	"math"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
)

func tokenKeys() logs.TokenKeys {
	return logs.TokenKeys{
		Input:      "input_tokens",
		CacheRead:  "cache_read_input_tokens",
		CacheWrite: "cache_creation_input_tokens",
		Output:     "output_tokens",
		Details:    "output_tokens_details",
		Reasoning:  "thinking_tokens",
	}
}

// readBilling reads the fields of a usage object, other than the token counts, that affect the price. It also returns
// the usage of each advisor turn within the request.
func readBilling(usage gjson.Result, tokens logs.Tokens) (billing logs.Billing, advisors []gjson.Result) {
	for key, value := range usage.ForEach {
		switch key.Str {
		case "cache_creation":
			billing.HourWrites = int32(min(value.Get("ephemeral_1h_input_tokens").Uint(), math.MaxInt32))
		case "server_tool_use":
			billing.Searches = int16(min(value.Get("web_search_requests").Uint(), math.MaxInt16))
		case "inference_geo":
			billing.IsRegional = value.Str == "us"
		case "speed":
			if value.Str == "fast" {
				billing.Speed = logs.Fast
			}
		case "iterations":
			billing.Prompt, advisors = readIterations(value, tokens)
		}
	}
	return billing, advisors
}

// readIterations reads the turns of a request that took several. It returns the size of the largest prompt among the
// model's own turns, and the advisor's turns. The size is 0 unless those prompts add up to the request's total.
func readIterations(iterations gjson.Result, total logs.Tokens) (prompt int32, advisors []gjson.Result) {
	unaccounted := logs.TotalInput(total)
	for _, iteration := range iterations.ForEach {
		switch iteration.Get("type").Str {
		case "advisor_message":
			advisors = append(advisors, iteration)
		case "message":
			tokens, _ := tokenKeys().Read(iteration) // a missing count is read as 0
			prompt = max(prompt, int32(min(logs.TotalInput(tokens), math.MaxInt32)))
			unaccounted -= logs.TotalInput(tokens)
		}
	}
	if unaccounted != 0 {
		return 0, advisors
	}
	return prompt, advisors
}
