package generator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts"
	"gsd-install/hosts/jsonedit"
	"gsd-install/resolver"
)

// A list is one in a JSON file of the host's own, and the items that we want in it.
type list struct {
	path  string
	key   string
	items []json.RawMessage
	// program marks the items as the extension's.
	program string
	// backsUp saves the file before our first edit of it.
	backsUp bool
}

func keyPath(dotted string) []string { return strings.Split(dotted, ".") }

// itemsOf gives the items that an entry has put into a list.
func itemsOf(entry store.Entry) []json.RawMessage {
	if entry.Key == nil {
		return nil
	}
	items := make([]json.RawMessage, len(entry.Key.Items))
	for i, item := range entry.Key.Items {
		items[i] = json.RawMessage(item)
	}
	return items
}

// addList puts our items, and no old ones of ours, into the list. With none, it gives the file back as it was.
func (p *FolderPlan) addList(l list) error {
	last, isOurs := p.folder.entries()[l.path]
	if !isOurs && len(l.items) == 0 {
		return nil
	}
	path := p.folder.kept.Path(l.path)
	found, before, err := p.folder.disk.LookText(path)
	if err != nil {
		return err
	}
	if found.Info != nil && !found.Readable {
		return fmt.Errorf("%s: %s, and cannot be read; move it out of the way", path, found.Obstacle)
	}
	edit, err := l.edit(last, found.Info != nil, before)
	if err != nil {
		return fmt.Errorf("%s: %w; mend it, since only a file that parses is edited", path, err)
	}
	step := stepAt(l.path)
	switch {
	case found.Info == nil && len(l.items) == 0:
		step.Action = Forget
	case edit.content == before:
	case found.Obstacle != "":
		step.leave(Conflict, string(found.Obstacle)+", which is never replaced; put the file itself there")
	case edit.removesFile:
		step.remove(found)
	default:
		step.write(found, edit.content)
		if l.backsUp && !isOurs && found.Info != nil {
			step.backUp(before)
		}
	}
	p.Steps = append(p.Steps, step)
	switch {
	case step.Action == Conflict:
	case len(l.items) == 0:
		delete(p.next.Files, l.path)
	default:
		key := &store.Key{Name: l.key, Earlier: edit.earlier}
		for _, item := range l.items {
			key.Items = append(key.Items, string(item))
		}
		p.next.Files[l.path] = store.Entry{Kind: store.OneKey, Key: key, Program: l.program}
	}
	return nil
}

// A listEdit is a file with our items exchanged.
type listEdit struct {
	content     string
	removesFile bool
	earlier     store.Earlier
}

func (l list) edit(last store.Entry, exists bool, before string) (listEdit, error) {
	document, err := jsonedit.Parse(before)
	if err != nil {
		return listEdit{}, err
	}
	var edit listEdit
	if last.Key != nil && exists {
		edit.earlier = last.Key.Earlier
	} else {
		now := document.Before(keyPath(l.key))
		edit.earlier = store.Earlier{Depth: now.Depth, Empty: now.Empty, NoFile: !exists}
		if exists && strings.Trim(before, "\ufeff \t\r\n") == "" {
			edit.earlier.BlankFile = &before
		}
	}
	if err := document.Exchange(keyPath(l.key), itemsOf(last), l.items); err != nil {
		return listEdit{}, err
	}
	earlier := edit.earlier
	isEmpty := len(l.items) == 0 &&
		document.Restore(keyPath(l.key), jsonedit.Earlier{Depth: earlier.Depth, Empty: earlier.Empty})
	switch {
	case isEmpty && earlier.NoFile:
		edit.removesFile = true
	case isEmpty && earlier.BlankFile != nil:
		edit.content = *earlier.BlankFile
	default:
		edit.content = document.String()
	}
	return edit, nil
}

// listLanded says that the file has the next entry's items, and none that only the last one had.
func listLanded(last, next store.Entry, content string) bool {
	document, err := jsonedit.Parse(content)
	return err == nil &&
		document.Exchange(keyPath(next.Key.Name), append(itemsOf(last), itemsOf(next)...), itemsOf(next)) == nil &&
		document.String() == content
}

// effortSettings are the list of a host whose effort travels in its settings.
type effortSettings struct {
	// levels has each agent's level under the whole list, and theirs under the items that are not ours.
	levels, theirs map[string]resolver.Effort
}

// readEffortSettings takes a file that cannot be read for an empty one, as a host does.
func readEffortSettings(disk store.Disk, target Target, ours store.Entry) effortSettings {
	carrier := target.Host.Carrier
	if carrier.Channel != hosts.InSettings {
		return effortSettings{}
	}
	content, _ := disk.ReadFile(filepath.Join(target.Dir, carrier.SettingsFile))
	document, err := jsonedit.Parse(content)
	if err != nil {
		return effortSettings{}
	}
	key := keyPath(carrier.Key)
	settings := effortSettings{levels: target.Host.SettingsLevels(document.Items(key))}
	if document.Exchange(key, itemsOf(ours), nil) == nil {
		settings.theirs = target.Host.SettingsLevels(document.Items(key))
	}
	return settings
}

// addEffortSettings comes after the agents' steps, and carries their efforts into the host's settings.
func (p *FolderPlan) addEffortSettings() error {
	carrier := p.Host.Carrier
	if carrier.Channel != hosts.InSettings {
		return nil
	}
	last := p.folder.entries()[carrier.SettingsFile]
	now := readEffortSettings(p.folder.disk, p.Target, last)
	ours := p.Host.SettingsLevels(itemsOf(last))
	for i := range p.Steps {
		step := &p.Steps[i]
		switch {
		case !step.IsAgent || step.Action == Conflict || step.Action == Keep:
		case step.Action == Delete || step.Action == Forget:
			delete(ours, step.name)
		default:
			ours[step.name] = resolver.Effort(step.To)
			step.From = string(now.levels[step.name])
			step.To = cmp.Or(step.To, string(now.theirs[step.name]))
			if step.Action == Unchanged && step.From != step.To {
				step.Action = Update
			}
		}
	}
	wanted := list{path: carrier.SettingsFile, key: carrier.Key, backsUp: true}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		wanted.items = append(wanted.items, p.Host.SettingsItems(name, ours[name])...)
	}
	return p.addList(wanted)
}
