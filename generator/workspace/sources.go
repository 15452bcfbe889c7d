package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/internal/git"
	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// placeOfSource gives a source as the user typed it in full. A short address counts only where no such folder is.
func (w *Workspace) placeOfSource(typed string) string {
	first, _, _ := strings.Cut(typed, "/")
	expanded, isShort := git.Expand(typed)
	if isShort && (generator.IsURL(typed) || !w.Disk.Exists(w.Absolute(typed)) && !w.Disk.IsDir(w.Absolute(first))) {
		return expanded
	}
	if typed == templates.BuiltinName || generator.IsURL(typed) && !w.Disk.Exists(w.Absolute(typed)) {
		return typed
	}
	return w.Absolute(typed)
}

// peersOf gives the folders of the target's scope that have an install.
func (w *Workspace) peersOf(target generator.Target) []generator.Target {
	if w.options.ConfigDir != "" {
		return nil
	}
	return w.targetsWith(ScopeOf(target), nil, w.hasOurInstall)
}

// Add takes agents from a source, beside those that are installed. With no names it takes all, now and later.
func (w *Workspace) Add(
	selection generator.Selection,
	names []string,
	force bool,
	manner Manner,
) (generator.Plan, error) {
	selection.Change = &generator.Change{Add: selection.Templates[0], Agents: names}
	selection.Templates = nil
	return w.Install(selection, force, manner)
}

// Offered gives the agents that the selection's one source has, by name.
func (w *Workspace) Offered(selection generator.Selection) ([]templates.Template, error) {
	targets, err := w.targets(w.scope(w.hasOurInstall), w.hasOurInstall)
	if err != nil {
		return nil, err
	}
	offers, err := selection.Offers(w.Disk, targets[0])
	offered := slices.Concat(slices.Collect(maps.Values(offers))...)
	slices.SortFunc(offered, func(a, b templates.Template) int { return strings.Compare(a.FileName, b.FileName) })
	return offered, err
}

// Sources gives those of the scope's install, each with its agents on any host.
func (w *Workspace) Sources() ([]generator.Source, error) {
	var all []generator.Source
	for _, target := range w.targetsWith(w.scope(w.hasOurInstall), w.options.Hosts, w.hasOurInstall) {
		sources, err := generator.Sources(w.Disk, target)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			at := slices.IndexFunc(all, func(known generator.Source) bool { return known.Name == source.Name })
			if at < 0 {
				all = append(all, source)
			} else if agents := slices.Concat(all[at].Agents, source.Agents); len(agents) > 0 {
				all[at].Agents = slices.Compact(slices.Sorted(slices.Values(agents)))
			}
		}
	}
	return all, nil
}

// Remove takes sources, or agents by name or glob, out of the install.
func (w *Workspace) Remove(selection generator.Selection, names []string, manner Manner) (generator.Plan, error) {
	sources, err := w.Sources()
	if err != nil {
		return generator.Plan{}, err
	}
	change := &generator.Change{RemoveAgents: map[string][]string{}}
	var agents []string
	for _, name := range names {
		isNamed := func(source generator.Source) bool { return w.isSource(source.Name, name) }
		if at := slices.IndexFunc(sources, isNamed); at >= 0 {
			change.RemoveSources = append(change.RemoveSources, sources[at].Name)
			continue
		}
		fitting, err := w.installedAgents(sources, name, change.RemoveAgents)
		if err != nil {
			return generator.Plan{}, err
		}
		agents = append(agents, fitting...)
	}
	// A base must not come back in the place of its removed extension. A source that cannot be read is reported below.
	offers, _ := selection.Offers(w.Disk, w.targetsWith(w.scope(w.hasOurInstall), w.options.Hosts, w.hasOurInstall)[0])
	for source, offered := range offers {
		for _, t := range offered {
			if slices.Contains(agents, t.Name) {
				change.RemoveAgents[source] = append(change.RemoveAgents[source], t.Name)
			}
		}
	}
	selection.Change = change
	return w.Install(selection, false, manner)
}

func (w *Workspace) isSource(remembered, typed string) bool {
	place := w.placeOfSource(typed)
	if location, err := git.Parse(place); err == nil {
		return remembered == location.String() || strings.HasPrefix(remembered, location.String()+"#")
	}
	return remembered == typed || filepath.FromSlash(remembered) == place ||
		filepath.Join(w.Project, remembered) == place
}

// installedAgents gives those that the pattern fits, and notes each under its source.
func (w *Workspace) installedAgents(
	sources []generator.Source,
	pattern string,
	bySource map[string][]string,
) ([]string, error) {
	var fitting, known []string
	for _, source := range sources {
		known = append(append(known, source.Name), source.Agents...)
		for _, name := range source.Agents {
			if isMeant(bareAgent(name), pattern) {
				fitting = append(fitting, name)
				bySource[source.Name] = append(bySource[source.Name], name)
			}
		}
	}
	if len(fitting) > 0 {
		return fitting, nil
	}
	hint := cmp.Or(resolver.Suggest(pattern, known), "; `"+w.Advice("sources")+"` lists them")
	if slices.ContainsFunc(
		w.presentHosts(),
		func(host *hosts.Host) bool { return len(w.snapshot(host).Named(pattern)) > 0 },
	) {
		hint = "; its file is not ours to remove, but `" + w.Advice("unset", pattern) + "` takes back what you set"
	}
	return nil, fmt.Errorf("%q is neither a source nor an agent that was installed from one%s", pattern, hint)
}
