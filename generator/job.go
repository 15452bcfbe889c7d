package generator

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// A Job is a command that has been prepared but not yet run. Plan and Apply compare it with the disk at the time that
// they are called.
type Job struct {
	disk    store.Disk
	targets []inventory.Target
	// planFolder fills in the plan for targets[i].
	planFolder func(i int, plan *FolderPlan) error
	// report, if it is not nil, adds to the plan whatever is not about a single folder.
	report func(plan *Plan)
	// createsFolders makes Apply create a host's folder if it is missing.
	createsFolders bool

	// The remaining fields are options, each of which is set by one of the methods below.
	skipsFileCopies      bool
	keepsGoing           bool
	ignoresHookConflicts bool
	beforeWriting        func(Plan)
	inheritedModels      map[string]resolver.Model
}

// WithoutFileCopies returns a job whose plans do not keep the old content of the files that they change, to save
// memory. FolderPlan.Diff then reads the disk, so it is correct only until the plan is applied.
func (j Job) WithoutFileCopies() Job {
	j.skipsFileCopies = true
	return j
}

// KeepGoing returns a job in which a folder that cannot be planned does not stop the others. Plan and Apply then return
// the plan for the other folders together with the error.
func (j Job) KeepGoing() Job {
	j.keepsGoing = true
	return j
}

// IgnoreHookConflicts returns a job that installs the extension even if another hook may rewrite the same spawns.
func (j Job) IgnoreHookConflicts() Job {
	j.ignoresHookConflicts = true
	return j
}

// WithInheritedModels returns a job that takes inherited models into account when it clamps the effort of an adopted
// agent. On some hosts, an agent inherits its model from another agent of the same name. modelsOf returns those models
// for a target's host, keyed by the path of the agent's file.
func (j Job) WithInheritedModels(modelsOf func(inventory.Target) map[string]resolver.Model) Job {
	j.inheritedModels = map[string]resolver.Model{}
	for _, target := range j.targets {
		maps.Copy(j.inheritedModels, modelsOf(target))
	}
	return j
}

// BeforeWriting returns a job whose Apply calls announce with the plan, before it carries that out.
func (j Job) BeforeWriting(announce func(Plan)) Job {
	j.beforeWriting = announce
	return j
}

// Plan returns what Apply would do now. It writes nothing.
func (j Job) Plan() (Plan, error) {
	var plan Plan
	folders := make([]*FolderPlan, len(j.targets))
	errs := make([]error, len(j.targets))
	_ = parallel.For(len(folders), func(i int) error {
		folders[i], errs[i] = j.planTarget(i)
		return nil // collect every error, not only the first
	})
	if err := checkNoSharedFolders(j.disk, j.targets); err != nil {
		return Plan{}, err
	}
	err := errors.Join(errs...)
	if err != nil && !j.keepsGoing {
		return Plan{}, err
	}
	for i, p := range folders {
		if errs[i] != nil {
			continue
		}
		plan.Folders = append(plan.Folders, p)
		plan.Warnings = append(plan.Warnings, p.warnings...)
		if p.folder.agentsDirLeavesProject() {
			plan.warn(fmt.Sprintf("%s: leads out of the project, to %s", p.AgentsDir(), p.folder.realAgentsDir))
		}
	}
	if j.report != nil {
		j.report(&plan)
	}
	return plan, err
}

func (j Job) planTarget(i int) (*FolderPlan, error) {
	f, err := openFolder(j.disk, j.targets[i])
	if err != nil {
		return nil, err
	}
	f.inheritedModels = j.inheritedModels
	p := newFolderPlan(f)
	p.ignoresHookConflicts = j.ignoresHookConflicts
	if err := j.planFolder(i, p); err != nil {
		return nil, err
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	if j.skipsFileCopies {
		return p, nil
	}
	return p, p.saveOldContent()
}

// Apply locks the folders, makes a plan and carries it out. If it is interrupted at any point, each file is either
// completely old or completely new, and running the job again finishes it.
func (j Job) Apply() (Plan, error) {
	dirs, err := j.dirsToLock()
	if err != nil {
		return Plan{}, err
	}
	unlock, err := j.disk.LockAll(dirs)
	defer unlock()
	if err != nil {
		return Plan{}, err
	}
	plan, planErr := j.Plan()
	if j.beforeWriting != nil {
		j.beforeWriting(plan)
	}
	transactions := make([]*store.Transaction, len(plan.Folders))
	for i, p := range plan.Folders {
		transactions[i] = p.transaction()
	}
	applyErr := store.Apply(transactions)
	if applyErr != nil && j.keepsGoing {
		return Plan{}, errors.Join(planErr, applyErr)
	}
	for _, p := range plan.Folders {
		for i := range p.Steps {
			plan.recordOutcome(p, &p.Steps[i])
		}
	}
	if applyErr != nil {
		return plan, applyErr
	}
	return plan, planErr
}

// recordOutcome records what applying a step revealed: where its backup went, and what the new file could not keep from
// the old one, such as its owner.
func (p *Plan) recordOutcome(folder *FolderPlan, step *Step) {
	if step.change == nil {
		return
	}
	step.Backup = step.change.BackupPath
	if lost := step.change.Lost; len(lost) > 0 {
		p.warnAbout(folder.Path(*step), "was written anew, without "+strings.Join(lost, ", and "))
	}
}

// dirsToLock returns the folders to lock, with links resolved. It creates missing host folders if the job does that. If
// agents/ is a link, the parent of its target is locked too, so that all host folders that link there share a lock.
func (j Job) dirsToLock() ([]string, error) {
	if j.createsFolders {
		// Check every target first, so that no folder is created if one of them may not be written to.
		for _, target := range j.targets {
			if err := store.Allow(j.disk, target.AgentsDir()); err != nil {
				return nil, err
			}
		}
	}
	var dirs []string
	for _, target := range j.targets {
		dir, exists, err := j.disk.ResolveDir(target.Dir)
		if err == nil && !exists && j.createsFolders {
			err = store.MakeFolder(j.disk, target.Dir)
			dir = j.disk.RealPath(target.Dir)
			exists = true
		}
		if err != nil {
			return nil, err
		}
		if !exists {
			continue
		}
		dirs = append(dirs, dir)
		if agents := j.disk.RealPath(target.AgentsDir()); agents != target.AgentsDir() {
			dirs = append(dirs, filepath.Dir(agents))
		}
	}
	return dirs, nil
}
