package tune

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"gsd-install/internal/testkit"
	"gsd-install/resolver"
)

func at(effort resolver.Effort) Level { return Level{Effort: effort} }

func searchOf(tasks int, ladder ...Level) Search {
	search := Search{Today: at("high"), Ladders: [][]Level{ladder}}
	for i := range tasks {
		search.Tasks = append(search.Tasks, Task{Name: fmt.Sprint(i), Key: "k"})
	}
	return search
}

// play runs every trial that the search wants, a look at a time.
func play(search Search, outcome func(Slot) Trial) (Finding, Result) {
	var result Result
	for {
		finding := search.Find(result)
		if len(finding.Wanted) == 0 {
			return finding, result
		}
		for _, slot := range finding.Wanted {
			trial := outcome(slot)
			trial.Slot = slot
			trial.Cost += float64(slot.Effort.Rank())
			result.Trials = append(result.Trials, trial)
		}
	}
}

func chanceOf(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// skillFor returns the log-odds at which a level passes this share of tasks whose difficulty is normal.
func skillFor(share float64) (skill float64) {
	for step := 4.0; step > 1e-4; step /= 2 {
		var passed, weights float64
		for difficulty := -5.0; difficulty <= 5; difficulty += 0.05 {
			weight := math.Exp(-difficulty * difficulty / 2)
			passed += weight * chanceOf(skill-difficulty)
			weights += weight
		}
		skill += math.Copysign(step, share-passed/weights)
	}
	return skill
}

func TestTheVerdictAcceptsAnEqualLevelAndFewWorseOnes(t *testing.T) {
	runs := testkit.Cases(400, 1500)
	for _, tasks := range []int{2, 10, 40} {
		for share, limits := range map[float64][2]float64{0.8: {0.75, 1}, 0.7: {0.3, 0.55}, 0.6: {0, 0.18}, 0.5: {0, 0.05}} {
			random := rand.New(rand.NewPCG(443, uint64(tasks)))
			skills := map[Level]float64{at("high"): skillFor(0.8), at("low"): skillFor(share)}
			search := searchOf(tasks, at("low"))
			accepted := 0
			for range runs {
				difficulty := map[string]float64{}
				for _, task := range search.Tasks {
					difficulty[task.Name] = random.NormFloat64()
				}
				finding, _ := play(search, func(slot Slot) Trial {
					return Trial{Passed: random.Float64() < chanceOf(skills[slot.Level]-difficulty[slot.Task])}
				})
				if _, isFound := finding.Best(); isFound {
					accepted++
				}
			}
			rate := float64(accepted) / float64(runs)
			t.Logf("%d tasks, a level that passes %v: %.3f", tasks, share, rate)
			if rate < limits[0] || rate > limits[1] {
				t.Errorf("on %d tasks, a level that passes %v is accepted %v of the time", tasks, share, rate)
			}
		}
	}
}

func TestALevelIsDecidedAtItsLooks(t *testing.T) {
	for losses, want := range []string{"holds 20", "holds 30", "holds 40", "worse 40", "worse 40", "worse 5"} {
		finding, _ := play(searchOf(1, at("low")), func(slot Slot) Trial {
			return Trial{Passed: slot.Effort == "high" || slot.Round > losses}
		})
		if got := fmt.Sprint(finding.Standings[0].Verdict, " ", finding.Standings[0].Pairs); got != want {
			t.Errorf("after %d losses it is %s, want %s", losses, got, want)
		}
	}
}

func TestTheCheapestLevelThatHoldsAndSavesIsRecommended(t *testing.T) {
	search := searchOf(3, at("medium"), at("low"), at("minimal"))
	for name, c := range map[string]struct {
		outcome func(Slot) Trial
		want    string
	}{
		"all hold": {func(Slot) Trial { return Trial{Passed: true} }, "minimal [holds holds holds] false"},
		"low is worse": {
			func(s Slot) Trial { return Trial{Passed: s.Effort != "low"} }, "medium [holds worse not_tried] false",
		},
		"nothing passes": {func(Slot) Trial { return Trial{} }, " [undecided not_tried not_tried] true"},
		"less thought takes more turns": {
			func(s Slot) Trial { return Trial{Passed: true, Cost: 2 * float64(9-s.Effort.Rank())} },
			" [holds holds holds] false",
		},
	} {
		finding, _ := play(search, c.outcome)
		best, _ := finding.Best()
		var verdicts []Verdict
		for _, standing := range finding.Standings {
			verdicts = append(verdicts, standing.Verdict)
		}
		if got := fmt.Sprint(best.Effort, " ", verdicts, " ", finding.IsThin()); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

// A spender is a Runner whose trials all pass, and cost so much unless that is over their budget.
type spender struct {
	cost    func() float64
	mutex   sync.Mutex
	running int
	most    int
}

func (*spender) CheckTask(context.Context, Task) error { return nil }
func (*spender) Close() error                          { return nil }

func (s *spender) RunTrial(_ context.Context, _ Task, trial *Trial, budget float64) error {
	s.mutex.Lock()
	cost := s.cost()
	s.running++
	s.most = max(s.most, s.running)
	s.mutex.Unlock()
	time.Sleep(time.Millisecond)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.running--
	trial.Passed, trial.Cost = true, min(cost, budget)
	if cost > budget {
		return ErrOverBudget
	}
	return nil
}

func TestNoNumberOfJobsSpendsMoreThanTheCap(t *testing.T) {
	random := rand.New(rand.NewPCG(443, 0))
	for range 40 {
		runner := &spender{cost: func() float64 { return math.Exp(2 * random.NormFloat64()) }}
		job := Job{Search: searchOf(2, at("low")), MaxCost: 200 * random.Float64(), Jobs: 1 + random.IntN(6), Runner: runner}
		result, err := job.Run(t.Context(), func(Result) error { return nil })
		spent, isDecided := result.Total().Cost, len(job.Find(result).Wanted) == 0
		if err != nil || spent > job.MaxCost+1e-6 || !isDecided && spent < job.MaxCost-1e-6 || runner.most > job.Jobs {
			t.Fatalf("%d jobs ran %d at once and spent %v of %v: %v", job.Jobs, runner.most, spent, job.MaxCost, err)
		}
	}
}

func TestAPairIsLostOnlyIfTheJudgeSaysSoInBothOrders(t *testing.T) {
	for name, c := range map[string]struct {
		first, second, tested Side
		want                  string
	}{
		"both blame it":              {ThisAnswer, ThisAnswer, OtherAnswer, "worse 5 "},
		"one order always blames it": {ThisAnswer, Neither, OtherAnswer, "undecided 6 the judge's two orders"},
		"one order blames today's":   {OtherAnswer, Neither, OtherAnswer, "holds 20 "},
		"it goes by position":        {ThisAnswer, OtherAnswer, OtherAnswer, "undecided 6 the judge's two orders"},
		"it never tells":             {Neither, Neither, Neither, "not_tried 0 the judge could not"},
	} {
		search := searchOf(5, at("low"))
		search.IsJudged = true
		finding, result := play(search, func(slot Slot) Trial {
			answers := map[Step]Side{
				ShownFirst: c.first, ShownSecond: c.second, TestedFirst: OtherAnswer, TestedSecond: c.tested,
			}
			return Trial{Passed: true, Worse: answers[slot.Step]}
		})
		got := fmt.Sprint(finding.Standings[0].Verdict, " ", finding.Standings[0].Pairs, " ", finding.Flaw)
		if !strings.HasPrefix(got, c.want) || finding.Standings[0].Won > 0 || c.tested == Neither && len(result.Trials) != 3 {
			t.Errorf("%s: %s, after %d trials", name, got, len(result.Trials))
		}
	}
}

func TestAJudgmentIsReusedOnlyForTheSameJudgeAndTheSameLevelOfToday(t *testing.T) {
	job := Job{Search: searchOf(1, at("low")), Judge: "opus"}
	slot := job.slot(job.Ladders[0][0], 0).at(ShownFirst)
	same := Trial{Slot: slot, Judge: "opus", Against: job.Today}
	job.Recorded = []Trial{
		{Slot: slot, Judge: "haiku", Against: job.Today}, same, {Slot: slot, Judge: "opus", Against: Level{Effort: "max"}},
	}
	if got := job.Earlier().evidence(); got[slot] != same || job.Earlier().Total().Valid() != 1 {
		t.Errorf("it reuses %+v", got)
	}
}

func TestEachSlotHasAnAnswerOfItsOwn(t *testing.T) {
	paths := map[string]bool{}
	for _, slot := range []Slot{
		{}, {Task: "a"}, {Task: "A"}, {Key: "k"}, {Round: 2}, {Level: Level{Effort: "low"}}, {Level: Level{Model: "haiku"}},
	} {
		path := new(Store).AnswerPath(slot)
		if paths[path] {
			t.Errorf("%+v shares %s", slot, path)
		}
		paths[path] = true
	}
}
