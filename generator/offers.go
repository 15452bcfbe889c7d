package generator

import (
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/templates"
)

// A Source is a remembered one, with the agents that are installed from it.
type Source struct {
	Name, Commit string
	Agents       []string
}

// Sources gives the target's, from its manifest alone.
func Sources(disk store.Disk, target inventory.Target) ([]Source, error) {
	f, err := inventory.Open(disk, target)
	var sources []Source
	for _, remembered := range f.Manifest.Sources {
		source := Source{Name: remembered.Name, Commit: remembered.Commit, Agents: []string{}}
		for _, agent := range f.Manifest.Agents {
			if isFrom(agent, source.Name) {
				source.Agents = append(source.Agents, agent.Agent)
			}
		}
		slices.Sort(source.Agents)
		sources = append(sources, source)
	}
	return sources, err
}

// Offers gives every agent that each of the selection's sources has, taken or not, by the source's name.
func (s Selection) Offers(disk store.Disk, target inventory.Target) (map[string][]templates.Template, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return nil, err
	}
	found, err := newFinder(s).find(f)
	if err != nil {
		return nil, err
	}
	found.options.SkipInvalid = true
	set, _, err := templates.Scan(
		found.list,
		found.options,
		templates.PromptBudget{},
		func(templates.Template) struct{} { return struct{}{} },
	)
	offers := map[string][]templates.Template{}
	for _, t := range slices.Concat(set.Templates, set.Unchosen) {
		name := found.remembered.Sources[t.Source].Name
		offers[name] = append(offers[name], t)
	}
	return offers, err
}

// isFrom tells an entry of an earlier format, which names no source, by its template's path.
func isFrom(agent entry.AgentFile, source string) bool {
	if agent.Source != "" {
		return agent.Source == source
	}
	if location, err := git.Parse(source); err == nil {
		source = location.Name()
	}
	return source == "." || strings.HasPrefix(agent.Template+"/", source+"/")
}
