package cli

import (
	"cmp"
	"slices"
	"strings"

	"gsd-install/generator"
	"gsd-install/generator/workspace"
	"gsd-install/internal/hostdef"
)

func (a *app) printExplanations(explanations []explanation, targets []generator.Target) error {
	if a.json {
		return printJSON(a.printer, struct {
			Scope    workspace.Scope `json:"scope"`
			Agents   []explanation   `json:"agents"`
			Warnings []string        `json:"warnings"`
		}{workspace.ScopeOf(targets[0]), explanations, a.allWarnings()})
	}
	if len(explanations) > 0 && explanations[0].Layers != nil {
		for _, e := range explanations {
			a.printCascade(e)
		}
	} else {
		a.printEffortTable(explanations, targets)
	}
	a.printFolderNotes(explanations, targets)
	if slices.ContainsFunc(explanations, explanation.isStale) {
		a.say(yellow,
			"Stale files do not have the effort that the config gives. Run effort-sync, or install after a change of model.")
	}
	return nil
}

// printFolderNotes names the folders, with what does not carry over to each. A cascade has named its files already, so
// below one only a folder with notes is named.
func (a *app) printFolderNotes(explanations []explanation, targets []generator.Target) {
	isFirst := true
	for i, target := range targets {
		var notes generator.Notes
		isOfInterest := false
		for _, e := range explanations {
			notes.Add(e.Agent, e.Hosts[i].Notes...)
			isOfInterest = isOfInterest || e.Layers == nil || len(e.Hosts[i].Notes) > 0
		}
		if !isOfInterest {
			continue
		}
		if isFirst {
			a.say(plain, "")
			isFirst = false
		}
		a.say(plain, "%s: %s (%s)", target.Host.Title, target.AgentsDir(), workspace.ScopeOf(target))
		for _, note := range notes.List {
			a.say(plain, "  %s", note)
		}
	}
}

func (a *app) printEffortTable(explanations []explanation, targets []generator.Target) {
	heading := []string{"AGENT", "TIER", "EFFORT"}
	for _, target := range targets {
		heading = append(heading, strings.ToUpper(string(target.Host.ID)))
	}
	rows := []row{{bold, append(heading, "DECIDED BY")}}
	for _, e := range explanations {
		r := row{cells: []string{e.Agent, cmp.Or(string(e.Tier), "-"), string(e.Effort)}}
		for _, l := range e.Hosts {
			r.cells = append(r.cells, l.cell())
		}
		r.cells = append(r.cells, e.Source)
		if e.isStale() {
			r.tint = yellow
		}
		rows = append(rows, r)
	}
	a.table("", rows)
	a.say(plain, "Each host shows wanted / installed.")
}

func (a *app) printCascade(e explanation) {
	a.printWhatRuns(e)
	if e.Tier == "" {
		a.say(plain, "It has no tier.")
	} else {
		a.say(plain, "Its tier is %s, from %s.", e.Tier, e.TierSource)
	}
	rows := []row{
		{},
		{bold, []string{"", "LAYER", "EFFORT", "FROM"}},
		{plain, []string{"", "--effort", "-", "only on a query or a run"}},
	}
	for _, layer := range e.Layers {
		r := row{cells: []string{"", layer.Layer, cmp.Or(string(layer.Effort), "-"), string(layer.Source)}}
		if layer.Decides {
			r.tint = green
			r.cells[0] = "->"
		}
		rows = append(rows, r)
	}
	a.table("", rows)
	rows = []row{{}, {bold, []string{"HOST", "WANTED / INSTALLED", "MODEL", "FILE"}}}
	for _, l := range e.Hosts {
		file := cmp.Or(string(l.Path), string(l.Origin), "not installed")
		rows = append(rows, row{plain, []string{string(l.Host), l.cell(), cmp.Or(string(l.Model), "-"), file}})
	}
	a.table("", rows)
}

func (a *app) printWhatRuns(e explanation) {
	isAnywhere := false
	for _, l := range e.Hosts {
		effort := cmp.Or(string(l.Effort), map[hostdef.Follows]string{
			hostdef.ModelsDefault: "the model's default", hostdef.Nothing: "no effort",
		}[l.follows], "the session's level")
		if l.isOfModel && l.State != workspace.InStep {
			a.say(
				yellow,
				"%s runs at %s on %s, but not on the model %s (%s: %s)",
				e.Agent,
				effort,
				l.Host,
				cmp.Or(l.WantedModel, "of its author"),
				spaced(l.State),
				l.Source,
			)
			isAnywhere = true
			continue
		}
		switch l.State {
		case workspace.NotInstalled:
			continue
		case workspace.Unreadable:
			a.say(red, "%s does not run on %s: %s", e.Agent, l.Host, l.Source)
		case workspace.InStep, workspace.LeftAlone:
			a.say(bold, "%s runs at %s on %s", e.Agent, effort, l.Host)
		case workspace.Stale, workspace.NeedsLive:
			a.say(yellow, "%s runs at %s on %s, not %s (%s)", e.Agent, effort, l.Host, l.Wanted, spaced(l.State))
		case workspace.NotApplied:
			a.say(yellow, "%s runs at %s on %s, not %s (not applied; see below)", e.Agent, effort, l.Host, l.Wanted)
		default:
			a.say(yellow, "%s runs at %s on %s (%s: %s)", e.Agent, effort, l.Host, spaced(l.State), l.Source)
		}
		isAnywhere = true
	}
	if !isAnywhere {
		a.say(bold, "%s is not installed, and would run at %s", e.Agent, e.Effort)
	}
}
