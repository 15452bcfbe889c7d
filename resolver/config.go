package resolver

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A File is a config file's path and bytes. No bytes is the same as no file.
type File struct {
	Path string
	Data []byte
}

// Inputs are what a Config is made from.
type Inputs struct {
	Home File
	// Project has a Path whenever there is a project, even one with no config file.
	Project File
	// Personal is one person's choices in a shared project. It wins over both other files.
	Personal File
	// Named says that the user named Project as the whole config, so that no view leaves it out.
	Named bool
	// Hosts are the names that effort.host_levels takes.
	Hosts []Runtime
}

// A Config answers every question about how an agent runs. Load makes one.
type Config struct {
	// Warnings are about values that were ignored, each as "file:line: key: problem".
	Warnings []string

	inputs                  Inputs
	personal, project, home *settings
	// models is the one file that the keys outside effort and fast_mode come from, with the personal ones laid over it.
	models  *settings
	catalog map[string]catalogAgent
	// shared and homeOnly load those views of the config when they are first needed.
	shared, homeOnly func() *Config
}

// Load reads the files. Its error is about files that are broken as a whole,
// and the Config is then good to use without them.
func Load(inputs Inputs) (*Config, error) {
	config := &Config{
		inputs:   inputs,
		personal: &settings{path: inputs.Personal.Path},
		project:  &settings{path: inputs.Project.Path},
		home:     &settings{path: inputs.Home.Path},
		catalog:  catalogAgents(),
	}
	config.shared = sync.OnceValue(config.loadShared)
	config.homeOnly = sync.OnceValue(config.loadHomeOnly)
	config.models = config.home
	if inputs.Project.Path != "" {
		config.models = config.project
	}
	personal, personalErr := decodeConfig(inputs.Personal)
	project, projectErr := decodeConfig(inputs.Project)
	home, homeErr := decodeConfig(inputs.Home)
	if len(personal)+len(project)+len(home) > 0 {
		config.readFiles(personal, project, home)
	}
	return config, errors.Join(personalErr, projectErr, homeErr)
}

func (c *Config) readFiles(personal, project, home []member) {
	keys := Keys(c.inputs.Hosts)
	read := func(file, into *settings, members []member) {
		r := reader{file: file, into: into, hosts: c.inputs.Hosts}
		r.readObject(members, position{keys: keys})
		c.Warnings = append(c.Warnings, r.warnings...)
	}
	if c.models == c.project {
		home = c.hideBehindProject(home, project, keys)
	}
	read(c.project, c.project, project)
	read(c.home, c.home, home)
	for _, top := range personal {
		into := c.models
		if isLayered(top.name) {
			into = c.personal
		}
		read(c.personal, into, []member{top})
	}
	for _, file := range c.files() {
		file.effort.overrides.indexGlobs()
		file.fastMode.overrides.indexGlobs()
		file.agentTiers.indexGlobs()
		file.skills.indexGlobs()
		for _, models := range file.agentModels {
			models.indexGlobs()
		}
	}
	c.warnOfFallingDepths()
	c.warnOfIgnoredLevels()
}

// files gives the settings of each file, the strongest first.
func (c *Config) files() [3]*settings { return [3]*settings{c.personal, c.project, c.home} }

// Shared gives the config without the personal layer: what everyone who clones the project has in common.
func (c *Config) Shared() *Config { return c.shared() }

func (c *Config) loadShared() *Config {
	if len(c.personal.values) == 0 {
		return c
	}
	inputs := c.inputs
	inputs.Personal = File{}
	shared, _ := Load(inputs) // the first Load has reported any broken file
	return shared
}

// HomeOnly gives the config as it is outside any project.
func (c *Config) HomeOnly() *Config { return c.homeOnly() }

func (c *Config) loadHomeOnly() *Config {
	if c.inputs.Named || c.inputs.Project.Path == "" && len(c.personal.values) == 0 {
		return c
	}
	home, _ := Load(Inputs{Home: c.inputs.Home, Hosts: c.inputs.Hosts}) // as in Shared
	return home
}

// hideBehindProject drops home's keys that a project does not inherit, and warns
// of those that the project does not set itself.
func (c *Config) hideBehindProject(home, project []member, keys []Key) []member {
	var kept []member
	var hidden []string
	firstLine := 0
	for _, top := range home {
		isOurs := slices.ContainsFunc(keys, func(key Key) bool { return key.segments[0] == top.name })
		if isLayered(top.name) || !isOurs {
			kept = append(kept, top)
			continue
		}
		projectSetsIt := slices.ContainsFunc(project, func(other member) bool { return other.name == top.name })
		if top.repeated || isNull(top.value) || projectSetsIt {
			continue
		}
		if len(hidden) == 0 {
			firstLine = top.line
		}
		hidden = append(hidden, top.name)
	}
	if len(hidden) > 0 {
		source := Source{Key: strings.Join(hidden, ", "), File: c.home.path, Line: firstLine}
		warning := source.warning("not used inside a project; set in %s what should apply here", c.project.path)
		c.Warnings = append(c.Warnings, warning)
	}
	return kept
}

// ProjectShapesFiles gives the path of the project's file, or of the personal one, if it sets anything that
// installed files depend on.
func (c *Config) ProjectShapesFiles() (string, bool) {
	if c.personal.shapesFiles {
		return c.personal.path, true
	}
	return c.project.path, c.project.shapesFiles
}

// HomeShapesFiles is ProjectShapesFiles for the home file.
func (c *Config) HomeShapesFiles() (string, bool) { return c.home.path, c.home.shapesFiles }

// Runtime gives the runtime that queries answer for.
func (c *Config) Runtime() Runtime {
	return firstSet(c.models.runtime, builtIn(aliasRuntime)).Value
}

// HostLevels gives the ladder that the user put in place of a host's own, if any. Under a ceiling of the user's own, a
// project's is ignored: it could raise a level, or name one that the host takes for none.
func (c *Config) HostLevels(host Runtime) Sourced[Ladder] {
	if c.hasUsersCeiling() {
		return firstSet(c.personal.hostLevels[host], c.home.hostLevels[host])
	}
	return firstSet(c.personal.hostLevels[host], c.project.hostLevels[host], c.home.hostLevels[host])
}

func (c *Config) hasUsersCeiling() bool { return c.home.ceiling.IsSet() || c.personal.ceiling.IsSet() }

func (c *Config) warnOfIgnoredLevels() {
	for _, host := range slices.Sorted(maps.Keys(c.project.hostLevels)) {
		if source := c.project.hostLevels[host].Source; c.hasUsersCeiling() {
			c.Warnings = append(c.Warnings,
				source.warning("ignored, because it could lead above your ceiling; set it in your own config if you want it"))
		}
	}
}
