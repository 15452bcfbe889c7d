package generator

import (
	"bytes"
	"slices"

	"gsd-install/generator/internal/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// Install checks and renders every template. Any problem with them stops it here, before a write.
func Install(disk Disk, config *resolver.Config, targets []Target, selection Selection, force bool) (Job, error) {
	folders, err := openFolders(store.Disk(disk), targets, nil)
	if err != nil {
		return Job{}, err
	}
	wants, collections, err := findWants(folders, config, selection)
	if err != nil {
		return Job{}, err
	}
	for _, c := range collections {
		if err := c.read(); err != nil {
			return Job{}, err
		}
	}
	for i, f := range folders {
		if err := f.checkNoneIsOutput(wants[i].set); err != nil {
			return Job{}, err
		}
	}
	job := Job{disk: store.Disk(disk), targets: targets, opened: folders, creates: true}
	job.planFolder = func(i int, p *FolderPlan) error { return p.planInstall(wants[i], force) }
	job.report = func(plan *Plan) {
		for _, c := range collections {
			plan.Warnings = slices.Concat(plan.Warnings, c.warnings, c.set.Warnings)
			plan.Skipped = slices.Concat(plan.Skipped, c.skipped, c.set.Skipped)
			plan.Invalid = append(plan.Invalid, c.set.Invalid...)
			plan.Agents = append(plan.Agents, c.agents...)
		}
		plan.warn(config.UnmatchedOverrides(plan.Agents)...)
	}
	return job, nil
}

// findWants gives a want for each folder, and the collections that they are of, still unread.
func findWants(folders []*folder, config *resolver.Config, selection Selection) ([]want, []*collection, error) {
	finder := newFinder(selection)
	wants := make([]want, len(folders))
	var collections []*collection
	for i, f := range folders {
		found, err := finder.find(f)
		if err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(collections, func(c *collection) bool { return c.key() == found.key() })
		if at < 0 {
			at = len(collections)
			collections = append(collections, &collection{sources: found})
		}
		c := collections[at]
		c.isNewToAFolder = c.isNewToAFolder || !f.hasInstall()
		wants[i] = want{c, len(c.renderers)}
		c.renderers = append(c.renderers, newRenderer(f.Host, f.policy(config)))
	}
	return wants, collections, nil
}

func (p *FolderPlan) planInstall(w want, force bool) error {
	p.IsFirstInstall = !p.folder.hasInstall()
	p.next.Selection = w.remembered
	wanted, err := p.addWantedFiles(w, force)
	if err != nil {
		return err
	}
	for path, last := range p.folder.entries() {
		switch {
		case last.Kind != store.WholeFile || wanted[path]:
		case w.set.MayStillHold(last.Template):
			step := agentStep(path, last.Agent, nameOnHost(last))
			step.leave(Keep, "is kept, because its template may be one that cannot be read; mend that, or --exclude it")
			p.Steps = append(p.Steps, step)
		default:
			if err := p.addUnwantedFile(path, last, false); err != nil {
				return err
			}
		}
	}
	if err := p.addAdopted(w.renderer().config, wanted); err != nil {
		return err
	}
	if err := p.addExtension(p.folder.liveProgram()); err != nil {
		return err
	}
	return p.addEffortSettings()
}

// addWantedFiles gives the paths that it planned for.
func (p *FolderPlan) addWantedFiles(w want, force bool) (map[string]bool, error) {
	count := len(w.set.Templates)
	steps, clashes := make([]Step, count), make([]clash, count)
	err := parallel.With(count, func(i int, buffer *bytes.Buffer) (err error) {
		if !w.file(i).refused {
			steps[i], clashes[i], err = p.folder.stepForWanted(w, i, force, buffer)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var gsdCores map[string]bool
	if slices.Contains(clashes, foreign) {
		gsdCores, _ = gsdCoreFiles(p.folder.disk, p.Target) // only a hint depends on it
	}
	wanted := make(map[string]bool, count)
	p.Steps = steps[:0]
	for i, step := range steps {
		p.Notes.Add(w.agents[i].Name, w.file(i).notes...)
		if w.file(i).refused {
			continue
		}
		switch {
		case clashes[i] == foreign && gsdCores[step.path]:
			step.leave(Conflict, "belongs to gsd-core; to set its effort and keep its prompt, run effort-sync instead")
		case clashes[i] == foreign:
			step.leave(Conflict, "was not installed by gsd-install; --force replaces it and keeps a backup")
		case clashes[i] == edited:
			step.leave(Conflict, "was edited since it was installed; --force replaces it and keeps a backup")
		case step.Action != Conflict:
			p.next.Files[step.path] = w.entry(i)
		}
		wanted[step.path] = true
		p.Steps = append(p.Steps, step)
	}
	return wanted, nil
}

// A clash is why a file with someone's own text is in the way.
type clash int

const (
	noClash clash = iota
	edited
	foreign
)

// stepForWanted is the "still wanted" half of the table of files on disk.
func (f *folder) stepForWanted(w want, i int, force bool, buffer *bytes.Buffer) (Step, clash, error) {
	t, wanted := &w.set.Templates[i], w.file(i)
	step := agentStep(pathFor(f.Host, t.FileName), t.Name, f.Host.NameFor(*t))
	step.To = string(wanted.effort)
	step.ByDefault = wanted.byDefault
	var found store.Found
	if buffer.Reset(); f.hasAgentsDir {
		var err error
		if found, err = f.disk.Look(f.kept.Path(step.path), buffer); err != nil {
			return step, noClash, err
		}
	}
	content := buffer.Bytes()
	switch {
	case found.Readable && w.renderer().matches(wanted, content):
		step.From = step.To
		return step, noClash, nil
	case found.Obstacle != "":
		step.leave(Conflict,
			string(found.Obstacle)+", which is never replaced; move it away, or leave the agent out with --exclude")
		return step, noClash, nil
	}
	step.change = &store.Change{Path: step.path, Found: found, Content: w.renderer().content(t)}
	last := f.entries()[step.path]
	switch {
	case len(content) == 0: // absent, or emptied by a power cut
		step.Action = Create
		return step, noClash, nil
	case last.Kind == store.WholeFile && store.Hash(content) == last.SHA256:
		step.Action = Update
		step.From = string(last.Effort)
		return step, noClash, nil
	}
	theirs, _ := f.Host.Read(string(content)) // a file that cannot be read has no effort
	step.From = theirs.Effort
	switch {
	case force:
		step.Action = Update
		step.backUp(asItsAuthorLeftIt(f.Host, string(content), last))
		return step, noClash, nil
	case last.Kind == store.WholeFile:
		return step, edited, nil
	}
	return step, foreign, nil
}
