package cli

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gsd-install/cmd/gsd-install/internal/tune"
	"gsd-install/cmd/gsd-install/internal/workspace"
	"gsd-install/resolver"
)

// describeTuningPlan says what will be tried, what that is likely to cost, and what limits it.
func describeTuningPlan(tuning *tune.Tuning) []string {
	lines := []string{fmt.Sprintf("%s on %s: %s, at %s and then at %s.", tuning.Agent, tuning.Host.Title,
		pluralize(len(tuning.Tasks), "task"), describeTuneLevel(tuning, tuning.Today), describeLadders(tuning))}
	lines = append(describeReplay(tuning), lines...)
	if most := tuning.MostPairs(); most < tune.MinPairs {
		lines = append(lines, fmt.Sprintf("--repeat allows only %s, and a level needs %d to hold.",
			pluralize(most, "pair"), tune.MinPairs))
	}
	earlier := tuning.Earlier()
	if trials := earlier.Sum(func(t tune.Trial) bool { return t.Step == "" }).Trials; trials > 0 {
		lines = append(lines, fmt.Sprintf("It goes on from %s, and %s is spent already.",
			pluralize(trials, "earlier trial"), formatDollars(earlier.Total().Cost)))
	}
	estimate := tuning.Estimate()
	cost := fmt.Sprintf("The first level takes up to %d trials, whose cost is unknown.", 2*tuning.MostPairs())
	if estimate.Whole > 0 {
		cost = fmt.Sprintf("It will cost about %s in all if every level holds.", formatDollars(estimate.Whole))
	}
	if tuning.MaxCost > 0 {
		cost += " It stops at " + formatDollars(tuning.MaxCost) + "."
	}
	lines = append(lines, cost)
	if tuning.MaxCost > 0 && tuning.MaxCost < estimate.FirstVerdict {
		lines = append(lines, "That may not reach a verdict: the first takes about "+formatDollars(estimate.FirstVerdict)+".")
	}
	if estimate.PaysBackOn != "" {
		lines = append(lines, fmt.Sprintf("If %s holds, that is paid back in about %s.",
			estimate.PaysBackOn, pluralize(int(math.Ceil(estimate.PaybackDays)), "day")))
	}
	if estimate.WorthTrying != "" {
		const hint = "A cheaper model pays back far sooner than a lower level: try --models %s."
		lines = append(lines, fmt.Sprintf(hint, estimate.WorthTrying))
	}
	return lines
}

// describeReplay says which of the logged spawns are the tasks, if any are.
func describeReplay(tuning *tune.Tuning) []string {
	replay := tuning.Replay
	if replay == nil {
		return nil
	}
	return slices.DeleteFunc([]string{
		fmt.Sprintf("%s ran %s in this repository, and %d can be run again.",
			tuning.Agent, pluralize(replay.Found, "time"), replay.Usable),
		replay.DescribeLeftOut(),
	}, func(line string) bool { return line == "" })
}

func describeLadders(tuning *tune.Tuning) string {
	var levels []string
	for _, level := range slices.Concat(tuning.Ladders...) {
		levels = append(levels, describeTuneLevel(tuning, level))
	}
	return strings.Join(levels, ", ")
}

// describeTuneLevel returns the name of a level. It includes the model only if that is not today's.
func describeTuneLevel(tuning *tune.Tuning, level tune.Level) string {
	label := string(level.Effort)
	if level.Effort == resolver.Inherit {
		label = strings.TrimSuffix("session ("+string(tuning.SessionEffort)+")", " ()")
	}
	if level.Model != tuning.Today.Model {
		label += " on " + string(level.Model)
	}
	return label
}

func (a *app) printTuningPlan(tuning *tune.Tuning) error {
	if a.json {
		return a.printTuningJSON(tuning, tune.Result{})
	}
	for _, line := range describeTuningPlan(tuning) {
		a.printf(plain, "%s", line)
	}
	if tuning.MaxCost == 0 {
		a.printf(plain, "To start, pass --max-cost DOLLARS in place of --dry-run.")
	}
	return nil
}

// printTrialProgress updates the progress line after a trial. It warns of an invalid trial at once, since the user may
// want to stop.
func (a *app) printTrialProgress(tuning *tune.Tuning, soFar tune.Result) {
	if cause := soFar.Trials[len(soFar.Trials)-1].Invalid; cause != "" {
		a.progress("")
		a.warn("a trial does not count: " + cause)
	}
	current := tuning.Find(soFar).Current
	a.progress(fmt.Sprintf("%.16s: %s, %s spent", describeTuneLevel(tuning, current.Level),
		pluralize(current.Pairs, "pair"), formatDollars(soFar.Total().Cost)))
}

// printTuning prints the results at each level, and the recommendation.
func (a *app) printTuning(ws *workspace.Workspace, tuning *tune.Tuning, result tune.Result) error {
	if result.Stopped != "" {
		a.warn("stopped short: " + result.Stopped)
	}
	if a.json {
		return a.printTuningJSON(tuning, result)
	}
	finding := tuning.Find(result)
	rows := []row{{bold, []string{"LEVEL", "PASSED", "LOST", "WON", "COST/TRIAL", "TIME", "VERDICT"}}}
	if tuning.IsJudged {
		rows[0].cells[1] = "TRIALS"
	}
	for _, level := range tuning.Levels() {
		rows = append(rows, tallyRow(tuning, finding.Of(level), result.At(level)))
	}
	a.printTable("", rows)
	for _, standing := range finding.Standings {
		a.printLostPairs(tuning, standing)
	}
	a.printf(plain, "Spent: %s. The answers are in %s", formatDollars(result.Total().Cost), tuning.Store.Dir)
	if tuning.IsJudged {
		const caveat = "This is model-judged (--judge %s). A judge misses losses, and tune has run only on mock models."
		a.printf(yellow, caveat, tuning.Judge)
	}
	best, isFound := finding.Best()
	switch {
	case isFound:
		a.printRecommendation(ws, tuning, best)
	case finding.Flaw != "":
		a.printf(yellow, "Nothing is recommended, because %s.", finding.Flaw)
	case finding.IsThin():
		a.printf(yellow, "The evidence is thin: no level has been decided that saves money, so nothing is recommended.")
	default:
		a.printf(plain, "Keep today's level: no other both held and cost less.")
	}
	return nil
}

// printLostPairs names the tasks that a level lost.
func (a *app) printLostPairs(tuning *tune.Tuning, standing tune.Standing) {
	if tuning.IsJudged {
		for _, pair := range standing.Lost {
			a.printf(plain, "Lost at %s: %s", describeTuneLevel(tuning, standing.Level), pair.Reason)
			a.printf(
				plain,
				"  the task is in %s, today's answer in %s, and the other in %s",
				filepath.Base(tuning.Store.TaskPath(pair.Other.Task)),
				filepath.Base(tuning.Store.AnswerPath(pair.Today.Slot)),
				filepath.Base(tuning.Store.AnswerPath(pair.Other.Slot)),
			)
		}
		return
	}
	var tasks []string
	counts := map[string]int{}
	for _, pair := range standing.Lost {
		task := strings.TrimSuffix(pair.Other.Task+" ("+pair.Reason+")", " ()")
		if counts[task]++; counts[task] == 1 {
			tasks = append(tasks, task)
		}
	}
	for i, task := range tasks {
		if counts[task] > 1 {
			tasks[i] += " " + pluralize(counts[task], "time")
		}
	}
	if len(tasks) > 0 {
		a.printf(plain, "Lost at %s: %s", describeTuneLevel(tuning, standing.Level), strings.Join(tasks, ", "))
	}
}

func (a *app) printRecommendation(ws *workspace.Workspace, tuning *tune.Tuning, best tune.Standing) {
	evidence := "no loss seen"
	if len(best.Lost) > 0 {
		evidence = fmt.Sprintf("%d lost and %d won", len(best.Lost), best.Won)
	}
	tasks := pluralize(min(len(tuning.Tasks), best.Pairs), "task")
	a.printf(green, "%s: %s in %d pairs on %s, at %.0f%% of today's cost.",
		describeTuneLevel(tuning, best.Level), evidence, best.Pairs, tasks, 100*best.Cost/best.TodaysCost)
	advice := tuning.Advise(ws, best.Level)
	for i, command := range advice.Commands {
		a.printf(plain, "%s %s", []string{"To use it:", "And then:"}[min(i, 1)], ws.Advice(command...))
	}
	if advice.IsOverruled {
		a.printf(yellow, "The calls that spawn %s name its level or model, which beats any setting. "+
			"Change the prompt or the skill that makes them.", tuning.Agent)
	}
	if len(advice.OtherHosts) > 0 {
		a.printf(yellow, "That level also goes to %s on %s, where it was not tried.",
			tuning.Agent, strings.Join(advice.OtherHosts, " and "))
	}
}

// tallyRow returns the table row for one level. The cost and the time are averages over its trials.
func tallyRow(tuning *tune.Tuning, standing tune.Standing, tally tune.Tally) row {
	cost, duration, lost, won := "-", "-", "-", "-"
	if tally.Valid() > 0 {
		cost = formatDollars(tally.CostOfEach())
		duration = fmt.Sprintf("%.0fs", tally.Seconds/float64(tally.Trials))
	}
	if standing.Pairs > 0 {
		lost, won = strconv.Itoa(len(standing.Lost)), strconv.Itoa(standing.Won)
	}
	verdict := strings.ReplaceAll(string(standing.Verdict), "_", " ")
	if tally.Invalid > 0 {
		verdict += fmt.Sprintf("; %d invalid", tally.Invalid)
	}
	passed := fmt.Sprintf("%d/%d", tally.Passed, tally.Valid())
	if tuning.IsJudged {
		passed = strconv.Itoa(tally.Valid())
	}
	return row{cells: []string{describeTuneLevel(tuning, standing.Level), passed, lost, won, cost, duration, verdict}}
}

type levelJSON struct {
	Effort resolver.Effort `json:"effort"`
	Model  nullable        `json:"model"`
}

type tallyJSON struct {
	levelJSON
	Trials  int          `json:"trials"`
	Passed  int          `json:"passed"`
	Invalid int          `json:"invalid"`
	Cost    float64      `json:"cost"`
	Seconds float64      `json:"seconds"`
	Verdict tune.Verdict `json:"verdict"`
	Pairs   int          `json:"pairs"`
	Lost    int          `json:"lost"`
	Won     int          `json:"won"`
}

type tuningJSON struct {
	Agent       string           `json:"agent"`
	Host        resolver.Runtime `json:"host"`
	Today       resolver.Effort  `json:"today"`
	TodaysModel nullable         `json:"today_model"`
	Recommended *levelJSON       `json:"recommended"`
	Spent       float64          `json:"spent"`
	Planned     int              `json:"planned"`
	Estimate    *float64         `json:"estimate"`
	Replay      *tune.Replay     `json:"replay"`
	Judge       nullable         `json:"judge"`
	IsThin      bool             `json:"thin"`
	Stopped     nullable         `json:"stopped"`
	Levels      []tallyJSON      `json:"levels"`
	Warnings    []string         `json:"warnings"`
}

func (a *app) printTuningJSON(tuning *tune.Tuning, result tune.Result) error {
	finding := tuning.Find(result)
	report := tuningJSON{
		Agent:       tuning.Agent,
		Host:        tuning.Host.ID,
		Today:       tuning.Today.Effort,
		TodaysModel: nullable(tuning.Today.Model),
		Spent:       result.Total().Cost,
		Planned:     len(tuning.Levels()) * tuning.MostPairs(),
		IsThin:      finding.IsThin(),
		Stopped:     nullable(result.Stopped),
		Replay:      tuning.Replay,
		Judge:       nullable(tuning.Judge),
		Warnings:    a.allWarnings(),
	}
	if estimate := tuning.Estimate().Whole; estimate > 0 {
		report.Estimate = &estimate
	}
	if best, isFound := finding.Best(); isFound {
		report.Recommended = &levelJSON{best.Effort, nullable(best.Model)}
	} else if !finding.IsThin() {
		report.Recommended = &levelJSON{tuning.Today.Effort, nullable(tuning.Today.Model)}
	}
	for _, level := range tuning.Levels() {
		t, s := result.At(level), finding.Of(level)
		report.Levels = append(report.Levels, tallyJSON{
			levelJSON{level.Effort, nullable(level.Model)}, t.Trials, t.Passed, t.Invalid, t.Cost, t.Seconds,
			s.Verdict, s.Pairs, len(s.Lost), s.Won,
		})
	}
	return printJSON(a.printer, report)
}
