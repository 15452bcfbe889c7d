package generator

import (
	"bytes"
	"os"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
)

// Uninstall removes what we installed and nobody edited, and gives back each key that we set in someone else's file.
// With force, an edited file goes too, into a backup.
func Uninstall(disk Disk, targets []Target, force bool) Job {
	return Job{disk: store.Disk(disk), targets: targets, planFolder: func(_ int, p *FolderPlan) error {
		return p.planUninstall(force)
	}}
}

func (p *FolderPlan) planUninstall(force bool) error {
	if p.folder.hasInstall() {
		p.vacated = append(p.vacated, hosts.AgentsFolder)
	}
	p.next.Selection = store.Selection{}
	for path, last := range p.folder.entries() {
		var err error
		switch {
		case last.Kind == store.WholeFile:
			err = p.addUnwantedFile(path, last, force)
			delete(p.next.Files, path) // a file that stays is the user's from now on
		case isAdoption(last):
			err = p.addRelease(path, last)
		case last.Kind == store.OneKey && last.Program == "":
			err = p.addList(list{path: path, key: last.Key.Name})
		}
		if err != nil {
			return err
		}
	}
	return p.addExtension("")
}

// addUnwantedFile is the "no longer wanted" half of the table of files on disk.
func (p *FolderPlan) addUnwantedFile(path string, last store.Entry, force bool) error {
	var content bytes.Buffer
	found, err := p.folder.disk.Look(p.folder.kept.Path(path), &content)
	if err != nil {
		return err
	}
	step := agentStep(path, last.Agent, nameOnHost(last))
	step.From = string(last.Effort)
	switch {
	case found.Info == nil:
		step.Action = Forget
	case found.Obstacle != "":
		step.leave(Keep, string(found.Obstacle)+", so it is kept; remove it yourself if it is not needed")
	case p.folder.isItsOwnTemplate(last, found):
		step.leave(Keep, "is what its template "+last.Template+" links to, and so the only copy; it is kept")
	case content.Len() == 0 || store.Hash(content.Bytes()) == last.SHA256:
		step.remove(found)
	case force:
		step.remove(found)
		step.backUp(content.String())
	default:
		step.leave(Keep, "was edited since it was installed, so it is kept; remove it yourself if it is not needed")
	}
	if step.Action != Keep {
		delete(p.next.Files, path)
	}
	p.Steps = append(p.Steps, step)
	return nil
}

func (f *folder) isItsOwnTemplate(entry store.Entry, found store.Found) bool {
	location, isKnown := f.locate(entry.Template)
	if !isKnown {
		return false
	}
	template, err := f.disk.Fs.Stat(location)
	return err == nil && os.SameFile(template, found.Info)
}
