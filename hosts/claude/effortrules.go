package claude

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// Effort returns the level that a setting forces on the spawn, if any. From the weakest to the strongest, those
// settings are CLAUDE_CODE_EFFORT_LEVEL, maxEffortLevel, an administrator's lockedEffortLevel, and
// CLAUDE_CODE_EXTRA_BODY.
func (r settingsRules) Effort(spawn host.Spawn) resolver.Sourced[resolver.Effort] {
	forced := r.variableLevel()
	level := spawn.Effort
	if forced.IsSet() {
		level = forced.Value
	}
	if limit := r.lowestCap(spawn.Model); limit.IsSet() && level.Rank() > limit.Value.Rank() {
		forced = limit
	}
	return cmp.Or(r.extraBodyLevel(), r.lockedLevel(), forced)
}

// variableLevel returns the level of CLAUDE_CODE_EFFORT_LEVEL. For "auto" and "unset", the result is set but its level
// is empty. For a value that Claude Code does not know, which has no effect, the result is unset.
func (r settingsRules) variableLevel() resolver.Sourced[resolver.Effort] {
	value := r.variable(effortVar)
	level, err := resolver.ParseEnum(value.Value, append(Models().DefaultLadder, "auto", "unset"))
	if err != nil {
		return resolver.Sourced[resolver.Effort]{}
	}
	if level.Rank() < 0 {
		level = ""
	}
	return resolver.Sourced[resolver.Effort]{Value: level, Source: value.Source}
}

// extraBodyLevel returns the effort in CLAUDE_CODE_EXTRA_BODY, which Claude Code adds to every request.
func (r settingsRules) extraBodyLevel() resolver.Sourced[resolver.Effort] {
	body := r.variable(extraBodyVar)
	if level := gjson.Get(body.Value, Param).Str; level != "" {
		return host.Setting(resolver.Effort(level), body.Source.Key+"'s "+Param, body.Source.File)
	}
	return resolver.Sourced[resolver.Effort]{}
}

// lockedLevel returns the level that an administrator has locked all requests to.
func (r settingsRules) lockedLevel() resolver.Sourced[resolver.Effort] {
	for _, file := range r.files {
		if file.owner == administrator && file.Locked.Rank() >= 0 {
			return host.Setting(file.Locked, "lockedEffortLevel", file.path)
		}
	}
	return resolver.Sourced[resolver.Effort]{}
}

// lowestCap returns the lowest maxEffortLevel that any settings file sets for the model. The settings.local.json of the
// start folder and that of its repository are merged first, and count as one file.
func (r settingsRules) lowestCap(model resolver.Model) (lowest resolver.Sourced[resolver.Effort]) {
	locals := slices.DeleteFunc(slices.Clone(r.files), func(file settingsFile) bool { return !file.isLocal() })
	for _, file := range r.files {
		merged := []settingsFile{file}
		if file.isLocal() {
			merged = locals
		}
		limit := r.mergedCap(merged, r.identify(cmp.Or(model, "default")))
		if limit.Value.Rank() >= 0 && (!lowest.IsSet() || limit.Value.Rank() < lowest.Value.Rank()) {
			lowest = limit
		}
	}
	return lowest
}

// mergedCap returns the maxEffortLevel for a model after merging the files, of which the first is the strongest. A cap
// under modelSettings replaces the general cap.
func (r settingsRules) mergedCap(files []settingsFile, id resolver.Model) resolver.Sourced[resolver.Effort] {
	var general, forModel resolver.Sourced[resolver.Effort]
	for _, file := range slices.Backward(files) {
		if file.Cap != "" {
			general = host.Setting(file.Cap, capKey, file.path)
		}
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if level := file.ModelSettings[name].Cap; level != "" && r.refersTo(name, id) {
				forModel = host.Setting(level, "modelSettings."+string(name)+"."+capKey, file.path)
			}
		}
	}
	return cmp.Or(forModel, general)
}

// warnings returns a warning for each setting that overrides or caps the effort of every agent.
func (r settingsRules) warnings() []string {
	var warnings []string
	for _, forced := range []resolver.Sourced[resolver.Effort]{r.variableLevel(), r.extraBodyLevel(), r.lockedLevel()} {
		if forced.IsSet() {
			where := forced.Source.Key
			if forced.Source.File != "" {
				where = forced.Source.File + ": " + where
			}
			warnings = append(warnings, fmt.Sprintf("%s is %.40q, which beats every agent's effort on Claude Code; remove it",
				where, cmp.Or(forced.Value, "auto")))
		}
	}
	for _, file := range r.files {
		if file.Cap.Rank() >= 0 && file.Cap != resolver.Max {
			warnings = append(warnings,
				fmt.Sprintf("%s: %s caps every agent at %q; raise or remove it", file.path, capKey, file.Cap))
		}
	}
	return warnings
}

// fallback returns what a spawn runs at if it has no effort of its own. CLAUDE_CODE_SUBAGENT_EFFORT comes first, except
// for a skill. Otherwise the spawn inherits the session's effort only if it runs on the session's model. On another
// model it gets the effortLevel of the settings, or else that model's default.
func (r settingsRules) fallback(spawn host.Spawn) host.Fallback {
	subagentEffort := r.variable("CLAUDE_CODE_SUBAGENT_EFFORT")
	if level, err := resolver.ParseEnum(subagentEffort.Value, Models().DefaultLadder); err == nil && !spawn.IsSkill {
		return host.Fallback{Level: level, Source: subagentEffort.Source, IsSetting: true}
	}
	id := r.identify(spawn.Model)
	if id == "" || spawn.IsInline || id == r.identify(cmp.Or(r.sessionModel().Value, "default")) {
		return host.Fallback{Follows: host.TheSession}
	}
	return r.levelOfModel(id)
}

// newSession returns the level that a session on the model starts at.
func (r settingsRules) newSession(model resolver.Model, args []string) resolver.Sourced[resolver.Effort] {
	if settings := host.FlagValue(args, "--settings"); gjson.Get(settings, "effortLevel").Exists() {
		return resolver.FromFlag[resolver.Effort]("", "--settings")
	}
	model = cmp.Or(resolver.Model(host.FlagValue(args, "--model")), model)
	chosen := r.sessionModel()
	if model != "" {
		chosen.Value = model
	}
	level := r.levelOfModel(r.identify(cmp.Or(r.resolveAlias(chosen).Value, "default")))
	return resolver.Sourced[resolver.Effort]{Value: level.Level, Source: level.Source}
}

// levelOfModel returns the level that the settings give a model, or else that model's default.
func (r settingsRules) levelOfModel(id resolver.Model) host.Fallback {
	for _, file := range r.files {
		for _, name := range slices.Sorted(maps.Keys(file.ModelSettings)) {
			if level := file.ModelSettings[name].EffortLevel; level.Rank() > 0 && r.refersTo(name, id) {
				source := resolver.Source{Key: "modelSettings." + string(name) + ".effortLevel", File: file.path}
				return host.Fallback{Level: level, Source: source}
			}
		}
		if file.EffortLevel.Rank() > 0 && (file.owner != user || followsUserEffortLevel(id)) {
			return host.Fallback{Level: file.EffortLevel, Source: resolver.Source{Key: "effortLevel", File: file.path}}
		}
	}
	return host.DefaultOfModel(defaultLevel(id))
}
