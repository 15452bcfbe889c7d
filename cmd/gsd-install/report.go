package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gsd-install/generator"
	"gsd-install/resolver"
	"gsd-install/templates"
)

const (
	// maxListed is the most files that are listed one by one.
	maxListed = 40
	// noEffort stands for a file without the key.
	noEffort = "none"
)

// planFlags say how a job is carried out and shown.
type planFlags struct{ dryRun, diff bool }

func (f *planFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would happen, and write nothing")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "also print a unified diff of each change")
}

func (f planFlags) carryOut(job generator.Job) (generator.Plan, error) {
	if f.dryRun {
		return job.Plan()
	}
	return job.Apply()
}

// report prints a plan, for people or as JSON, and gives exit code 2 if it has a conflict.
func (a *app) report(plan generator.Plan, flags planFlags) error {
	a.warnGrouped(plan.Warnings)
	for _, invalid := range plan.Invalid {
		a.tell("%v (skipped)", invalid)
	}
	a.noteSkipped(plan.Skipped)
	for _, folder := range plan.Folders {
		if flags.diff {
			a.printDiffs(folder)
		}
		a.printFolder(folder, flags.dryRun)
		a.warnGrouped(leftAlone(folder))
		a.noteGrouped(folder.Host.Title, folder.Notes.List)
	}
	if a.json {
		if err := printJSON(a.printer, a.planAsJSON(plan, flags)); err != nil {
			return err
		}
	}
	return differsIf(plan.Count(generator.Conflict) > 0)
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

func (a *app) printDiffs(folder *generator.FolderPlan) {
	if a.quiet || a.json {
		return
	}
	for _, step := range folder.Steps {
		for line := range strings.Lines(folder.Diff(step)) {
			a.say(map[byte]tint{'+': green, '-': red}[line[0]], "%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

// An outcome is how one action is shown.
type outcome struct {
	action        generator.Action
	done, planned string
	tint          tint
}

func outcomes() []outcome {
	return []outcome{
		{generator.Create, "created", "to create", green},
		{generator.Update, "updated", "to update", yellow},
		{generator.Delete, "deleted", "to delete", red},
		{generator.Conflict, "in conflict", "in conflict", red},
		{generator.Keep, "kept", "to keep", yellow},
		{generator.Forget, "already gone", "already gone", plain},
		{generator.Unchanged, "unchanged", "unchanged", plain},
	}
}

func (a *app) printFolder(folder *generator.FolderPlan, dryRun bool) {
	a.say(bold, "%s: %s (%s)", folder.Host.Title, folder.AgentsDir(), scopeOf(folder.Target))
	var rows []row
	var totals []string
	for _, o := range outcomes() {
		count, label := folder.Count(o.action), o.done
		if dryRun {
			label = o.planned
		}
		if count == 0 {
			continue
		}
		totals = append(totals, fmt.Sprintf("%d %s", count, label))
		if o.action != generator.Unchanged && o.action != generator.Forget {
			rows = append(rows, stepRows(folder, o, label)...)
		}
	}
	a.table("  ", rows)
	a.say(plain, "  %s", cmp.Or(strings.Join(totals, ", "), "no agents"))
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
			rows = append(rows, row{o.tint, []string{label, step.Agent, effortChange(step), "backup: " + cmp.Or(step.Backup, "to be made")}})
		case many:
			byChange[effortChange(step)]++
		default:
			rows = append(rows, row{o.tint, []string{label, step.Agent, effortChange(step)}})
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
	case step.Action == generator.Update && from != to:
		return from + " -> " + to
	case step.Action == generator.Create || step.Action == generator.Update:
		return to
	}
	return ""
}

type planJSON struct {
	DryRun   bool          `json:"dry_run"`
	InStep   bool          `json:"in_step"`
	Hosts    []folderJSON  `json:"hosts"`
	Skipped  []problemJSON `json:"skipped"`
	Warnings []string      `json:"warnings"`
}

type folderJSON struct {
	Host      resolver.Runtime `json:"host"`
	Scope     scope            `json:"scope"`
	AgentsDir string           `json:"agents_dir"`
	Files     []stepJSON       `json:"files"`
	Notes     []noteJSON       `json:"notes"`
}

type stepJSON struct {
	Agent  string           `json:"agent"`
	Path   string           `json:"path"`
	Action generator.Action `json:"action"`
	From   nullable         `json:"from"`
	To     nullable         `json:"to"`
	Reason string           `json:"reason,omitempty"`
	Backup string           `json:"backup,omitempty"`
	Diff   string           `json:"diff,omitempty"`
}

type noteJSON struct {
	Message string   `json:"message"`
	Agents  []string `json:"agents"`
}

type problemJSON struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"reason"`
}

func (a *app) planAsJSON(plan generator.Plan, flags planFlags) planJSON {
	result := planJSON{DryRun: flags.dryRun, InStep: plan.Count(generator.Conflict) == 0, Skipped: []problemJSON{}, Warnings: a.warnings}
	if flags.dryRun {
		result.InStep = !drifts(plan)
	}
	for _, problem := range slices.Concat(plan.Invalid, plan.Skipped) {
		result.Skipped = append(result.Skipped, problemJSON(problem))
	}
	for _, folder := range plan.Folders {
		f := folderJSON{folder.Host.ID, scopeOf(folder.Target), folder.AgentsDir(), []stepJSON{}, []noteJSON{}}
		for _, step := range folder.Steps {
			s := stepJSON{step.Agent, folder.Path(step), step.Action, nullable(step.From), nullable(step.To), step.Reason, step.Backup, ""}
			if flags.diff {
				s.Diff = folder.Diff(step)
			}
			f.Files = append(f.Files, s)
		}
		for _, note := range folder.Notes.List {
			f.Notes = append(f.Notes, noteJSON(note))
		}
		result.Hosts = append(result.Hosts, f)
	}
	return result
}

// drifts says that some agent file is not as it is wanted.
func drifts(plan generator.Plan) bool {
	return plan.Count(generator.Create, generator.Update, generator.Delete, generator.Conflict) > 0
}
