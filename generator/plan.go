// Package generator compares three states (the wanted entries, the manifest of
// what was last written, and the disk), makes a plan of the difference, and
// applies it. Install, check, effort-sync, live and uninstall all go through it.
package generator

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/resolver"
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

// A Step is the plan for one file.
type Step struct {
	// Agent is the agent's name or, where IsAgent is false, the file's path within the host's folder.
	Agent   string
	IsAgent bool
	// IsTwin says that the file is gsd-core's shorter copy of the agent's.
	IsTwin bool
	File   string // from the agents folder
	Action Action
	// From and To are the effort before and after, "" for none.
	From, To string
	// ByDefault says that a built-in rule, and nothing that anyone wrote, gave To.
	ByDefault bool
	// Reason says why the file is left alone, and the way out.
	Reason string
	Line   int
	// BacksUp says that the file is saved first. Once it is, Backup says where.
	BacksUp bool
	Backup  string

	path string // slash-separated, within the host's folder
	name string // the agent's, on the host
	// change is what is done, or in a Conflict what --force would do. It is nil where no byte of the file is to change.
	change *store.Change
	// earlier is the content that the change replaces, unless the plan is lean.
	earlier *string
}

func stepAt(relative string) Step {
	file, isAgent := strings.CutPrefix(relative, hosts.AgentsFolder+"/")
	if !isAgent {
		file = "../" + relative
	}
	return Step{Agent: relative, File: filepath.FromSlash(file), Action: Unchanged, path: relative}
}

func agentStep(relative, agent, nameOnHost string) Step {
	step := stepAt(relative)
	step.Agent = agent
	step.IsAgent = true
	step.name = nameOnHost
	return step
}

// write makes the step put text in the place of what was found.
func (s *Step) write(found store.Found, text string) {
	s.Action = Update
	if found.Info == nil {
		s.Action = Create
	}
	s.change = &store.Change{Path: s.path, Found: found, Precious: true, Content: func(into *bytes.Buffer) error {
		_, err := into.WriteString(text)
		return err
	}}
}

func (s *Step) remove(found store.Found) {
	s.Action = Delete
	s.change = &store.Change{Path: s.path, Found: found}
}

// backUp makes a step that changes the file save this content first.
func (s *Step) backUp(content string) {
	s.BacksUp = true
	s.change.BacksUp = true
	s.change.Backup = content
}

func (s *Step) leave(action Action, reason string) {
	s.Action = action
	s.Reason = reason
}

// A Note is something that did not carry over, and the agents that it is about.
type Note struct {
	Message string
	Agents  []string
}

// String gives the message, and the agents or the first of many.
func (n Note) String() string {
	const named = 3
	if len(n.Agents) == 0 {
		return n.Message
	}
	if len(n.Agents) > named {
		return fmt.Sprintf("%s (%d agents: %s, ...)", n.Message, len(n.Agents), strings.Join(n.Agents[:named-1], ", "))
	}
	return fmt.Sprintf("%s (%s)", n.Message, strings.Join(n.Agents, ", "))
}

// Notes keep equal messages together, in the order that they first came.
type Notes struct {
	List  []Note
	index map[string]int
}

// Add notes each message for the agent.
func (n *Notes) Add(agent string, messages ...string) {
	if n.index == nil {
		n.index = map[string]int{}
	}
	for _, message := range messages {
		i, seen := n.index[message]
		if !seen {
			i = len(n.List)
			n.index[message] = i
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
	// IsFirstInstall says that the folder had no install before.
	IsFirstInstall bool

	folder *folder
	// next is the manifest to leave behind, and manifest its text once the plan is finished.
	next     store.Manifest
	manifest string
	vacated  []string
}

func newFolderPlan(f *folder) *FolderPlan {
	return &FolderPlan{Target: f.Target, folder: f, next: f.kept.Manifest.Clone()}
}

// finish comes after the last step has been added.
func (p *FolderPlan) finish(keepsEarlier bool) error {
	slices.SortFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.File, b.File) })
	if err := p.settleFolders(); err != nil {
		return err
	}
	p.manifest = p.folder.kept.Encode(p.next)
	p.next = store.Manifest{}
	for i := range p.Steps {
		if step := &p.Steps[i]; keepsEarlier && step.change != nil && step.change.Found.Readable {
			_, content, err := p.folder.disk.LookText(p.Path(*step))
			if err != nil {
				return err
			}
			step.earlier = &content
		}
	}
	return nil
}

// settleFolders remembers the folders that are made for the extension, and gives up those that no entry needs.
func (p *FolderPlan) settleFolders() error {
	made := slices.Clone(p.next.Folders)
	for _, step := range p.Steps {
		for dir := path.Dir(step.path); !step.IsAgent && step.Action == Create && dir != "."; dir = path.Dir(dir) {
			_, err := p.folder.disk.Lstat(p.folder.kept.Path(dir))
			if errors.Is(err, fs.ErrNotExist) {
				made = append(made, dir)
			} else if err != nil {
				return err
			}
		}
	}
	slices.Sort(made)
	p.next.Folders = nil
	for _, dir := range slices.Compact(made) {
		isNeeded := false
		for file := range p.next.Files {
			isNeeded = isNeeded || strings.HasPrefix(file, dir+"/")
		}
		if isNeeded {
			p.next.Folders = append(p.next.Folders, dir)
		} else {
			p.vacated = append(p.vacated, dir)
		}
	}
	return nil
}

func (p *FolderPlan) transaction() *store.Transaction {
	t := &store.Transaction{
		Folder:   p.folder.kept,
		Manifest: p.manifest,
		Watched:  []string{hosts.AgentsFolder},
		Vacated:  p.vacated,
	}
	for _, step := range p.Steps {
		if step.change != nil && step.Action != Conflict {
			t.Changes = append(t.Changes, step.change)
		}
	}
	return t
}

// Path gives the path of a step's file.
func (p *FolderPlan) Path(step Step) string { return filepath.Join(p.AgentsDir(), step.File) }

// ManifestChanges says that applying the plan would write or remove the manifest.
func (p *FolderPlan) ManifestChanges() bool { return !p.folder.kept.Stores(p.manifest) }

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

// Diff gives a unified diff of a step that writes, or that would but for a conflict.
func (p *FolderPlan) Diff(step Step) string {
	change := step.change
	if change == nil {
		return ""
	}
	from, to := filepath.ToSlash(p.Path(step)), filepath.ToSlash(p.Path(step))
	var before string
	switch {
	case change.Found.Info == nil:
		from = "/dev/null"
	case step.earlier != nil:
		before = *step.earlier
	default:
		before, _ = p.folder.disk.ReadFile(p.Path(step)) // what has gone since shows as empty
	}
	var after bytes.Buffer
	if change.Content == nil {
		to = "/dev/null"
	} else if err := change.Content(&after); err != nil {
		return "no diff of " + to + ": " + err.Error() + "\n"
	}
	return udiff.Unified(from, to, withLF(before), withLF(after.String()))
}

func withLF(content string) string { return strings.ReplaceAll(content, "\r\n", "\n") }

// A Plan is all that a command would do. It is a plain value: making one writes nothing.
type Plan struct {
	Folders  []*FolderPlan
	Warnings []templates.Problem
	Skipped  []templates.Problem // files among the templates that are no agent
	Invalid  []templates.Problem // templates that were passed over
	// Agents has every agent that the plan is about, once for each source or folder.
	Agents []resolver.Agent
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

// Drifts says that some file is not as it is wanted.
func (p Plan) Drifts() bool { return p.Count(Create, Update, Delete, Conflict) > 0 }

func (p *Plan) warn(messages ...string) {
	for _, message := range messages {
		p.warnOf("", message)
	}
}

func (p *Plan) warnOf(path, message string) {
	p.Warnings = append(p.Warnings, templates.Problem{Path: path, Message: message})
}
