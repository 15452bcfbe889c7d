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

// A Move is what a plan does to one source.
type Move struct {
	Source string
	// From and To are commits. IsDropped says that the source leaves the list.
	From, To  string
	IsDropped bool
	// Came, Went and Changed name agents.
	Came, Went, Changed []string

	// paths has those agents' templates, within the source.
	paths  []string
	client git.Client
}

func movesOf(folders []*folder, wants []want, selection Selection, plan *Plan) []Move {
	var moves []Move
	for i, f := range folders {
		for _, last := range f.Manifest.Sources {
			at := indexOfSource(wants[i].remembered.Sources, last.Name)
			move := Move{Source: last.Name, From: last.Commit, IsDropped: at < 0, client: selection.Git}
			if !move.IsDropped {
				move.To = wants[i].remembered.Sources[at].Commit
			}
			isKnown := slices.ContainsFunc(moves, func(other Move) bool { return other.Source == last.Name })
			if isKnown || !move.IsDropped && (last.Commit == "" || !selection.Update) {
				continue
			}
			if !move.IsDropped && len(plan.Folders) == len(folders) {
				move.noteAgents(f, wants[i], plan.Folders[i])
			}
			moves = append(moves, move)
		}
	}
	return moves
}

func (m *Move) noteAgents(f *folder, w want, plan *FolderPlan) {
	now := map[string]entry.AgentFile{}
	for i, agent := range w.agents {
		now[agent.Name] = w.entry(i)
	}
	for _, step := range plan.Steps {
		agent, isWanted := now[step.Agent]
		if !isWanted {
			agent = f.Manifest.Agents[step.path]
		}
		_, wasThere := f.Manifest.Agents[step.path]
		switch {
		case !step.IsAgent || step.Action == entry.Unchanged || !isFrom(agent, m.Source):
			continue
		case !isWanted:
			m.Went = append(m.Went, step.Agent)
		case !wasThere:
			m.Came = append(m.Came, step.Agent)
		default:
			m.Changed = append(m.Changed, step.Agent)
		}
		m.paths = append(m.paths, agent.Template)
	}
	m.noteBases(w)
}

// noteBases adds the source's templates that an extension has replaced, whose changes flow through.
func (m *Move) noteBases(w want) {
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

// Diff shows each template's change once. It is empty if the earlier commit can no longer be had.
func (m Move) Diff() string { return m.diffOf(m.paths) }

func (m Move) diffOf(paths []string) string {
	location, _ := git.Parse(m.Source) // it has been fetched
	before, err := m.client.Checkout(location, m.From)
	after, errAfter := m.client.Checkout(location, m.To)
	if err != nil || errAfter != nil {
		return ""
	}
	var diff strings.Builder
	for _, shown := range paths {
		within := path.Join(location.Subfolder, strings.TrimPrefix(shown, location.Name()))
		read := func(checkout git.Checkout) string {
			content, _ := fs.ReadFile(os.DirFS(checkout.Dir), within) // one that is not there is empty
			return text.WithLF(string(content))
		}
		diff.WriteString(udiff.Unified(shown, shown, read(before), read(after)))
	}
	return diff.String()
}
