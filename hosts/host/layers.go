package host

import (
	"path/filepath"

	"gsd-install/resolver"
)

// A Layer is one place that a host takes agents from: definitions in a settings file, a folder, or both. If it has
// both, the definitions are stronger.
type Layer struct {
	Definitions []Definition
	// Dir is one of the host's folders, which is searched as Host.Layout describes. It is empty if there is none.
	Dir string
	// Project is the project folder that contains Dir. It is empty if Dir belongs to no project.
	Project string
	// IsForeign reports whether Dir belongs to another host or to an administrator. We never write to such a folder.
	IsForeign bool
	// Distrust is the reason why the host loads nothing from this layer, or "" if it does load it.
	Distrust string
}

// LayersIn returns one layer for each project, whose Dir is the project's subfolder of this name.
func LayersIn(projects []string, name string) []Layer {
	layers := make([]Layer, len(projects))
	for i, project := range projects {
		layers[i] = Layer{Dir: filepath.Join(project, name), Project: project}
	}
	return layers
}

// A Definition is an agent that is declared in one of the host's settings files.
type Definition struct {
	// File has the agent's name and keys.
	File File
	// Path is the file that those keys were read from.
	Path string
	// Source is the setting that declares the agent.
	Source resolver.Source
	// Yields reports whether the definition gives way to an agent of the same name in a weaker layer, if there is one.
	Yields bool
}

// A Plugin is one of the host's plugins that is installed and enabled.
type Plugin struct {
	Name string
	Dir  string
	// Local reports whether the plugin is installed for this project only.
	Local bool
	// Agents lists the files and folders, within Dir, that contain the plugin's agents.
	Agents []string
	// Skills lists folders of skills, within Dir, that the plugin's entry in its marketplace names. HasOnlyThoseSkills
	// reports whether they replace the usual folder.
	Skills             []string
	HasOnlyThoseSkills bool
	// KeepsNames reports whether the host uses the agents' names as they are, without the plugin's name as a prefix.
	KeepsNames bool
	// ByFileName reports whether the agents are named after their files. Subfolders are then not searched.
	ByFileName bool
}

// A Skill is a prompt that the user types as a command, or that the model calls.
type Skill struct {
	Name, Path string
	// Plugin is the name of the plugin that provides the skill, if one does.
	Plugin string
	// Project is the project folder that contains the skill, if one does.
	Project string
	// File has the keys of the skill's header.
	File File
	// ForksInto names the agent that runs the skill. It is empty for a skill that runs in its caller's turn.
	ForksInto string
	// IsBuiltIn reports whether the skill is part of the host, and has no file.
	IsBuiltIn bool
}
