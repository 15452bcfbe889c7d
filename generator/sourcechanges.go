package generator

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/generator/entry"
	"gsd-install/generator/git"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

// A SourceChange describes a source that a plan drops, or updates to the newest commit.
type SourceChange struct {
	Source string
	// From and To are the commits before and after the plan. They are equal if there is no newer commit.
	From, To string
	// IsDropped reports whether the source is removed from the manifest.
	IsDropped bool
	// Added lists the agents that the update adds.
	Added []string
	// Removed lists the agents that the source no longer provides.
	Removed []string
	// Changed lists the agents that the update changes.
	Changed []string

	// paths lists the templates of all those agents.
	paths  []string
	client git.Client
}

// sourceChangesOf returns a SourceChange for each source that the plan drops or updates. A source that several folders
// use is listed once.
func sourceChangesOf(folders []*folder, wanted []wantedState, selection Selection, plan *Plan) []SourceChange {
	var changes []SourceChange
	for i, f := range folders {
		for _, last := range f.Manifest.Sources {
			at := indexOfSource(wanted[i].remembered.Sources, last.Name)
			change := SourceChange{Source: last.Name, From: last.Commit, IsDropped: at < 0, client: selection.Git}
			if !change.IsDropped {
				change.To = wanted[i].remembered.Sources[at].Commit
			}
			isUpdated := selection.Update && last.Commit != ""
			isListed := slices.ContainsFunc(changes, func(other SourceChange) bool { return other.Source == last.Name })
			if isListed || (!change.IsDropped && !isUpdated) {
				continue
			}
			// plan.Folders lines up with folders only if every folder could be planned.
			if !change.IsDropped && len(plan.Folders) == len(folders) {
				change.listAgents(f, wanted[i], plan.Folders[i])
			}
			changes = append(changes, change)
		}
	}
	return changes
}

// listAgents fills in the lists of agents from the plan for one folder.
func (m *SourceChange) listAgents(f *folder, w wantedState, plan *FolderPlan) {
	wantedByName := map[string]entry.AgentFile{}
	for i, agent := range w.agents {
		wantedByName[agent.Name] = w.entry(i)
	}
	for _, step := range plan.Steps {
		agent, isWanted := wantedByName[step.Agent]
		if !isWanted {
			agent = f.Manifest.Agents[step.path]
		}
		_, wasThere := f.Manifest.Agents[step.path]
		switch {
		case !step.IsAgent || step.Action == entry.Unchanged || !isFrom(agent, m.Source):
			continue
		case !isWanted:
			m.Removed = append(m.Removed, step.Agent)
		case !wasThere:
			m.Added = append(m.Added, step.Agent)
		default:
			m.Changed = append(m.Changed, step.Agent)
		}
		m.paths = append(m.paths, agent.Template)
	}
	m.listChangedBases(w)
}

// listChangedBases adds each changed template of the source that another template extends and replaces. Such a base is
// not installed itself, but its changes reach the installed agent.
func (m *SourceChange) listChangedBases(w wantedState) {
	for _, base := range w.set.Unchosen {
		isReplaced := slices.ContainsFunc(
			w.agents,
			func(agent resolver.Agent) bool { return agent.FileName == base.FileName },
		)
		if !isReplaced || w.remembered.Sources[base.Source].Name != m.Source {
			continue
		}
		if m.diffOf([]string{base.Path}) != "" {
			m.Changed = append(m.Changed, base.Name)
			m.paths = append(m.paths, base.Path)
		}
	}
}

// Diff returns a unified diff of the templates of the listed agents. It returns "" if either commit is no longer
// available.
func (m SourceChange) Diff() string { return m.diffOf(m.paths) }

func (m SourceChange) diffOf(paths []string) string {
	location, _ := git.Parse(m.Source) // the source was parsed before, when it was fetched
	before, err := m.client.Checkout(location, m.From)
	after, errAfter := m.client.Checkout(location, m.To)
	if err != nil || errAfter != nil {
		return ""
	}
	var diff strings.Builder
	for _, templatePath := range paths {
		pathInRepository := path.Join(location.Subfolder, strings.TrimPrefix(templatePath, location.Name()))
		read := func(checkout git.Checkout) string {
			content, _ := fs.ReadFile(os.DirFS(checkout.Dir), pathInRepository) // a missing file counts as empty
			return text.WithLF(string(content))
		}
		diff.WriteString(udiff.Unified(templatePath, templatePath, read(before), read(after)))
	}
	return diff.String()
}
