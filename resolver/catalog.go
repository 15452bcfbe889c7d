package resolver

import (
	"maps"
	"slices"
)

// The catalog holds facts observed from gsd-core 1.14.0.

// Claude is gsd-core's default runtime.
const Claude Runtime = "claude"

// aliasRuntime is the only runtime that accepts an alias, such as opus, as the name of a model.
const aliasRuntime = Claude

// A catalogAgent is one of GSD's agents, with its model tier under each profile.
type catalogAgent struct {
	tier                      Tier
	phase                     phase
	quality, balanced, budget Model
}

// CatalogNames returns the names of GSD's agents, sorted.
func CatalogNames() []string { return slices.Sorted(maps.Keys(catalogAgents())) }

func catalogAgents() map[string]catalogAgent {
	return map[string]catalogAgent{
		"gsd-advisor-researcher":    {Standard, "research", opus, sonnet, haiku},
		"gsd-ai-researcher":         {Standard, "research", opus, sonnet, haiku},
		"gsd-assumptions-analyzer":  {Heavy, "discuss", opus, sonnet, sonnet},
		"gsd-code-fixer":            {Standard, "execution", opus, sonnet, sonnet},
		"gsd-code-reviewer":         {Standard, "verification", opus, sonnet, sonnet},
		"gsd-codebase-mapper":       {Light, "research", sonnet, haiku, haiku},
		"gsd-debug-session-manager": {Heavy, "execution", opus, sonnet, sonnet},
		"gsd-debugger":              {Heavy, "execution", opus, sonnet, sonnet},
		"gsd-doc-classifier":        {Light, "research", sonnet, haiku, haiku},
		"gsd-doc-synthesizer":       {Standard, "research", opus, sonnet, haiku},
		"gsd-doc-verifier":          {Light, "verification", sonnet, sonnet, haiku},
		"gsd-doc-writer":            {Standard, "execution", opus, sonnet, haiku},
		"gsd-dom-verifier":          {Light, "verification", sonnet, sonnet, haiku},
		"gsd-domain-researcher":     {Standard, "research", opus, sonnet, haiku},
		"gsd-eval-auditor":          {Standard, "verification", opus, sonnet, haiku},
		"gsd-eval-planner":          {Heavy, "planning", opus, opus, sonnet},
		"gsd-executor":              {Standard, "execution", opus, sonnet, sonnet},
		"gsd-framework-selector":    {Heavy, "planning", opus, sonnet, sonnet},
		"gsd-integration-checker":   {Light, "verification", sonnet, sonnet, haiku},
		"gsd-intel-updater":         {Light, "research", opus, sonnet, haiku},
		"gsd-mempalace-curator":     {Light, "research", sonnet, sonnet, haiku},
		"gsd-nyquist-auditor":       {Light, "verification", sonnet, sonnet, haiku},
		"gsd-pattern-mapper":        {Light, "planning", sonnet, sonnet, haiku},
		"gsd-phase-researcher":      {Standard, "research", opus, sonnet, haiku},
		"gsd-plan-checker":          {Light, "verification", sonnet, sonnet, haiku},
		"gsd-planner":               {Heavy, "planning", opus, opus, sonnet},
		"gsd-project-researcher":    {Standard, "research", opus, sonnet, haiku},
		"gsd-research-synthesizer":  {Light, "research", sonnet, sonnet, haiku},
		"gsd-roadmapper":            {Heavy, "planning", opus, sonnet, sonnet},
		"gsd-security-auditor":      {Heavy, "verification", opus, sonnet, sonnet},
		"gsd-ui-auditor":            {Light, "verification", sonnet, sonnet, haiku},
		"gsd-ui-checker":            {Light, "verification", sonnet, sonnet, haiku},
		"gsd-ui-researcher":         {Standard, "research", opus, sonnet, haiku},
		"gsd-user-profiler":         {Heavy, "research", opus, sonnet, sonnet},
		"gsd-verifier":              {Standard, "verification", sonnet, sonnet, haiku},
	}
}

// tierModels are the models to use for the model tiers haiku, sonnet and opus, in that order.
type tierModels [3]Model

// of returns the model for a model tier. It returns "" if tier is not haiku, sonnet or opus.
func (m tierModels) of(tier Model) Model {
	if i := slices.Index(modelTiers(), tier); i >= 0 {
		return m[i]
	}
	return ""
}

// runtimeModels returns gsd-core's default models for each runtime.
func runtimeModels() map[Runtime]tierModels {
	return map[Runtime]tierModels{
		"claude":   {"claude-haiku-4-5", "claude-sonnet-5", "claude-opus-4-8"},
		"codex":    {"gpt-5.6-luna", "gpt-5.6-terra", "gpt-5.6-sol"},
		"qwen":     {"qwen3-coder-next", "qwen3-coder-plus", "qwen3-max-2026-01-23"},
		"opencode": {"anthropic/claude-haiku-4-5", "anthropic/claude-sonnet-5", "anthropic/claude-opus-4-8"},
		"copilot":  {"claude-haiku-4-5", "claude-sonnet-5", "claude-opus-4-8"},
		"hermes":   {"anthropic/claude-haiku-4-5", "anthropic/claude-sonnet-5", "anthropic/claude-opus-4-8"},
		"kilo":     {"anthropic/claude-haiku-4-5", "anthropic/claude-sonnet-5", "anthropic/claude-opus-4-8"},
		"pi":       {"claude-haiku-4-5", "claude-sonnet-5", "claude-opus-4-8"},
	}
}

// aliasOf returns the Claude alias for a model id, or the model itself if it is such an alias. Otherwise it returns "".
func aliasOf(model Model) Model {
	switch model {
	case opus, "claude-opus-4-8":
		return opus
	case sonnet, "claude-sonnet-5":
		return sonnet
	case haiku, "claude-haiku-4-5":
		return haiku
	case fable, "claude-fable-5":
		return fable
	}
	return ""
}

// providerPresets returns the models that model_policy chooses, by provider and budget.
func providerPresets() map[provider]map[budget]tierModels {
	return map[provider]map[budget]tierModels{
		"anthropic": {
			"low":    {"claude-haiku-4-5", "claude-haiku-4-5", "claude-opus-4-5"},
			"medium": {"claude-haiku-4-5", "claude-sonnet-5", "claude-opus-4-8"},
			"high":   {"claude-sonnet-5", "claude-opus-4-8", "claude-opus-4-8"},
		},
		"anthropic-fable": {
			"low":    {"claude-haiku-4-5", "claude-haiku-4-5", "claude-opus-4-5"},
			"medium": {"claude-haiku-4-5", "claude-sonnet-5", "claude-opus-4-8"},
			"high":   {"claude-sonnet-5", "claude-fable-5", "claude-fable-5"},
		},
		"openai": {
			"low":    {"gpt-5.6-luna", "gpt-5.6-luna", "gpt-5.6-terra"},
			"medium": {"gpt-5.6-luna", "gpt-5.6-terra", "gpt-5.6-sol"},
			"high":   {"gpt-5.6-terra", "gpt-5.6-sol", "gpt-5.6-sol"},
		},
		"google": {
			"low":    {"gemini-2.5-flash-lite", "gemini-2.5-flash-lite", "gemini-2.5-flash-lite"},
			"medium": {"gemini-2.5-flash-lite", "gemini-3-flash", "gemini-3-flash"},
			"high":   {"gemini-3-flash", "gemini-3-flash", "gemini-3.1-pro-preview"},
		},
		"qwen": {
			"low":    {"qwen3-coder-next", "qwen3-coder-next", "qwen3-coder-plus"},
			"medium": {"qwen3-coder-next", "qwen3-coder-plus", "qwen3-max-2026-01-23"},
			"high":   {"qwen3-coder-plus", "qwen3-max-2026-01-23", "qwen3-max-2026-01-23"},
		},
	}
}
