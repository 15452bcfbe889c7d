package edit

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// peersOf returns the folders in the target's scope that have our install. A folder that --config-dir names has no
// peers.
func peersOf(ws *workspace.Workspace, target inventory.Target) []inventory.Target {
	if ws.Options.ConfigDir != "" {
		return nil
	}
	return ws.TargetsWith(workspace.ScopeOf(target), nil, ws.HasOurInstall)
}

// Add installs the named agents from the selection's one source, and keeps the agents that are already installed. With
// no names it takes every agent, including those that the source gains later.
func Add(
	ws *workspace.Workspace,
	selection generator.Selection,
	names []string,
	force bool,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	selection.Change = &generator.Change{Add: selection.Templates[0], Agents: names}
	selection.Templates = nil
	return Install(ws, selection, force, options)
}

// Offered returns the templates in the selection's one source, sorted by file name.
func Offered(ws *workspace.Workspace, selection generator.Selection) ([]templates.Template, error) {
	targets, err := ws.Targets(ws.Scope(ws.HasOurInstall), ws.HasOurInstall)
	if err != nil {
		return nil, err
	}
	offers, err := selection.AvailableTemplates(ws.Disk, targets[0])
	offered := slices.Concat(slices.Collect(maps.Values(offers))...)
	slices.SortFunc(offered, func(a, b templates.Template) int { return strings.Compare(a.FileName, b.FileName) })
	return offered, err
}

// Sources returns the sources of the install in the chosen scope. Each lists the agents that any host has from it.
func Sources(ws *workspace.Workspace) ([]generator.Source, error) {
	var all []generator.Source
	for _, target := range ws.TargetsWith(ws.Scope(ws.HasOurInstall), ws.Options.Hosts, ws.HasOurInstall) {
		sources, err := generator.Sources(ws.Disk, target)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			at := slices.IndexFunc(all, func(known generator.Source) bool { return known.Name == source.Name })
			if at < 0 {
				all = append(all, source)
				continue
			}
			names := slices.Concat(all[at].Agents, source.Agents)
			if len(names) > 0 { // an empty list must not become nil, which is null in JSON
				all[at].Agents = slices.Compact(slices.Sorted(slices.Values(names)))
			}
		}
	}
	return all, nil
}

// Remove takes sources or agents out of the install. Each name is a source, or else the name or a glob of installed
// agents. There must be at least one name.
func Remove(
	ws *workspace.Workspace,
	selection generator.Selection,
	names []string,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	sources, err := Sources(ws)
	if err != nil {
		return generator.Plan{}, err
	}
	change := &generator.Change{RemoveAgents: map[string][]string{}}
	var removed []string
	for _, name := range names {
		isNamed := func(source generator.Source) bool { return isSource(ws, source.Name, name) }
		if at := slices.IndexFunc(sources, isNamed); at >= 0 {
			change.RemoveSources = append(change.RemoveSources, sources[at].Name)
			continue
		}
		matched, err := matchInstalledAgents(ws, sources, name, change.RemoveAgents)
		if err != nil {
			return generator.Plan{}, err
		}
		removed = append(removed, matched...)
	}
	// Remove each agent from every source that offers it. Otherwise, removing a template that extends one of the same
	// name would install that one in its place.
	installs := ws.TargetsWith(ws.Scope(ws.HasOurInstall), ws.Options.Hosts, ws.HasOurInstall)
	offers, _ := selection.AvailableTemplates(ws.Disk, installs[0]) // Install reports a source that cannot be read
	for source, offered := range offers {
		for _, t := range offered {
			if slices.Contains(removed, t.Name) {
				change.RemoveAgents[source] = append(change.RemoveAgents[source], t.Name)
			}
		}
	}
	selection.Change = change
	return Install(ws, selection, false, options)
}

// isSource reports whether what the user typed means the source that a manifest remembers. A URL without a ref matches
// that repository at any ref. A local manifest remembers a folder by its path from the project.
func isSource(ws *workspace.Workspace, remembered, typed string) bool {
	resolved := ws.ResolveSource(typed)
	if location, err := git.Parse(resolved); err == nil {
		return remembered == location.String() || strings.HasPrefix(remembered, location.String()+"#")
	}
	location := filepath.FromSlash(remembered)
	if location == resolved || remembered == typed {
		return true
	}
	if !filepath.IsAbs(location) {
		location = filepath.Join(ws.Project, location)
	}
	return ws.Disk.IsSameFile(location, resolved)
}

// matchInstalledAgents returns the installed agents that match the pattern, and adds each to bySource under the name of
// its source. It returns an error if none matches.
func matchInstalledAgents(
	ws *workspace.Workspace,
	sources []generator.Source,
	pattern string,
	bySource map[string][]string,
) ([]string, error) {
	var matched, known []string
	for _, source := range sources {
		known = append(known, source.Name)
		known = append(known, source.Agents...)
		for _, name := range source.Agents {
			if agents.MatchesKey(inventory.SpecOfName(name), pattern) {
				matched = append(matched, name)
				bySource[source.Name] = append(bySource[source.Name], name)
			}
		}
	}
	if len(matched) > 0 {
		return matched, nil
	}
	hint := cmp.Or(resolver.Suggest(pattern, known), "; `"+ws.Advice("sources")+"` lists them")
	hasOtherAgent := func(h *host.Host) bool { return len(ws.Snapshot(h).Named(pattern)) > 0 }
	if slices.ContainsFunc(ws.Hosts(), hasOtherAgent) {
		hint = "; its file is not ours to remove, but `" + ws.Advice("unset", pattern) + "` takes back what you set"
	}
	return nil, fmt.Errorf("%q is neither a source nor an agent that was installed from one%s", pattern, hint)
}
