package generator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gsd-install/generator/internal/entry"
	"gsd-install/hosts"
	"gsd-install/resolver"
)

// addEffortSettings comes after the agents' steps, and carries their efforts into the host's settings.
func (p *FolderPlan) addEffortSettings() error {
	carrier := p.Host.Carrier
	if carrier.Channel != hosts.InSettings {
		return nil
	}
	last, isOurs := p.folder.Manifest.Lists[carrier.SettingsFile]
	ours := p.Host.SettingsLevels(last.JSON())
	for i := range p.Steps {
		step := &p.Steps[i]
		switch {
		case !step.IsAgent || step.Action == Conflict || step.Action == Keep:
		case step.Action == Delete || step.Action == Forget:
			delete(ours, step.name)
		default:
			ours[step.name] = resolver.Effort(step.To)
			step.From = string(p.folder.Levels[step.name])
			step.To = cmp.Or(step.To, string(p.folder.TheirLevels[step.name]))
			if step.Action == Unchanged && step.From != step.To {
				step.Action = Update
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
	part, err := p.folder.PlanItems(carrier.SettingsFile, entry.NewItems(carrier.Key, items), &p.next)
	p.Steps = append(p.Steps, stepAt(part.Path, part.Edit))
	return err
}

// removeItems gives a file of the host's own back.
func (p *FolderPlan) removeItems(path string, last entry.Items) error {
	file, err := p.folder.Look(path, &bytes.Buffer{})
	if err != nil {
		return err
	}
	edit, err := last.TakeBack(file)
	if err != nil {
		return fmt.Errorf("%s: %w", p.folder.Path(path), err)
	}
	if edit.Action != Conflict {
		delete(p.next.Lists, path)
	}
	p.Steps = append(p.Steps, stepAt(path, edit))
	return nil
}
