package claude

import (
	"fmt"
	"slices"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// availableModels returns the entries of availableModels, and a file that has some. The lists of all files add up,
// unless an administrator has one. The result is unset if no file has a list, and every model is then permitted.
func (r settingsRules) availableModels() (list resolver.Sourced[[]resolver.Model]) {
	for _, file := range r.files {
		if file.AvailableModels == nil {
			continue
		}
		list = host.Setting(append(list.Value, file.AvailableModels...), "availableModels", file.path)
		if file.owner == administrator {
			break
		}
	}
	return list
}

// A permission is what availableModels says of a model.
type permission int

const (
	forbidden permission = iota
	// doubtful means that an entry permits the model only in another spelling, and that one of the two has a date. Claude
	// Code then mostly takes them for two models.
	doubtful
	permitted
)

// permissionOf returns whether availableModels permits the model. An entry permits the models whose names start with
// it, with or without "claude-". An alias permits its family, unless another entry names a version in that family.
func (r settingsRules) permissionOf(model resolver.Model) permission {
	list := r.availableModels()
	if !list.IsSet() {
		return permitted
	}
	family := familyOf(r.identify(model))
	name := r.comparedName(model)
	var hasFamily, hasDate, hasMatch bool
	for _, entry := range list.Value {
		if entry.IsAlias() {
			hasFamily = hasFamily || family != "" && familyOf(entry) == family
			continue
		}
		if !model.IsAlias() && startsWith(spellingOf(model), spellingOf(entry)) {
			return permitted
		}
		hasDate = hasDate || familyOf(entry) == family && (isDated(entry) || isDated(model))
		hasMatch = hasMatch || startsWith(name, string(r.identify(entry)))
	}
	switch {
	case !hasMatch && (!hasFamily || namesAVersion(list.Value, family)):
		return forbidden
	case hasDate && model != "" && !model.IsAlias():
		return doubtful
	}
	return permitted
}

// namesAVersion reports whether one of the entries names a version in the family, as opposed to an alias.
func namesAVersion(entries []resolver.Model, family string) bool {
	return slices.ContainsFunc(entries, func(entry resolver.Model) bool {
		return !entry.IsAlias() && familyOf(entry) == family
	})
}

// isDated reports whether a model's name has a date, as claude-haiku-4-5-20251001 does.
func isDated(model resolver.Model) bool { return strings.Contains(shapeOf(model), "00000000") }

// hasDottedVersion reports whether a model's name has a version with a dot, as claude-haiku-4.5 does.
func hasDottedVersion(model resolver.Model) bool { return strings.Contains(shapeOf(model), "0.0") }

// shapeOf returns a model's name with a zero in place of each digit.
func shapeOf(model resolver.Model) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}, string(model))
}

// isListed reports whether availableModels may permit the model.
func (r settingsRules) isListed(model resolver.Model) bool { return r.permissionOf(model) != forbidden }

// comparedName returns the name that an entry with a version is compared with. That is the name as it is spelled,
// unless it is an alias, a name of the user's own or a cloud's spelling.
func (r settingsRules) comparedName(model resolver.Model) string {
	isSpelledOut := r.provider.Value == direct || hasDottedVersion(model)
	if _, isOwn := r.ownNames[model]; !isOwn && !model.IsAlias() && isSpelledOut {
		return spellingOf(model)
	}
	return string(r.identify(model))
}

// startsWith reports whether a model's name starts with whole parts of another, with or without "claude-".
func startsWith(name, start string) bool {
	return strings.HasPrefix(strings.TrimPrefix(name, "claude-")+"-", strings.TrimPrefix(start, "claude-")+"-")
}

// spellingOf returns a name in lower case, without a size of context.
func spellingOf(model resolver.Model) string {
	name, _, _ := strings.Cut(strings.ToLower(string(model)), "[")
	return name
}

// available returns the model that a choice leads to, with an alias resolved, and reports whether availableModels
// permits one. An alias whose usual model is not permitted means the newest of its family that is, except on Bedrock.
func (r settingsRules) available(chosen resolver.Sourced[resolver.Model]) (resolver.Sourced[resolver.Model], bool) {
	model := r.resolveAlias(chosen)
	if r.isListed(model.Value) {
		return model, true
	}
	if !chosen.Value.IsAlias() || r.provider.Value == bedrock {
		return model, false
	}
	for _, id := range slices.Backward(currentModels.List()) {
		if familyOf(id) == familyOf(chosen.Value) && r.isListed(id) {
			return resolver.Sourced[resolver.Model]{Value: id, Source: r.availableModels().Source}, true
		}
	}
	return model, false
}

// whyUnpredictable implements host.Settings.Unpredictable. On a cloud, or with a cloud's spelling in the list, what an
// alias means once availableModels has narrowed it depends on the cloud and on how the entries are spelled.
func (r settingsRules) whyUnpredictable(spawn host.Spawn) string {
	list := r.availableModels()
	if !list.IsSet() {
		return ""
	}
	deciding := []resolver.Model{spawn.Model, r.chosenSessionModel().Value}
	isFullName := spawn.Model != "" && !spawn.Model.IsAlias() && !spawn.Model.IsInherit()
	if isFullName && r.isListed(spawn.Model) {
		deciding = deciding[:1]
	}
	isForACloud := r.isOnCloud() || slices.ContainsFunc(list.Value, func(entry resolver.Model) bool {
		return strings.ContainsAny(string(entry), "@.")
	})
	for _, model := range deciding {
		if r.permissionOf(model) == doubtful {
			const why = "%s spells %q in another way, so whether it is permitted is not known; `verify` shows it"
			return fmt.Sprintf(why, list.Source, model)
		}
		if isForACloud && model.IsAlias() && !r.keepsItsMeaning(model) {
			const why = "%s limits the models of %q, so its meaning here is not known; `verify` shows it"
			return fmt.Sprintf(why, list.Source, model)
		}
	}
	return ""
}

// keepsItsMeaning reports whether availableModels is known to leave an alias alone on a cloud. It does if it permits
// the model that a variable gives the alias or, with no variable, the whole family. An entry for the usual model is not
// enough, since Bedrock and Vertex may add a date to that model's name, and then the entry does not match.
func (r settingsRules) keepsItsMeaning(alias resolver.Model) bool {
	if pinned := r.pinOf(alias); pinned.IsSet() {
		return r.isListed(pinned.Value)
	}
	return !namesAVersion(r.availableModels().Value, familyOf(alias)) &&
		r.isListed(r.resolveAlias(resolver.Sourced[resolver.Model]{Value: alias}).Value)
}
