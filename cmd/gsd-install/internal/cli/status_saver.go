package cli

import (
	"fmt"
	"strings"
	"time"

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
	if saver.Ceiling.Value == resolver.Minimal {
		sentence += " (or to low, on a model without minimal)"
	}
	if len(saver.Keep.Value) > 0 {
		sentence += ", except " + strings.Join(saver.Keep.Value, ", ")
	}
	return sentence + "."
}

// A saverStatus is what status says of the saver.
type saverStatus struct {
	resolver.Saver
	readings []agents.QuotaReading
	gaps     []agents.SaverGap
}

func (a *app) saverStatusOf(ws *workspace.Workspace) saverStatus {
	return saverStatus{ws.Config.Saver(), agents.QuotaReadings(ws, a.now()), agents.SaverGaps(ws)}
}

// printSaver says whether the saver is on, how much of the quota is used, and what the saver cannot reach.
func (a *app) printSaver(saver saverStatus) {
	a.printf(plain, "%s", describeSaver(saver.Saver))
	for _, reading := range saver.readings {
		a.printf(plain, "  %s last logged that %.0f%% of your quota is used, until %s.",
			reading.Host.Title, reading.PercentUsed, agents.DescribeReset(reading.Window, a.now()))
	}
	for _, gap := range saver.gaps {
		affected := gap.Host.Title
		if len(gap.Agents) > 0 {
			affected = describeAgents(gap.Agents) + " on " + affected
		}
		a.printf(yellow, "  It cannot reach %s, because %s.", affected, gap.Reason)
	}
}

type saverJSON struct {
	IsOn      bool               `json:"on"`
	From      *float64           `json:"from"`
	Ceiling   resolver.Effort    `json:"ceiling"`
	Keep      []string           `json:"keep"`
	Unreached []saverGapJSON     `json:"unreached"`
	Readings  []quotaReadingJSON `json:"readings"`
}

type quotaReadingJSON struct {
	Host        resolver.Runtime `json:"host"`
	PercentUsed float64          `json:"percent_used"`
	ResetsAt    time.Time        `json:"resets_at"`
}

type saverGapJSON struct {
	Host   resolver.Runtime `json:"host"`
	Agents []string         `json:"agents"`
	Reason string           `json:"reason"`
}

func saverAsJSON(saver saverStatus) saverJSON {
	report := saverJSON{
		IsOn: saver.IsOn(), Ceiling: saver.Ceiling.Value, Keep: append([]string{}, saver.Keep.Value...),
		Unreached: []saverGapJSON{}, Readings: []quotaReadingJSON{},
	}
	if saver.IsOn() {
		report.From = &saver.From.Value
	}
	for _, reading := range saver.readings {
		listed := quotaReadingJSON{reading.Host.ID, reading.PercentUsed, reading.ResetsAt.UTC()}
		report.Readings = append(report.Readings, listed)
	}
	for _, gap := range saver.gaps {
		report.Unreached = append(report.Unreached, saverGapJSON{gap.Host.ID, append([]string{}, gap.Agents...), gap.Reason})
	}
	return report
}
