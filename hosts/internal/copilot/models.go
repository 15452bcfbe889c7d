package copilot

import (
	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

func models() hostdef.Models {
	return hostdef.Models{
		Ladder: resolver.Span(resolver.Low, resolver.Max),
		Unsafe: []string{"*haiku[- ]4[-.]5*"}, // GitHub's service is reported to refuse an effort for it
	}
}

// spelling gives GitHub's id for one of Anthropic's, which has a dot in its version.
func spelling(model resolver.Model) resolver.Model {
	if !hostdef.FitsModel([]string{"claude-*-[0-9]-[0-9]"}, model) {
		return model
	}
	return model[:len(model)-2] + "." + model[len(model)-1:]
}

func suits(model resolver.Model) bool { return !model.IsAlias() && !model.IsInherit() }
