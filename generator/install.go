package generator

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/hosts"
	"gsd-install/resolver"
	"gsd-install/resolver/governance"
	"gsd-install/templates"
)

// A wantedFile is one rendered agent.
type wantedFile struct {
	file    string
	content hosts.Text
	entry   entry
	notes   []string
}

// A wish is everything that an install wants of one folder.
type wish struct {
	recipe recipe
	files  []wantedFile
	// held has the paths and likely file names of the invalid templates, whose installed files stay.
	held map[string]bool
}

// Install reads and renders the templates. Any problem with them stops it here, before a write.
func Install(disk Disk, config *resolver.Config, targets []Target, selection Selection, force bool) (Job, error) {
	folders, err := openFolders(disk, targets)
	if err != nil {
		return Job{}, err
	}
	var read Plan
	var agents []resolver.Agent
	wishes, loaded := make([]wish, len(folders)), map[string]collection{}
	for i, f := range folders {
		r, err := selection.recipeFor(f)
		if err = errors.Join(err, f.checkSources(r)); err != nil {
			return Job{}, err
		}
		key := fmt.Sprintf("%q %q %t", r.Templates, r.Exclude, r.SkipInvalid)
		c, seen := loaded[key]
		if !seen {
			if c, err = f.load(r); err != nil {
				return Job{}, err
			}
			loaded[key], agents = c, append(agents, c.agents...)
			read.Warnings, read.Skipped, read.Invalid = append(read.Warnings, c.Warnings...), append(read.Skipped, c.Skipped...), append(read.Invalid, c.Invalid...)
		}
		wishes[i] = render(f.Target, config, r, c)
	}
	read.warn(config.UnmatchedOverrides(agents)...)
	return Job{disk: disk, targets: targets, creates: true, plan: func(folders []*folder) (Plan, error) {
		return planEach(read, folders, func(i int, f *folder) (*FolderPlan, error) { return f.planInstall(wishes[i], force) })
	}}, nil
}

// Uninstall removes what we installed and nobody edited. With force, an edited file goes too, into a backup.
func Uninstall(disk Disk, targets []Target, force bool) Job {
	return Job{disk: disk, targets: targets, plan: func(folders []*folder) (Plan, error) {
		return planEach(Plan{}, folders, func(_ int, f *folder) (*FolderPlan, error) {
			p := &FolderPlan{Target: f.Target, folder: f}
			return p, p.addUnwanted(f.manifest.Files, force)
		})
	}}
}

func planEach(plan Plan, folders []*folder, planOne func(int, *folder) (*FolderPlan, error)) (Plan, error) {
	plan.Folders = make([]*FolderPlan, len(folders))
	return plan, inParallel(len(folders), func(i int) (err error) {
		plan.Folders[i], err = planOne(i, folders[i])
		return err
	})
}

func render(target Target, config *resolver.Config, r recipe, c collection) wish {
	w := wish{recipe: r, files: make([]wantedFile, len(c.Templates)), held: map[string]bool{}}
	statement := ""
	if policy := config.Governance(); policy.Enabled {
		statement = governance.Statement(policy)
	}
	_ = inParallelWithBuffer(len(c.Templates), func(i int, buffer *bytes.Buffer) error {
		t, agent := c.Templates[i], c.agents[i]
		t.Body = withStatement(t.Body, statement)
		setup := target.Host.Setup(config, agent)
		content, notes := target.Host.Render(t, setup)
		w.files[i] = wantedFile{file: t.FileName + target.Host.Suffix, content: content, notes: notes, entry: entry{
			SHA256: hashBytes(content.Into(buffer)), Agent: agent.Name, Effort: setup.Effort.Written, Pin: setup.Pin, Fast: setup.Fast,
			Template: t.Path, TemplateEffort: agent.Effort, TemplateTier: agent.Tier, TemplateModel: agent.Model,
		}}
		return nil // rendering cannot fail
	})
	for _, invalid := range c.Invalid {
		stem := strings.TrimSuffix(path.Base(invalid.Path), path.Ext(invalid.Path))
		w.held[invalid.Path], w.held[keyOf(templates.FileName(stem)+target.Host.Suffix)] = true, true
	}
	return w
}

func withStatement(body, statement string) string {
	switch {
	case statement == "":
		return body
	case strings.HasSuffix(body, "\n"):
		return body + "\n" + statement
	}
	return body + "\n\n" + statement
}

func (f *folder) planInstall(w wish, force bool) (*FolderPlan, error) {
	p := &FolderPlan{Target: f.Target, folder: f, Steps: make([]Step, len(w.files))}
	err := inParallelWithBuffer(len(w.files), func(i int, buffer *bytes.Buffer) (err error) {
		var found snapshot
		if f.hasAgentsDir {
			found, err = f.disk.look(filepath.Join(f.agents, w.files[i].file), buffer)
		}
		p.Steps[i] = f.stepFor(w.files[i], found, buffer.Bytes(), force)
		return err
	})
	if err != nil {
		return nil, err
	}
	next, unwanted := f.manifest.clone(), f.manifest.clone().Files
	next.Format, next.Host, next.recipe = manifestFormat, f.Host.ID, w.recipe
	for i, wanted := range w.files {
		delete(unwanted, keyOf(wanted.file))
		p.Notes.Add(wanted.entry.Agent, wanted.notes...)
		if p.Steps[i].Action != Conflict {
			next.Files[keyOf(wanted.file)] = wanted.entry
		}
	}
	for key, e := range unwanted {
		if w.held[key] || w.held[e.Template] {
			delete(unwanted, key)
		}
	}
	p.pointGSDCoreUsersToSync()
	if err := p.addUnwanted(unwanted, false); err != nil {
		return nil, err
	}
	for _, step := range p.Steps {
		if step.Action == Delete || step.Action == Forget {
			delete(next.Files, keyOf(step.File))
		}
	}
	p.manifest = next.encode()
	return p, nil
}

const (
	reasonEdited  = "was edited since it was installed; --force replaces it and keeps a backup"
	reasonForeign = "was not installed by gsd-install; --force replaces it and keeps a backup"
	reasonGSDCore = "belongs to gsd-core; to set its effort and keep its prompt, run effort-sync instead"
)

// stepFor is the "still wanted" half of the table of files on disk.
func (f *folder) stepFor(wanted wantedFile, found snapshot, content []byte, force bool) Step {
	last, ours := f.manifest.Files[keyOf(wanted.file)]
	step := Step{Agent: wanted.entry.Agent, File: wanted.file, To: string(wanted.entry.Effort), found: found, content: wanted.content}
	switch {
	case found.obstacle != "":
		step.Action, step.Reason = Conflict, found.obstacle+", which is never replaced; move it away, or leave the agent out with --exclude"
	case len(content) == 0: // absent, or emptied by a power cut
		step.Action = Create
	case wanted.content.Equal(content) || hashBytes(content) == wanted.entry.SHA256:
		step.Action, step.From = Unchanged, step.To
		return step
	case ours && hashBytes(content) == last.SHA256:
		step.Action, step.From = Update, string(last.Effort)
	default:
		theirs, _ := f.Host.Read(string(content)) // a file that cannot be read has no effort
		step.Action, step.From, step.BacksUp = Update, theirs.Effort, force
		if !force {
			step.Action, step.Reason = Conflict, map[bool]string{true: reasonEdited, false: reasonForeign}[ours]
		}
	}
	step.found.content = string(content)
	return step
}

func (p *FolderPlan) pointGSDCoreUsersToSync() {
	if !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Reason == reasonForeign }) {
		return
	}
	listed, _ := p.folder.gsdCoreFiles() // only a hint depends on it
	for i, step := range p.Steps {
		if step.Reason == reasonForeign && listed[step.File] {
			p.Steps[i].Reason = reasonGSDCore
		}
	}
}

// addUnwanted is the "no longer wanted" half of the table.
func (p *FolderPlan) addUnwanted(entries map[string]entry, force bool) error {
	for key, last := range entries {
		file, _ := fileOf(p.Host, key)
		found, err := p.folder.snapshot(file)
		if err != nil {
			return err
		}
		step := Step{Agent: last.Agent, File: file, From: string(last.Effort), found: found, Action: Delete}
		switch {
		case found.info == nil:
			step.Action = Forget
		case found.obstacle != "":
			step.Action, step.Reason = Keep, found.obstacle+", so it is kept; remove it yourself if it is not needed"
		case found.content == "" || hash(found.content) == last.SHA256:
		case force:
			step.BacksUp = true
		default:
			step.Action, step.Reason = Keep, "was edited since it was installed, so it is kept; remove it yourself if it is not needed"
		}
		p.Steps = append(p.Steps, step)
	}
	p.sortSteps()
	return nil
}
