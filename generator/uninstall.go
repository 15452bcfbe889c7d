package generator

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// Uninstall removes what we installed and nobody edited, and gives back each key that we set in someone else's file.
// With force, an edited file goes too, into a backup.
func Uninstall(disk store.Disk, targets []inventory.Target, force bool) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error {
		return p.planUninstall(entry.Force(force))
	}}
}

func (p *FolderPlan) planUninstall(force entry.Force) error {
	last := p.folder.Manifest
	if p.folder.HasInstall() {
		p.vacated = append(p.vacated, host.AgentsFolder)
	}
	p.next.Selection = entry.Selection{}
	for path, ours := range last.Agents {
		if err := p.removeAgentFile(path, ours, force); err != nil {
			return err
		}
	}
	clear(p.next.Agents) // a file that stays is the user's from now on
	if err := p.releaseAll(force); err != nil {
		return err
	}
	if items, isOurs := last.Lists[p.Host.Carrier.SettingsFile]; isOurs {
		if err := p.addItems(p.Host.Carrier.SettingsFile, entry.Items{Key: items.Key}); err != nil {
			return err
		}
	}
	return p.removeExtension()
}

// releaseAll keeps the author's line of an agent that is away, unless it is forced not to.
func (p *FolderPlan) releaseAll(force entry.Force) error {
	agents, err := p.folder.adopted()
	for _, agent := range agents {
		p.release(agent)
	}
	for _, away := range p.awayAdoptions(agents) {
		isSuperseded := slices.ContainsFunc(agents, func(agent inventory.HostAgent) bool { return agent.Name == away.Agent })
		edit := entry.Edit{Action: entry.Forget}
		if force == entry.BackUpTheirs || isSuperseded || away.By == entry.ByGSDCore || !away.HasKeysInFile(p.Host) {
			p.forgetAdoption(away)
		} else {
			edit = entry.Leave(entry.Keep, "is not here, so the lock file keeps its author's lines; "+
				"run uninstall again when it is back, or pass --force to forget them")
		}
		if !isSuperseded {
			p.Steps = append(p.Steps, agentStep(away.Path, away.Agent, away.Agent, edit))
		}
	}
	return cmp.Or(err, p.warnOfUnrestorable())
}

// warnOfUnrestorable names gsd-core's agents that have an effort and are not as gsd-core wrote them, with no record of
// ours that says what stood there.
func (p *FolderPlan) warnOfUnrestorable() error {
	agents, err := p.folder.ReadForEdit(slices.Sorted(maps.Keys(p.folder.GSDCoreFiles)))
	var names []string
	for _, agent := range agents {
		content := agent.Content
		if agent.Adoption != nil {
			content, _ = agent.Adoption.OriginalContent(p.Host, content) // release reports a failure
		}
		isOriginal := fmt.Sprintf("%x", sha256.Sum256([]byte(content))) == p.folder.GSDCoreFiles[agent.Relative]
		if agent.Origin == inventory.GSDCore && agent.Original.HasEffort && !isOriginal {
			names = append(names, path.Base(agent.Relative))
		}
	}
	if len(names) > 0 {
		p.warnOf(host.AgentsFolder, "these agents of gsd-core's are not restorable, because an older gsd-install or "+
			"someone else changed them; install gsd-core again to restore them: "+strings.Join(names, ", "))
	}
	if p.folder.GSDCoreErr != nil {
		return nil //nolint:nilerr // that manifest is none of ours, and must not keep us from leaving
	}
	return err
}

// removeAgentFile plans for a file of ours that is no longer wanted.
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

func (f *folder) isItsOwnTemplate(ours entry.AgentFile, found store.FileState) bool {
	location, isKnown := f.locate(ours.Template)
	if !isKnown {
		return false
	}
	template, err := f.disk.Fs.Stat(location)
	return err == nil && os.SameFile(template, found.Info)
}
