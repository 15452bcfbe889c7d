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

// Places are the names under which a twin looks for its config, each list with the weakest first.
type Places struct {
	// Folders lie in a project and in the home folder.
	Folders []string
	// GlobalFiles lie in the config folder, ProjectFiles in a project, and FolderFiles in one of the Folders.
	GlobalFiles, ProjectFiles, FolderFiles []string
	// ReadsMainCheckout says that a worktree also gets the Folders of its main checkout, below its own.
	ReadsMainCheckout bool
}

func ownPlaces() Places {
	files := []string{"opencode.json", "opencode.jsonc"}
	return Places{
		Folders:      []string{".opencode"},
		GlobalFiles:  append([]string{"config.json"}, files...),
		ProjectFiles: files,
		FolderFiles:  files,
	}
}

// configDir is the user's folder, which the variable CONFIG_DIR does not move, but adds to.
func (d Flavor) configDir(s host.Surroundings) string {
	if s.Getenv(d.variable("CONFIG_DIR")) == "" {
		return s.GlobalDir
	}
	return filepath.Join(cmp.Or(s.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Home, ".config")), d.Name)
}

// layers follows the host's loader, which merges each layer over those before it.
func (d Flavor) layers(s host.Surroundings) []host.Layer {
	var layers []host.Layer
	addFiles := func(dir string, names ...string) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			layers = append(layers, definedIn(path, s.ReadFile(path)))
		}
	}
	addFolder := func(dir, project string) {
		addFiles(dir, d.FolderFiles...)
		layers = append(layers, host.Layer{Dir: dir, Project: project})
	}
	projects := host.UpToTheRepository(s)
	if host.IsOn(s.Getenv(d.variable("DISABLE_PROJECT_CONFIG"))) {
		projects = nil
	}
	addFiles(d.configDir(s), d.GlobalFiles...)
	if named := s.Getenv(d.variable("CONFIG")); named != "" {
		addFiles("", named)
	}
	for pair := range slices.Chunk(d.ProjectFiles, 2) {
		for _, project := range slices.Backward(projects) {
			addFiles(project, pair...)
		}
	}
	layers = append(layers, host.Layer{Dir: d.configDir(s)})
	if d.ReadsMainCheckout && projects != nil {
		projects = append(host.InTheMainCheckout(s), projects...)
	}
	for _, project := range projects { // here the farthest wins
		for _, name := range d.Folders {
			addFolder(filepath.Join(project, name), project)
		}
	}
	for _, name := range d.Folders {
		addFolder(filepath.Join(s.Home, name), "")
	}
	if d.configDir(s) != s.GlobalDir {
		addFolder(s.GlobalDir, "")
	}
	inline := d.variable("CONFIG_CONTENT")
	layers = append(layers, definedIn(inline, []byte(s.Getenv(inline))))
	slices.Reverse(layers)
	return layers
}

func (d Flavor) readSettings(s host.Surroundings) host.Settings {
	settings := host.Settings{Layers: d.layers(s), Rules: host.NoRules{}, Fallback: fallback}
	if pure := d.variable("PURE"); host.IsOn(s.Getenv(pure)) {
		settings.ExtensionsOff = pure + " is set"
	}
	return settings
}

func definedIn(path string, content []byte) host.Layer {
	agents := host.DecodeSettings[struct {
		Agent map[string]struct {
			Model                    resolver.Model
			Variant, ReasoningEffort string
			Options                  struct{ ReasoningEffort string }
			Disable                  json.RawMessage
		}
	}](content).Agent
	var layer host.Layer
	for _, name := range slices.Sorted(maps.Keys(agents)) {
		agent := agents[name]
		file := host.File{
			Name: name, Model: agent.Model, Effort: agent.Variant, HasEffort: agent.Variant != "",
			Option: cmp.Or(agent.ReasoningEffort, agent.Options.ReasoningEffort), Disabled: string(agent.Disable),
		}
		if !slices.Contains(primaries(), name) {
			source := resolver.Source{Key: "agent." + name, File: path}
			layer.Definitions = append(layer.Definitions, host.Definition{File: file, Path: path, Source: source})
		}
	}
	return layer
}

func inspect(document templates.Document, file *host.File) {
	file.Option, _ = document.Get("reasoningEffort")
	file.Disabled, _ = document.Get("disable")
}

// fallback hands the session's variant only to an agent with no model. reasoningEffort is an option of OpenAI's.
func fallback(spawn host.Spawn) host.Fallback {
	switch {
	case spawn.Model == "":
		return host.Fallback{Follows: host.TheSession}
	case spawn.Option != "" && !host.FitsModel([]string{"anthropic/*", "google/*"}, spawn.Model):
		return host.Fallback{Level: spawn.Option, Source: resolver.Source{Key: "reasoningEffort"}}
	}
	return host.DefaultOfModel("")
}
