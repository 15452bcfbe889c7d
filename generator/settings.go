package generator

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"gsd-install/generator/entry"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// addEffortSettings plans to write the agents' efforts to the host's settings file, if the host reads them from there.
// It takes the efforts from the agents' steps, so it must be called after those are added. It also corrects those steps
// to show the levels in the settings.
func (p *FolderPlan) addEffortSettings() error {
	carrier := p.Host.Carrier
	if carrier.Channel != host.InSettings {
		return nil
	}
	p.claimUnrecordedItems()
	last, isOurs := p.folder.Manifest.Lists[carrier.SettingsFile]
	levels := p.Host.SettingsLevels(last.JSON())
	for i := range p.Steps {
		step := &p.Steps[i]
		if !step.IsAgent || step.Action == entry.Conflict || step.Action == entry.Keep {
			continue
		}
		switch step.Action {
		case entry.Delete, entry.Forget:
			delete(levels, step.name)
		default:
			levels[step.name] = resolver.Effort(step.To)
			step.From = string(p.folder.Levels[step.name])
			step.To = cmp.Or(step.To, string(p.folder.OriginalLevels[step.name]))
			if step.Action == entry.Unchanged && step.From != step.To {
				step.Action = entry.Update
			}
		}
	}
	var items []json.RawMessage
	for _, name := range slices.Sorted(maps.Keys(levels)) {
		items = append(items, p.Host.SettingsItems(name, levels[name])...)
	}
	if !isOurs && len(items) == 0 {
		return nil
	}
	return p.addItems(carrier.SettingsFile, entry.NewItems(carrier.Key, items))
}

// claimUnrecordedItems recognizes our items in a settings list that the manifest does not record, as after the manifest
// was lost. An item is ours if it has exactly the form that we write, and its agent's file is unrecorded too but equals
// what we would install.
func (p *FolderPlan) claimUnrecordedItems() {
	if _, isKnown := p.folder.Manifest.Lists[p.Host.Carrier.SettingsFile]; isKnown {
		return
	}
	var names []string
	for _, step := range p.Steps {
		_, isListed := p.folder.Manifest.Agents[step.path]
		_, isOurs := p.next.Agents[step.path]
		if isOurs && !isListed && step.Action == entry.Unchanged {
			names = append(names, step.name)
		}
	}
	p.folder.ClaimItems(names)
}

// addItems plans to make wanted our only items in the list of the file at path. If wanted has no items, the file is
// restored to its original state.
func (p *FolderPlan) addItems(path string, wanted entry.Items) error {
	part, err := p.folder.PlanItems(path, wanted, &p.next)
	if err != nil {
		return err
	}
	p.addPart(part)
	return nil
}

// addPart adds the step and the warnings for one file of the extension or of the settings.
func (p *FolderPlan) addPart(part inventory.Part) {
	p.Steps = append(p.Steps, fileStep(part.Path, part.Edit))
	for _, warning := range part.Warnings {
		p.warnAbout(part.Path, warning)
	}
}
