package generator

import (
	"bytes"
	"path"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
)

// LiveOn installs the extension that asks the program at this absolute path.
func LiveOn(disk store.Disk, targets []inventory.Target, program string) Job {
	if program == "" {
		return LiveOff(disk, targets)
	}
	return Job{disk: disk, targets: targets, creates: true, planFolder: func(_ int, p *FolderPlan) error {
		return p.addExtension(program)
	}}
}

// LiveOff removes the extension. A file of it that was edited goes into a backup.
func LiveOff(disk store.Disk, targets []inventory.Target) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error { return p.removeExtension() }}
}

// addExtension leaves the host out if another hook may rewrite the same spawns, unless ours is there already.
func (p *FolderPlan) addExtension(program string) error {
	if file, rivals := p.folder.ConflictingHooks(); len(rivals) > 0 {
		clash := "another hook may rewrite the same spawns, and only the last to finish counts: " + strings.Join(rivals, "; ")
		if !p.forced && p.folder.Manifest.Program() == "" {
			p.Steps = append(p.Steps, stepAt(file, entry.Leave(entry.Conflict, clash+"; if it rewrites none, pass --force")))
			return nil
		}
		p.warnOf(file, clash)
	}
	return p.addParts(program)
}

// renewExtension is for a folder that may have one. A project's never has: its manifest could name any program.
func (p *FolderPlan) renewExtension() error {
	if p.Project != "" {
		return nil
	}
	return p.addParts(p.folder.Manifest.Program())
}

func (p *FolderPlan) addParts(program string) error {
	parts, err := p.folder.PlanExtension(program, &p.next)
	for _, part := range parts {
		p.addPart(part)
	}
	return err
}

// removeExtension also takes back the parts that a lost manifest knew of.
func (p *FolderPlan) removeExtension() error {
	live := p.Host.Live
	if live == nil || p.Project != "" && p.folder.Manifest.Program() == "" {
		return nil
	}
	extension := live.Extension("")
	for relative := range extension.Files {
		if err := p.removeExtensionFile(relative); err != nil {
			return err
		}
	}
	for _, list := range extension.Lists {
		_, isListed := p.folder.Manifest.Lists[list.File]
		if isListed || p.folder.HasOurHook(list) {
			if err := p.addItems(list.File, entry.Items{Key: list.Key}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *FolderPlan) removeExtensionFile(relative string) error {
	last, isListed := p.folder.Manifest.Extension[relative]
	file, err := p.folder.Inspect(relative, &bytes.Buffer{})
	if !isListed && (err != nil || !file.State.Readable) {
		return nil //nolint:nilerr // nothing says that we ever wrote there
	} else if err != nil {
		return err
	}
	edit := last.Revert(file)
	if edit.Action != entry.Conflict {
		delete(p.next.Extension, relative)
	}
	// The folders that bear the extension's name are ours, whether or not the manifest knows them.
	for dir := path.Dir(relative); strings.Contains(dir, host.ExtensionName); dir = path.Dir(dir) {
		p.vacated = append(p.vacated, dir)
	}
	p.Steps = append(p.Steps, stepAt(relative, edit))
	return nil
}
