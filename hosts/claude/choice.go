package claude

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// This file says which model a spawn runs on, and what it runs at if it has no effort.

func (r settingsRules) modelVariable(name string) resolver.Sourced[resolver.Model] {
	value := r.variable(name)
	if resolver.Model(value.Value).IsInherit() {
		return resolver.Sourced[resolver.Model]{}
	}
	return resolver.Sourced[resolver.Model]{Value: resolver.Model(value.Value), Source: value.Source}
}

func (r settingsRules) sessionModel() resolver.Sourced[resolver.Model] {
	chosen := r.modelVariable("ANTHROPIC_MODEL")
	for _, file := range r.files {
		if !chosen.IsSet() && file.Model != "" {
			chosen = host.Setting(file.Model, "model", file.path)
		}
	}
	return chosen
}

// Model is unset where the spawn's own stands, or nothing names the session's.
func (r settingsRules) Model(spawn host.Spawn) resolver.Sourced[resolver.Model] {
	session, chosen := r.resolved(r.sessionModel()), resolver.Sourced[resolver.Model]{Value: spawn.Model}
	isUnchosen := spawn.Model == "" && (!spawn.BuiltIn || spawn.Name == "general-purpose" || spawn.Name == "claude")
	isUnchosen = isUnchosen && !spawn.IsInline
	if force := r.variable(subagentVar + "_FORCE"); host.IsOn(force.Value) && !spawn.IsInline {
		chosen = r.modelVariable(subagentVar)
		session.Source = cmp.Or(session.Source, force.Source)
	} else if isUnchosen {
		chosen = r.modelVariable(subagentVar)
	}
	sessionID := modelID(cmp.Or(session.Value, "default"))
	isAgentsAlias := chosen.Value.IsAlias() && !chosen.IsSet()
	switch {
	case chosen.Value == "" && spawn.BuiltIn && spawn.Name == "Explore" && familyOf(sessionID) == "fable":
		return r.resolved(host.Setting[resolver.Model]("opus", "Explore's limit", ""))
	case chosen.Value == "" || chosen.Value.IsInherit() || !r.allows(chosen.Value).Value && session.IsSet():
		return session
	case !r.allows(chosen.Value).Value:
		return resolver.Sourced[resolver.Model]{Value: sessionID, Source: r.allows(chosen.Value).Source}
	case isAgentsAlias && familyOf(chosen.Value) == familyOf(sessionID) && session.Value != "":
		return session // an alias of the session's own family stays on its model, unless a variable gives it
	}
	return r.resolved(chosen)
}

// modelBar is unset where the settings only say what an alias means.
func (r settingsRules) modelBar(spawn host.Spawn) resolver.Source {
	force, allowed := r.variable(subagentVar+"_FORCE"), r.allows(spawn.Model)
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

// resolved gives the model that the user's settings make of an alias.
func (r settingsRules) resolved(model resolver.Sourced[resolver.Model]) resolver.Sourced[resolver.Model] {
	name := cmp.Or(model.Value, "opus")
	if !name.IsAlias() {
		return model
	}
	if vertex := r.variable("CLAUDE_CODE_USE_VERTEX"); host.IsOn(vertex.Value) && familyOf(name) == "haiku" {
		model = resolver.Sourced[resolver.Model]{Value: "claude-haiku-4-5", Source: vertex.Source}
	}
	return cmp.Or(r.modelVariable("ANTHROPIC_DEFAULT_"+strings.ToUpper(familyOf(name))+"_MODEL"), model)
}

// means says that a key of modelSettings is about the model.
func (r settingsRules) means(key, id resolver.Model) bool {
	return modelID(r.resolved(resolver.Sourced[resolver.Model]{Value: key}).Value) == id
}

// allows says whether the model is among availableModels, which every file adds to.
func (r settingsRules) allows(model resolver.Model) resolver.Sourced[bool] {
	verdict := resolver.Sourced[bool]{Value: true}
	isIt := func(listed resolver.Model) bool {
		return modelID(listed) == modelID(model) || listed.IsAlias() && familyOf(listed) == familyOf(model)
	}
	for _, file := range r.files {
		if slices.ContainsFunc(file.AvailableModels, isIt) {
			return resolver.Sourced[bool]{Value: true}
		}
		if file.AvailableModels != nil {
			verdict = host.Setting(false, "availableModels", file.path)
		}
	}
	return verdict
}

// fallback hands the session's effort down only to an agent on the session's model.
func (r settingsRules) fallback(spawn host.Spawn) host.Fallback {
	forAll := r.variable("CLAUDE_CODE_SUBAGENT_EFFORT")
	if level, err := resolver.ParseWord(forAll.Value, Models().Ladder); err == nil && !spawn.IsSkill {
		return host.Fallback{Level: level, Source: forAll.Source, IsSetting: true}
	}
	id := modelID(spawn.Model)
	if id == "" || spawn.IsInline || id == modelID(cmp.Or(r.resolved(r.sessionModel()).Value, "default")) {
		return host.Fallback{Follows: host.TheSession}
	}
	for _, file := range r.files {
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if level := file.ModelSettings[name].EffortLevel; level.Rank() > 0 && r.means(name, id) {
				source := resolver.Source{Key: "modelSettings." + string(name) + ".effortLevel", File: file.path}
				return host.Fallback{Level: level, Source: source}
			}
		}
		if file.EffortLevel.Rank() > 0 && (file.owner != user || takesUsersLevel(id)) {
			return host.Fallback{Level: file.EffortLevel, Source: resolver.Source{Key: "effortLevel", File: file.path}}
		}
	}
	return host.DefaultOfModel(defaultLevel(id))
}
