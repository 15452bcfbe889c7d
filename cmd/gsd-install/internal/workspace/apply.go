package workspace

import (
	"gsd-install/generator"
	"gsd-install/generator/inventory"
	"gsd-install/resolver"
)

// WriteOptions say how a command that writes files is carried out.
type WriteOptions struct {
	// DryRun plans the changes, and makes none.
	DryRun bool
	// Diff keeps what is needed to print a diff of each change.
	Diff bool
}

// Apply plans a job and, unless it is a dry run, carries the plan out.
func (w *Workspace) Apply(job generator.Job, options WriteOptions) (generator.Plan, error) {
	job = job.WithInheritedModels(w.inheritedModels)
	if options.DryRun {
		return job.WithoutFileCopies().Plan()
	}
	defer clear(w.snapshots)
	if !options.Diff {
		job = job.WithoutFileCopies()
	}
	return job.Apply()
}

// inheritedModels returns, by path, the model of each agent that inherits it from another agent of the same name. It
// returns nil for a host that does not merge such agents.
func (w *Workspace) inheritedModels(target inventory.Target) map[string]resolver.Model {
	if !target.Host.Layout.Merges {
		return nil
	}
	return w.Snapshot(target.Host).InheritedModels()
}
