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

// readBilling reads the rest of a usage object, and gives the turns that an advisor took within the request.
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

// readIterations gives the largest prompt of the model's own turns, where the request's counts are their sum.
func readIterations(iterations gjson.Result, all logs.Tokens) (prompt int32, advisors []gjson.Result) {
	rest := logs.PromptOf(all)
	for _, iteration := range iterations.ForEach {
		switch iteration.Get("type").Str {
		case "advisor_message":
			advisors = append(advisors, iteration)
		case "message":
			tokens, _ := tokenKeys().Read(iteration) // one that lacks them has no size
			prompt = max(prompt, int32(min(logs.PromptOf(tokens), math.MaxInt32)))
			rest -= logs.PromptOf(tokens)
		}
	}
	if rest != 0 {
		return 0, advisors
	}
	return prompt, advisors
}
