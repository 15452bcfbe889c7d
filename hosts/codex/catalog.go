package codex

import (
	"path/filepath"
	"sync"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// cacheFile is where Codex keeps the list of models that OpenAI's service has sent it.
const cacheFile = "models_cache.json"

// catalogOf returns the catalog that Codex uses on this machine: the file that model_catalog_json names, or else, with
// OpenAI as the provider, its cache before the bundled one. No file is read until it is needed.
func (r settingsRules) catalogOf(s host.Surroundings) catalog {
	if own := r.catalogFile; own.IsSet() {
		return fileCatalog(s, host.ResolvePath(filepath.Dir(own.Source.File), own.Value))
	}
	if r.hasOtherProvider() {
		return findBundled
	}
	cached := fileCatalog(s, filepath.Join(s.GlobalDir, cacheFile))
	return func(model resolver.Model) (catalogEntry, bool) {
		if entry, isListed := cached(model); isListed {
			return entry, true
		}
		return findBundled(model)
	}
}

// fileCatalog returns the catalog in a file. A file that cannot be read lists no model.
func fileCatalog(s host.Surroundings, path string) catalog {
	entries := sync.OnceValue(func() []gjson.Result {
		return gjson.Get(string(s.ReadFile(path)), "models").Array()
	})
	return host.Remember(func(model resolver.Model) (catalogEntry, bool) {
		var best gjson.Result
		var entry catalogEntry
		for _, candidate := range entries() {
			if slug := candidate.Get("slug").Str; covers(slug, model) && len(slug) > len(entry.slug) {
				best = candidate
				entry.slug = slug
			}
		}
		for _, setting := range best.Get("supported_reasoning_levels.#.effort").Array() {
			entry.settings = append(entry.settings, setting.Str)
		}
		entry.defaultLevel = resolver.Effort(best.Get("default_reasoning_level").Str)
		entry.ultraLevel = resolver.Effort(best.Get("multi_agent_reasoning_effort").Str)
		return entry, entry.slug != ""
	})
}

// adjustModels implements host.Settings.AdjustModels.
func (r settingsRules) adjustModels(models *host.Models, _ resolver.Model) {
	r.catalog.applyTo(models)
	models.Knows = func(name resolver.Model) bool {
		entry, _ := r.catalog(name)
		isListed := entry.slug == string(host.ParseModel(name).Name) && (!host.NamesProvider(name) || r.gateway().IsSet())
		return isListed || name == r.sessionModel.Value || name == r.subagentModel.Value
	}
}

func (r settingsRules) hasOtherProvider() bool {
	return r.provider.IsSet() && r.provider.Value != "openai"
}

// gateway returns the setting that sends Codex's requests to a server other than OpenAI's, if there is one.
func (r settingsRules) gateway() resolver.Source {
	if r.hasOtherProvider() {
		return r.provider.Source
	}
	return r.baseURL.Source
}
