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

// printExplanations prints the output of explain: every rule for an agent that the user named, or else a table with one
// row for each agent.
func (a *app) printExplanations(ws *workspace.Workspace, explanations []explanation, targets []inventory.Target) error {
	if a.json {
		return printJSON(a.printer, struct {
			Scope    workspace.Scope `json:"scope"`
			Agents   []explanation   `json:"agents"`
			Warnings []string        `json:"warnings"`
		}{workspace.ScopeOf(targets[0]), explanations, a.allWarnings()})
	}
	hasLayers := len(explanations) > 0 && explanations[0].Layers != nil
	if hasLayers {
		for _, e := range explanations {
			a.printCascade(e)
		}
	} else {
		a.printEffortTable(explanations, targets)
	}
	a.printFolderNotes(explanations, targets)
	if slices.ContainsFunc(explanations, explanation.isStale) {
		a.printf(yellow, "A file is out of date. For the command that fixes it: %s", ws.Advice("status"))
	}
	return nil
}

// printFolderNotes prints each host's folder, with notes on what does not carry over to that host. After printCascade,
// which has already shown the paths, it prints only the folders that have notes.
func (a *app) printFolderNotes(explanations []explanation, targets []inventory.Target) {
	isFirst := true
	for i, target := range targets {
		var notes generator.Notes
		isShown := false
		for _, e := range explanations {
			notes.Add(e.Agent, e.Hosts[i].Notes...)
			if e.Layers == nil || len(e.Hosts[i].Notes) > 0 {
				isShown = true
			}
		}
		if !isShown {
			continue
		}
		if isFirst {
			a.printf(plain, "")
			isFirst = false
		}
		a.printf(plain, "%s: %s (%s)", target.Host.Title, target.AgentsDir(), workspace.ScopeOf(target))
		for _, note := range notes.List {
			a.printf(plain, "  %s", note)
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
		for _, result := range e.Hosts {
			r.cells = append(r.cells, result.cell())
		}
		r.cells = append(r.cells, cmp.Or(e.why, e.Source))
		if e.isStale() {
			r.style = yellow
		}
		rows = append(rows, r)
	}
	a.printTable("", rows)
	a.printf(plain, "Each host shows wanted / installed. A tier groups agents by how hard their work is.")
}

// printCascade prints one agent in full: what it runs at, each rule that could give it a level, and its file on each
// host.
func (a *app) printCascade(e explanation) {
	a.printWhatRuns(e)
	if e.Tier != "" {
		a.printf(plain, "Its tier (how hard its work is) is %s, from %s.", e.Tier, e.TierSource)
	}
	a.printf(plain, "The first rule that has a level decides, within any ceiling:")
	rows := []row{
		{},
		{bold, []string{"", "RULE", "EFFORT", "FROM"}},
		{plain, []string{"", "--effort", "-", "only on a query or a run"}},
	}
	for _, layer := range e.Layers {
		r := row{cells: []string{"", layer.Layer, cmp.Or(string(layer.Effort), "-"), string(layer.Source)}}
		if layer.Decides {
			r.style = green
			r.cells[0] = "->"
		}
		rows = append(rows, r)
	}
	a.printTable("", rows)
	rows = []row{{}, {bold, []string{"HOST", "WANTED / INSTALLED", "MODEL", "FILE"}}}
	for _, result := range e.Hosts {
		file := cmp.Or(string(result.Path), string(result.Origin), "not installed")
		rows = append(rows, row{plain, []string{string(result.Host), result.cell(), cmp.Or(string(result.Model), "-"), file}})
	}
	a.printTable("", rows)
}

// printWhatRuns prints a sentence for each host that has the agent, or one to say that none has it.
func (a *app) printWhatRuns(e explanation) {
	isInstalled := false
	for _, result := range e.Hosts {
		if result.State != decide.NotInstalled {
			lineStyle, sentence := result.describeWhatRuns()
			a.printf(lineStyle, "%s %s", e.Agent, sentence)
			isInstalled = true
		}
	}
	if !isInstalled {
		a.printf(bold, "%s is not installed, and would run at %s", e.Agent, e.Effort)
	}
}

// describeWhatRuns returns a sentence about what the agent runs at on this host, and the style to print it in. The
// caller puts the agent's name in front.
func (r hostResultJSON) describeWhatRuns() (style, string) {
	withoutLevel := map[host.Follows]string{
		host.ModelsDefault: "the model's default", host.Nothing: "no effort", host.Unknown: "an unknown level",
	}
	level := cmp.Or(string(r.Effort), withoutLevel[r.follows], "the session's level")
	runs := fmt.Sprintf("runs at %s on %s", level, r.Host)
	state := describeState(r.State)
	switch {
	case r.State == decide.InStep:
		return bold, runs
	case r.State == decide.Unknown:
		return yellow, runs
	case r.isAboutModel:
		model := cmp.Or(r.WantedModel, "of its author")
		return yellow, fmt.Sprintf("%s, but not on the model %s (%s: %s)", runs, model, state, r.Source)
	case r.State == decide.LeftAlone && r.isFromHost:
		return bold, fmt.Sprintf("%s, because of %s", runs, r.Source)
	case r.State == decide.LeftAlone:
		return bold, runs
	case r.State == decide.Unreadable:
		return red, fmt.Sprintf("does not run on %s: %s", r.Host, r.Source)
	case r.State == decide.Hidden || r.State == decide.Overridden:
		return yellow, fmt.Sprintf("%s (%s: %s)", runs, state, r.Source)
	}
	return yellow, fmt.Sprintf("%s, not %s (%s)", runs, r.Wanted, state)
}
