package generator

import (
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/templates"
)

// concerns says that the template's file is to be planned. A change leaves alone what it does not add or replace.
func (w want) concerns(f *folder, i int) bool {
	if w.change == nil || !f.HasInstall() {
		return true
	}
	t := &w.set.Templates[i]
	last, isInstalled := f.Manifest.Agents[entry.PathFor(f.Host, t.FileName)]
	if t.Source == w.added {
		return !isInstalled || last.Template != t.Path
	}
	return isInstalled && last.Template != t.Path && w.concernsUnwanted(last)
}

// concernsUnwanted is concerns for a file that no template gives any more.
func (w want) concernsUnwanted(last entry.AgentFile) bool {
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

// isMissed says that the agent was chosen, and that its source has renamed or removed it.
func (w want) isMissed(last entry.AgentFile) bool {
	at := slices.IndexFunc(w.remembered.Sources, func(source entry.Source) bool { return isFrom(last, source.Name) })
	return at >= 0 && !w.set.MayStillHold(last.Template) && w.set.Misses(at, last.Agent)
}

func (c *collection) idleSources() []templates.Problem {
	gives := make([]bool, len(c.list))
	for _, t := range c.set.Templates {
		gives[t.Source] = true
	}
	for _, source := range c.set.BaseSources() {
		gives[source] = true
	}
	var warnings []templates.Problem
	for i, source := range c.remembered.Sources {
		if !gives[i] {
			warnings = append(
				warnings,
				templates.Problem{
					Path:    source.Name,
					Message: "gives no agent any more; the remove command takes a source out",
				},
			)
		}
	}
	return warnings
}
