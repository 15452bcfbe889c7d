package gemini

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func models() host.Models {
	return host.Models{
		DefaultLadder: resolver.Span(resolver.Low, resolver.High),
		Known: `pro flash flash-lite gemini-3-flash-preview gemini-3.1-pro-preview
			gemini-3.5-flash-lite gemini-3.6-flash gemini-3.7-flash gemini-3.8-flash
			gemini-2.5-pro gemini-2.5-flash gemini-2.5-flash-lite`,
		Accepts: []host.ModelRule{
			host.Rule("gemini-3-pro*", resolver.Ladder{resolver.Low, resolver.High}),
			host.Rule("gemini-3-flash* gemini-3-[156]-flash* gemini-2-5-*", resolver.Span(resolver.Minimal, resolver.High)),
		},
		Sends: []host.ModelRule{
			// Our list entries match the two model families in Gemini CLI's alias table. A model that is not in that table
			// gets no effort.
			host.Rule(
				"pro flash flash-lite auto* inherit gemini-3-pro-preview gemini-3-flash-preview gemini-3-1-pro-preview* "+
					"gemini-3-1-flash-lite* gemini-3-5-flash gemini-3-5-flash-lite gemini-3-8-flash gemini-2-5-pro "+
					"gemini-2-5-flash gemini-2-5-flash-lite gemma-4-*",
				resolver.Span(resolver.Minimal, resolver.High),
			),
			host.Rule("*", nil),
		},
	}
}

// budgets returns Gemini 2.5's thinking budget, in tokens, for each level. Every model of that family accepts all four.
func budgets() map[resolver.Effort]int {
	return map[resolver.Effort]int{resolver.Minimal: 512, resolver.Low: 2048, resolver.Medium: 8192, resolver.High: 24576}
}

// levelOfBudget returns the lowest level whose budget is at least tokens. It returns high for a budget that is larger
// than all of them, or negative.
func levelOfBudget(tokens int) resolver.Effort {
	for _, level := range resolver.Span(resolver.Minimal, resolver.Medium) {
		if tokens >= 0 && tokens <= budgets()[level] {
			return level
		}
	}
	return resolver.High
}

func acceptsModel(model resolver.Model) bool {
	return host.MatchesModel([]string{"gemini-*", "gemma-*", "pro", "flash", "flash-lite", "auto"}, model)
}

// successor returns the model that Gemini CLI sends in place of this one when it runs with an API key. It returns ""
// for a model that is sent unchanged.
func successor(model resolver.Model) resolver.Model {
	return map[resolver.Model]resolver.Model{
		"gemini-3-flash":        "gemini-3.8-flash",
		"gemini-3.5-flash":      "gemini-3.8-flash",
		"gemini-3.1-flash-lite": "gemini-3.5-flash-lite",
		"gemini-3-pro-preview":  "gemini-3.1-pro-preview",
	}[model]
}
