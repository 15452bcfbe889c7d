package opencode

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// Places has the names of the folders and files in which a flavor looks for its config. In each list, a later name
// overrides an earlier one.
type Places struct {
	// Folders are looked for in a project and in the home folder.
	Folders []string
	// GlobalFiles are looked for in the user's config folder.
	GlobalFiles []string
	// ProjectFiles are looked for in a project. They come in pairs, a .json name and a .jsonc name, and each pair is read
	// in all of the project's folders before the next pair.
	ProjectFiles []string
	// FolderFiles are looked for in each of the Folders.
	FolderFiles []string
	// ReadsMainCheckout reports whether a git worktree also loads the Folders of its main checkout, which its own
	// override.
	ReadsMainCheckout bool
}

func openCodePlaces() Places {
	files := []string{"opencode.json", "opencode.jsonc"}
	return Places{
		Folders:      []string{".opencode"},
		GlobalFiles:  append([]string{"config.json"}, files...),
		ProjectFiles: files,
		FolderFiles:  files,
	}
}

// configDir returns the user's config folder. The variable CONFIG_DIR adds a second folder and does not replace this
// one, so when it is set, this folder can differ from s.GlobalDir.
func (f Flavor) configDir(s host.Surroundings) string {
	if s.Getenv(f.variable("CONFIG_DIR")) == "" {
		return s.GlobalDir
	}
	return filepath.Join(cmp.Or(s.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Home, ".config")), f.Name)
}

// layers returns the sources of agents, the strongest first. It collects them in the order of the host's own loader,
// which merges each one over those before it, and then reverses the list. It also returns what each config says of
// providers, the weakest first.
func (f Flavor) layers(s host.Surroundings) (layers []host.Layer, providers []providerConfig) {
	addConfig := func(path string, content []byte) {
		layer, defined := readConfig(path, content)
		layers = append(layers, layer)
		providers = append(providers, defined)
	}
	addFiles := func(dir string, names ...string) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			addConfig(path, s.ReadFile(path))
		}
	}
	addFolder := func(dir, project string) {
		addFiles(dir, f.FolderFiles...)
		layers = append(layers, host.Layer{Dir: dir, Project: project})
	}
	projects := host.UpToTheRepository(s)
	if host.IsOn(s.Getenv(f.variable("DISABLE_PROJECT_CONFIG"))) {
		projects = nil
	}
	addFiles(f.configDir(s), f.GlobalFiles...)
	if path := s.Getenv(f.variable("CONFIG")); path != "" {
		addFiles("", path)
	}
	for pair := range slices.Chunk(f.ProjectFiles, 2) {
		for _, project := range slices.Backward(projects) {
			addFiles(project, pair...)
		}
	}
	layers = append(layers, host.Layer{Dir: f.configDir(s)})
	if f.ReadsMainCheckout && projects != nil {
		projects = append(host.InTheMainCheckout(s), projects...)
	}
	// Unlike with the files above, the folder that is farthest from the start folder wins.
	for _, project := range projects {
		for _, name := range f.Folders {
			addFolder(filepath.Join(project, name), project)
		}
	}
	for _, name := range f.Folders {
		addFolder(filepath.Join(s.Home, name), "")
	}
	if f.configDir(s) != s.GlobalDir {
		addFolder(s.GlobalDir, "")
	}
	inline := f.variable("CONFIG_CONTENT")
	addConfig(inline, []byte(s.Getenv(inline)))
	slices.Reverse(layers)
	return layers, providers
}

func (f Flavor) readSettings(s host.Surroundings) host.Settings {
	layers, providers := f.layers(s)
	settings := host.Settings{Layers: layers, Rules: host.NoRules{}, Fallback: fallback}
	models := f.newCatalog(s, providers)
	settings.AdjustModels = models.adjustModels
	settings.Unpredictable = models.whyUnpredictable
	if pure := f.variable("PURE"); host.IsOn(s.Getenv(pure)) {
		settings.ExtensionsOff = pure + " is set"
	}
	return settings
}

// readConfig returns a layer with the subagents that a config defines under its agent key, and what it says of
// providers.
func readConfig(path string, content []byte) (layer host.Layer, providers providerConfig) {
	config := host.DecodeSettings[struct {
		providerConfig
		Agent map[string]struct {
			Model                    resolver.Model
			Variant, ReasoningEffort string
			Options                  struct{ ReasoningEffort string }
			Disable                  json.RawMessage
		}
	}](content)
	agents := config.Agent
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		agent := agents[name]
		file := host.File{
			Name: name, Model: agent.Model, Effort: agent.Variant, HasEffort: agent.Variant != "",
			Option: cmp.Or(agent.ReasoningEffort, agent.Options.ReasoningEffort), Disabled: string(agent.Disable),
		}
		if !slices.Contains(primaryAgents(), name) {
			source := resolver.Source{Key: "agent." + name, File: path}
			layer.Definitions = append(layer.Definitions, host.Definition{File: file, Path: path, Source: source})
		}
	}
	config.path = path
	return layer, config.providerConfig
}

// inspect reads the header keys that only OpenCode and its forks have.
func inspect(document templates.Document, file *host.File) {
	file.Option, _ = document.Get("reasoningEffort")
	file.Disabled, _ = document.Get("disable")
}

// fallback returns what a spawn runs at if it has no variant. Only an agent with no model inherits the session's
// variant. Any other gets its reasoningEffort, or else the model's default. reasoningEffort is an option of OpenAI's
// API, and has no effect on the models of Anthropic and Google.
func fallback(spawn host.Spawn) host.Fallback {
	switch {
	case spawn.Model == "":
		return host.Fallback{Follows: host.TheSession}
	case spawn.Option != "" && !host.MatchesModel([]string{"claude-*", "gemini-*", "gemma-*"}, host.ModelID(spawn.Model)):
		return host.Fallback{Level: spawn.Option, Source: resolver.Source{Key: "reasoningEffort"}}
	}
	return host.DefaultOfModel("")
}
