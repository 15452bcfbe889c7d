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

// LiveOn returns a job that installs the spawn-time extension. program is the absolute path of the executable that the
// extension calls. If it is empty, LiveOn is the same as LiveOff.
func LiveOn(disk store.Disk, targets []inventory.Target, program string) Job {
	if program == "" {
		return LiveOff(disk, targets)
	}
	return Job{disk: disk, targets: targets, createsFolders: true, planFolder: func(_ int, p *FolderPlan) error {
		return p.addExtension(program)
	}}
}

// LiveOff returns a job that removes the extension. Any of its files that someone has edited is backed up first.
func LiveOff(disk store.Disk, targets []inventory.Target) Job {
	return Job{disk: disk, targets: targets, planFolder: func(_ int, p *FolderPlan) error { return p.removeExtension() }}
}

// addExtension plans to install the extension. If another hook may rewrite the same spawns, it plans a conflict
// instead, unless the job is forced or the extension is already installed.
func (p *FolderPlan) addExtension(program string) error {
	if file, otherHooks := p.folder.ConflictingHooks(); len(otherHooks) > 0 {
		conflict := "another hook may rewrite the same spawns, and only the last to finish counts: " + strings.Join(
			otherHooks,
			"; ",
		)
		if !p.ignoresHookConflicts && p.folder.Manifest.Program() == "" {
			p.Steps = append(
				p.Steps,
				fileStep(file, entry.Leave(entry.Conflict, conflict+"; if it rewrites none, pass --force")),
			)
			return nil
		}
		p.warnAbout(file, conflict)
	}
	return p.addExtensionParts(program, inventory.RenewAll)
}

// renewExtension plans to repair the extension, if it is installed. It does nothing in a project, whose
// manifest may have come with a clone and could name any program.
func (p *FolderPlan) renewExtension() error {
	if p.Project != "" {
		return nil
	}
	return p.addExtensionParts(p.folder.Manifest.Program(), inventory.RenewBroken)
}

func (p *FolderPlan) addExtensionParts(program string, renewal inventory.Renewal) error {
	parts, err := p.folder.PlanExtension(program, renewal, &p.next)
	for _, part := range parts {
		p.addPart(part)
	}
	return err
}

// removeExtension plans to remove the extension, including parts that the manifest does not record because it was lost.
func (p *FolderPlan) removeExtension() error {
	live := p.Host.Live
	if live == nil {
		return nil
	}
	if p.Project != "" && p.folder.Manifest.Program() == "" {
		return nil // in a project, only an extension that the manifest records is removed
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
		return nil //nolint:nilerr // there is no sign that we ever wrote this file
	}
	if err != nil {
		return err
	}
	edit := last.Revert(file)
	if edit.Action != entry.Conflict {
		delete(p.next.Extension, relative)
	}
	// Folders that are named after the extension are ours, even if the manifest does not record them.
	for dir := path.Dir(relative); strings.Contains(dir, host.ExtensionName); dir = path.Dir(dir) {
		p.dirsToPrune = append(p.dirsToPrune, dir)
	}
	p.Steps = append(p.Steps, fileStep(relative, edit))
	return nil
}
