package codex

import (
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// catalog lists the models that `codex debug models` prints. Codex knows no levels for any other model.
const catalog = `gpt-6.3-astra gpt-6.2-astra gpt-6-astra gpt-6.2-sol gpt-6.1-sol gpt-6-sol gpt-6.1-terra gpt-6-luna
	gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-5.5 gpt-daybreak-blue-latest gpt-daybreak-red-latest`

// models returns the levels that each model accepts. The lists are cautious, because Codex refuses to spawn an agent at
// a level that its model lacks.
func models() host.Models {
	return host.Models{
		DefaultLadder: resolver.Span(resolver.Low, resolver.XHigh),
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

func acceptsModel(model resolver.Model) bool {
	return !claude.IsAnthropicModel(model) && !model.IsInherit()
}

// defaultLevel returns a model's default level, as `codex debug models` prints it. It returns "" for a model that is
// not in the catalog.
func defaultLevel(model resolver.Model) resolver.Effort {
	switch {
	case host.MatchesModel(strings.Fields("gpt-6-sol gpt-6-luna gpt-5.6-terra gpt-5.6-luna gpt-5.5 *-red-latest"), model):
		return resolver.Medium
	case host.MatchesModel(strings.Fields(catalog), model):
		return resolver.Low
	}
	return ""
}

// sentLevel returns the level that Codex sends to a model for a setting. It returns "" if the model is in the catalog
// and lacks that level.
func sentLevel(setting resolver.Effort, model resolver.Model) resolver.Effort {
	modelIs := func(globs string) bool { return host.MatchesModel(strings.Fields(globs), model) }
	switch setting {
	case resolver.Minimal:
		if defaultLevel(model) != "" { // no model in the catalog has minimal
			return ""
		}
	case resolver.Max:
		if modelIs("gpt-5.5") {
			return ""
		}
	case "ultra":
		if modelIs("gpt-5.5 *-luna") {
			return ""
		}
		if modelIs("*-astra gpt-6.[12]-*") { // their catalog entries have a multi_agent_reasoning_effort
			return resolver.XHigh
		}
		return resolver.Max
	}
	return setting
}
