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
		plan, err := job.WithoutFileCopies().Plan()
		w.announcePlan(plan)
		return plan, err
	}
	defer clear(w.snapshots)
	if !options.Diff {
		job = job.WithoutFileCopies()
	}
	plan, err := job.BeforeWriting(w.announcePlan).Apply()
	if err != nil && w.guard.recorder != nil {
		w.guard.recorder.MarkUnfinished()
	}
	return plan, err
}

func (w *Workspace) announcePlan(plan generator.Plan) {
	if replaced, changes := plan.Replaces(); changes {
		w.AnnounceChange(replaced)
	}
}

// inheritedModels returns, by path, the model of each agent that inherits it from another agent of the same name. It
// returns nil for a host that does not merge such agents.
func (w *Workspace) inheritedModels(target inventory.Target) map[string]resolver.Model {
	if !target.Host.Layout.Merges {
		return nil
	}
	return w.Snapshot(target.Host).InheritedModels()
}
