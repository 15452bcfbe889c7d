// Package generator compares three states (the wanted entries, the manifest of
// what was last written, and the disk), makes a plan of the difference, and
// applies it. Install, check, effort-sync, live and uninstall all go through it.
package generator

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Step is the plan for one file.
type Step struct {
	// Agent is the agent's name or, where IsAgent is false, the file's path within the host's folder.
	Agent   string
	IsAgent bool
	// IsCompactCopy says that the file is gsd-core's shorter copy of the agent's.
	IsCompactCopy bool
	File          string // from the agents folder
	Action        entry.Action
	// From and To are the effort before and after, "" for none.
	From, To string
	// FromModel and ToModel are the model before and after, where an edit of the keys changes it.
	FromModel, ToModel resolver.Model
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

// stepAt gives the step that carries out an edit of a file that is no agent's.
func stepAt(relative string, edit entry.Edit) Step {
	file, isAgent := strings.CutPrefix(relative, host.AgentsFolder+"/")
	if !isAgent {
		file = "../" + relative
	}
	return Step{
		Agent:   relative,
		File:    filepath.FromSlash(file),
		Action:  edit.Action,
		Reason:  edit.Reason,
		Line:    edit.Line,
		BacksUp: edit.Change != nil && edit.Change.BacksUp,
		path:    relative,
		change:  edit.Change,
	}
}

func agentStep(relative, agent, nameOnHost string, edit entry.Edit) Step {
	step := stepAt(relative, edit)
	step.Agent = agent
	step.IsAgent = true
	step.name = nameOnHost
	return step
}

// A FolderPlan is the plan for one host's folder.
type FolderPlan struct {
	inventory.Target
	Steps []Step // sorted by file
	Notes Notes
	// IsFirstInstall says that the folder had no install before.
	IsFirstInstall bool

	folder *folder
	// next is the manifest to leave behind, and manifest its text once the plan is finished.
	next     entry.Manifest
	manifest string
	// spare is what of the manifest is also kept elsewhere.
	spare    string
	warnings []templates.Problem
	forced   bool
	vacated  []string
	// ended has the adoptions of the last manifest that are released, or that next has anew.
	ended map[*entry.Adoption]bool
}

func newFolderPlan(f *folder) *FolderPlan {
	p := &FolderPlan{Target: f.Target, folder: f, next: f.Manifest.Clone(), ended: map[*entry.Adoption]bool{}}
	p.next.Adoptions = nil
	return p
}

// finish comes after the last step has been added.
func (p *FolderPlan) finish() error {
	slices.SortFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.File, b.File) })
	p.settleAdoptions()
	if err := p.settleFolders(); err != nil {
		return err
	}
	p.manifest = p.next.Encode()
	p.spare = p.next.Spare().Encode()
	p.next = entry.Manifest{}
	return nil
}

// keepEarlier keeps what each change replaces, for a diff once the plan has been applied.
func (p *FolderPlan) keepEarlier() error {
	for i := range p.Steps {
		if step := &p.Steps[i]; step.change != nil && step.change.Current.Readable {
			_, content, err := p.folder.disk.InspectText(p.Path(*step))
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
		for dir := path.Dir(step.path); !step.IsAgent && step.Action == entry.Create && dir != "."; dir = path.Dir(dir) {
			_, err := p.folder.disk.Lstat(p.folder.Path(dir))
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
		if slices.ContainsFunc(p.next.Paths(), func(file string) bool { return strings.HasPrefix(file, dir+"/") }) {
			p.next.Folders = append(p.next.Folders, dir)
		} else {
			p.vacated = append(p.vacated, dir)
		}
	}
	return nil
}

func (p *FolderPlan) transaction() *store.Transaction {
	t := &store.Transaction{
		Folder:      p.folder.Stored,
		Manifest:    p.manifest,
		Spare:       p.spare,
		DirsToDraft: []string{host.AgentsFolder},
		DirsToPrune: p.vacated,
	}
	if p.folder.IsRecovered {
		t.Recovered = p.folder.Manifest.Encode()
	}
	for _, file := range slices.Concat(p.folder.Manifest.Paths(), p.folder.Abandoned) {
		t.DirsToSweep = append(t.DirsToSweep, path.Dir(file))
	}
	for _, step := range p.Steps {
		if step.change != nil && step.Action != entry.Conflict {
			t.Changes = append(t.Changes, step.change)
		}
	}
	return t
}

// Path gives the path of a step's file.
func (p *FolderPlan) Path(step Step) string { return filepath.Join(p.AgentsDir(), step.File) }

// ManifestChanges says that applying the plan would write or remove the manifest.
func (p *FolderPlan) ManifestChanges() bool { return !p.folder.Stored.Stores(p.manifest) }

// Count gives the number of steps with the action.
func (p *FolderPlan) Count(action entry.Action) int {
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
	case change.Current.Info == nil:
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
	return udiff.Unified(from, to, text.WithLF(before), text.WithLF(after.String()))
}

// A Plan is all that a command would do. It is a plain value: making one writes nothing.
type Plan struct {
	Folders  []*FolderPlan
	Warnings []templates.Problem
	Skipped  []templates.Problem // files among the templates that are no agent
	Invalid  []templates.Problem // templates that were passed over
	// Agents has every agent that the plan is about, once for each source or folder.
	Agents []resolver.Agent
	// Moves has each source that the plan drops, or takes to another commit.
	Moves []Move
}

// Count gives the number of steps with any of the actions.
func (p Plan) Count(actions ...entry.Action) int {
	count := 0
	for _, folder := range p.Folders {
		for _, action := range actions {
			count += folder.Count(action)
		}
	}
	return count
}

// Drifts says that some file is not as it is wanted.
func (p Plan) Drifts() bool {
	return p.Count(entry.Create, entry.Update, entry.Delete, entry.Conflict) > 0
}

func (p *Plan) warn(messages ...string) {
	for _, message := range messages {
		p.warnOf("", message)
	}
}

func (p *Plan) warnOf(path, message string) {
	p.Warnings = append(p.Warnings, templates.Problem{Path: path, Message: message})
}

func (p *FolderPlan) warnOf(relative, message string) {
	p.warnings = append(p.warnings, templates.Problem{Path: p.folder.Path(relative), Message: message})
}
