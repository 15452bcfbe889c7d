// Package generator plans and applies every change to a host's folder.
//
// It compares three states: the entries that are wanted, the manifest of what was last written, and the disk. Install,
// Sync, SyncSome, LiveOn, LiveOff and Uninstall each return a Job. Job.Plan returns the differences as a Plan, with one
// Step for each file, and Job.Apply also carries the plan out.
package generator

import (
	"gsd-install/generator/entry"
	"gsd-install/resolver"
	"gsd-install/templates"
)

// A Plan is everything that a command would do. Making one writes nothing.
type Plan struct {
	Folders  []*FolderPlan
	Warnings []templates.Problem
	Skipped  []templates.Problem // files in the sources that are not used as agents
	Invalid  []templates.Problem // invalid templates that were skipped
	// Agents lists the agents that the plan covers. An agent appears once for each selection of sources in an install,
	// and once for each folder in a sync.
	Agents []resolver.Agent
	// SourceChanges lists the sources that the plan drops or updates.
	SourceChanges []SourceChange
}

// Count returns the number of steps that have any of the actions.
func (p Plan) Count(actions ...entry.Action) int {
	count := 0
	for _, folder := range p.Folders {
		for _, action := range actions {
			count += folder.Count(action)
		}
	}
	return count
}

// HasDrift reports whether any file differs from what is wanted.
func (p Plan) HasDrift() bool {
	return p.Count(entry.Create, entry.Update, entry.Delete, entry.Conflict) > 0
}

func (p *Plan) warn(messages ...string) {
	for _, message := range messages {
		p.warnAbout("", message)
	}
}

func (p *Plan) warnAbout(path, message string) {
	p.Warnings = append(p.Warnings, templates.Problem{Path: path, Message: message})
}

// Replaces reports whether the plan changes any file, and returns the size of those that it replaces or removes.
func (p Plan) Replaces() (bytes int64, changes bool) {
	const recordBytes = 256 // about what the history needs to describe one change
	for _, folder := range p.Folders {
		if folder.ManifestChanges() {
			manifest, _ := folder.folder.Stored.Manifest()
			bytes += int64(len(manifest))
			changes = true
		}
		for _, step := range folder.Steps {
			if step.change == nil || step.Action == entry.Conflict {
				continue
			}
			changes = true
			bytes += recordBytes
			if info := step.change.Current.Info; info != nil {
				bytes += info.Size()
			}
		}
	}
	return bytes, changes
}
