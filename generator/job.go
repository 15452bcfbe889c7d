package generator

import (
	"cmp"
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

// A Job is a command that is ready to be planned against the disk as it then is.
type Job struct {
	disk    store.Disk
	targets []inventory.Target
	// creates says that the job makes host folders that are missing.
	creates                bool
	lean, tolerant, forced bool
	// planFolder fills in the plan of the target with this index.
	planFolder func(i int, plan *FolderPlan) error
	// models has, by their paths, the files whose model a namesake lends.
	models map[string]resolver.Model
	// report adds what is about no one folder.
	report func(plan *Plan)
}

// WithoutFileCopies gives a job whose plans keep no copy of the files that they change, so that memory does not grow with those.
// Diff then reads the disk, and is right only for a plan that has not been applied.
func (j Job) WithoutFileCopies() Job {
	j.lean = true
	return j
}

// KeepGoing gives a job in which a folder that cannot be planned keeps no other from going ahead. Its plan then has the
// others, beside the error.
func (j Job) KeepGoing() Job {
	j.tolerant = true
	return j
}

// Forced gives a job that installs an extension even beside another hook that may rewrite the same spawns.
func (j Job) Forced() Job {
	j.forced = true
	return j
}

// WithInheritedModels gives a job that fits each effort to the model that a namesake lends the agent. lent gives those of one
// target's host, by the agents' paths.
func (j Job) WithInheritedModels(lent func(inventory.Target) map[string]resolver.Model) Job {
	j.models = map[string]resolver.Model{}
	for _, target := range j.targets {
		maps.Copy(j.models, lent(target))
	}
	return j
}

// Plan says what Apply would do now.
func (j Job) Plan() (Plan, error) {
	var plan Plan
	folders, errs := make([]*FolderPlan, len(j.targets)), make([]error, len(j.targets))
	_ = parallel.For(len(folders), func(i int) error {
		folders[i], errs[i] = j.planTarget(i)
		return nil // all problems are listed, not only the first
	})
	if err := checkApart(j.disk, j.targets); err != nil {
		return Plan{}, err
	}
	err := errors.Join(errs...)
	if err != nil && !j.tolerant {
		return Plan{}, err
	}
	for i, p := range folders {
		if errs[i] != nil {
			continue
		}
		plan.Folders = append(plan.Folders, p)
		plan.Warnings = append(plan.Warnings, p.warnings...)
		if p.Project != "" && j.disk.IsDir(p.AgentsDir()) &&
			!store.IsInside(p.folder.realAgents, j.disk.RealPath(p.Project)) {
			plan.warn(fmt.Sprintf("%s: leads out of the project, to %s", p.AgentsDir(), p.folder.realAgents))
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
	f.models = j.models
	p := newFolderPlan(f)
	p.forced = j.forced
	if err := j.planFolder(i, p); err != nil {
		return nil, err
	}
	if err := p.finish(); err != nil || j.lean {
		return p, err
	}
	return p, p.keepEarlier()
}

// Apply locks the folders, plans, and carries the plan out. Whenever it stops,
// every file is wholly old or wholly new, and running it again finishes the job.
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
	plan, unplanned := j.Plan()
	transactions := make([]*store.Transaction, len(plan.Folders))
	for i, p := range plan.Folders {
		transactions[i] = p.transaction()
	}
	if err = store.Apply(transactions); err != nil && j.tolerant {
		return Plan{}, errors.Join(unplanned, err)
	}
	for _, p := range plan.Folders {
		for i := range p.Steps {
			plan.noteOutcome(p, &p.Steps[i])
		}
	}
	return plan, cmp.Or(err, unplanned)
}

func (p *Plan) noteOutcome(folder *FolderPlan, step *Step) {
	if step.change == nil {
		return
	}
	step.Backup = step.change.BackupPath
	if lost := step.change.Lost; len(lost) > 0 {
		p.warnOf(folder.Path(*step), "was written anew, without "+strings.Join(lost, ", and "))
	}
}

// dirsToLock gives real folders. The one above the real agents/ is the same for every host folder that links to it.
func (j Job) dirsToLock() ([]string, error) {
	var dirs []string
	for _, target := range j.targets {
		if j.creates {
			// A refusal comes before any folder is made.
			if err := store.Allow(j.disk, target.AgentsDir()); err != nil {
				return nil, err
			}
		}
	}
	for _, target := range j.targets {
		dir, exists, err := j.disk.ResolveDir(target.Dir)
		if err == nil && !exists && j.creates {
			err = store.MakeFolder(j.disk, target.Dir)
			dir, exists = j.disk.RealPath(target.Dir), true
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
