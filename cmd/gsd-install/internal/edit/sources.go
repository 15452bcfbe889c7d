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

// peersOf gives the folders of the target's scope that have an install.
func peersOf(ws *workspace.Workspace, target inventory.Target) []inventory.Target {
	if ws.Options.ConfigDir != "" {
		return nil
	}
	return ws.TargetsWith(workspace.ScopeOf(target), nil, ws.HasOurInstall)
}

// Add takes agents from a source, beside those that are installed. With no names it takes all, now and later.
func Add(
	ws *workspace.Workspace, selection generator.Selection,
	names []string,
	force bool,
	options workspace.WriteOptions,
) (generator.Plan, error) {
	selection.Change = &generator.Change{Add: selection.Templates[0], Agents: names}
	selection.Templates = nil
	return Install(ws, selection, force, options)
}

// Offered gives the agents that the selection's one source has, by name.
func Offered(ws *workspace.Workspace, selection generator.Selection) ([]templates.Template, error) {
	targets, err := ws.Targets(ws.Scope(ws.HasOurInstall), ws.HasOurInstall)
	if err != nil {
		return nil, err
	}
	offers, err := selection.Offers(ws.Disk, targets[0])
	offered := slices.Concat(slices.Collect(maps.Values(offers))...)
	slices.SortFunc(offered, func(a, b templates.Template) int { return strings.Compare(a.FileName, b.FileName) })
	return offered, err
}

// Sources gives those of the scope's install, each with its agents on any host.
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
			} else if agents := slices.Concat(all[at].Agents, source.Agents); len(agents) > 0 {
				all[at].Agents = slices.Compact(slices.Sorted(slices.Values(agents)))
			}
		}
	}
	return all, nil
}

// Remove takes sources, or agents by name or glob, out of the install.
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
	var agents []string
	for _, name := range names {
		isNamed := func(source generator.Source) bool { return isSource(ws, source.Name, name) }
		if at := slices.IndexFunc(sources, isNamed); at >= 0 {
			change.RemoveSources = append(change.RemoveSources, sources[at].Name)
			continue
		}
		fitting, err := installedAgents(ws, sources, name, change.RemoveAgents)
		if err != nil {
			return generator.Plan{}, err
		}
		agents = append(agents, fitting...)
	}
	// A base must not come back in the place of its removed extension. A source that cannot be read is reported below.
	offers, _ := selection.Offers(
		ws.Disk,
		ws.TargetsWith(ws.Scope(ws.HasOurInstall), ws.Options.Hosts, ws.HasOurInstall)[0],
	)
	for source, offered := range offers {
		for _, t := range offered {
			if slices.Contains(agents, t.Name) {
				change.RemoveAgents[source] = append(change.RemoveAgents[source], t.Name)
			}
		}
	}
	selection.Change = change
	return Install(ws, selection, false, options)
}

func isSource(ws *workspace.Workspace, remembered, typed string) bool {
	place := ws.ResolveSource(typed)
	if location, err := git.Parse(place); err == nil {
		return remembered == location.String() || strings.HasPrefix(remembered, location.String()+"#")
	}
	return remembered == typed || filepath.FromSlash(remembered) == place ||
		filepath.Join(ws.Project, remembered) == place
}

// installedAgents gives those that the pattern fits, and notes each under its source.
func installedAgents(
	ws *workspace.Workspace, sources []generator.Source,
	pattern string,
	bySource map[string][]string,
) ([]string, error) {
	var fitting, known []string
	for _, source := range sources {
		known = append(append(known, source.Name), source.Agents...)
		for _, name := range source.Agents {
			if agents.MatchesKey(inventory.SpecOfName(name), pattern) {
				fitting = append(fitting, name)
				bySource[source.Name] = append(bySource[source.Name], name)
			}
		}
	}
	if len(fitting) > 0 {
		return fitting, nil
	}
	hint := cmp.Or(resolver.Suggest(pattern, known), "; `"+ws.Advice("sources")+"` lists them")
	if slices.ContainsFunc(
		ws.Hosts(),
		func(h *host.Host) bool { return len(ws.Snapshot(h).Named(pattern)) > 0 },
	) {
		hint = "; its file is not ours to remove, but `" + ws.Advice("unset", pattern) + "` takes back what you set"
	}
	return nil, fmt.Errorf("%q is neither a source nor an agent that was installed from one%s", pattern, hint)
}
