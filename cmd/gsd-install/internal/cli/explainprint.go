package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/generator"
	"gsd-install/generator/decide"
	"gsd-install/generator/inventory"
	"gsd-install/hosts/host"
)

func (a *app) printExplanations(ws *workspace.Workspace, explanations []explanation, targets []inventory.Target) error {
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
		a.say(yellow, "A file is out of date. For the command that mends it: %s", ws.Advice("status"))
	}
	return nil
}

// printFolderNotes names the folders, with what does not carry over to each. A cascade has named its files already, so
// below one only a folder with notes is named.
func (a *app) printFolderNotes(explanations []explanation, targets []inventory.Target) {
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

func (a *app) printEffortTable(explanations []explanation, targets []inventory.Target) {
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
		r.cells = append(r.cells, cmp.Or(e.why, e.Source))
		if e.isStale() {
			r.tint = yellow
		}
		rows = append(rows, r)
	}
	a.table("", rows)
	a.say(plain, "Each host shows wanted / installed. A tier is a class of agents by weight.")
}

func (a *app) printCascade(e explanation) {
	a.printWhatRuns(e)
	if e.Tier != "" {
		a.say(plain, "Its tier, or class by weight, is %s, from %s.", e.Tier, e.TierSource)
	}
	a.say(plain, "The first rule that has a level decides, within any ceiling:")
	rows := []row{
		{},
		{bold, []string{"", "RULE", "EFFORT", "FROM"}},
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
		if l.State != decide.NotInstalled {
			colour, words := l.whatRuns()
			a.say(colour, "%s %s", e.Agent, words)
			isAnywhere = true
		}
	}
	if !isAnywhere {
		a.say(bold, "%s is not installed, and would run at %s", e.Agent, e.Effort)
	}
}

// whatRuns gives a sentence that lacks only the agent's name.
func (l hostResultJSON) whatRuns() (tint, string) {
	unforetold := map[host.Follows]string{host.ModelsDefault: "the model's default", host.Nothing: "no effort"}
	runs := fmt.Sprintf("runs at %s on %s", cmp.Or(string(l.Effort), unforetold[l.follows], "the session's level"), l.Host)
	state := stateInWords(l.State)
	switch {
	case l.State == decide.InStep:
		return bold, runs
	case l.isOfModel:
		return yellow, fmt.Sprintf(
			"%s, but not on the model %s (%s: %s)",
			runs,
			cmp.Or(l.WantedModel, "of its author"),
			state,
			l.Source,
		)
	case l.State == decide.LeftAlone:
		return bold, runs
	case l.State == decide.Unreadable:
		return red, fmt.Sprintf("does not run on %s: %s", l.Host, l.Source)
	case l.State == decide.Hidden || l.State == decide.Overridden:
		return yellow, fmt.Sprintf("%s (%s: %s)", runs, state, l.Source)
	}
	return yellow, fmt.Sprintf("%s, not %s (%s)", runs, l.Wanted, state)
}
