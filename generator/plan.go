// Package generator compares three states (the wanted files, the manifest of
// what was last written, and the disk), makes a plan of the difference, and
// applies it. Install, check, effort-sync and uninstall all go through it.
package generator

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/hosts"
	"gsd-install/templates"
)

// An Action is what a plan does about one file.
type Action string

// The actions. Conflict and Keep leave the file alone: the first a wanted one, the second one no longer wanted.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
	Conflict  Action = "conflict"
	Keep      Action = "keep"
	Forget    Action = "forget"
)

// writes says that the action changes the disk.
func (a Action) writes() bool { return a == Create || a == Update || a == Delete }

// A Step is the plan for one agent file.
type Step struct {
	Agent  string
	File   string // within the agents folder
	Action Action
	// From and To are the effort before and after, "" for none.
	From, To string
	// Reason says why the file is left alone, and the way out.
	Reason string
	Line   int
	// BacksUp says that the file is saved first. Once it is, Backup says where.
	BacksUp bool
	Backup  string

	found   snapshot
	content hosts.Text
	// precious content cannot be made again from a template.
	precious bool
}

// A Note is something that did not carry over, and the agents that it is about.
type Note struct {
	Message string
	Agents  []string
}

// Notes keep equal messages together, in the order that they first came.
type Notes struct {
	List  []Note
	index map[string]int
}

// Add notes each message for the agent.
func (n *Notes) Add(agent string, messages ...string) {
	for _, message := range messages {
		i, seen := n.index[message]
		if !seen {
			if n.index == nil {
				n.index = map[string]int{}
			}
			i, n.index[message] = len(n.List), len(n.List)
			n.List = append(n.List, Note{Message: message})
		}
		n.List[i].Agents = append(n.List[i].Agents, agent)
	}
}

// A FolderPlan is the plan for one host's folder.
type FolderPlan struct {
	Target
	Steps []Step // sorted by file
	Notes Notes

	folder *folder
	// manifest is the one to leave behind, or "" for none.
	manifest string
}

// Path gives the path of a step's file.
func (p *FolderPlan) Path(step Step) string { return filepath.Join(p.AgentsDir(), step.File) }

// ManifestChanges says that applying the plan would write or remove the manifest.
func (p *FolderPlan) ManifestChanges() bool { return p.manifest != withLF(p.folder.stored.content) }

// Count gives the number of steps with the action.
func (p *FolderPlan) Count(action Action) int {
	count := 0
	for i := range p.Steps {
		if p.Steps[i].Action == action {
			count++
		}
	}
	return count
}

func (p *FolderPlan) sortSteps() {
	slices.SortFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.File, b.File) })
}

// Diff gives a unified diff of a step that writes, or that would but for a conflict.
func (p *FolderPlan) Diff(step Step) string {
	from, to := filepath.ToSlash(p.Path(step)), filepath.ToSlash(p.Path(step))
	switch {
	case step.Action == Create && step.found.info == nil:
		from = "/dev/null"
	case step.Action == Delete:
		to = "/dev/null"
	case !step.Action.writes() && (step.Action != Conflict || step.found.obstacle != "" || step.content == nil):
		return ""
	}
	return udiff.Unified(from, to, withLF(step.found.content), withLF(step.content.String()))
}

// A Plan is all that a command would do. It is a plain value: making one writes nothing.
type Plan struct {
	Folders  []*FolderPlan
	Warnings []templates.Problem
	Skipped  []templates.Problem // files among the templates that are no agent
	Invalid  []templates.Problem // templates that were passed over
}

// Count gives the number of steps with any of the actions.
func (p Plan) Count(actions ...Action) int {
	count := 0
	for _, folder := range p.Folders {
		for _, action := range actions {
			count += folder.Count(action)
		}
	}
	return count
}

func (p *Plan) warn(messages ...string) {
	for _, message := range messages {
		p.Warnings = append(p.Warnings, templates.Problem{Message: message})
	}
}

// A Job is a command that is ready to be planned against the disk as it then is.
type Job struct {
	disk    Disk
	targets []Target
	// creates says that the job makes host folders that are missing.
	creates bool
	plan    func([]*folder) (Plan, error)
}

// Plan says what Apply would do now.
func (j Job) Plan() (Plan, error) {
	folders, err := openFolders(j.disk, j.targets)
	if err != nil {
		return Plan{}, err
	}
	return j.plan(folders)
}
