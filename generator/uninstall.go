package generator

import (
	"bytes"
	"os"

	"gsd-install/generator/internal/entry"
	"gsd-install/generator/internal/inventory"
	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
)

// Uninstall removes what we installed and nobody edited, and gives back each key that we set in someone else's file.
// With force, an edited file goes too, into a backup.
func Uninstall(disk Disk, targets []Target, force bool) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error {
		return p.planUninstall(entry.Force(force))
	}}
}

func (p *FolderPlan) planUninstall(force entry.Force) error {
	last := p.folder.Manifest
	if p.folder.HasInstall() {
		p.vacated = append(p.vacated, hosts.AgentsFolder)
	}
	p.next.Selection = entry.Selection{}
	for path, ours := range last.Agents {
		if err := p.removeAgentFile(path, ours, force); err != nil {
			return err
		}
	}
	clear(p.next.Agents) // a file that stays is the user's from now on
	if err := p.releaseAll(); err != nil {
		return err
	}
	if items, isOurs := last.Lists[p.Host.Carrier.SettingsFile]; isOurs {
		if err := p.removeItems(p.Host.Carrier.SettingsFile, items); err != nil {
			return err
		}
	}
	return p.removeExtension()
}

func (p *FolderPlan) releaseAll() error {
	agents, err := p.folder.adopted()
	isSeen := map[*entry.Adoption]bool{}
	for _, agent := range agents {
		isSeen[inventory.RecordOf(agent).Adoption] = true
		p.release(agent)
	}
	for i := range p.folder.Manifest.Adoptions {
		if away := &p.folder.Manifest.Adoptions[i]; !isSeen[away] {
			p.forgetAdoption(away)
			p.Steps = append(p.Steps, agentStep(away.Path, away.Agent, away.Agent, entry.Edit{Action: Forget}))
		}
	}
	return err
}

// removeAgentFile plans for a file of ours that is no longer wanted.
func (p *FolderPlan) removeAgentFile(path string, ours entry.AgentFile, force entry.Force) error {
	file, err := p.folder.Look(path, &bytes.Buffer{})
	if err != nil {
		return err
	}
	edit := ours.TakeBack(file, force)
	if edit.Action == Delete && p.folder.isItsOwnTemplate(ours, file.Found) {
		edit = entry.Leave(Keep, "is what its template "+ours.Template+" links to, and so the only copy; it is kept")
	}
	if edit.Action != Keep {
		delete(p.next.Agents, path)
	}
	step := agentStep(path, ours.Agent, ours.NameOnHost(), edit)
	step.From = string(ours.Effort)
	p.Steps = append(p.Steps, step)
	return nil
}

func (f *folder) isItsOwnTemplate(ours entry.AgentFile, found store.Found) bool {
	location, isKnown := f.locate(ours.Template)
	if !isKnown {
		return false
	}
	template, err := f.disk.Fs.Stat(location)
	return err == nil && os.SameFile(template, found.Info)
}
