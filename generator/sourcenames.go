package generator

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/templates"
)

// sourceName returns the name under which the folder's manifest records a source that the user gave.
func (f *folder) sourceName(given string) (string, error) {
	switch {
	case given == templates.BuiltinName:
		return given, nil
	case git.IsURL(given):
		location, err := git.Parse(given)
		return location.String(), err
	}
	for _, known := range f.Manifest.Sources {
		location, isKnown := f.locate(known.Name)
		if isKnown && isPath(known.Name) && f.disk.IsSameFile(location, given) {
			return known.Name, nil
		}
	}
	return rememberedName(f.disk.PathVia(given, cmp.Or(f.Project, f.Home)), f.Project)
}

// isPath reports whether a source's name is a path, and neither a git URL nor the built-in source.
func isPath(source string) bool { return source != templates.BuiltinName && !git.IsURL(source) }

// rememberedName returns the name to record for a path. In a project it is relative to the project, so that the
// manifest also works in another clone.
func rememberedName(location, project string) (string, error) {
	if project == "" {
		return filepath.ToSlash(location), nil
	}
	relative, err := filepath.Rel(project, location)
	if err != nil {
		return "", fmt.Errorf(
			"%s: has no path from the project %s; copy the templates into the project",
			location,
			project,
		)
	}
	if relative == templates.BuiltinName || git.IsURL(relative) {
		return "./" + filepath.ToSlash(relative), nil // so that it is read back as a path
	}
	return filepath.ToSlash(relative), nil
}

// locate returns the location on disk of a path from the manifest. isKnown is false if the path is relative and the
// folder is not in a project.
func (f *folder) locate(name string) (location string, isKnown bool) {
	location = filepath.FromSlash(name)
	// On Windows, a path that starts with a separator is not absolute, but it is not relative to the project either.
	isRooted := location != "" && os.IsPathSeparator(location[0])
	if filepath.IsAbs(location) || isRooted {
		return location, true
	}
	return filepath.Join(f.Project, location), f.Project != ""
}

// indexOfSource returns the index of the named source in list, or -1. URLs that differ only by a .git suffix are equal.
func indexOfSource(list []entry.Source, name string) int {
	withoutGitSuffix := func(name string) string { return strings.Replace(name+"#", ".git#", "#", 1) }
	return slices.IndexFunc(list, func(source entry.Source) bool {
		return source.Name == name || (git.IsURL(name) && withoutGitSuffix(source.Name) == withoutGitSuffix(name))
	})
}

// isFrom reports whether the agent was installed from the named source. Older manifest formats do not record an agent's
// source, so for those it goes by the path of the template.
func isFrom(agent entry.AgentFile, source string) bool {
	if agent.Source != "" {
		return agent.Source == source
	}
	if location, err := git.Parse(source); err == nil {
		source = location.Name()
	}
	return source == "." || strings.HasPrefix(agent.Template+"/", source+"/")
}
