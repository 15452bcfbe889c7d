package resolver

import (
	"maps"
	"slices"
)

// This file separates what the user has chosen from what came with the project.

// Shared returns the config without the user's personal file.
func (c *Config) Shared() *Config { return c.shared() }

func (c *Config) loadShared() *Config {
	if len(c.personal.values) == 0 || c.inputs.IsPersonalTracked {
		return c
	}
	inputs := c.inputs
	inputs.Personal = File{}
	shared, _ := Load(inputs) // the first Load has reported any broken file
	return shared
}

// ProjectOnly returns the config that everyone who clones the project has in common.
func (c *Config) ProjectOnly() *Config { return c.projectOnly() }

func (c *Config) loadProjectOnly() *Config {
	project := *c.Shared()
	if inputs := project.inputs; len(inputs.Home.Data) > 0 {
		inputs.Home = File{}
		loaded, _ := Load(inputs) // the first Load has reported any broken file
		project = *loaded
	}
	project.isProjectOnly = true
	return &project
}

// HasGateway reports whether the host sends its requests to a gateway. For the result of ProjectOnly, only the
// project's own settings count.
func (c *Config) HasGateway(host Runtime) bool {
	if c.inputs.Gateway == nil {
		return false
	}
	exists, isProjects := c.inputs.Gateway(host)
	return exists && (isProjects || !c.isProjectOnly)
}

// HomeOnly returns the config that applies outside any project.
func (c *Config) HomeOnly() *Config { return c.homeOnly() }

func (c *Config) loadHomeOnly() *Config {
	isHomeOnly := c.inputs.Project.Path == "" && len(c.personal.values) == 0
	if c.inputs.IsProjectExplicit || isHomeOnly {
		return c
	}
	// The first Load has reported any broken file.
	home, _ := Load(Inputs{Home: c.inputs.Home, Hosts: c.inputs.Hosts, Gateway: c.inputs.Gateway})
	return home
}

// projectFiles returns the settings that came with the project, the strongest first.
func (c *Config) projectFiles() []*settings {
	if c.inputs.IsPersonalTracked {
		return []*settings{c.personal, c.project}
	}
	return []*settings{c.project}
}

// userFiles returns the settings that the user has chosen, the strongest first.
func (c *Config) userFiles() []*settings {
	if c.inputs.IsPersonalTracked {
		return []*settings{c.home}
	}
	return []*settings{c.personal, c.home}
}

// ShapingProjectFile returns the path of the project's config if that sets anything that installed files depend on,
// and otherwise "".
func (c *Config) ShapingProjectFile() string {
	for _, file := range slices.Backward(c.projectFiles()) {
		if file.affectsFiles {
			return file.path
		}
	}
	return ""
}

// IsFromHome reports whether the source is a key in the home file.
func (c *Config) IsFromHome(source Source) bool {
	return source.File != "" && source.File == c.home.path
}

// HostLevels returns the levels that effort.host_levels puts in place of the host's own, if any. If the user has a
// ceiling of their own, the project's list is ignored: it could raise a level, or name a level that the host treats as
// no level at all.
func (c *Config) HostLevels(host Runtime) Sourced[Ladder] {
	if !c.hasUserCeiling() {
		return firstSet(c.personal.hostLevels[host], c.project.hostLevels[host], c.home.hostLevels[host])
	}
	for _, file := range c.userFiles() {
		if levels := file.hostLevels[host]; levels.IsSet() {
			return levels
		}
	}
	return Sourced[Ladder]{}
}

// hasUserCeiling reports whether one of the user's own files sets a ceiling.
func (c *Config) hasUserCeiling() bool {
	return c.home.ceiling.IsSet() || c.personal.ceiling.IsSet() && !c.inputs.IsPersonalTracked
}

// warnOfIgnoredLevels warns of each list of the project's that HostLevels ignores.
func (c *Config) warnOfIgnoredLevels() {
	if !c.hasUserCeiling() {
		return
	}
	for _, file := range c.projectFiles() {
		for _, host := range slices.Sorted(maps.Keys(file.hostLevels)) {
			c.Warnings = append(c.Warnings, file.hostLevels[host].Source.warning(
				"ignored, because it could lead above your ceiling; set it in your own config if you want it"))
		}
	}
}
