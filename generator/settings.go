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

// addEffortSettings comes after the agents' steps, and carries their efforts into the host's settings.
func (p *FolderPlan) addEffortSettings() error {
	carrier := p.Host.Carrier
	if carrier.Channel != host.InSettings {
		return nil
	}
	p.takeBackItems()
	last, isOurs := p.folder.Manifest.Lists[carrier.SettingsFile]
	ours := p.Host.SettingsLevels(last.JSON())
	for i := range p.Steps {
		step := &p.Steps[i]
		switch {
		case !step.IsAgent || step.Action == entry.Conflict || step.Action == entry.Keep:
		case step.Action == entry.Delete || step.Action == entry.Forget:
			delete(ours, step.name)
		default:
			ours[step.name] = resolver.Effort(step.To)
			step.From = string(p.folder.Levels[step.name])
			step.To = cmp.Or(step.To, string(p.folder.OriginalLevels[step.name]))
			if step.Action == entry.Unchanged && step.From != step.To {
				step.Action = entry.Update
			}
		}
	}
	var items []json.RawMessage
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		items = append(items, p.Host.SettingsItems(name, ours[name])...)
	}
	if !isOurs && len(items) == 0 {
		return nil
	}
	return p.addItems(carrier.SettingsFile, entry.NewItems(carrier.Key, items))
}

// takeBackItems finds ours in a list that the manifest does not know: those of the very form that we write, for
// agents whose files are ours already.
func (p *FolderPlan) takeBackItems() {
	if _, isKnown := p.folder.Manifest.Lists[p.Host.Carrier.SettingsFile]; isKnown {
		return
	}
	var names []string
	for _, step := range p.Steps {
		_, isListed := p.folder.Manifest.Agents[step.path]
		if _, isOurs := p.next.Agents[step.path]; isOurs && !isListed && step.Action == entry.Unchanged {
			names = append(names, step.name)
		}
	}
	p.folder.ClaimItems(names)
}

// addItems makes these our only items in a file's list. With none, it gives the file back as it was.
func (p *FolderPlan) addItems(path string, wanted entry.Items) error {
	part, err := p.folder.PlanItems(path, wanted, &p.next)
	if err == nil {
		p.addPart(part)
	}
	return err
}

func (p *FolderPlan) addPart(part inventory.Part) {
	p.Steps = append(p.Steps, stepAt(part.Path, part.Edit))
	for _, warning := range part.Warnings {
		p.warnOf(part.Path, warning)
	}
}
