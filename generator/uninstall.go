package generator

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// Uninstall returns a job that removes the extension and the installed files that nobody has edited, and restores each
// key that we set in someone else's file. With force, edited files are backed up and removed too.
func Uninstall(disk store.Disk, targets []inventory.Target, force bool) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error {
		return p.planUninstall(entry.Force(force))
	}}
}

func (p *FolderPlan) planUninstall(force entry.Force) error {
	last := p.folder.Manifest
	if p.folder.HasInstall() {
		p.dirsToPrune = append(p.dirsToPrune, host.AgentsFolder)
	}
	p.next.Selection = entry.Selection{}
	for path, ours := range last.Agents {
		if err := p.removeAgentFile(path, ours, force); err != nil {
			return err
		}
	}
	clear(p.next.Agents) // a file that is kept belongs to the user from now on
	if err := p.revertAdoptions(force); err != nil {
		return err
	}
	if items, isOurs := last.Lists[p.Host.Carrier.SettingsFile]; isOurs {
		if err := p.addItems(p.Host.Carrier.SettingsFile, entry.Items{Key: items.Key}); err != nil {
			return err
		}
	}
	return p.removeExtension()
}

// revertAdoptions plans to revert every adoption. If an agent's file is missing, its adoption is kept, so that the
// original lines can be restored when the file comes back. With force it is dropped.
func (p *FolderPlan) revertAdoptions(force entry.Force) error {
	agents, err := p.folder.readAdoptedAgents()
	// An agent is restored from our own manifest, so a problem with gsd-core's does not matter.
	if err != nil && !errors.Is(err, p.folder.GSDCoreErr) {
		return err
	}
	for _, agent := range agents {
		p.revertAdoption(agent)
	}
	for _, missing := range p.adoptionsOfMissingAgents(agents) {
		isSuperseded := slices.ContainsFunc(
			agents,
			func(agent inventory.HostAgent) bool { return agent.Name == missing.Agent },
		)
		hasLinesToRestore := missing.By != entry.ByGSDCore && missing.HasKeysInFile(p.Host)
		edit := entry.Edit{Action: entry.Forget}
		if force == entry.ForceWithBackup || isSuperseded || !hasLinesToRestore {
			p.forgetAdoption(missing)
		} else {
			edit = entry.Leave(entry.Keep, "is not here, so the lock file keeps its author's lines; "+
				"run uninstall again when it is back, or pass --force to forget them")
		}
		if !isSuperseded {
			p.Steps = append(p.Steps, agentStep(missing.Path, missing.Agent, missing.Agent, edit))
		}
	}
	return p.warnAboutUnrestorable()
}

// warnAboutUnrestorable warns about gsd-core agents that will still have an effort after the uninstall, and still
// differ from what gsd-core wrote, because we have no record of their original content.
func (p *FolderPlan) warnAboutUnrestorable() error {
	agents, err := p.folder.ReadForEdit(slices.Sorted(maps.Keys(p.folder.GSDCoreFiles)))
	var names []string
	for _, agent := range agents {
		content := agent.Content
		if agent.Adoption != nil {
			content, _ = agent.Adoption.OriginalContent(p.Host, content) // revertAdoption reports any error
		}
		isOriginal := fmt.Sprintf("%x", sha256.Sum256([]byte(content))) == p.folder.GSDCoreFiles[agent.Relative]
		if agent.Origin == inventory.GSDCore && agent.Original.HasEffort && !isOriginal {
			names = append(names, path.Base(agent.Relative))
		}
	}
	if len(names) > 0 {
		const message = "these agents of gsd-core's are not restorable, because an older gsd-install or " +
			"someone else changed them; install gsd-core again to restore them"
		p.warnAbout(host.AgentsFolder, Note{Message: message, Agents: names}.String())
	}
	if p.folder.GSDCoreErr != nil {
		return nil //nolint:nilerr // a problem with gsd-core's manifest should not block the uninstall
	}
	return err
}

// removeAgentFile plans to remove an installed agent that is no longer wanted.
func (p *FolderPlan) removeAgentFile(path string, ours entry.AgentFile, force entry.Force) error {
	file, err := p.folder.Inspect(path, &bytes.Buffer{})
	if err != nil {
		return err
	}
	edit := ours.Revert(file, force)
	if edit.Action == entry.Delete && p.folder.isItsOwnTemplate(ours, file.State) {
		edit = entry.Leave(entry.Keep, "is what its template "+ours.Template+" links to, and so the only copy; it is kept")
	}
	if edit.Action != entry.Keep {
		delete(p.next.Agents, path)
	}
	step := agentStep(path, ours.Agent, ours.NameOnHost(), edit)
	step.From = string(ours.Effort)
	p.Steps = append(p.Steps, step)
	return nil
}

// isItsOwnTemplate reports whether the agent's template is the installed file itself, for example through a link.
func (f *folder) isItsOwnTemplate(ours entry.AgentFile, found store.FileState) bool {
	location, isKnown := f.locate(ours.Template)
	if !isKnown {
		return false
	}
	template, err := f.disk.Fs.Stat(location)
	return err == nil && os.SameFile(template, found.Info)
}
