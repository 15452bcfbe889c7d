package resolver

import (
	"errors"
	"slices"
	"strings"
	"sync"
)

// A File is the path and the content of a config file. Empty Data is the same as a missing file.
type File struct {
	Path string
	Data []byte
}

// Inputs are the files that Load makes a Config from.
type Inputs struct {
	// Home is the config in the user's home folder.
	Home File
	// Project has a Path whenever there is a project, even one with no config file.
	Project File
	// Personal is the file with one person's choices in a shared project. It wins over both other files.
	Personal File
	// IsPersonalTracked reports whether git tracks Personal. It then came with the project, and counts as the project's.
	IsPersonalTracked bool
	// IsProjectExplicit reports whether the user named Project as the whole config. HomeOnly then does not leave it out.
	IsProjectExplicit bool
	// Hosts are the host names that keys such as effort.host_levels accept.
	Hosts []Runtime
	// Gateway reports whether a host sends its requests to a gateway, and whether a file that the project shares says
	// so. It is called only when a model's name needs the answer, and may be nil.
	Gateway func(host Runtime) (exists, isProjects bool)
}

// A Config answers every question about how an agent runs. Load makes one.
type Config struct {
	// Warnings describes each value that was ignored or looks wrong, as "file:line: key: problem".
	Warnings []string

	inputs                  Inputs
	personal, project, home *settings
	// models has the keys outside effort and fast_mode, which are not layered. It points to project inside a project, and
	// to home otherwise. The personal file's values for those keys are stored in it too, and replace its own.
	models  *settings
	catalog map[string]catalogAgent
	// isProjectOnly reports whether this is the result of ProjectOnly.
	isProjectOnly bool
	// These load the results of Shared, ProjectOnly and HomeOnly on first use.
	shared, projectOnly, homeOnly func() *Config
}

// Load parses the config files. It returns an error if a file is broken as a whole. The Config is usable even then, and
// treats that file as empty.
func Load(inputs Inputs) (*Config, error) {
	config := &Config{
		inputs:   inputs,
		personal: &settings{path: inputs.Personal.Path},
		project:  &settings{path: inputs.Project.Path},
		home:     &settings{path: inputs.Home.Path},
		catalog:  catalogAgents(),
	}
	config.shared = sync.OnceValue(config.loadShared)
	config.projectOnly = sync.OnceValue(config.loadProjectOnly)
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
		r := reader{file: file, into: into, hosts: c.inputs.Hosts, isProjects: slices.Contains(c.projectFiles(), file)}
		r.readObject(members, position{keys: keys})
		c.Warnings = append(c.Warnings, r.warnings...)
	}
	if c.models == c.project {
		home = c.dropUninheritedKeys(home, project, keys)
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

// files returns the settings of each file, the strongest first.
func (c *Config) files() [3]*settings { return [3]*settings{c.personal, c.project, c.home} }

// dropUninheritedKeys returns the top-level members of the home file without the keys that a project does not inherit,
// which are all of ours but effort and fast_mode. It warns of each dropped choice that the project does not set itself.
func (c *Config) dropUninheritedKeys(home, project []member, keys []Key) []member {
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
		if top.repeated || isNull(top.value) || projectSetsIt || isInstallersKey(top.name) {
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

// isInstallersKey reports whether gsd-core's installer writes the key into the home file, to describe the host that it
// was last installed for. That is no choice of the user's, and in a project it would break the other hosts.
func isInstallersKey(name string) bool { return name == "runtime" || name == "resolve_model_ids" }

// Runtime returns the runtime that queries answer for by default.
func (c *Config) Runtime() Runtime {
	return firstSet(c.models.runtime, builtIn(aliasRuntime)).Value
}
