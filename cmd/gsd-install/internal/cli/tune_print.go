package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gsd-install/cmd/gsd-install/internal/tune"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver"
)

// describeTuningPlan says how many trials there are and what limits their cost. done is the number that the record
// already has, and pending is the number still to run.
func describeTuningPlan(tuning tune.Tuning, done, pending int) string {
	plan := fmt.Sprintf(
		"%s of %s on %s: %s at %s, %s each",
		pluralize(done+pending, "trial"),
		tuning.Agent,
		tuning.Host.Title,
		pluralize(len(tuning.Tasks), "task"),
		pluralize(len(tuning.Levels), "level"),
		pluralize(tuning.Repeat, "time"),
	)
	if done > 0 {
		plan += fmt.Sprintf("; the record has %d", done)
	}
	if tuning.MaxCost > 0 {
		plan += ". None starts once " + formatDollars(tuning.MaxCost) + " is spent"
	}
	return plan + "."
}

// describeTuneLevel returns the name of a level. It includes the model only if the tuning tries more than one.
func describeTuneLevel(tuning tune.Tuning, level tune.Level) string {
	label := string(level.Effort)
	if level.Effort == resolver.Inherit {
		label = "session"
	}
	if slices.ContainsFunc(tuning.Levels, func(other tune.Level) bool { return other.Model != level.Model }) {
		label += " on " + cmp.Or(string(level.Model), "the session's model")
	}
	return label
}

func (a *app) printTuningPlan(tuning tune.Tuning, done, pending int) error {
	if a.json {
		return a.printTuningJSON(tuning, tune.Result{}, done+pending)
	}
	var levels []string
	for _, level := range tuning.Levels {
		levels = append(levels, describeTuneLevel(tuning, level))
	}
	a.printf(plain, "%s", describeTuningPlan(tuning, done, pending))
	today := describeTuneLevel(tuning, tuning.Today)
	a.printf(plain, "The levels are %s. Today it runs at %s.", strings.Join(levels, ", "), today)
	return nil
}

// printTrialProgress updates the progress line after a trial. It warns of an invalid trial at once, since the user may
// want to stop.
func (a *app) printTrialProgress(soFar tune.Result, total int) {
	if cause := soFar.Trials[len(soFar.Trials)-1].Invalid; cause != "" {
		a.progress("")
		a.warn("a trial is invalid: " + cause)
	}
	a.progress(fmt.Sprintf("trials: %d of %d, %s so far", len(soFar.Trials), total, formatDollars(soFar.Total().Cost)))
}

// printTuning prints the results at each level, and the recommendation.
func (a *app) printTuning(ws *workspace.Workspace, tuning tune.Tuning, result tune.Result) error {
	if result.Stopped != "" {
		a.warn("stopped short: " + result.Stopped)
	}
	if a.json {
		return a.printTuningJSON(tuning, result, len(tuning.Tasks)*len(tuning.Levels)*tuning.Repeat)
	}
	best, isFound := result.Recommend(tuning.Tasks, tuning.Levels, tuning.Today)
	rows := []row{{bold, []string{"LEVEL", "PASSED", "COST/TRIAL", "TIME"}}}
	for _, level := range tuning.Levels {
		rows = append(rows, tallyRow(tuning, level, result.At(level), isFound && level == best))
	}
	a.printTable("", rows)
	a.printf(plain, "Spent: %s", formatDollars(result.Total().Cost))
	if hasThinEvidence(tuning, result) {
		a.printf(
			yellow,
			"The evidence is thin, with under %d valid trials at a level. Add tasks, or raise --repeat.",
			tune.ThinEvidence,
		)
	}
	fix := []string{"set", tuning.Agent, string(best.Effort)}
	switch {
	case !isFound && result.At(tuning.Today).Passed == 0:
		a.printf(yellow, "Nothing is recommended, because today's level passed nothing.")
	case !isFound:
		a.printf(yellow, "Nothing is recommended, because today's level lacks a valid trial of some task.")
	case best == tuning.Today:
		a.printf(plain, "Keep today's level.")
	case best.Model != tuning.Today.Model:
		a.printf(plain, "To use it: %s", ws.Advice(append(fix, "--model", string(best.Model))...))
	default:
		a.printf(plain, "To use it: %s", ws.Advice(fix...))
	}
	return nil
}

// tallyRow returns the table row for one level. The cost and the time are averages over its trials.
func tallyRow(tuning tune.Tuning, level tune.Level, tally tune.Tally, isBest bool) row {
	cost, duration := "-", "-"
	if trials := float64(tally.Trials); trials > 0 {
		cost = formatDollars(tally.Cost / trials)
		duration = fmt.Sprintf("%.0fs", tally.Seconds/trials)
	}
	passed := fmt.Sprintf("%d/%d", tally.Passed, tally.Valid())
	line := row{cells: []string{describeTuneLevel(tuning, level), passed, cost, duration}}
	var remarks []string
	if level == tuning.Today {
		remarks = append(remarks, "today")
	}
	if isBest {
		line.style = green
		remarks = append(remarks, "cheapest that keeps today's quality")
	}
	if tally.Invalid > 0 {
		remarks = append(remarks, fmt.Sprintf("%d invalid", tally.Invalid))
	}
	line.cells = append(line.cells, strings.Join(remarks, "; "))
	return line
}

// hasThinEvidence reports whether any level has too few valid trials for the result to be trusted.
func hasThinEvidence(tuning tune.Tuning, result tune.Result) bool {
	return slices.ContainsFunc(tuning.Levels, func(level tune.Level) bool {
		return result.At(level).Valid() < tune.ThinEvidence
	})
}

type levelJSON struct {
	Effort resolver.Effort `json:"effort"`
	Model  nullable        `json:"model"`
}

type tallyJSON struct {
	levelJSON
	Trials  int     `json:"trials"`
	Passed  int     `json:"passed"`
	Invalid int     `json:"invalid"`
	Cost    float64 `json:"cost"`
	Seconds float64 `json:"seconds"`
}

type tuningJSON struct {
	Agent       string           `json:"agent"`
	Host        resolver.Runtime `json:"host"`
	Today       resolver.Effort  `json:"today"`
	TodaysModel nullable         `json:"today_model"`
	Recommended *levelJSON       `json:"recommended"`
	Spent       float64          `json:"spent"`
	Planned     int              `json:"planned"`
	IsThin      bool             `json:"thin"`
	Stopped     nullable         `json:"stopped"`
	Levels      []tallyJSON      `json:"levels"`
	Warnings    []string         `json:"warnings"`
}

func (a *app) printTuningJSON(tuning tune.Tuning, result tune.Result, planned int) error {
	report := tuningJSON{
		Agent:       tuning.Agent,
		Host:        tuning.Host.ID,
		Today:       tuning.Today.Effort,
		TodaysModel: nullable(tuning.Today.Model),
		Spent:       result.Total().Cost,
		Planned:     planned,
		IsThin:      hasThinEvidence(tuning, result),
		Stopped:     nullable(result.Stopped),
		Warnings:    a.allWarnings(),
	}
	if best, isFound := result.Recommend(tuning.Tasks, tuning.Levels, tuning.Today); isFound {
		report.Recommended = &levelJSON{best.Effort, nullable(best.Model)}
	}
	for _, level := range tuning.Levels {
		t := result.At(level)
		report.Levels = append(report.Levels,
			tallyJSON{levelJSON{level.Effort, nullable(level.Model)}, t.Trials, t.Passed, t.Invalid, t.Cost, t.Seconds})
	}
	return printJSON(a.printer, report)
}
