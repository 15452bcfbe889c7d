package generator

import (
	"slices"

	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Source is a source that a manifest records, with the names of the agents that are installed from it.
type Source struct {
	Name, Commit string
	Agents       []string
}

// Sources returns the sources in the target's manifest. It neither reads nor fetches the sources themselves.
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

// AvailableTemplates returns every template in the selection's sources, whether or not it is chosen, keyed by the name
// of its source. Invalid templates are skipped.
func (s Selection) AvailableTemplates(
	disk store.Disk,
	target inventory.Target,
) (map[string][]templates.Template, error) {
	found, err := s.findSources(disk, target)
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

// Agents returns the agents that an install of the selection would write into the target.
func (s Selection) Agents(disk store.Disk, target inventory.Target) ([]resolver.Agent, error) {
	found, err := s.findSources(disk, target)
	if err != nil {
		return nil, err
	}
	digest := func(t templates.Template) resolver.Agent {
		agent, _ := agentOfTemplate(t)
		return agent
	}
	_, agents, err := templates.Scan(found.list, found.options, templates.PromptBudget{}, digest)
	return agents, err
}

func (s Selection) findSources(disk store.Disk, target inventory.Target) (foundSources, error) {
	f, err := openFolder(disk, target)
	if err != nil {
		return foundSources{}, err
	}
	return newSourceFinder(s).find(f)
}
