package gemini

import (
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func models() host.Models {
	return host.Models{
		Ladder: resolver.Span(resolver.Low, resolver.High),
		Known: `pro flash flash-lite gemini-3-flash-preview gemini-3.1-pro-preview
			gemini-3.5-flash-lite gemini-3.6-flash gemini-3.7-flash gemini-3.8-flash
			gemini-2.5-pro gemini-2.5-flash gemini-2.5-flash-lite`,
		Accepts: []host.ModelRule{
			host.Rule("gemini-3-pro*", resolver.Ladder{resolver.Low, resolver.High}),
			host.Rule("gemini-3-flash* gemini-3.[156]-flash* gemini-2.5-*", resolver.Span(resolver.Minimal, resolver.High)),
		},
		Sends: []host.ModelRule{
			// Our entries hang on the two families of its alias table, and reach no model outside it.
			host.Rule(
				"pro flash flash-lite auto* inherit gemini-3-pro-preview gemini-3-flash-preview gemini-3.1-pro-preview* "+
					"gemini-3.1-flash-lite* gemini-3.5-flash gemini-3.5-flash-lite gemini-3.8-flash gemini-2.5-pro "+
					"gemini-2.5-flash gemini-2.5-flash-lite gemma-4-*",
				resolver.Span(resolver.Minimal, resolver.High),
			),
			host.Rule("*", nil),
		},
	}
}

// budgets gives Gemini 2.5's thinking budget for each level. Every model of that family takes all four.
func budgets() map[resolver.Effort]int {
	return map[resolver.Effort]int{resolver.Minimal: 512, resolver.Low: 2048, resolver.Medium: 8192, resolver.High: 24576}
}

// levelOfBudget gives the lowest level whose budget is not below this one.
func levelOfBudget(tokens int) resolver.Effort {
	for _, level := range resolver.Span(resolver.Minimal, resolver.Medium) {
		if tokens >= 0 && tokens <= budgets()[level] {
			return level
		}
	}
	return resolver.High
}

func suits(model resolver.Model) bool {
	return host.FitsModel([]string{"gemini-*", "gemma-*", "pro", "flash", "flash-lite", "auto"}, model)
}

// successor gives the model that is sent in a name's place under an API key, or "".
func successor(model resolver.Model) resolver.Model {
	return map[resolver.Model]resolver.Model{
		"gemini-3-flash":        "gemini-3.8-flash",
		"gemini-3.5-flash":      "gemini-3.8-flash",
		"gemini-3.1-flash-lite": "gemini-3.5-flash-lite",
		"gemini-3-pro-preview":  "gemini-3.1-pro-preview",
	}[model]
}
