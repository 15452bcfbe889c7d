package generator

import (
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/generator/internal/store"
	"gsd-install/internal/parallel"
)

// A Job is a command that is ready to be planned against the disk as it then is.
type Job struct {
	disk    Disk
	targets []Target
	// creates says that the job makes host folders that are missing.
	creates bool
	lean    bool
	// planFolder fills in the plan of the target with this index.
	planFolder func(i int, plan *FolderPlan) error
	// report adds what is about no one folder.
	report func(plan *Plan)
}

// Lean gives a job whose plans keep no copy of the files that they change, so that memory does not grow with those.
// Diff then reads the disk, and is right only for a plan that has not been applied.
func (j Job) Lean() Job {
	j.lean = true
	return j
}

// Plan says what Apply would do now.
func (j Job) Plan() (Plan, error) {
	folders, err := openFolders(j.disk, j.targets)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Folders: make([]*FolderPlan, len(folders))}
	err = parallel.For(len(folders), func(i int) error {
		p := newFolderPlan(folders[i])
		plan.Folders[i] = p
		if err := j.planFolder(i, p); err != nil {
			return err
		}
		if err := p.finish(); err != nil || j.lean {
			return err
		}
		return p.keepEarlier()
	})
	if err != nil {
		return Plan{}, err
	}
	for _, f := range folders {
		if project := f.Project; project != "" && j.disk.IsDir(f.AgentsDir()) &&
			!store.LiesIn(f.realAgents, j.disk.Real(project)) {
			plan.warn(fmt.Sprintf("%s: leads out of the project, to %s", f.AgentsDir(), f.realAgents))
		}
	}
	if j.report != nil {
		j.report(&plan)
	}
	return plan, nil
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
	plan, err := j.Plan()
	if err != nil {
		return Plan{}, err
	}
	transactions := make([]*store.Transaction, len(plan.Folders))
	for i, p := range plan.Folders {
		transactions[i] = p.transaction()
	}
	err = store.Apply(transactions)
	for _, p := range plan.Folders {
		for i := range p.Steps {
			plan.noteOutcome(p, &p.Steps[i])
		}
	}
	return plan, err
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
		dir, exists, err := j.disk.ResolveDir(target.Dir)
		if err == nil && !exists && j.creates {
			err = store.PathError(target.Dir, "create the folder", j.disk.Fs.MkdirAll(target.Dir, 0o777))
			dir, exists = j.disk.Real(target.Dir), true
		}
		if err != nil {
			return nil, err
		}
		if !exists {
			continue
		}
		dirs = append(dirs, dir)
		if agents := j.disk.Real(target.AgentsDir()); agents != target.AgentsDir() {
			dirs = append(dirs, filepath.Dir(agents))
		}
	}
	return dirs, nil
}
