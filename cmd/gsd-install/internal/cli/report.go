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
	// maxListed is the most files that are listed one by one.
	maxListed = 40
	// noEffort stands for a file without the key.
	noEffort = "none"
)

// report prints a plan, for people or as JSON, and gives exit code 2 if it has a conflict.
func (a *app) report(plan generator.Plan, flags workspace.WriteOptions) error {
	a.warnOf(plan.Warnings)
	invalid := slices.Clone(plan.Invalid)
	for i := range invalid {
		invalid[i].Message += " (skipped)"
	}
	a.logProblems(invalid, "; --json lists them all")
	a.noteSkipped(plan.Skipped)
	for _, folder := range plan.Folders {
		a.printFolder(folder, flags)
		a.noteGrouped(folder.Host.Title, folder.Notes.List)
	}
	if a.json {
		if err := printJSON(a.printer, a.planAsJSON(plan, flags)); err != nil {
			return err
		}
	}
	return differsIf(plan.Count(entry.Conflict) > 0)
}

func (a *app) noteSkipped(skipped []templates.Problem) {
	var groups generator.Notes
	for _, file := range skipped {
		groups.Add(file.Path, file.Message)
	}
	for _, group := range groups.List {
		paths := group.Agents
		if len(paths) > maxListed {
			paths = append(slices.Clip(paths[:maxListed]), "...")
		}
		a.note("skipped %s (%s): %s", counted(len(group.Agents), "file"), group.Message, strings.Join(paths, ", "))
	}
}

func leftAlone(folder *generator.FolderPlan) []templates.Problem {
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
		colour := plain
		switch line[0] {
		case '+':
			colour = green
		case '-':
			colour = red
		}
		a.say(colour, "%s", strings.TrimSuffix(line, "\n"))
	}
}

// An outcome is how one action is shown.
type outcome struct {
	action        entry.Action
	done, planned string
	tint          tint
}

func outcomes() []outcome {
	return []outcome{
		{entry.Create, "created", "to create", green},
		{entry.Update, "updated", "to update", yellow},
		{entry.Delete, "deleted", "to delete", red},
		{entry.Conflict, "in conflict", "in conflict", red},
		{entry.Keep, "kept", "to keep", yellow},
		{entry.Forget, "already gone", "already gone", plain},
		{entry.Unchanged, "unchanged", "unchanged", plain},
	}
}

func (a *app) printFolder(folder *generator.FolderPlan, options workspace.WriteOptions) {
	for _, step := range folder.Steps {
		if options.Diff && !a.quiet && !a.json {
			a.printDiff(folder.Diff(step))
		}
	}
	dir := folder.AgentsDir()
	if len(folder.Steps) > 0 &&
		!slices.ContainsFunc(folder.Steps, func(step generator.Step) bool { return step.IsAgent }) {
		dir = folder.Dir
	}
	a.say(bold, "%s: %s (%s)", folder.Host.Title, dir, workspace.ScopeOf(folder.Target))
	var rows []row
	var totals []string
	for _, o := range outcomes() {
		count, label := folder.Count(o.action), o.done
		if options.DryRun {
			label = o.planned
		}
		if count == 0 {
			continue
		}
		totals = append(totals, fmt.Sprintf("%d %s", count, label))
		if o.action != entry.Unchanged && o.action != entry.Forget {
			rows = append(rows, stepRows(folder, o, label)...)
		}
	}
	a.table("  ", rows)
	a.say(plain, "  %s", cmp.Or(strings.Join(totals, ", "), "no agents"))
	a.warnOf(leftAlone(folder))
}

// stepRows gives a row for each file, or for each change of effort when there are many.
func stepRows(folder *generator.FolderPlan, o outcome, label string) []row {
	var rows []row
	byChange := map[string]int{}
	many := folder.Count(o.action) > maxListed
	for _, step := range folder.Steps {
		switch {
		case step.Action != o.action:
		case step.BacksUp:
			backup := "backup: " + cmp.Or(step.Backup, "to be made")
			rows = append(rows, row{o.tint, []string{label, shownName(step), effortChange(step), backup}})
		case many && step.IsAgent:
			byChange[effortChange(step)]++
		default:
			rows = append(rows, row{o.tint, []string{label, shownName(step), effortChange(step)}})
		}
	}
	for _, change := range slices.Sorted(maps.Keys(byChange)) {
		rows = append(rows, row{o.tint, []string{label, counted(byChange[change], "agent"), change}})
	}
	return rows
}

func effortChange(step generator.Step) string {
	from, to := cmp.Or(step.From, noEffort), cmp.Or(step.To, noEffort)
	switch {
	case !step.IsAgent:
	case step.FromModel != step.ToModel:
		models := fmt.Sprintf("model %s -> %s", cmp.Or(step.FromModel, noEffort), cmp.Or(step.ToModel, noEffort))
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

// shownName names gsd-core's compact twin by its file, so that a change to the twin is not taken for the agent's.
func shownName(step generator.Step) string {
	if step.IsCompactCopy {
		return step.File
	}
	return step.Agent
}

// carryOut applies a job in which a host that fails keeps no other from going ahead, and reports both.
func (a *app) carryOut(ws *workspace.Workspace, job generator.Job, options workspace.WriteOptions) error {
	plan, err := ws.Apply(job, options)
	if err != nil && len(plan.Folders) == 0 {
		return err
	}
	return cmp.Or(err, a.report(plan, options))
}
