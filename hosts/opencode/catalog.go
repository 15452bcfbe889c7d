package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A catalog is what OpenCode knows of models on this machine.
type catalog struct {
	flavor Flavor
	// configs has the user's configs, the weakest first.
	configs []providerConfig
	// These return the entry of a provider and of a model in the list that OpenCode has downloaded.
	cachedProvider, cached func(resolver.Model) (gjson.Result, bool)
}

// cachePath returns where OpenCode keeps the list of models that it has downloaded.
func (f Flavor) cachePath(s host.Surroundings) string {
	dir := cmp.Or(s.Getenv("XDG_CACHE_HOME"), filepath.Join(s.Home, ".cache"))
	return cmp.Or(s.Getenv(f.variable("MODELS_PATH")), filepath.Join(dir, f.Name, "models.json"))
}

func (f Flavor) newCatalog(s host.Surroundings, configs []providerConfig) catalog {
	c := catalog{flavor: f, configs: configs}
	cache := sync.OnceValue(func() string { return string(s.ReadFile(f.cachePath(s))) })
	c.cachedProvider = host.Remember(func(provider resolver.Model) (gjson.Result, bool) {
		entry := gjson.Get(cache(), gjson.Escape(string(provider)))
		return entry, entry.IsObject()
	})
	c.cached = host.Remember(func(model resolver.Model) (gjson.Result, bool) {
		provider, id, _ := strings.Cut(string(model), "/")
		models, _ := c.cachedProvider(resolver.Model(provider))
		entry := models.Get("models." + gjson.Escape(id))
		return entry, entry.IsObject()
	})
	return c
}

// pathOf returns the gjson path of a model in a list of providers.
func pathOf(model resolver.Model) string {
	provider, id, _ := strings.Cut(string(model), "/")
	return gjson.Escape(provider) + ".models." + gjson.Escape(id)
}

// isConfigured reports whether one of the user's configs has a value at a path below its provider key.
func (c catalog) isConfigured(path string) bool {
	hasIt := func(config providerConfig) bool { return gjson.GetBytes(config.Provider, path).Exists() }
	return slices.ContainsFunc(c.configs, hasIt)
}

// A providerConfig is what one config says of providers.
type providerConfig struct {
	Provider json.RawMessage
	// Model is the model of a session.
	Model    json.RawMessage
	Disabled json.RawMessage `json:"disabled_providers"`
	Enabled  json.RawMessage `json:"enabled_providers"`
	path     string
}

// excludedBy returns the setting that takes the model out of OpenCode's list, if there is one. A list in a stronger
// config replaces that of a weaker one.
func (c catalog) excludedBy(model resolver.Model) resolver.Source {
	provider, id, _ := strings.Cut(string(model), "/")
	excluded := map[string]resolver.Source{}
	for _, config := range c.configs {
		ofProvider := gjson.GetBytes(config.Provider, gjson.Escape(provider))
		check := func(key string, list gjson.Result, name string, isPermitting bool) {
			hasName := slices.ContainsFunc(list.Array(), func(item gjson.Result) bool { return item.Str == name })
			if list.IsArray() && hasName == isPermitting {
				delete(excluded, key)
			} else if list.IsArray() {
				excluded[key] = resolver.Source{Key: key, File: config.path}
			}
		}
		check("disabled_providers", gjson.ParseBytes(config.Disabled), provider, false)
		check("enabled_providers", gjson.ParseBytes(config.Enabled), provider, true)
		check("blacklist", ofProvider.Get("blacklist"), id, false)
		check("whitelist", ofProvider.Get("whitelist"), id, true)
	}
	if len(excluded) == 0 {
		return resolver.Source{}
	}
	return excluded[slices.Min(slices.Collect(maps.Keys(excluded)))]
}

// levels returns the levels that the model has here, and reports whether those are known.
func (c catalog) levels(model resolver.Model) (resolver.Ladder, bool) {
	// A config can change a model's variants outright, or through the library that calls it.
	for _, key := range []string{"variants", "id", "reasoning"} {
		if c.isConfigured(pathOf(model) + "." + key) {
			return nil, false
		}
	}
	if c.isConfigured(gjson.Escape(providerOf(model)) + ".npm") {
		return nil, false
	}
	entry, isCached := c.cached(model)
	if efforts := entry.Get(`reasoning_options.#(type=="effort").values`); efforts.IsArray() {
		var words []string
		for _, effort := range efforts.Array() {
			words = append(words, effort.Str)
		}
		return host.LadderOf(words), true
	}
	if entry.Get("reasoning").Type == gjson.False {
		return resolver.Ladder{}, true
	}
	_, hasProvider := c.cachedProvider(resolver.Model(providerOf(model)))
	if hasProvider && !isCached || c.flavor.IsFork && !isVendor(providerOf(model)) {
		return nil, false
	}
	return bundledLevels(model)
}

// adjustModels implements host.Settings.AdjustModels.
func (c catalog) adjustModels(models *host.Models, model resolver.Model) {
	models.Knows = func(name resolver.Model) bool {
		_, isCached := c.cached(name)
		_, hasProvider := c.cachedProvider(resolver.Model(providerOf(name)))
		isListed := isCached || c.isConfigured(pathOf(name)) || !hasProvider && knowsModel(name)
		return isListed && !c.excludedBy(name).IsSet()
	}
	if model == "" {
		return
	}
	models.Listed = c.levels
	if setting := c.excludedBy(model); setting.IsSet() {
		models.Refusal = fmt.Sprintf("it cannot start, because %s excludes the model %q", setting, model)
	}
	if _, isKnown := c.levels(model); !isKnown {
		models.Unknown = fmt.Sprintf("the variants of the model %q are not known here; `%s models --verbose` lists them",
			model, c.flavor.Name)
	}
}

// whyUnpredictable implements host.Settings.Unpredictable. An agent with no model runs on the session's, and the
// extension fits its level to that. If the config names one that lacks the level, the level is not what is sent.
func (c catalog) whyUnpredictable(spawn host.Spawn) string {
	if spawn.Model != "" || !spawn.Live {
		return ""
	}
	var session resolver.Model
	for _, config := range c.configs {
		session = cmp.Or(resolver.Model(gjson.ParseBytes(config.Model).Str), session)
	}
	if levels, _ := c.levels(session); session == "" || slices.Contains(levels, spawn.Effort) {
		return ""
	}
	const why = "it runs on the session's model, and %q is not known to have %s, " +
		"so live sends the nearest that it has, if any"
	return fmt.Sprintf(why, session, spawn.Effort)
}
