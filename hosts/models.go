package hosts

import (
	"slices"
	"strings"

	"gsd-install/resolver"
	"gsd-install/resolver/glob"
)

// This file has every fact about models: which levels each takes on each host, and which family it is of.

// modelFacts are what one host does with an effort, model by model.
type modelFacts struct {
	// ladder has the levels that the host accepts beside a model that no rule fits. Nil is any level.
	ladder  resolver.Ladder
	accepts []modelRule
	// sends has the models that get fewer levels than the host accepts, or none.
	sends []modelRule
	// ignoresOthers says that a level off the ladder counts as no effort, where another host would refuse the spawn.
	ignoresOthers bool
	// usual is the session's model when nothing chooses one, if that is always the same.
	usual resolver.Model
	// unset is what an agent with no effort runs at, where that is not the session's level.
	unset resolver.Effort
	// safe has globs for the only models that a spawn may be given an effort for. Nil is all but the unsafe ones.
	safe, unsafe []string
}

// A modelRule gives a ladder to the models that fit one of its space-separated globs.
type modelRule struct {
	globs  string
	ladder resolver.Ladder
}

// ladderOf gives the ladder of the first rule that fits.
func ladderOf(rules []modelRule, model resolver.Model) (resolver.Ladder, bool) {
	for _, rule := range rules {
		if model != "" && fitsModel(strings.Fields(rule.globs), model) {
			return rule.ladder, true
		}
	}
	return nil, false
}

func fitsModel(globs []string, model resolver.Model) bool {
	id := strings.ToLower(string(model))
	return slices.ContainsFunc(globs, func(pattern string) bool { return glob.FitsName(pattern, id) })
}

func (f modelFacts) accepted(model resolver.Model) resolver.Ladder {
	if ladder, fits := ladderOf(f.accepts, model); fits {
		return ladder
	}
	return f.ladder
}

// TakesEffortSafely says that giving a spawn on this model an effort cannot make the host refuse it.
func (h *Host) TakesEffortSafely(model resolver.Model) bool {
	if len(h.models.safe) > 0 {
		return fitsModel(h.models.safe, model)
	}
	return !fitsModel(h.models.unsafe, model)
}

// UsualModel gives the model of a session that chooses none, or "" if that varies.
func (h *Host) UsualModel() resolver.Model { return h.models.usual }

const (
	minimal = resolver.Minimal
	low     = resolver.Low
	medium  = resolver.Medium
	high    = resolver.High
	xhigh   = resolver.XHigh
	highest = resolver.Max
)

func claudeModels() modelFacts {
	return modelFacts{
		ladder: resolver.Span(low, highest),
		sends: []modelRule{
			{"*opus-4[-.]6* *sonnet-4[-.]6*", resolver.Ladder{low, medium, high, highest}},
			{"*opus-4[-.]5*", resolver.Span(low, high)},
			{"*sonnet-4[-.][05]* *haiku-4[-.]5* *sonnet-4-2025* *sonnet-4 *sonnet-4[[@]* *claude-3[-.]*", nil},
		},
		ignoresOthers: true,
		usual:         claudeID("opus"),
	}
}

// claudeID gives the model that Claude Code takes a name for, without any mark of its context size.
func claudeID(model resolver.Model) resolver.Model {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(string(model))), "[")
	switch name {
	case "opus", "best", "default":
		return "claude-opus-5-6"
	case "sonnet", "opusplan":
		return "claude-sonnet-5-6"
	case "haiku":
		return "claude-haiku-5-5"
	case "fable":
		return "claude-fable-5-2"
	}
	return resolver.Model(name)
}

func isClaudeName(model resolver.Model) bool {
	return model.IsAlias() || strings.Contains(strings.ToLower(string(model)), "claude")
}

// isOtherVendors says that the name is another vendor's model, or the way that a model picker shows one.
func isOtherVendors(model resolver.Model) bool {
	return fitsModel([]string{"* *", "gpt-*", "o[1-9]", "o[1-9]-*", "gemini-*", "grok-*"}, model)
}

// codexModels is cautious, because a level that the model lacks refuses the spawn.
func codexModels() modelFacts {
	return modelFacts{
		ladder: resolver.Span(low, xhigh),
		accepts: []modelRule{
			{"gpt-5.6-* gpt-6-* gpt-6.*", resolver.Span(low, highest)},
			{"gpt-5 gpt-5-mini gpt-5-nano", resolver.Span(minimal, high)},
		},
		usual: "gpt-6.3-astra",
		// From `codex debug models`. Codex knows no level of any other model.
		safe: []string{
			"gpt-6.[23]-astra", "gpt-6-astra", "gpt-6.[12]-sol", "gpt-6-sol", "gpt-6.1-terra", "gpt-6-luna",
			"gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna", "gpt-5.5", "gpt-daybreak-*-latest",
		},
	}
}

func copilotModels() modelFacts {
	return modelFacts{
		ladder: resolver.Span(low, highest),
		unsafe: []string{"*haiku[- ]4[-.]5*"}, // GitHub's service is reported to refuse an effort for it
	}
}

// copilotSpelling gives GitHub's id for one of Anthropic's, which has a dot in its version.
func copilotSpelling(model resolver.Model) resolver.Model {
	if !fitsModel([]string{"claude-*-[0-9]-[0-9]"}, model) {
		return model
	}
	return model[:len(model)-2] + "." + model[len(model)-1:]
}

// opencodeModels is from `opencode models --verbose`.
func opencodeModels() modelFacts {
	return modelFacts{
		accepts: []modelRule{
			{"anthropic/claude-haiku-4-5* anthropic/claude-sonnet-4-5*", resolver.Ladder{high, highest}},
			{"anthropic/claude-opus-4-5*", resolver.Span(low, high)},
			{"anthropic/claude-opus-4-6 anthropic/claude-sonnet-4-6", resolver.Ladder{low, medium, high, highest}},
			{"anthropic/claude-opus-4-[78]* anthropic/claude-*-5*", resolver.Span(low, highest)},
			{"openai/gpt-5 openai/gpt-5-mini openai/gpt-5-nano", resolver.Span(minimal, high)},
			{"openai/gpt-5.1 openai/o3", resolver.Span(low, high)},
			{"openai/gpt-5.[245]-pro", resolver.Span(medium, xhigh)},
			{"openai/gpt-5.[2-5]*", resolver.Span(low, xhigh)},
			{"openai/gpt-5.6* openai/gpt-6-* openai/gpt-6.*", resolver.Span(low, highest)},
			{"google/gemini-2.5-*", resolver.Ladder{high, highest}},
			{"google/gemini-3-flash-preview google/gemini-3.[56]-flash*", resolver.Span(minimal, high)},
			{"google/gemini-3.1-pro-preview google/gemini-3.[78]-flash* google/gemini-4-argon*", resolver.Span(low, high)},
		},
		ignoresOthers: true,
	}
}

// opencodeLevelOfBudget reads the two variants of the models that take a thinking budget.
func opencodeLevelOfBudget(tokens int) resolver.Effort {
	const highBudget = 16000
	if tokens > highBudget {
		return highest
	}
	return high
}

func geminiModels() modelFacts {
	return modelFacts{
		ladder: resolver.Span(low, high),
		accepts: []modelRule{
			{"gemini-3-pro*", resolver.Ladder{low, high}},
			{"gemini-3-flash* gemini-3.[156]-flash* gemini-2.5-*", resolver.Span(minimal, high)},
		},
		unset: high,
	}
}

// geminiBudgets gives Gemini 2.5's thinking budget for each level. Every model of that family takes all four.
func geminiBudgets() map[resolver.Effort]int {
	return map[resolver.Effort]int{minimal: 512, low: 2048, medium: 8192, high: 24576}
}

// geminiLevelOfBudget gives the lowest level whose budget is not below this one.
func geminiLevelOfBudget(tokens int) resolver.Effort {
	for _, level := range resolver.Span(minimal, medium) {
		if tokens >= 0 && tokens <= geminiBudgets()[level] {
			return level
		}
	}
	return high
}

func isGeminiName(model resolver.Model) bool {
	return fitsModel([]string{"gemini-*", "gemma-*", "pro", "flash", "flash-lite", "auto"}, model)
}
