package claude

import (
	"cmp"
	"slices"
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

// sessionModel returns the session's model from ANTHROPIC_MODEL, or else from the strongest file that names one.
func (r settingsRules) sessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.modelVariable("ANTHROPIC_MODEL")
	for _, file := range r.files {
		if !chosen.IsSet() && file.Model != "" {
			chosen = host.Setting(file.Model, "model", file.path)
		}
	}
	return chosen
}

// Model returns the model that the settings give a spawn. The result is unset if the spawn keeps its own model, or if
// it runs on the session's model and no setting names that.
func (r settingsRules) Model(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	session := r.resolveAlias(r.sessionModel())
	chosen := resolver.Sourced[resolver.Model]{Value: spawn.Model}
	force := r.variable(subagentVar + "_FORCE")
	if host.IsOn(force.Value) && !spawn.IsInline {
		chosen = r.modelVariable(subagentVar)
		session.Source = cmp.Or(session.Source, force.Source)
	} else if usesSubagentModel(spawn) {
		chosen = r.modelVariable(subagentVar)
	}
	sessionID := modelID(cmp.Or(session.Value, "default"))

	// The built-in Explore follows the session's model, but only as far up as Opus.
	isExplore := spawn.BuiltIn && spawn.Name == "Explore"
	if chosen.Value == "" && isExplore && familyOf(sessionID) == "fable" {
		return r.resolveAlias(host.Setting[resolver.Model]("opus", "Explore's limit", ""))
	}
	if chosen.Value == "" || chosen.Value.IsInherit() {
		return session
	}
	// A model that availableModels excludes is replaced by the session's model.
	if available := r.isAvailable(chosen.Value); !available.Value {
		if session.IsSet() {
			return session
		}
		return resolver.Sourced[resolver.Model]{Value: sessionID, Source: available.Source}
	}
	// An alias for the session's own model family stays on the session's model, unless the alias comes from a variable.
	isAliasFromAgent := chosen.Value.IsAlias() && !chosen.IsSet()
	if isAliasFromAgent && familyOf(chosen.Value) == familyOf(sessionID) && session.Value != "" {
		return session
	}
	return r.resolveAlias(chosen)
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
	allowed := r.isAvailable(spawn.Model)
	switch {
	case spawn.BuiltIn && spawn.Name == "fork":
		return resolver.Source{Kind: resolver.ForkParent}
	case host.IsOn(force.Value) && modelID(r.modelVariable(subagentVar).Value) != modelID(spawn.Model):
		return force.Source
	case !allowed.Value && !spawn.Model.IsInherit():
		return allowed.Source
	}
	return resolver.Source{}
}

// resolveAlias returns the model that the user's settings map an alias to, or its argument if they map it to none. An
// empty model counts as "opus". On Vertex, "haiku" means Haiku 4.5 unless a variable says otherwise.
func (r settingsRules) resolveAlias(model resolver.Sourced[resolver.Model]) resolver.Sourced[resolver.Model] {
	name := cmp.Or(model.Value, "opus")
	if !name.IsAlias() {
		return model
	}
	if vertex := r.variable("CLAUDE_CODE_USE_VERTEX"); host.IsOn(vertex.Value) && familyOf(name) == "haiku" {
		model = resolver.Sourced[resolver.Model]{Value: "claude-haiku-4-5", Source: vertex.Source}
	}
	return cmp.Or(r.modelVariable("ANTHROPIC_DEFAULT_"+strings.ToUpper(familyOf(name))+"_MODEL"), model)
}

// refersTo reports whether a key of modelSettings, which may be an alias, refers to the model with this ID.
func (r settingsRules) refersTo(key, id resolver.Model) bool {
	return modelID(r.resolveAlias(resolver.Sourced[resolver.Model]{Value: key}).Value) == id
}

// isAvailable reports whether availableModels permits the model. The lists of all files add up, and with no list every
// model is permitted. If the result is false, its source is a file that has a list.
func (r settingsRules) isAvailable(model resolver.Model) resolver.Sourced[bool] {
	available := resolver.Sourced[bool]{Value: true}
	matches := func(listed resolver.Model) bool {
		return modelID(listed) == modelID(model) || listed.IsAlias() && familyOf(listed) == familyOf(model)
	}
	for _, file := range r.files {
		if slices.ContainsFunc(file.AvailableModels, matches) {
			return resolver.Sourced[bool]{Value: true}
		}
		if file.AvailableModels != nil {
			available = host.Setting(false, "availableModels", file.path)
		}
	}
	return available
}
