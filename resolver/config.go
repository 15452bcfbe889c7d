package resolver

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	// Hosts are the names that effort.host_levels takes.
	Hosts []Runtime
}

// A Config answers every question about how an agent runs. Load makes one.
type Config struct {
	// Warnings are about values that were ignored, each as "file:line: key: problem".
	Warnings []string

	project, home *settings
	// models is the one file that the keys outside effort and fast_mode come from.
	models  *settings
	catalog map[string]catalogAgent
}

// Load reads both files. Its error is about files that are broken as a whole,
// and the Config is then good to use without them.
func Load(inputs Inputs) (*Config, error) {
	c := &Config{
		project: &settings{path: inputs.Project.Path},
		home:    &settings{path: inputs.Home.Path},
		catalog: catalogAgents(),
	}
	project, projectErr := decodeConfig(inputs.Project)
	home, homeErr := decodeConfig(inputs.Home)
	c.models = c.home
	if inputs.Project.Path != "" {
		c.models = c.project
	}
	if len(project)+len(home) > 0 {
		keys := Keys(inputs.Hosts)
		if c.models == c.project {
			home = c.hideBehindProject(home, project, keys)
		}
		c.read(c.project, project, keys, inputs.Hosts)
		c.read(c.home, home, keys, inputs.Hosts)
		c.warnOfFallingDepths()
	}
	return c, errors.Join(projectErr, homeErr)
}

func (c *Config) read(into *settings, members []member, keys []Key, hosts []Runtime) {
	r := reader{into: into, hosts: hosts}
	r.readObject(members, position{keys: keys})
	c.Warnings = append(c.Warnings, r.warnings...)
}

// hideBehindProject drops home's keys that a project does not inherit, and warns
// of those that the project does not set itself.
func (c *Config) hideBehindProject(home, project []member, keys []Key) []member {
	var hidden []string
	line := 0
	home = slices.DeleteFunc(home, func(m member) bool {
		ours := !isLayered(m.name) && slices.ContainsFunc(keys, func(k Key) bool { return k.segments[0] == m.name })
		if ours && !m.repeated && !isNull(m.value) && !slices.ContainsFunc(project, func(p member) bool { return p.name == m.name }) {
			if hidden = append(hidden, m.name); line == 0 {
				line = m.line
			}
		}
		return ours
	})
	if len(hidden) > 0 {
		source := Source{Key: strings.Join(hidden, ", "), File: c.home.path, Line: line}
		c.Warnings = append(c.Warnings, source.warning("not used inside a project; set in %s what should apply here", c.project.path))
	}
	return home
}

// ProjectShapesFiles gives the project file's path if it sets anything that installed files depend on.
func (c *Config) ProjectShapesFiles() (string, bool) { return c.project.path, c.project.shapesFiles }

// HomeShapesFiles is ProjectShapesFiles for the home file.
func (c *Config) HomeShapesFiles() (string, bool) { return c.home.path, c.home.shapesFiles }

// Runtime gives the runtime that queries answer for.
func (c *Config) Runtime() Runtime { return firstSet(c.models.runtime, from(Claude, "built in")).Value }

// HostLevels gives the ladder that the user put in place of a host's own, if any.
func (c *Config) HostLevels(host Runtime) Sourced[Ladder] {
	return firstSet(c.project.hostLevels[host], c.home.hostLevels[host])
}

// maxSuggestions bounds the time spent comparing unmatched keys with every agent.
const maxSuggestions = 20

// UnmatchedOverrides warns of each per-agent key that fits none of the agents and nothing in the catalog.
func (c *Config) UnmatchedOverrides(agents []Agent) []string {
	keyed := c.agentKeys()
	if len(keyed) == 0 {
		return nil
	}
	known := slices.Clone(agents)
	for _, name := range CatalogNames() {
		known = append(known, Agent{Name: name, FileName: name})
	}
	exact, names := map[string]bool{}, make([]string, len(known))
	for i, agent := range known {
		exact[agent.Name], exact[agent.FileName], names[i] = true, true, agent.Name
	}
	var warnings []string
	for _, k := range keyed {
		if exact[k.name] || k.mayGlob && isGlob(k.name) && slices.ContainsFunc(known, func(a Agent) bool { return a.Matches(k.name) }) {
			continue
		}
		hint := ""
		if len(warnings) < maxSuggestions {
			hint = suggestAgent(k.name, names)
		}
		warnings = append(warnings, k.source.warning("matches no agent%s", hint))
	}
	return warnings
}

func suggestAgent(name string, names []string) string {
	if hint := Suggest(name, names); hint != "" {
		return hint
	}
	if slices.Contains(names, "gsd-"+name) {
		return fmt.Sprintf("; did you mean %q?", "gsd-"+name)
	}
	return "; `gsd-install explain` lists the agents"
}

type agentKey struct {
	name    string
	source  Source
	mayGlob bool
}

func (c *Config) agentKeys() []agentKey {
	var keys []agentKey
	for _, s := range []*settings{c.project, c.home} {
		keys = appendAgentKeys(keys, s.effort.overrides.values, true)
		keys = appendAgentKeys(keys, s.agentTiers.values, true)
		keys = appendAgentKeys(keys, s.fastMode.overrides.values, true)
		keys = appendAgentKeys(keys, s.modelOverrides, false)
	}
	return keys
}

func appendAgentKeys[T any](keys []agentKey, values table[string, T], mayGlob bool) []agentKey {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		keys = append(keys, agentKey{name, values[name].Source, mayGlob})
	}
	return keys
}
