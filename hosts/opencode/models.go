package opencode

import (
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// models returns the levels of each model, as `opencode models --verbose` lists them. OpenCode calls a level a variant.
func models() host.Models {
	return host.Models{
		Accepts: []host.ModelRule{
			host.Rule(
				"anthropic/claude-haiku-4-5* anthropic/claude-sonnet-4-5*",
				resolver.Ladder{resolver.High, resolver.Max},
			),
			host.Rule("anthropic/claude-opus-4-5*", resolver.Span(resolver.Low, resolver.High)),
			host.Rule(
				"anthropic/claude-opus-4-6 anthropic/claude-sonnet-4-6",
				resolver.Ladder{resolver.Low, resolver.Medium, resolver.High, resolver.Max},
			),
			host.Rule("anthropic/claude-opus-4-[78]* anthropic/claude-*-5*", resolver.Span(resolver.Low, resolver.Max)),
			host.Rule("openai/gpt-5 openai/gpt-5-mini openai/gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
			host.Rule("openai/gpt-5.1 openai/o3", resolver.Span(resolver.Low, resolver.High)),
			host.Rule("openai/gpt-5.[245]-pro", resolver.Span(resolver.Medium, resolver.XHigh)),
			host.Rule("openai/gpt-5.[2-5]*", resolver.Span(resolver.Low, resolver.XHigh)),
			host.Rule("openai/gpt-5.6* openai/gpt-6-* openai/gpt-6.*", resolver.Span(resolver.Low, resolver.Max)),
			host.Rule("google/gemini-2.5-*", resolver.Ladder{resolver.High, resolver.Max}),
			host.Rule(
				"google/gemini-3-flash-preview google/gemini-3.[56]-flash*",
				resolver.Span(resolver.Minimal, resolver.High),
			),
			host.Rule(
				"google/gemini-3.1-pro-preview google/gemini-3.[78]-flash* google/gemini-4-argon*",
				resolver.Span(resolver.Low, resolver.High),
			),
		},
		Known:         knownModels,
		IgnoresOthers: true,
	}
}

// levelOfBudget returns the variant that a thinking budget stands for. A model that takes a budget has only the
// variants high and max.
func levelOfBudget(tokens int) resolver.Effort {
	const highBudget = 16000
	if tokens > highBudget {
		return resolver.Max
	}
	return resolver.High
}

// acceptsModel reports whether the name has the form provider/id.
func acceptsModel(model resolver.Model) bool {
	provider, id, _ := strings.Cut(string(model), "/")
	return provider != "" && id != ""
}

func hasFastMode(model resolver.Model) bool { return fastLine(model) != "" }

// fastLines returns the header line that turns fast mode on, for each provider that we know.
func fastLines() map[string]string {
	return map[string]string{
		"anthropic": "speed: fast\n",
		"openai":    "serviceTier: priority\n",
		"google":    "serviceTier: priority\n",
	}
}

// fastLine returns the header line that turns fast mode on for the model, or "" if its provider is not known.
func fastLine(model resolver.Model) string {
	provider, _, _ := strings.Cut(string(model), "/")
	return fastLines()[provider]
}

// knownModels lists the models of Anthropic, Google and OpenAI that can call tools.
const knownModels = `
anthropic/claude-fable-5 anthropic/claude-fable-5-1 anthropic/claude-haiku-4-5 anthropic/claude-haiku-5-5
anthropic/claude-opus-4-5 anthropic/claude-opus-4-6 anthropic/claude-opus-4-7 anthropic/claude-opus-4-8
anthropic/claude-opus-5 anthropic/claude-opus-5-5 anthropic/claude-sonnet-4-5 anthropic/claude-sonnet-4-6
anthropic/claude-sonnet-5 anthropic/claude-sonnet-5-5 google/gemini-2.5-flash google/gemini-2.5-flash-lite
google/gemini-2.5-pro google/gemini-3-flash-preview google/gemini-3.1-flash-lite google/gemini-3.1-pro-preview
google/gemini-3.1-pro-preview-customtools google/gemini-3.5-flash google/gemini-3.5-flash-lite google/gemini-3.6-flash
google/gemini-3.7-flash google/gemini-3.8-flash google/gemini-4-argon google/gemini-flash-latest
google/gemini-flash-lite-latest google/gemini-pro-latest google/gemma-4-26b-a4b-it google/gemma-4-31b-it
openai/gpt-4.1 openai/gpt-4.1-mini openai/gpt-4o openai/gpt-4o-mini openai/gpt-5 openai/gpt-5-mini openai/gpt-5-nano
openai/gpt-5-pro openai/gpt-5.1 openai/gpt-5.2 openai/gpt-5.2-pro openai/gpt-5.3-codex openai/gpt-5.3-codex-spark
openai/gpt-5.4 openai/gpt-5.4-mini openai/gpt-5.4-nano openai/gpt-5.4-pro openai/gpt-5.5 openai/gpt-5.5-pro
openai/gpt-5.6 openai/gpt-5.6-luna openai/gpt-5.6-luna-pro openai/gpt-5.6-pro openai/gpt-5.6-sol
openai/gpt-5.6-sol-pro openai/gpt-5.6-terra openai/gpt-5.6-terra-pro openai/gpt-6-astra openai/gpt-6-astra-pro
openai/gpt-6-luna openai/gpt-6-luna-pro openai/gpt-6-sol openai/gpt-6-sol-pro openai/gpt-6.1-sol
openai/gpt-6.1-sol-pro openai/gpt-6.1-terra openai/gpt-6.1-terra-pro openai/gpt-daybreak-blue-latest
openai/gpt-daybreak-red-latest openai/o3 openai/o3-pro`
