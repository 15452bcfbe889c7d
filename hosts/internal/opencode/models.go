package opencode

import (
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// models is from `opencode models --verbose`.
func models() hostdef.Models {
	return hostdef.Models{
		Accepts: []hostdef.ModelRule{
			hostdef.Rule(
				"anthropic/claude-haiku-4-5* anthropic/claude-sonnet-4-5*",
				resolver.Ladder{resolver.High, resolver.Max},
			),
			hostdef.Rule("anthropic/claude-opus-4-5*", resolver.Span(resolver.Low, resolver.High)),
			hostdef.Rule(
				"anthropic/claude-opus-4-6 anthropic/claude-sonnet-4-6",
				resolver.Ladder{resolver.Low, resolver.Medium, resolver.High, resolver.Max},
			),
			hostdef.Rule("anthropic/claude-opus-4-[78]* anthropic/claude-*-5*", resolver.Span(resolver.Low, resolver.Max)),
			hostdef.Rule("openai/gpt-5 openai/gpt-5-mini openai/gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
			hostdef.Rule("openai/gpt-5.1 openai/o3", resolver.Span(resolver.Low, resolver.High)),
			hostdef.Rule("openai/gpt-5.[245]-pro", resolver.Span(resolver.Medium, resolver.XHigh)),
			hostdef.Rule("openai/gpt-5.[2-5]*", resolver.Span(resolver.Low, resolver.XHigh)),
			hostdef.Rule("openai/gpt-5.6* openai/gpt-6-* openai/gpt-6.*", resolver.Span(resolver.Low, resolver.Max)),
			hostdef.Rule("google/gemini-2.5-*", resolver.Ladder{resolver.High, resolver.Max}),
			hostdef.Rule(
				"google/gemini-3-flash-preview google/gemini-3.[56]-flash*",
				resolver.Span(resolver.Minimal, resolver.High),
			),
			hostdef.Rule(
				"google/gemini-3.1-pro-preview google/gemini-3.[78]-flash* google/gemini-4-argon*",
				resolver.Span(resolver.Low, resolver.High),
			),
		},
		IgnoresOthers: true,
	}
}

// levelOfBudget reads the two variants of the models that take a thinking budget.
func levelOfBudget(tokens int) resolver.Effort {
	const highBudget = 16000
	if tokens > highBudget {
		return resolver.Max
	}
	return resolver.High
}

func suits(model resolver.Model) bool {
	provider, id, _ := strings.Cut(string(model), "/")
	return provider != "" && id != ""
}

func hasFastMode(model resolver.Model) bool { return fastLine(model) != "" }

// fastLines has the providers that we know, each with the line that turns fast mode on.
func fastLines() map[string]string {
	return map[string]string{
		"anthropic": "speed: fast\n",
		"openai":    "serviceTier: priority\n",
		"google":    "serviceTier: priority\n",
	}
}

func fastLine(model resolver.Model) string {
	provider, _, _ := strings.Cut(string(model), "/")
	return fastLines()[provider]
}
