package generator

import (
	"slices"

	"gsd-install/generator/entry"
)

// affectsTemplate reports whether the command plans the file of template i. An install plans every file, and so does
// any command in a folder with no install. Otherwise add and remove plan only the files that they add or replace.
func (w wantedState) affectsTemplate(f *folder, i int) bool {
	if w.change == nil || !f.HasInstall() {
		return true
	}
	t := &w.set.Templates[i]
	last, isInstalled := f.Manifest.Agents[entry.PathFor(f.Host, t.FileName)]
	if t.Source == w.added {
		return !isInstalled || last.Template != t.Path
	}
	// A template from another source is affected only if it takes the place of an agent that is being removed.
	return isInstalled && last.Template != t.Path && w.affectsUnwanted(last)
}

// affectsUnwanted reports whether the command may remove an installed agent whose template is no longer chosen. An
// install may remove any such agent. A Change may remove only the agents that it names, and those from the sources that
// it names.
func (w wantedState) affectsUnwanted(last entry.AgentFile) bool {
	if w.change == nil {
		return true
	}
	for _, names := range w.change.RemoveAgents {
		if slices.Contains(names, last.Agent) {
			return true
		}
	}
	return slices.ContainsFunc(w.change.RemoveSources, func(source string) bool { return isFrom(last, source) })
}
