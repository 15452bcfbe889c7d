package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/entry"
	"gsd-install/templates"
)

const (
	// maxListed is the largest number of files that are listed one by one.
	maxListed = 40
	// noValue is shown for a file that sets no effort, and also for one that sets no model.
	noValue = "none"
)

// reportPlan prints a plan as text or JSON. It returns exitDiffers if the plan has a conflict.
func (a *app) reportPlan(plan generator.Plan, options workspace.WriteOptions) error {
	a.warnProblems(plan.Warnings)
	invalid := slices.Clone(plan.Invalid)
	for i := range invalid {
		invalid[i].Message += " (skipped)"
	}
	a.logProblems(invalid, "; --json lists them all")
	a.noteSkipped(plan.Skipped)
	for _, folder := range plan.Folders {
		a.printFolder(folder, options)
		a.printNotes(folder.Host.Title, folder.Notes.List)
	}
	if a.json {
		if err := printJSON(a.printer, a.planAsJSON(plan, options)); err != nil {
			return err
		}
	}
	return exitDiffersIf(plan.Count(entry.Conflict) > 0)
}

// noteSkipped prints one note for each reason why files in a source were skipped.
func (a *app) noteSkipped(skipped []templates.Problem) {
	var groups generator.Notes // grouped by reason, with paths in the place of agents
	for _, file := range skipped {
		groups.Add(file.Path, file.Message)
	}
	for _, group := range groups.List {
		paths := group.Agents
		if len(paths) > maxListed {
			paths = append(slices.Clip(paths[:maxListed]), "...")
		}
		a.note("skipped %s (%s): %s", pluralize(len(group.Agents), "file"), group.Message, strings.Join(paths, ", "))
	}
}

// untouchedFileWarnings returns a warning for each file that the plan leaves as it is for a stated reason, such as a
// conflict.
func untouchedFileWarnings(folder *generator.FolderPlan) []templates.Problem {
	var problems []templates.Problem
	for _, step := range folder.Steps {
		if step.Reason != "" {
			problems = append(problems, templates.Problem{Path: folder.Path(step), Line: step.Line, Message: step.Reason})
		}
	}
	return problems
}

func (a *app) printDiff(diff string) {
	for line := range strings.Lines(diff) {
		lineStyle := plain
		switch line[0] {
		case '+':
			lineStyle = green
		case '-':
			lineStyle = red
		}
		a.printf(lineStyle, "%s", strings.TrimSuffix(line, "\n"))
	}
}

// An actionLabel says how the steps with one action are shown. planned is the word for a dry run, and done for a real
// one.
type actionLabel struct {
	action        entry.Action
	done, planned string
	style         style
}

// actionLabels returns the label of each action, in the order in which they are printed.
func actionLabels() []actionLabel {
	return []actionLabel{
		{entry.Create, "created", "to create", green},
		{entry.Update, "updated", "to update", yellow},
		{entry.Delete, "deleted", "to delete", red},
		{entry.Conflict, "in conflict", "in conflict", red},
		{entry.Keep, "kept", "to keep", yellow},
		{entry.Forget, "already gone", "already gone", plain},
		{entry.Unchanged, "unchanged", "unchanged", plain},
	}
}

// printFolder prints the plan for one host's folder: the diffs if they were asked for, a heading, the files, and the
// totals.
func (a *app) printFolder(folder *generator.FolderPlan, options workspace.WriteOptions) {
	if options.Diff && !a.quiet && !a.json {
		for _, step := range folder.Steps {
			a.printDiff(folder.Diff(step))
		}
	}
	dir := folder.AgentsDir()
	hasAgents := slices.ContainsFunc(folder.Steps, func(step generator.Step) bool { return step.IsAgent })
	if len(folder.Steps) > 0 && !hasAgents {
		dir = folder.Dir
	}
	scope := string(workspace.ScopeOf(folder.Target))
	if folder.ProjectConfig != "" {
		scope += ", with the policy of " + folder.ProjectConfig
	}
	a.printf(bold, "%s: %s (%s)", folder.Host.Title, dir, scope)
	var rows []row
	var totals []string
	for _, kind := range actionLabels() {
		count := folder.Count(kind.action)
		if count == 0 {
			continue
		}
		label := kind.done
		if options.DryRun {
			label = kind.planned
		}
		totals = append(totals, fmt.Sprintf("%d %s", count, label))
		if kind.action != entry.Unchanged && kind.action != entry.Forget {
			rows = append(rows, stepRows(folder, kind, label)...)
		}
	}
	a.printTable("  ", rows)
	a.printf(plain, "  %s", cmp.Or(strings.Join(totals, ", "), "no agents"))
	a.warnProblems(untouchedFileWarnings(folder))
}

// stepRows returns a row for each step that has the action. If there are more than maxListed, agents with the same
// change share a row, unless they have a backup to show.
func stepRows(folder *generator.FolderPlan, kind actionLabel, label string) []row {
	var rows []row
	byChange := map[string]int{}
	many := folder.Count(kind.action) > maxListed
	for _, step := range folder.Steps {
		if step.Action != kind.action {
			continue
		}
		switch {
		case step.BacksUp:
			backup := "backup: " + cmp.Or(step.Backup, "to be made")
			rows = append(rows, row{kind.style, []string{label, displayName(step), effortChange(step), backup}})
		case many && step.IsAgent:
			byChange[effortChange(step)]++
		default:
			rows = append(rows, row{kind.style, []string{label, displayName(step), effortChange(step)}})
		}
	}
	for _, change := range slices.Sorted(maps.Keys(byChange)) {
		rows = append(rows, row{kind.style, []string{label, pluralize(byChange[change], "agent"), change}})
	}
	return rows
}

// effortChange describes what a step does to an agent's effort and model, as in "high -> low". It returns "" if there
// is nothing to show.
func effortChange(step generator.Step) string {
	if !step.IsAgent {
		return ""
	}
	from, to := cmp.Or(step.From, noValue), cmp.Or(step.To, noValue)
	switch {
	case step.FromModel != step.ToModel:
		models := fmt.Sprintf("model %s -> %s", cmp.Or(step.FromModel, noValue), cmp.Or(step.ToModel, noValue))
		if from == to {
			return models
		}
		return from + " -> " + to + ", " + models
	case step.Action == entry.Update && from != to:
		return from + " -> " + to
	case step.Action == entry.Create || step.Action == entry.Update:
		return to
	}
	return ""
}

// displayName returns the name to show for a step. gsd-core's compact copy of an agent is shown by its file name, so
// that a change to the copy does not look like a change to the agent.
func displayName(step generator.Step) string {
	if step.IsCompactCopy {
		return step.File
	}
	return step.Agent
}

// applyAndReport applies a job and prints its plan. A host that fails does not stop the others, so it prints what was
// done before it returns the error.
func (a *app) applyAndReport(ws *workspace.Workspace, job generator.Job, options workspace.WriteOptions) error {
	plan, applyErr := ws.Apply(job, options)
	if applyErr != nil && len(plan.Folders) == 0 {
		return applyErr
	}
	reportErr := a.reportPlan(plan, options)
	if applyErr != nil {
		return applyErr
	}
	return reportErr
}
