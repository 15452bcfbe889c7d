package claude

import (
	"fmt"
	"regexp"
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

// isListed reports whether availableModels permits the model. An entry permits the models whose names start with it,
// with or without "claude-". An alias permits its family, unless another entry names a version in that family.
func (r settingsRules) isListed(model resolver.Model) bool {
	list := r.availableModels()
	if !list.IsSet() || !model.IsAlias() && r.isListedAsSpelled(model) {
		return true
	}
	id := r.identify(model)
	family := familyOf(id)
	isSpelledOut := r.provider.Value == direct || regexp.MustCompile(`\d\.\d`).MatchString(string(model))
	if _, isOwn := r.ownNames[model]; !isOwn && !model.IsAlias() && isSpelledOut {
		// An entry with a version is compared with the name as it is spelled, unless that is a cloud's own spelling.
		id = resolver.Model(spellingOf(model))
	}
	var hasFamily, hasVersion bool
	for _, entry := range list.Value {
		isOfFamily := family != "" && familyOf(entry) == family
		if entry.IsAlias() {
			hasFamily = hasFamily || isOfFamily
			continue
		}
		hasVersion = hasVersion || isOfFamily
		start := strings.TrimPrefix(string(r.identify(entry)), "claude-") + "-"
		if strings.HasPrefix(strings.TrimPrefix(string(id), "claude-")+"-", start) {
			return true
		}
	}
	return hasFamily && !hasVersion
}

// isListedAsSpelled reports whether an entry with a version is the start of the model's name, letter for letter.
func (r settingsRules) isListedAsSpelled(model resolver.Model) bool {
	return slices.ContainsFunc(r.availableModels().Value, func(entry resolver.Model) bool {
		return !entry.IsAlias() && strings.HasPrefix(spellingOf(model)+"-", spellingOf(entry)+"-")
	})
}

// spellingOf returns a name in lower case, without "claude-" in front and without a size of context.
func spellingOf(model resolver.Model) string {
	name, _, _ := strings.Cut(strings.ToLower(string(model)), "[")
	return strings.TrimPrefix(name, "claude-")
}

// isListedOnlyApartFromADate reports whether the entry that permits a full name spells it in another way, and one of
// the two has a date. Claude Code then mostly takes them for two models.
func (r settingsRules) isListedOnlyApartFromADate(model resolver.Model) bool {
	if model == "" || model.IsAlias() || r.isListedAsSpelled(model) || !r.isListed(model) {
		return false
	}
	date := regexp.MustCompile(`\d{8}`)
	return slices.ContainsFunc(r.availableModels().Value, func(entry resolver.Model) bool {
		hasDate := date.MatchString(string(entry)) || date.MatchString(string(model))
		return hasDate && !entry.IsAlias() && familyOf(entry) == familyOf(r.identify(model))
	})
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
		if r.isListedOnlyApartFromADate(model) {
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
	namesAVersion := slices.ContainsFunc(r.availableModels().Value, func(entry resolver.Model) bool {
		return !entry.IsAlias() && familyOf(entry) == familyOf(alias)
	})
	return !namesAVersion && r.isListed(r.resolveAlias(resolver.Sourced[resolver.Model]{Value: alias}).Value)
}
