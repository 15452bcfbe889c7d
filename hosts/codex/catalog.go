package codex

import (
	"bufio"
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// The keys of a catalog's entry for the settings that the model takes, and for the level that ultra sends.
const (
	settingsKey = "supported_reasoning_levels"
	ultraKey    = "multi_agent_reasoning_effort"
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
	parsed := sync.OnceValue(func() []gjson.Result { return gjson.Get(string(s.ReadFile(path)), "models").Array() })
	parse := func(model resolver.Model) (best gjson.Result) {
		for _, candidate := range parsed() {
			if slug := candidate.Get("slug").Str; covers(slug, model) && len(slug) > len(best.Get("slug").Str) {
				best = candidate
			}
		}
		return best
	}
	return host.Remember(func(model resolver.Model) (catalogEntry, bool) {
		found, isCertain := skim(s, path, model)
		if !isCertain {
			found = parse(model)
		}
		entry := catalogEntry{
			slug:         found.Get("slug").Str,
			defaultLevel: resolver.Effort(found.Get("default_reasoning_level").Str),
			ultraLevel:   func() resolver.Effort { return resolver.Effort(parse(model).Get(ultraKey).Str) },
		}
		for _, setting := range found.Get(settingsKey + ".#.effort").Array() {
			entry.settings = append(entry.settings, setting.Str)
		}
		return entry, entry.slug != ""
	})
}

// skim returns the start of the entry whose slug is exactly the model, without loading the file. That is a megabyte of
// prompts, which would nearly double the time of the hook. It reports false if the file has to be parsed after all:
// when it has no such entry, or when the keys are not in the order in which Codex writes them.
func skim(s host.Surroundings, path string, model resolver.Model) (start gjson.Result, isCertain bool) {
	const bufferBytes, slugBytes, startBytes = 32 << 10, 200, 4 << 10
	file, err := s.Open(path)
	if err != nil {
		return start, true
	}
	defer file.Close()
	slug := text.JSON(model)
	for reader := bufio.NewReaderSize(file, bufferBytes); ; {
		if _, err := reader.ReadSlice('{'); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return start, false
		}
		head, _ := reader.Peek(slugBytes) // the end of the file leaves fewer bytes
		value, isSlug := bytes.CutPrefix(bytes.TrimSpace(head), []byte(`"slug":`))
		if !isSlug || !bytes.HasPrefix(bytes.TrimSpace(value), slug) {
			continue
		}
		head, _ = reader.Peek(startBytes)
		start = gjson.Parse("{" + string(head))
		return start, gjson.Valid(start.Get(settingsKey).Raw) && start.Get("default_reasoning_level").Exists()
	}
}

// adjustModels implements host.Settings.AdjustModels.
func (r settingsRules) adjustModels(models *host.Models, model resolver.Model) {
	r.catalog.applyTo(models)
	if model != "" {
		entry, _ := r.catalog(model)
		models.IsOnlyForFiles = entry.slug != string(model)
	}
	models.Knows = func(name resolver.Model) bool {
		entry, _ := r.catalog(name)
		isListed := entry.slug == string(host.ParseModel(name).Name) && !strings.Contains(string(name), "[") &&
			(!host.NamesProvider(name) || r.gateway().IsSet())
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
