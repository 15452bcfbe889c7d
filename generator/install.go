package generator

import (
	"bytes"
	"slices"
	"strings"

	"gsd-install/generator/decide"
	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// Install returns a job that makes the installed agents of each target match the selected templates. With force, the
// job backs up and replaces files that conflict.
//
// Install itself fetches, checks and renders every template, so a problem with one is reported before any host's folder
// is changed.
func Install(
	disk store.Disk,
	config *resolver.Config,
	targets []inventory.Target,
	selection Selection,
	force bool,
) (Job, error) {
	folders, err := openFolders(disk, targets)
	if err != nil {
		return Job{}, err
	}
	wanted, collections, err := findWantedStates(folders, config, selection)
	if err != nil {
		return Job{}, err
	}
	for _, c := range collections {
		if err := c.read(); err != nil {
			return Job{}, err
		}
	}
	for i, f := range folders {
		if err := f.checkNoTemplateIsOutput(wanted[i].set); err != nil {
			return Job{}, err
		}
		if err := selection.allowTemplates(f, wanted[i].collection); err != nil {
			return Job{}, err
		}
	}
	job := Job{disk: disk, targets: targets, createsFolders: true}
	job.planFolder = func(i int, p *FolderPlan) error { return p.planInstall(wanted[i], entry.Force(force)) }
	job.report = func(plan *Plan) {
		for _, c := range collections {
			plan.Warnings = append(plan.Warnings, c.set.Warnings...)
			plan.Skipped = slices.Concat(plan.Skipped, c.skipped, c.set.Skipped)
			plan.Invalid = append(plan.Invalid, c.set.Invalid...)
			plan.Agents = append(plan.Agents, c.agents...)
			plan.Warnings = append(plan.Warnings, c.unusedSourceWarnings()...)
		}
		plan.SourceChanges = sourceChangesOf(folders, wanted, selection, plan)
	}
	return job, nil
}

// findWantedStates returns the wanted state of each folder, and the collections that those states refer to. Folders
// with the same sources share a collection. The caller must read the collections before it uses the states.
func findWantedStates(
	folders []*folder,
	config *resolver.Config,
	selection Selection,
) ([]wantedState, []*collection, error) {
	finder := newSourceFinder(selection)
	wanted := make([]wantedState, len(folders))
	var collections []*collection
	for i, f := range folders {
		found, err := finder.find(f)
		if err != nil {
			return nil, nil, err
		}
		at := slices.IndexFunc(collections, func(c *collection) bool { return c.key() == found.key() })
		if at < 0 {
			at = len(collections)
			collections = append(collections, &collection{foundSources: found, change: selection.Change})
		}
		c := collections[at]
		if !f.HasInstall() {
			c.hasFirstInstall = true
		}
		wanted[i] = wantedState{collection: c, folderIndex: len(c.renderers)}
		d := f.Decider(config)
		if selection.Change != nil && selection.Change.Add == "" {
			d.Writer = decide.Removal
		}
		c.renderers = append(c.renderers, newRenderer(d, f.Target))
	}
	return wanted, collections, nil
}

func (p *FolderPlan) planInstall(w wantedState, force entry.Force) error {
	p.IsFirstInstall = !p.folder.HasInstall()
	p.next.Selection = w.remembered
	if len(w.set.Templates) > 0 {
		p.noteProjectConfig(w.renderer().Decider, w.renderer().factsOf(resolver.Agent{}))
	}
	adopted, err := p.folder.readAdoptedAgents()
	if err != nil {
		return err
	}
	wanted, err := p.addWantedFiles(w, adopted, force)
	if err != nil {
		return err
	}
	for path, last := range p.folder.Manifest.Agents {
		if wanted[path] || !w.affectsUnwanted(last) {
			continue
		}
		if err := p.addUnwantedFile(w, path, last); err != nil {
			return err
		}
	}
	for _, agent := range adopted {
		if _, isReplaced := p.next.Agents[agent.Relative]; isReplaced {
			p.forgetAdoption(agent.Adoption)
		} else if !wanted[agent.Relative] && w.change == nil {
			p.addSync(w.renderer().Decider, agent, "", decide.File{})
		}
	}
	if w.change == nil {
		if err := p.renewExtension(); err != nil {
			return err
		}
	}
	return p.addEffortSettings()
}

// addUnwantedFile plans for an installed agent that no chosen template produces. The agent is removed, unless its
// template may have disappeared without the user meaning it to.
func (p *FolderPlan) addUnwantedFile(w wantedState, path string, last entry.AgentFile) error {
	var reason string
	switch {
	case w.isGoneFromSource(last):
		reason = "is no longer in its source, and stays installed until you give its name to the remove command"
	case w.set.MayBeUnreadable(last.Template):
		reason = "is kept, because its template may be one that cannot be read; fix that, or --exclude it"
	default:
		return p.removeAgentFile(path, last, entry.NoForce)
	}
	p.Steps = append(p.Steps, agentStep(path, last.Agent, last.NameOnHost(), entry.Leave(entry.Keep, reason)))
	return nil
}

// addWantedFiles plans a file for each template. It returns the set of paths that are wanted, which includes those that
// the command does not affect. It must be the first to add steps to the plan.
func (p *FolderPlan) addWantedFiles(
	w wantedState,
	adopted []inventory.HostAgent,
	force entry.Force,
) (map[string]bool, error) {
	count := len(w.set.Templates)
	steps := make([]Step, count)
	err := parallel.With(count, func(i int, buffer *bytes.Buffer) (err error) {
		if !w.file(i).refused && w.affectsTemplate(p.folder, i) {
			steps[i], err = p.folder.stepForWanted(w, i, entry.Install{Force: force}, adopted, buffer)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	wanted := make(map[string]bool, count)
	p.Steps = steps[:0] // filter in place, to save memory in a large install
	for i, step := range steps {
		if !w.affectsTemplate(p.folder, i) {
			wanted[entry.PathFor(p.Host, w.agents[i].FileName)] = true
			continue
		}
		p.Notes.Add(w.agents[i].Name, w.file(i).notes...)
		if w.file(i).refused {
			continue
		}
		if step.Action != entry.Conflict {
			p.next.Agents[step.path] = w.entry(i)
		}
		wanted[step.path] = true
		p.Steps = append(p.Steps, step)
	}
	return wanted, nil
}

// stepForWanted returns the step that installs template i. It reads the existing file into buffer.
func (f *folder) stepForWanted(
	w wantedState, i int, install entry.Install, adopted []inventory.HostAgent, buffer *bytes.Buffer,
) (Step, error) {
	t := &w.set.Templates[i]
	wanted := w.entry(i)
	file, err := f.Inspect(entry.PathFor(f.Host, t.FileName), buffer)
	if err != nil {
		return Step{}, err
	}
	if last, isOurs := f.Manifest.Agents[file.Path]; isOurs {
		install.Last = &last
	}
	install.Render = w.renderer().content(t)
	install.BelongsToGSDCore = f.GSDCoreFiles[file.Path] != ""
	install.BackupContent = func(content string) string { return f.withoutOurKeys(file.Path, content, adopted) }
	step := agentStep(file.Path, t.Name, wanted.NameOnHost(), wanted.Plan(file, install))
	step.To = string(wanted.Effort)
	step.ByDefault = w.file(i).byDefault
	switch {
	case step.Action == entry.Unchanged:
		step.From = step.To
	case step.Action == entry.Update && !step.BacksUp:
		step.From = string(install.Last.Effort)
	case step.Action != entry.Create:
		existing, _ := f.Host.Read(string(file.Content)) // a file that cannot be parsed has no effort
		step.From = strings.Clone(existing.Effort)       // a substring would keep the whole file in memory
	}
	return step, nil
}
