package generator

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
)

// Apply locks the folders, plans, and carries the plan out. Whenever it stops,
// every file is wholly old or wholly new, and running it again finishes the job.
func (j Job) Apply() (Plan, error) {
	unlock, err := j.lock()
	defer unlock()
	if err != nil {
		return Plan{}, err
	}
	plan, err := j.Plan()
	if err != nil {
		return Plan{}, err
	}
	each := func(phase func(*FolderPlan) error) error {
		return inParallel(len(plan.Folders), func(i int) error { return phase(plan.Folders[i]) })
	}
	var written atomic.Bool
	if err = each((*FolderPlan).prepare); err == nil {
		err = writeSteps(plan.Folders, &written)
	}
	if err == nil {
		return plan, each((*FolderPlan).commit)
	}
	if !written.Load() {
		for _, p := range plan.Folders {
			p.withdraw()
		}
	}
	return plan, err
}

// lock takes the folders in one order, whatever the order of the hosts, so two runs cannot deadlock.
func (j Job) lock() (unlock func(), err error) {
	var dirs []string
	var releases []func()
	unlock = func() {
		for _, release := range releases {
			release()
		}
	}
	for _, target := range j.targets {
		if j.creates {
			if err := j.disk.Fs.MkdirAll(target.Dir, 0o777); err != nil {
				return unlock, pathError(target.Dir, "create the folder", err)
			}
		}
		dir, exists, err := j.disk.resolveDir(target.Dir)
		if err != nil {
			return unlock, err
		}
		if exists && j.disk.Lock != nil {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		release, err := j.disk.Lock(dir)
		if err != nil {
			return unlock, pathError(dir, "lock the folder", err)
		}
		releases = append(releases, release)
	}
	return unlock, nil
}

// stages says that the plan ends by renaming a pending manifest into place.
func (p *FolderPlan) stages() bool { return p.manifest != "" && p.ManifestChanges() }

// prepare clears what an earlier run left, and writes the pending manifest.
func (p *FolderPlan) prepare() error {
	f := p.folder
	if err := f.sweep(); err != nil {
		return err
	}
	if p.Count(Create) > 0 && !f.hasAgentsDir {
		if err := f.disk.Fs.MkdirAll(f.agents, 0o777); err != nil {
			return pathError(p.AgentsDir(), "create the folder", err)
		}
	}
	// What the old pending manifest knew must be safe before it goes.
	if f.recovered {
		if err := f.disk.replace(f.path(manifestName), f.path(tempName(0)), []byte(f.manifest.encode()), f.stored.info, durable); err != nil {
			return pathError(p.ManifestPath(), "write", err)
		}
		var err error
		if f.stored, err = f.disk.snapshot(f.path(manifestName)); err != nil {
			return err
		}
	}
	if f.unfinished {
		if err := f.disk.remove(f.path(pendingName)); err != nil {
			return pathError(f.path(pendingName), "remove", err)
		}
	}
	if !p.stages() {
		return nil
	}
	return pathError(p.ManifestPath(), "write", f.disk.create(f.path(pendingName), []byte(p.manifest), f.stored.info, durable))
}

// sweep removes the temporary files of a run that was killed.
func (f *folder) sweep() error {
	leftovers := []string{f.path(tempName(0)), filepath.Join(f.path(backupsName), tempName(0))}
	if f.hasAgentsDir {
		names, err := f.list()
		if err != nil {
			return err
		}
		for _, name := range names {
			if strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix) {
				leftovers = append(leftovers, filepath.Join(f.agents, name))
			}
		}
	}
	for _, path := range leftovers {
		if _, err := f.disk.lstat(path); err == nil {
			if err := f.disk.remove(path); err != nil {
				return pathError(path, "remove", err)
			}
		}
	}
	return nil
}

func writeSteps(folders []*FolderPlan, written *atomic.Bool) error {
	type task struct {
		plan *FolderPlan
		step int
	}
	var tasks []task
	for _, p := range folders {
		for i := range p.Steps {
			if step := &p.Steps[i]; step.Action.writes() {
				if err := p.backUp(step); err != nil {
					return err
				}
				tasks = append(tasks, task{p, i})
			}
		}
	}
	return inParallelWithBuffer(len(tasks), func(i int, buffer *bytes.Buffer) error {
		err := tasks[i].plan.write(tasks[i].step, buffer)
		if err == nil {
			written.Store(true)
		}
		return err
	})
}

func (p *FolderPlan) write(index int, buffer *bytes.Buffer) error {
	step, f := &p.Steps[index], p.folder
	path := filepath.Join(f.agents, step.File)
	if step.Action == Delete {
		err := f.disk.checkUnchanged(path, step.found.info)
		if err == nil {
			err = f.disk.remove(path)
		}
		return pathError(p.Path(*step), "remove", err)
	}
	temp := filepath.Join(f.agents, tempName(index))
	return pathError(p.Path(*step), "write", f.disk.replace(path, temp, step.content.Into(buffer), step.found.info, durability(step.precious)))
}

// commit comes last, and puts the manifest in place or removes it.
func (p *FolderPlan) commit() error {
	f := p.folder
	switch {
	case p.stages():
		err := f.disk.Fs.Rename(f.path(pendingName), f.path(manifestName))
		if err == nil {
			err = f.disk.syncDir(f.dir)
		}
		return pathError(p.ManifestPath(), "write", err)
	case p.ManifestChanges():
		if err := f.removeEmptyAgentsDir(); err != nil {
			return err
		}
		return pathError(p.ManifestPath(), "remove", f.disk.remove(f.path(manifestName)))
	}
	return nil
}

// removeEmptyAgentsDir leaves alone a folder that agents/ only links to.
func (f *folder) removeEmptyAgentsDir() error {
	if !f.hasAgentsDir || f.agents != f.path(agentsName) {
		return nil
	}
	names, err := f.list()
	if err != nil || len(names) > 0 {
		return err
	}
	return pathError(f.AgentsDir(), "remove", f.disk.remove(f.agents))
}

// withdraw takes back the pending manifest of a run that failed before it changed any file.
func (p *FolderPlan) withdraw() {
	if p.stages() && !p.folder.unfinished {
		_ = p.folder.disk.remove(p.folder.path(pendingName)) // the next run removes it otherwise
	}
}
