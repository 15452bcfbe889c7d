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

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/internal/text"
	"gsd-install/templates"
)

// A FolderPlan is the plan for one host's folder.
type FolderPlan struct {
	inventory.Target
	Steps []Step // sorted by file
	Notes Notes
	// IsFirstInstall reports whether the plan is an install into a folder that had none.
	IsFirstInstall bool
	// ProjectConfig is the path of the project's config, if that shapes files in a global folder.
	ProjectConfig string

	folder *folder
	// next is the manifest as it will be after the plan. It is valid until finish is called.
	next entry.Manifest
	// manifest and spare are the encoded forms of next and of its spare copy. They are set by finish.
	manifest, spare      string
	warnings             []templates.Problem
	ignoresHookConflicts bool
	// dirsToPrune lists the folders to remove at the end, if they are empty.
	dirsToPrune []string
	// droppedAdoptions is the set of adoptions in the current manifest that are reverted, or replaced by one in next.
	droppedAdoptions map[*entry.Adoption]bool
}

func newFolderPlan(f *folder) *FolderPlan {
	p := &FolderPlan{Target: f.Target, folder: f, next: f.Manifest.Clone(), droppedAdoptions: map[*entry.Adoption]bool{}}
	p.next.Adoptions = nil // finish carries over those that are still needed
	return p
}

// finish sorts the steps and encodes the next manifest. It must be called after the last step is added.
func (p *FolderPlan) finish() error {
	slices.SortFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.File, b.File) })
	p.carryOverAdoptions()
	if err := p.updateCreatedFolders(); err != nil {
		return err
	}
	p.manifest = p.next.Encode()
	p.spare = p.next.Spare().Encode()
	p.next = entry.Manifest{}
	return nil
}

// saveOldContent saves the content that each step replaces, so that Diff still works after the plan is applied.
func (p *FolderPlan) saveOldContent() error {
	for i := range p.Steps {
		if step := &p.Steps[i]; step.change != nil && step.change.Current.Readable {
			_, content, err := p.folder.disk.InspectText(p.Path(*step))
			if err != nil {
				return err
			}
			step.oldContent = &content
		}
	}
	return nil
}

// updateCreatedFolders records in the next manifest the folders that will be created for the extension. A recorded
// folder that no entry needs any more is dropped, and pruned if it is empty.
func (p *FolderPlan) updateCreatedFolders() error {
	created := slices.Clone(p.next.Folders)
	for _, step := range p.Steps {
		if step.IsAgent || step.Action != entry.Create {
			continue
		}
		for dir := path.Dir(step.path); dir != "."; dir = path.Dir(dir) {
			_, err := p.folder.disk.Lstat(p.folder.Path(dir))
			if errors.Is(err, fs.ErrNotExist) {
				created = append(created, dir)
			} else if err != nil {
				return err
			}
		}
	}
	slices.Sort(created)
	p.next.Folders = nil
	for _, dir := range slices.Compact(created) {
		if slices.ContainsFunc(p.next.Paths(), func(file string) bool { return strings.HasPrefix(file, dir+"/") }) {
			p.next.Folders = append(p.next.Folders, dir)
		} else {
			p.dirsToPrune = append(p.dirsToPrune, dir)
		}
	}
	return nil
}

// transaction returns the writes and removals that carry out the plan.
func (p *FolderPlan) transaction() *store.Transaction {
	t := &store.Transaction{
		Folder:      p.folder.Stored,
		Manifest:    p.manifest,
		Spare:       p.spare,
		DirsToDraft: []string{host.AgentsFolder},
		DirsToPrune: p.dirsToPrune,
	}
	if p.folder.IsRecovered {
		t.Recovered = p.folder.Manifest.Encode()
	}
	for _, file := range slices.Concat(p.folder.Manifest.Paths(), p.folder.PendingPaths) {
		t.DirsToSweep = append(t.DirsToSweep, path.Dir(file))
	}
	for _, step := range p.Steps {
		if step.change != nil && step.Action != entry.Conflict {
			t.Changes = append(t.Changes, step.change)
		}
	}
	return t
}

// Path returns the full path of a step's file.
func (p *FolderPlan) Path(step Step) string { return filepath.Join(p.AgentsDir(), step.File) }

// ManifestChanges reports whether applying the plan would write or remove the manifest.
func (p *FolderPlan) ManifestChanges() bool { return !p.folder.Stored.HasManifestText(p.manifest) }

// Count returns the number of steps that have the action.
func (p *FolderPlan) Count(action entry.Action) int {
	count := 0
	for i := range p.Steps {
		if p.Steps[i].Action == action {
			count++
		}
	}
	return count
}

// Diff returns a unified diff of what the step changes. For a conflict it shows what --force would change. It returns
// "" if the step has no change to show.
func (p *FolderPlan) Diff(step Step) string {
	change := step.change
	if change == nil {
		return ""
	}
	from := filepath.ToSlash(p.Path(step))
	to := from
	var before string
	switch {
	case change.Current.Info == nil:
		from = "/dev/null"
	case step.oldContent != nil:
		before = *step.oldContent
	default:
		before, _ = p.folder.disk.ReadFile(p.Path(step)) // a file that has since been deleted counts as empty
	}
	var after bytes.Buffer
	if change.Content == nil {
		to = "/dev/null"
	} else if err := change.Content(&after); err != nil {
		return "no diff of " + to + ": " + err.Error() + "\n"
	}
	return udiff.Unified(from, to, text.WithLF(before), text.WithLF(after.String()))
}

func (p *FolderPlan) warnAbout(relative, message string) {
	p.warnings = append(p.warnings, templates.Problem{Path: p.folder.Path(relative), Message: message})
}

// noteProjectConfig sets ProjectConfig, if the folder is global and a project's config shapes the agent's file.
func (p *FolderPlan) noteProjectConfig(d decide.Decider, agent decide.AgentFacts) {
	if !p.IsLocal() && p.ProjectConfig == "" {
		p.ProjectConfig = d.ConfigForFile(agent).ShapingProjectFile()
	}
}
