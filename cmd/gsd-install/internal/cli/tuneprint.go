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

func describePlan(tuning tune.Tuning, done, pending int) string {
	plan := fmt.Sprintf(
		"%s of %s on %s: %s at %s, %s each",
		counted(done+pending, "trial"),
		tuning.Agent,
		tuning.Host.Title,
		counted(len(tuning.Tasks), "task"),
		counted(len(tuning.Levels), "level"),
		counted(tuning.Repeat, "time"),
	)
	if done > 0 {
		plan += fmt.Sprintf("; the record has %d", done)
	}
	if tuning.MaxCost > 0 {
		plan += ". None starts once " + dollars(tuning.MaxCost) + " is spent"
	}
	return plan + "."
}

func describeLevel(tuning tune.Tuning, level tune.Level) string {
	words := string(level.Effort)
	if level.Effort == resolver.Inherit {
		words = "session"
	}
	if slices.ContainsFunc(tuning.Levels, func(other tune.Level) bool { return other.Model != level.Model }) {
		words += " on " + cmp.Or(string(level.Model), "the session's model")
	}
	return words
}

func (a *app) printTuningPlan(tuning tune.Tuning, done, pending int) error {
	if a.json {
		return a.printTuningJSON(tuning, tune.Result{}, done+pending)
	}
	var levels []string
	for _, level := range tuning.Levels {
		levels = append(levels, describeLevel(tuning, level))
	}
	a.say(plain, "%s", describePlan(tuning, done, pending))
	a.say(
		plain,
		"The levels are %s. Today it runs at %s.",
		strings.Join(levels, ", "),
		describeLevel(tuning, tuning.Today),
	)
	return nil
}

// showTrials tells of an invalid trial at once, since the user may want to stop.
func (a *app) showTrials(sofar tune.Result, all int) {
	if cause := sofar.Trials[len(sofar.Trials)-1].Invalid; cause != "" {
		a.progress("")
		a.warn("a trial is invalid: " + cause)
	}
	a.progress(fmt.Sprintf("trials: %d of %d, %s so far", len(sofar.Trials), all, dollars(sofar.Total().Cost)))
}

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
	a.table("", rows)
	a.say(plain, "Spent: %s", dollars(result.Total().Cost))
	if isThin(tuning, result) {
		a.say(
			yellow,
			"The evidence is thin, with under %d valid trials at a level. Add tasks, or raise --repeat.",
			tune.ThinEvidence,
		)
	}
	switch fix := []string{"set", tuning.Agent, string(best.Effort)}; {
	case !isFound && result.At(tuning.Today).Passed == 0:
		a.say(yellow, "Nothing is recommended, because today's level passed nothing.")
	case !isFound:
		a.say(yellow, "Nothing is recommended, because today's level lacks a valid trial of some task.")
	case best == tuning.Today:
		a.say(plain, "Keep today's level.")
	case best.Model != tuning.Today.Model:
		a.say(plain, "To use it: %s", ws.Advice(append(fix, "--model", string(best.Model))...))
	default:
		a.say(plain, "To use it: %s", ws.Advice(fix...))
	}
	return nil
}

func tallyRow(tuning tune.Tuning, level tune.Level, tally tune.Tally, isBest bool) row {
	var remarks []string
	line := row{cells: []string{describeLevel(tuning, level), fmt.Sprintf("%d/%d", tally.Passed, tally.Valid()), "-", "-"}}
	if trials := float64(tally.Trials); trials > 0 {
		line.cells[2] = dollars(tally.Cost / trials)
		line.cells[3] = fmt.Sprintf("%.0fs", tally.Seconds/trials)
	}
	if level == tuning.Today {
		remarks = append(remarks, "today")
	}
	if isBest {
		line.tint = green
		remarks = append(remarks, "cheapest that keeps today's quality")
	}
	if tally.Invalid > 0 {
		remarks = append(remarks, fmt.Sprintf("%d invalid", tally.Invalid))
	}
	line.cells = append(line.cells, strings.Join(remarks, "; "))
	return line
}

func isThin(tuning tune.Tuning, result tune.Result) bool {
	return slices.ContainsFunc(
		tuning.Levels,
		func(level tune.Level) bool { return result.At(level).Valid() < tune.ThinEvidence },
	)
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
		IsThin:      isThin(tuning, result),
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
