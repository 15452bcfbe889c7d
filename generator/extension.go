package generator

import "bytes"

// LiveOn installs the extension that asks the program at this absolute path.
func LiveOn(disk Disk, targets []Target, program string) Job {
	if program == "" {
		return LiveOff(disk, targets)
	}
	return Job{disk: disk, targets: targets, creates: true, planFolder: func(_ int, p *FolderPlan) error {
		return p.addExtension(program)
	}}
}

// LiveOff removes the extension. A file of it that was edited goes into a backup.
func LiveOff(disk Disk, targets []Target) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error { return p.removeExtension() }}
}

func (p *FolderPlan) addExtension(program string) error {
	parts, err := p.folder.PlanExtension(program, &p.next)
	for _, part := range parts {
		p.Steps = append(p.Steps, stepAt(part.Path, part.Edit))
	}
	return err
}

func (p *FolderPlan) removeExtension() error {
	for path, last := range p.folder.Manifest.Extension {
		file, err := p.folder.Look(path, &bytes.Buffer{})
		if err != nil {
			return err
		}
		edit := last.TakeBack(file)
		if edit.Action != Conflict {
			delete(p.next.Extension, path)
		}
		p.Steps = append(p.Steps, stepAt(path, edit))
	}
	for path, last := range p.folder.Manifest.Lists {
		if last.Program == "" {
			continue
		}
		if err := p.removeItems(path, last); err != nil {
			return err
		}
	}
	return nil
}
