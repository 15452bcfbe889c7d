package claude

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A provider is the service that Claude Code sends its requests to. It is named by the end of the variable that turns
// it on. A gateway counts as direct, since Claude Code sends it the same requests.
type provider string

const (
	direct  provider = ""
	bedrock provider = "BEDROCK"
	foundry provider = "FOUNDRY"
	vertex  provider = "VERTEX"
)

const providerPrefix = "CLAUDE_CODE_USE_"

// clouds returns the providers whose requests have been measured, in the order in which Claude Code prefers them.
func clouds() []provider { return []provider{bedrock, foundry, vertex} }

// findProvider returns the provider in use, and the setting that chooses it.
func (r settingsRules) findProvider() resolver.Sourced[provider] {
	unmeasured := []provider{"MANTLE", "ANTHROPIC_AWS", "ANTHROPIC_GOOGLE_CLOUD", "GATEWAY_AUTH"}
	for _, candidate := range append(unmeasured, clouds()...) {
		if on := r.variable(providerPrefix + string(candidate)); host.IsOn(on.Value) {
			return resolver.Sourced[provider]{Value: candidate, Source: on.Source}
		}
	}
	return resolver.Sourced[provider]{}
}

func (r settingsRules) isOnCloud() bool { return slices.Contains(clouds(), r.provider.Value) }

// unmeasuredProvider returns a clause that names the provider if nothing is known of its requests, and otherwise "".
func (r settingsRules) unmeasuredProvider() string {
	if r.provider.Value == direct || r.isOnCloud() {
		return ""
	}
	return r.provider.Source.String() + " chooses a provider whose requests have not been measured"
}

// gateway returns the setting that replaces Anthropic's address, if there is one and it is in use.
func (r settingsRules) gateway() resolver.Source {
	base := r.variable("ANTHROPIC_BASE_URL")
	if !base.IsSet() || r.provider.Value != direct {
		return resolver.Source{}
	}
	if address, err := url.Parse(strings.TrimSpace(base.Value)); err == nil && address.Hostname() == "api.anthropic.com" {
		return resolver.Source{}
	}
	return base.Source
}

// modelVariables returns the variables that name a model, each of which has a twin that declares its capabilities.
func modelVariables() []string {
	return []string{
		"ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_HAIKU_MODEL",
		"ANTHROPIC_DEFAULT_FABLE_MODEL", customModelVar,
	}
}

const (
	customModelVar     = "ANTHROPIC_CUSTOM_MODEL_OPTION"
	capabilitiesSuffix = "_SUPPORTED_CAPABILITIES"
)

// declaredLevels returns the levels that the user's variables declare for the model. They count only on a cloud.
func (r settingsRules) declaredLevels(model resolver.Model) (levels resolver.Ladder, isDeclared bool) {
	if !r.isOnCloud() {
		return nil, false
	}
	for _, name := range modelVariables() {
		declared := r.variable(name + capabilitiesSuffix)
		if !declared.IsSet() || !strings.EqualFold(withoutSize(r.variable(name).Value), withoutSize(string(model))) {
			continue
		}
		capabilities := strings.FieldsFunc(strings.ToLower(declared.Value), func(c rune) bool { return c == ',' || c == ' ' })
		if !slices.Contains(capabilities, "effort") {
			return nil, true
		}
		levels = resolver.Ladder{resolver.Low, resolver.Medium, resolver.High}
		for _, level := range resolver.Span(resolver.XHigh, resolver.Max) {
			if slices.Contains(capabilities, string(level)+"_effort") {
				levels = append(levels, level)
			}
		}
		return levels, true
	}
	return nil, false
}

// withOverride returns the name that modelOverrides has Claude Code send for a model, or the model if it has none.
func (r settingsRules) withOverride(model resolver.Sourced[resolver.Model]) resolver.Sourced[resolver.Model] {
	for _, file := range r.files {
		for _, key := range slices.Sorted(maps.Keys(file.ModelOverrides)) {
			if isOverrideFor(key, model.Value) && file.ModelOverrides[key] != "" {
				return host.Setting(file.ModelOverrides[key], "modelOverrides."+string(key), file.path)
			}
		}
	}
	return model
}

// withoutSize returns a model's name without a context size, such as [1m].
func withoutSize(model string) string {
	name, _, _ := strings.Cut(model, "[")
	return name
}

// isOverrideFor reports whether a key of modelOverrides, which is one of Anthropic's own IDs, stands for the model.
func isOverrideFor(key, model resolver.Model) bool {
	return key == resolver.Model(withoutSize(string(model))) || model.IsAlias() && modelID(key) == modelID(model)
}

// findOwnNames returns the ID of the model behind each name that modelOverrides gives one.
func (r settingsRules) findOwnNames() map[resolver.Model]resolver.Model {
	names := map[resolver.Model]resolver.Model{}
	for _, file := range r.files {
		for _, key := range slices.Sorted(maps.Keys(file.ModelOverrides)) {
			name := file.ModelOverrides[key]
			names[name] = cmp.Or(names[name], modelID(key))
		}
	}
	delete(names, "")
	return names
}

// identify returns the ID of the model behind a name, which may be one that modelOverrides gives it.
func (r settingsRules) identify(model resolver.Model) resolver.Model {
	if id, isOwn := r.ownNames[model]; isOwn {
		return id
	}
	return cmp.Or(recognize(model), modelID(model))
}

// adjustModels implements host.Settings.AdjustModels.
func (r settingsRules) adjustModels(models *host.Models, model resolver.Model) {
	models.Knows = r.knowsModel
	if why := r.unmeasuredProvider(); why != "" {
		models.Unknown = why + "; `usage` shows what was sent"
		return
	}
	sendOnly := func(levels resolver.Ladder) { models.Sends = []host.ModelRule{host.Rule("*", levels)} }
	if levels, isDeclared := r.declaredLevels(model); isDeclared {
		sendOnly(levels)
		return
	}
	id := r.identify(model)
	isOld := host.MatchesModel(strings.Fields(withoutEffort), id)
	isRetired := id == "claude-opus-4" || id == "claude-opus-4-1"
	isStrict := r.provider.Value == bedrock || r.provider.Value == vertex
	isCurrent := recognize(id) != ""
	switch {
	case model == "":
	case isOld, isRetired && r.isOnCloud():
		sendOnly(nil)
	case isStrict && !isCurrent && strings.HasPrefix(string(id), "claude-"):
		models.Unknown = fmt.Sprintf("under %s, %q is sent an effort only if your Claude Code knows it; `verify` shows that",
			r.provider.Source, model)
	case isStrict && (!isCurrent || id == "claude-opus-4-5"):
		sendOnly(nil)
		models.Remedy = "; if it takes one, map it with modelOverrides, or name it in " + customModelVar + " and set " +
			customModelVar + capabilitiesSuffix
		if host.IsOn(r.variable("CLAUDE_CODE_ALWAYS_ENABLE_EFFORT").Value) {
			sendOnly(resolver.Span(resolver.Low, resolver.High))
		}
	case id != modelID(model):
		sendOnly(models.SentLevels(id))
	}
}

// knowsModel reports whether the name is known to work here. That includes the names that the user's own settings give.
func (r settingsRules) knowsModel(name resolver.Model) bool {
	isInVariable := func(variable string) bool { return r.variable(variable).Value == string(name) }
	isInFile := func(file settingsFile) bool {
		return file.Model == name || slices.Contains(slices.Collect(maps.Values(file.ModelOverrides)), name)
	}
	if slices.ContainsFunc(append(modelVariables(), "ANTHROPIC_MODEL"), isInVariable) ||
		slices.ContainsFunc(r.files, isInFile) {
		return true
	}
	return knowsModel(name) || r.gateway().IsSet() && recognize(name) != ""
}
