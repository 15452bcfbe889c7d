package opencode

import (
	_ "embed"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// models returns the levels of each model. OpenCode calls a level a variant.
func models() host.Models {
	return host.Models{Listed: usualLevels, Known: knownModels, Knows: knowsModel, IgnoresOthers: true}
}

// bundled has a line for each model of the common providers in OpenCode's own list: its name, and then its levels. The
// script .ci/prices renews it from `opencode models --verbose`, whose data comes from models.dev.
//
//go:embed variants.txt
var bundled string

// bundledLevels returns the levels of a model that is in bundled under exactly this name.
func bundledLevels(model resolver.Model) (levels resolver.Ladder, isListed bool) {
	_, rest, isListed := strings.Cut(bundled, "\n"+string(model)+"\t")
	line, _, _ := strings.Cut(rest, "\n")
	return host.LadderOf(strings.Fields(line)), isListed
}

func providerOf(model resolver.Model) string {
	provider, _, _ := strings.Cut(string(model), "/")
	return provider
}

func isCommonProvider(provider string) bool { return strings.Contains(bundled, "\n"+provider+"/") }

// isVendor reports whether the provider is one of the three that make most models.
func isVendor(provider string) bool { return fastLines()[provider] != "" }

// usualLevels returns the levels to write for a model. For one that its provider does not list, they are those of the
// model's family. Nothing is assumed of a provider that the user has defined.
func usualLevels(model resolver.Model) (resolver.Ladder, bool) {
	if levels, isListed := bundledLevels(model); isListed {
		return levels, true
	}
	if !isCommonProvider(strings.ToLower(providerOf(model))) {
		return nil, false
	}
	levels := host.Models{Accepts: []host.ModelRule{
		host.Rule("claude-haiku-4-5* claude-sonnet-4-5* gemini-2-5-*", resolver.Ladder{resolver.High, resolver.Max}),
		host.Rule("claude-opus-4-5* gpt-5-1 o3", resolver.Span(resolver.Low, resolver.High)),
		host.Rule("claude-*-4-6", resolver.Ladder{resolver.Low, resolver.Medium, resolver.High, resolver.Max}),
		host.Rule("claude-opus-4-[78]* claude-*-5* gpt-5-6* gpt-6-*", resolver.Span(resolver.Low, resolver.Max)),
		host.Rule("gpt-5 gpt-5-mini gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
		host.Rule("gpt-5-[245]-pro", resolver.Span(resolver.Medium, resolver.XHigh)),
		host.Rule("gpt-5-[2-5]*", resolver.Span(resolver.Low, resolver.XHigh)),
		host.Rule("gemini-3-flash-preview gemini-3-[56]-flash*", resolver.Span(resolver.Minimal, resolver.High)),
		host.Rule("gemini-3-1-pro* gemini-3-[78]-flash* gemini-4-argon*", resolver.Span(resolver.Low, resolver.High)),
	}}.SentLevels(model)
	return levels, levels != nil
}

// knowsModel reports whether the name is in bundled. A reseller's list changes too often for that to be the last word,
// so any well-known model counts there.
func knowsModel(name resolver.Model) bool {
	if _, isListed := bundledLevels(name); isListed {
		return true
	}
	isSame := func(known resolver.Model) bool { return host.ModelID(known) == host.ModelID(name) }
	provider := providerOf(name)
	return !isVendor(provider) && isCommonProvider(provider) && slices.ContainsFunc(models().Known.List(), isSame)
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
	return provider != "" && id != "" && !host.IsARN(model)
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
	return fastLines()[providerOf(model)]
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
