package codex

import (
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// catalog is from `codex debug models`. Codex knows no level of any other model.
const catalog = `gpt-6.3-astra gpt-6.2-astra gpt-6-astra gpt-6.2-sol gpt-6.1-sol gpt-6-sol gpt-6.1-terra gpt-6-luna
	gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-5.5 gpt-daybreak-blue-latest gpt-daybreak-red-latest`

// models is cautious, because a level that the model lacks refuses the spawn.
func models() host.Models {
	return host.Models{
		Ladder: resolver.Span(resolver.Low, resolver.XHigh),
		Accepts: []host.ModelRule{
			host.Rule("gpt-5.6-* gpt-6-* gpt-6.*", resolver.Span(resolver.Low, resolver.Max)),
			host.Rule("gpt-5 gpt-5-mini gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
		},
		Usual:  "gpt-6.3-astra",
		Strict: sentLevel,
		Known:  catalog,
		Safe:   strings.Fields(catalog),
	}
}

func suits(model resolver.Model) bool {
	return !claude.IsOwnModel(model) && !model.IsInherit()
}

// defaultLevel is from `codex debug models`. It gives "" for a model that is not there.
func defaultLevel(model resolver.Model) resolver.Effort {
	switch {
	case host.FitsModel(strings.Fields("gpt-6-sol gpt-6-luna gpt-5.6-terra gpt-5.6-luna gpt-5.5 *-red-latest"), model):
		return resolver.Medium
	case host.FitsModel(strings.Fields(catalog), model):
		return resolver.Low
	}
	return ""
}

// sentLevel gives what is sent for a setting, or "" for one that a model of the catalog lacks.
func sentLevel(setting resolver.Effort, model resolver.Model) resolver.Effort {
	fits := func(globs string) bool { return host.FitsModel(strings.Fields(globs), model) }
	switch {
	case defaultLevel(model) != "" && setting == resolver.Minimal,
		fits("gpt-5.5") && setting == resolver.Max, fits("gpt-5.5 *-luna") && setting == "ultra":
		return ""
	case setting == "ultra" && fits("*-astra gpt-6.[12]-*"): // they have a multi_agent_reasoning_effort
		return resolver.XHigh
	case setting == "ultra":
		return resolver.Max
	}
	return setting
}
