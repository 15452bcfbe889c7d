package codex

import (
	"gsd-install/hosts/internal/claude"
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

// models is cautious, because a level that the model lacks refuses the spawn.
func models() hostdef.Models {
	return hostdef.Models{
		Ladder: resolver.Span(resolver.Low, resolver.XHigh),
		Accepts: []hostdef.ModelRule{
			hostdef.Rule("gpt-5.6-* gpt-6-* gpt-6.*", resolver.Span(resolver.Low, resolver.Max)),
			hostdef.Rule("gpt-5 gpt-5-mini gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
		},
		Usual: "gpt-6.3-astra",
		// From `codex debug models`. Codex knows no level of any other model.
		Safe: []string{
			"gpt-6.[23]-astra", "gpt-6-astra", "gpt-6.[12]-sol", "gpt-6-sol", "gpt-6.1-terra", "gpt-6-luna",
			"gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna", "gpt-5.5", "gpt-daybreak-*-latest",
		},
	}
}

func suits(model resolver.Model) bool {
	return !claude.IsOwnModel(model) && !model.IsInherit()
}
