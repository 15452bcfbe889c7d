package generator

import (
	"maps"
	"slices"

	"gsd-install/generator/internal/store"
	"gsd-install/hosts/live"
)

// LiveOn installs the extension that asks the program at this absolute path.
func LiveOn(disk Disk, targets []Target, program string) Job {
	return Job{disk: store.Disk(disk), targets: targets, creates: true, planFolder: func(_ int, p *FolderPlan) error {
		return p.addExtension(program)
	}}
}

// LiveOff removes the extension. A file of it that was edited goes into a backup.
func LiveOff(disk Disk, targets []Target) Job {
	job := LiveOn(disk, targets, "")
	job.creates = false
	return job
}

// addExtension plans for the extension that asks program, or for none if that is "".
func (p *FolderPlan) addExtension(program string) error {
	point, ok := live.PointOf(p.Host)
	if !ok || program == "" && p.folder.liveProgram() == "" {
		return nil
	}
	extension := point.Extension(program)
	for _, path := range slices.Sorted(maps.Keys(extension.Files)) {
		if err := p.addExtensionFile(path, extension.Files[path], program); err != nil {
			return err
		}
	}
	for _, l := range extension.Lists {
		wanted := list{path: l.File, key: l.Key, program: program}
		if program != "" {
			wanted.items = l.Items
		}
		if err := p.addList(wanted); err != nil {
			return err
		}
	}
	return nil
}

func (p *FolderPlan) addExtensionFile(path, wanted, program string) error {
	last, isOurs := p.folder.entries()[path]
	if program == "" && !isOurs {
		return nil
	}
	found, content, err := p.folder.disk.LookText(p.folder.kept.Path(path))
	if err != nil {
		return err
	}
	step := stepAt(path)
	switch {
	case program == "" && found.Info == nil:
		step.Action = Forget
	case program != "" && withLF(content) == wanted:
	case found.Obstacle != "":
		step.leave(Conflict, string(found.Obstacle)+", which is never replaced or removed; move it away")
	case program == "":
		step.remove(found)
	default:
		step.write(found, wanted)
	}
	if step.change != nil && content != "" && store.Hash([]byte(content)) != last.SHA256 {
		step.backUp(content)
	}
	p.Steps = append(p.Steps, step)
	switch {
	case step.Action == Conflict:
	case program == "":
		delete(p.next.Files, path)
	default:
		p.next.Files[path] = store.Entry{Kind: store.Extension, SHA256: store.Hash([]byte(wanted)), Program: program}
	}
	return nil
}

// An Extension is the state of a target's spawn-time extension.
type Extension struct {
	// Program is the one that it asks, or "" if live is off.
	Program string
	// Intact says that every part of it is as `live on` would write it.
	Intact bool
}

// Extension looks at the target's extension.
func (t Target) Extension(disk Disk) (Extension, error) {
	index, err := store.ReadIndex(store.Disk(disk), t.Dir, owner{t.Host})
	if err != nil || len(index.Paths(`"program":`)) == 0 {
		return Extension{}, err
	}
	f, err := openFolder(store.Disk(disk), t)
	if err != nil {
		return Extension{}, err
	}
	state := Extension{Program: f.liveProgram()}
	p := newFolderPlan(f)
	state.Intact = p.addExtension(state.Program) == nil && p.Count(Unchanged) == len(p.Steps)
	return state, nil
}
