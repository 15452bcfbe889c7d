package codex

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/hosts/claude"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// models returns the levels that each model accepts. The lists are cautious, because Codex refuses to spawn an agent at
// a level that its model lacks.
func models() host.Models {
	models := host.Models{
		DefaultLadder: resolver.Span(resolver.Low, resolver.XHigh),
		Accepts: []host.ModelRule{
			host.Rule("gpt-5-6-* gpt-6-*", resolver.Span(resolver.Low, resolver.Max)),
			host.Rule("gpt-5 gpt-5-mini gpt-5-nano", resolver.Span(resolver.Minimal, resolver.High)),
		},
		Usual: "gpt-6.3-astra",
		Known: `gpt-6.3-astra gpt-6.2-astra gpt-6-astra gpt-6.2-sol gpt-6.1-sol gpt-6-sol gpt-6.1-terra gpt-6-luna
			gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-5.5 gpt-daybreak-blue-latest gpt-daybreak-red-latest`,
		IsSafeOnlyIfListed: true,
		ReadLevel:          func(written string) resolver.Effort { return resolver.Effort(written) },
	}
	catalog(findBundled).applyTo(&models)
	return models
}

func acceptsModel(model resolver.Model) bool {
	return maySend(model) && !host.NamesProvider(model)
}

func maySend(model resolver.Model) bool {
	return !claude.IsAnthropicModel(model) && !model.IsInherit() && !host.IsARN(model)
}

// A catalogEntry is what a catalog says of one model.
type catalogEntry struct {
	slug string
	// settings are the words that the model takes as its effort. Not all are levels.
	settings     []string
	defaultLevel resolver.Effort
	// ultraLevel returns the level that is sent for ultra, or "" if that is the model's highest.
	ultraLevel func() resolver.Effort
}

// A catalog returns the entry that Codex would use for a model's name, and reports whether there is one.
type catalog func(model resolver.Model) (catalogEntry, bool)

// covers reports whether Codex would use the slug's entry for the name. It ignores a provider in front and anything
// behind, but not letter case.
func covers(slug string, model resolver.Model) bool {
	_, afterProvider, _ := strings.Cut(string(model), "/")
	return slug != "" && (strings.HasPrefix(string(model), slug) || strings.HasPrefix(afterProvider, slug))
}

// findBundled is the catalog that is part of Codex, as `codex debug models` prints it.
func findBundled(model resolver.Model) (catalogEntry, bool) {
	const upToXHigh, upToMax, all = "low medium high xhigh", "low medium high xhigh max", "low medium high xhigh max ultra"
	for _, group := range []struct {
		slugs, settings          string
		defaultLevel, ultraLevel resolver.Effort
	}{
		{"gpt-6.3-astra", all + " persistent", resolver.Low, resolver.XHigh},
		{"gpt-6.2-sol gpt-6.2-astra gpt-6-astra gpt-6.1-sol gpt-6.1-terra", all, resolver.Low, resolver.XHigh},
		{"gpt-5.6-sol gpt-daybreak-blue-latest", all, resolver.Low, ""},
		{"gpt-6-sol gpt-5.6-terra gpt-daybreak-red-latest", all, resolver.Medium, ""},
		{"gpt-6-luna gpt-5.6-luna codex-auto-review", upToMax, resolver.Medium, ""},
		{"gpt-5.5", upToXHigh, resolver.Medium, ""},
	} {
		for slug := range strings.FieldsSeq(group.slugs) {
			if covers(slug, model) {
				ultraLevel := func() resolver.Effort { return group.ultraLevel }
				return catalogEntry{slug, strings.Fields(group.settings), group.defaultLevel, ultraLevel}, true
			}
		}
	}
	return catalogEntry{}, false
}

// applyTo makes the models follow this catalog.
func (c catalog) applyTo(models *host.Models) {
	models.Strict = c.sentLevel
	models.Listed = func(model resolver.Model) (resolver.Ladder, bool) {
		entry, isListed := c(model)
		return host.LadderOf(entry.settings), isListed
	}
}

// defaultLevel returns a model's default level, or "" for a model that is not in the catalog.
func (c catalog) defaultLevel(model resolver.Model) resolver.Effort {
	entry, _ := c(model)
	return entry.defaultLevel
}

// sentLevel returns the level that Codex sends to a model for a setting. It returns "" if the model is in the catalog
// and lacks that setting.
func (c catalog) sentLevel(setting resolver.Effort, model resolver.Model) resolver.Effort {
	entry, isListed := c(model)
	switch {
	case isListed && !slices.Contains(entry.settings, string(setting)):
		return ""
	case setting == "persistent":
		return "disabled"
	case setting != resolver.Ultra:
		return setting
	case !isListed:
		return resolver.Medium
	}
	return cmp.Or(entry.ultraLevel(), host.LadderOf(entry.settings).Clamp(resolver.Max))
}
