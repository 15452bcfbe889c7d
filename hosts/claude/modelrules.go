package claude

import (
	"cmp"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// modelVariable returns the model that a variable names. The value "inherit" counts as unset.
func (r settingsRules) modelVariable(name string) resolver.Sourced[resolver.Model] {
	value := r.variable(name)
	if resolver.Model(value.Value).IsInherit() {
		return resolver.Sourced[resolver.Model]{}
	}
	return resolver.Sourced[resolver.Model]{Value: resolver.Model(value.Value), Source: value.Source}
}

// chosenSessionModel returns the session's model as a setting names it.
func (r settingsRules) chosenSessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.modelVariable("ANTHROPIC_MODEL")
	for _, file := range r.files {
		if !chosen.IsSet() && file.Model != "" {
			chosen = host.Setting(file.Model, "model", file.path)
		}
	}
	return chosen
}

// sessionModel returns the model that the settings choose for the session, with an alias resolved. It is unset if the
// session runs on the usual model.
func (r settingsRules) sessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.chosenSessionModel()
	if chosen.IsSet() && chosen.Value != "default" {
		if model, isAvailable := r.available(chosen); isAvailable {
			return model
		}
	}
	if chosen = r.modelVariable("ANTHROPIC_DEFAULT_MODEL"); chosen.IsSet() && r.isListed(r.resolveAlias(chosen).Value) {
		return r.resolveAlias(chosen)
	}
	return r.providersDefault()
}

// providersDefault returns the model of a session that chooses none. It is unset if that is the usual one.
func (r settingsRules) providersDefault() resolver.Sourced[resolver.Model] {
	opus := r.modelVariable("ANTHROPIC_DEFAULT_OPUS_MODEL")
	sonnet := r.modelVariable("ANTHROPIC_DEFAULT_SONNET_MODEL")
	if r.isOnCloud() && !opus.IsSet() && sonnet.IsSet() {
		return sonnet
	}
	if r.provider.Value == foundry {
		return r.resolveAlias(resolver.Sourced[resolver.Model]{Value: "sonnet", Source: r.provider.Source})
	}
	return cmp.Or(opus, r.regionalModel("opus"))
}

// Model returns the model that the settings give a spawn. The result is unset if the spawn keeps its own model, or if
// it runs on the session's model and no setting names that.
func (r settingsRules) Model(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	return r.withOverride(r.modelOf(spawn))
}

// modelOf is like Model, but does not apply modelOverrides.
func (r settingsRules) modelOf(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	session := r.sessionModel()
	chosen := resolver.Sourced[resolver.Model]{Value: spawn.Model}
	force := r.variable(subagentVar + "_FORCE")
	if host.IsOn(force.Value) && !spawn.IsInline {
		chosen = r.modelVariable(subagentVar)
		session.Source = cmp.Or(session.Source, force.Source)
	} else if usesSubagentModel(spawn) {
		chosen = r.modelVariable(subagentVar)
	}
	sessionID := r.identify(cmp.Or(session.Value, "default"))
	// The built-in Explore follows the session's model, but only as far up as Opus.
	isExplore := spawn.BuiltIn && spawn.Name == "Explore"
	if chosen.Value == "" && isExplore && familyOf(sessionID) == "fable" && !r.isOnCloud() {
		chosen = host.Setting[resolver.Model]("opus", "Explore's limit", "")
	}
	if chosen.Value == "" || chosen.Value.IsInherit() {
		return session
	}
	// An alias for the session's own model family stays on the session's model, unless the alias comes from a variable.
	isAliasFromAgent := chosen.Value.IsAlias() && !chosen.IsSet()
	isSessionsFamily := isAliasFromAgent && familyOf(chosen.Value) == familyOf(sessionID)
	if isSessionsFamily && session.Value != "" || r.standsInForOpus(chosen.Value, sessionID) {
		return session
	}
	model, isAvailable := r.available(chosen)
	if !isAvailable && !isSessionsFamily {
		model, isAvailable = r.standInFor(spawn)
	}
	switch {
	case isSessionsFamily && model.Source != r.availableModels().Source, isSessionsFamily && !model.IsSet():
		return chosen
	case isAvailable:
		return model
	case session.Value != "":
		return session
	}
	return resolver.Sourced[resolver.Model]{Value: sessionID, Source: r.availableModels().Source}
}

// standInFor returns the model that a spawn runs on in place of one that is not permitted, and reports whether there is
// one. CLAUDE_CODE_SUBAGENT_MODEL names it.
func (r settingsRules) standInFor(spawn host.Spawn) (resolver.Sourced[resolver.Model], bool) {
	standIn := r.modelVariable(subagentVar)
	if !standIn.IsSet() || spawn.IsInline {
		return resolver.Sourced[resolver.Model]{}, false
	}
	return r.available(standIn)
}

// standsInForOpus reports whether the alias opus means the session's model. It does on a cloud, if no variable defines
// it and the session's model has a name of the user's own.
func (r settingsRules) standsInForOpus(chosen, sessionID resolver.Model) bool {
	isOpus := chosen.IsAlias() && familyOf(chosen) == "opus"
	return r.isOnCloud() && isOpus && familyOf(sessionID) == "" && !r.modelVariable("ANTHROPIC_DEFAULT_OPUS_MODEL").IsSet()
}

// usesSubagentModel reports whether CLAUDE_CODE_SUBAGENT_MODEL applies to the spawn even when it is not forced. It
// applies to agents that name no model, but to only two of the built-in agents.
func usesSubagentModel(spawn host.Spawn) bool {
	if spawn.Model != "" || spawn.IsInline {
		return false
	}
	return !spawn.BuiltIn || spawn.Name == "general-purpose" || spawn.Name == "claude"
}

// modelBlockedBy returns what keeps a spawn from running on the model that it names. The result is unset if nothing
// does. A setting that only defines what an alias means does not count.
func (r settingsRules) modelBlockedBy(spawn host.Spawn) resolver.Source {
	force := r.variable(subagentVar + "_FORCE")
	_, isAvailable := r.available(resolver.Sourced[resolver.Model]{Value: spawn.Model})
	switch {
	case spawn.BuiltIn && spawn.Name == "fork":
		return resolver.Source{Kind: resolver.ForkParent}
	case host.IsOn(force.Value) && modelID(r.modelVariable(subagentVar).Value) != modelID(spawn.Model):
		return force.Source
	case !isAvailable && !spawn.Model.IsInherit():
		return r.availableModels().Source
	}
	return resolver.Source{}
}

// resolveAlias returns the model that the user's settings or the provider map an alias to, or its argument if they map
// it to none.
func (r settingsRules) resolveAlias(model resolver.Sourced[resolver.Model]) resolver.Sourced[resolver.Model] {
	if !model.Value.IsAlias() {
		return model
	}
	pinned := r.pinOf(model.Value)
	if pinned.IsSet() && r.isListed(pinned.Value) {
		return pinned
	}
	if r.isOnCloud() && familyOf(model.Value) == "haiku" {
		return resolver.Sourced[resolver.Model]{Value: "claude-haiku-4-5", Source: r.provider.Source}
	}
	return cmp.Or(r.regionalModel(model.Value), model)
}

// pinOf returns the model that a variable gives an alias.
func (r settingsRules) pinOf(alias resolver.Model) resolver.Sourced[resolver.Model] {
	return r.modelVariable("ANTHROPIC_DEFAULT_" + strings.ToUpper(familyOf(alias)) + "_MODEL")
}

// refersTo reports whether a key of modelSettings, which may be an alias, refers to the model with this ID.
func (r settingsRules) refersTo(key, id resolver.Model) bool {
	return r.identify(r.resolveAlias(resolver.Sourced[resolver.Model]{Value: key}).Value) == id
}
