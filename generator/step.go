package generator

import (
	"path/filepath"
	"strings"

	"gsd-install/generator/entry"
	"gsd-install/generator/store"
	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// A Step is the plan for one file.
type Step struct {
	// Agent is the agent's name. If IsAgent is false, it is the file's path relative to the host's folder.
	Agent   string
	IsAgent bool
	// IsCompactCopy reports whether the file is gsd-core's shorter copy of another agent file.
	IsCompactCopy bool
	File          string // relative to the agents folder
	Action        entry.Action
	// From and To are the effort before and after the step, or "" for none.
	From, To string
	// FromModel and ToModel are the model before and after the step. They are set only if an edit of the keys in an
	// existing file changes the model.
	FromModel, ToModel resolver.Model
	// ByDefault reports whether To comes from a built-in rule, and not from a config or a template.
	ByDefault bool
	// Reason explains why the file is left alone, and what the user can do about it.
	Reason string
	// Line is the line of the file that Reason is about, or 0.
	Line int
	// BacksUp reports whether the file is backed up before it is changed.
	BacksUp bool
	// Backup is the path of the backup. It is set by Job.Apply.
	Backup string

	path string // slash-separated, relative to the host's folder
	name string // the name that the host knows the agent by
	// change is the write or removal. For a Conflict it is what --force would do. It is nil if the file stays the same.
	change *store.Change
	// oldContent is the content that change replaces, or nil if it was not saved.
	oldContent *string
}

// fileStep returns the step for an edit of a file that is not an agent.
func fileStep(relative string, edit entry.Edit) Step {
	file, isInAgents := strings.CutPrefix(relative, host.AgentsFolder+"/")
	if !isInAgents {
		file = "../" + relative
	}
	return Step{
		Agent:   relative,
		File:    filepath.FromSlash(file),
		Action:  edit.Action,
		Reason:  edit.Reason,
		Line:    edit.Line,
		BacksUp: edit.Change != nil && edit.Change.NeedsBackup,
		path:    relative,
		change:  edit.Change,
	}
}

// agentStep returns the step for an edit of an agent's file.
func agentStep(relative, agent, nameOnHost string, edit entry.Edit) Step {
	step := fileStep(relative, edit)
	step.Agent = agent
	step.IsAgent = true
	step.name = nameOnHost
	return step
}
