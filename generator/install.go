package generator

import (
	"bytes"
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/internal/parallel"
	"gsd-install/resolver"
)

// Install checks and renders every template. Any problem with them stops it here, before a write.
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
	job := Job{disk: disk, targets: targets, creates: true}
	job.planFolder = func(i int, p *FolderPlan) error { return p.planInstall(wants[i], entry.Force(force)) }
	job.report = func(plan *Plan) {
		for _, c := range collections {
			plan.Warnings = slices.Concat(plan.Warnings, c.warnings, c.set.Warnings)
			plan.Skipped = slices.Concat(plan.Skipped, c.skipped, c.set.Skipped)
			plan.Invalid = append(plan.Invalid, c.set.Invalid...)
			plan.Agents = append(plan.Agents, c.agents...)
			plan.Warnings = append(plan.Warnings, c.idleSources()...)
		}
		plan.Moves = movesOf(folders, wants, selection, plan)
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
			collections = append(collections, &collection{sources: found, change: selection.Change})
		}
		c := collections[at]
		c.isNewToAFolder = c.isNewToAFolder || !f.HasInstall()
		wants[i] = want{c, len(c.renderers)}
		c.renderers = append(c.renderers, newRenderer(f.Decider(config), f.Target))
	}
	return wants, collections, nil
}

func (p *FolderPlan) planInstall(w want, force entry.Force) error {
	p.IsFirstInstall = !p.folder.HasInstall()
	p.next.Selection = w.remembered
	adopted, err := p.folder.adopted()
	if err != nil {
		return err
	}
	wanted, err := p.addWantedFiles(w, adopted, force)
	if err != nil {
		return err
	}
	for path, last := range p.folder.Manifest.Agents {
		switch {
		case wanted[path] || !w.concernsUnwanted(last):
		case w.isMissed(last):
			kept := entry.Leave(
				entry.Keep,
				"is no longer in its source, and stays installed until you give its name to the remove command",
			)
			p.Steps = append(p.Steps, agentStep(path, last.Agent, last.NameOnHost(), kept))
		case w.set.MayStillHold(last.Template):
			kept := entry.Leave(
				entry.Keep,
				"is kept, because its template may be one that cannot be read; mend that, or --exclude it",
			)
			p.Steps = append(p.Steps, agentStep(path, last.Agent, last.NameOnHost(), kept))
		default:
			if err := p.removeAgentFile(path, last, entry.LeaveTheirs); err != nil {
				return err
			}
		}
	}
	for _, agent := range adopted {
		if _, isReplaced := p.next.Agents[agent.Relative]; isReplaced {
			p.forgetAdoption(agent.Adoption)
		} else if !wanted[agent.Relative] && w.change == nil {
			p.addAdoption(w.renderer().Decider, agent, "")
		}
	}
	if w.change != nil {
		return p.addEffortSettings()
	}
	if err := p.renewExtension(); err != nil {
		return err
	}
	return p.addEffortSettings()
}

// addWantedFiles gives the paths that it planned for.
func (p *FolderPlan) addWantedFiles(w want, adopted []inventory.HostAgent, force entry.Force) (map[string]bool, error) {
	count := len(w.set.Templates)
	steps := make([]Step, count)
	err := parallel.With(count, func(i int, buffer *bytes.Buffer) (err error) {
		if !w.file(i).refused && w.concerns(p.folder, i) {
			steps[i], err = p.folder.stepForWanted(w, i, entry.Install{Force: force}, adopted, buffer)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	wanted := make(map[string]bool, count)
	p.Steps = steps[:0]
	for i, step := range steps {
		if !w.concerns(p.folder, i) {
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

func (f *folder) stepForWanted(
	w want, i int, install entry.Install, adopted []inventory.HostAgent, buffer *bytes.Buffer,
) (Step, error) {
	t, wanted := &w.set.Templates[i], w.entry(i)
	file, err := f.Inspect(entry.PathFor(f.Host, t.FileName), buffer)
	if err != nil {
		return Step{}, err
	}
	if last, isOurs := f.Manifest.Agents[file.Path]; isOurs {
		install.Last = &last
	}
	install.Render = w.renderer().content(t)
	install.IsGSDCores = f.GSDCoreFiles[file.Path] != ""
	install.AsItsAuthorLeftIt = func(content string) string { return f.asItsAuthorLeftIt(file.Path, content, adopted) }
	step := agentStep(file.Path, t.Name, wanted.NameOnHost(), wanted.Plan(file, install))
	step.To = string(wanted.Effort)
	step.ByDefault = w.file(i).byDefault
	switch {
	case step.Action == entry.Unchanged:
		step.From = step.To
	case step.Action == entry.Update && !step.BacksUp:
		step.From = string(install.Last.Effort)
	case step.Action != entry.Create:
		theirs, _ := f.Host.Read(string(file.Content)) // a file that cannot be read has no effort
		step.From = strings.Clone(theirs.Effort)
	}
	return step, nil
}
