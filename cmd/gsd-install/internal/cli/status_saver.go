package cli

import (
	"fmt"
	"strings"

	"gsd-install/cmd/gsd-install/internal/agents"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver"
)

// describeSaver returns a sentence that says what the saver does.
func describeSaver(saver resolver.Saver) string {
	if !saver.IsOn() {
		return "The quota saver is off."
	}
	sentence := fmt.Sprintf("The quota saver is on: from %v%% of your plan's quota, it lowers subagents to %s",
		saver.From.Value, saver.Ceiling.Value)
	if len(saver.Keep.Value) > 0 {
		sentence += ", except " + strings.Join(saver.Keep.Value, ", ")
	}
	return sentence + "."
}

// printSaver says whether the saver is on, and what it cannot reach.
func (a *app) printSaver(ws *workspace.Workspace) {
	a.printf(plain, "%s", describeSaver(ws.Config.Saver()))
	for _, gap := range agents.SaverGaps(ws) {
		affected := gap.Host.Title
		if len(gap.Agents) > 0 {
			affected = describeAgents(gap.Agents) + " on " + affected
		}
		a.printf(yellow, "  It cannot reach %s, because %s.", affected, gap.Reason)
	}
}

type saverJSON struct {
	IsOn      bool            `json:"on"`
	From      *float64        `json:"from"`
	Ceiling   resolver.Effort `json:"ceiling"`
	Keep      []string        `json:"keep"`
	Unreached []saverGapJSON  `json:"unreached"`
}

type saverGapJSON struct {
	Host   resolver.Runtime `json:"host"`
	Agents []string         `json:"agents"`
	Reason string           `json:"reason"`
}

func saverAsJSON(ws *workspace.Workspace) saverJSON {
	saver := ws.Config.Saver()
	report := saverJSON{
		IsOn: saver.IsOn(), Ceiling: saver.Ceiling.Value, Keep: append([]string{}, saver.Keep.Value...),
		Unreached: []saverGapJSON{},
	}
	if saver.IsOn() {
		report.From = &saver.From.Value
	}
	for _, gap := range agents.SaverGaps(ws) {
		report.Unreached = append(report.Unreached, saverGapJSON{gap.Host.ID, append([]string{}, gap.Agents...), gap.Reason})
	}
	return report
}
