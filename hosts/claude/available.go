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
	if !list.IsSet() {
		return true
	}
	id := r.identify(model)
	family := familyOf(id)
	isSpelledOut := r.provider.Value == direct || regexp.MustCompile(`\d\.\d`).MatchString(string(model))
	if _, isOwn := r.ownNames[model]; !isOwn && !model.IsAlias() && isSpelledOut {
		// An entry with a version is compared with the name as it is spelled, unless that is a cloud's own spelling.
		name, _, _ := strings.Cut(strings.ToLower(string(model)), "[")
		id = resolver.Model(strings.ReplaceAll(name, "@", "-"))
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

// whyUnpredictable implements host.Settings.Unpredictable. On a cloud, what an alias means once availableModels has
// narrowed it depends on the cloud and on how the entries are spelled.
func (r settingsRules) whyUnpredictable(spawn host.Spawn) string {
	list := r.availableModels()
	if !list.IsSet() || !r.isOnCloud() {
		return ""
	}
	isFullName := spawn.Model != "" && !spawn.Model.IsAlias() && !spawn.Model.IsInherit()
	if isFullName && r.isListed(spawn.Model) {
		return ""
	}
	for _, model := range []resolver.Model{spawn.Model, r.chosenSessionModel().Value} {
		if model.IsAlias() && !r.keepsItsMeaning(model) {
			const why = "%s limits the models of %q, so its meaning on this cloud is not known; `verify` shows it"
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
