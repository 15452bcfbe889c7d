package tune

import "slices"

// A Search decides which trials to run, and what they show. It does no I/O.
type Search struct {
	Tasks []Task
	// Today is the level that the agent runs at now.
	Today Level
	// Ladders has the levels to try. Each is stepped down in order, until a level is worse.
	Ladders [][]Level
	// Rounds is the most times that a task is given at one level. It is 0 for no limit.
	Rounds int
	// IsJudged reports whether a model compares the answers, in place of the tasks' checks.
	IsJudged bool
	// PoorAnswers lists the tasks whose answer an earlier run's judge found no better than none. That may have been true,
	// so the judge is tested on another.
	PoorAnswers []string
}

// A Finding is what the trials so far show.
type Finding struct {
	// Standings has each level of the ladders, in order.
	Standings []Standing
	// Flaw is why no verdict can be believed, or "".
	Flaw string
	// Wanted has the trials to run next, which do not depend on each other. It is empty if the search is over.
	Wanted []Slot
	// Current is the level that they are for.
	Current Standing
}

// Levels returns the levels of the ladders, each from its lowest, and then today's.
func (s Search) Levels() (levels []Level) {
	for _, ladder := range slices.Backward(s.Ladders) {
		for _, level := range slices.Backward(ladder) {
			levels = append(levels, level)
		}
	}
	return append(levels, s.Today)
}

// MostPairs returns the most pairs that one level can get.
func (s Search) MostPairs() int {
	if s.Rounds == 0 {
		return MaxPairs
	}
	return min(MaxPairs, s.Rounds*len(s.Tasks))
}

// slot returns the trial of a level in the pair with this index. The tasks take turns.
func (s Search) slot(level Level, pair int) Slot {
	task := s.Tasks[pair%len(s.Tasks)]
	return Slot{Task: task.Name, Key: task.Key, Level: level, Round: pair/len(s.Tasks) + 1}
}

// Find returns what the result shows.
func (s Search) Find(result Result) (finding Finding) {
	valid := result.evidence()
	finding.Wanted, finding.Flaw = s.testToday(valid)
	finding.Current = Standing{Level: s.Today}
	for _, ladder := range s.Ladders {
		isBelowWorse := false
		for _, level := range ladder {
			standing, wanted := s.standingOf(level, valid)
			if isBelowWorse {
				standing, wanted = Standing{Level: level, Verdict: NotTried}, nil
			}
			if standing.hasUnsteadyJudge() {
				finding.Flaw = "the judge's two orders contradicted each other in over a third of the pairs; try another --judge"
			}
			if len(finding.Wanted) == 0 {
				finding.Wanted, finding.Current = wanted, standing
			}
			isBelowWorse = isBelowWorse || standing.Verdict == Worse
			finding.Standings = append(finding.Standings, standing)
		}
	}
	if finding.Flaw != "" {
		finding.Wanted = nil
		for i, standing := range finding.Standings {
			if standing.Verdict != NotTried {
				finding.Standings[i].Verdict = Undecided
			}
		}
	}
	return finding
}

// testToday checks that today's level passes something, since any level would hold against one that does not. It then
// checks that the judge can tell that answer from none. It returns the trials that must come before all others.
func (s Search) testToday(valid evidence) (wanted []Slot, flaw string) {
	const fewestTries = 8
	tries := min(max(fewestTries, len(s.Tasks)), MinPairs, s.MostPairs())
	for pair := range tries {
		slot := s.slot(s.Today, pair)
		trial, exists := valid[slot]
		switch {
		case slices.Contains(s.PoorAnswers, slot.Task):
		case !exists && s.IsJudged:
			return []Slot{slot}, ""
		case !exists, trial.Passed && !s.IsJudged:
			return nil, ""
		case trial.Passed:
			tests := []Slot{slot.at(TestedFirst), slot.at(TestedSecond)}
			for _, test := range tests {
				if judgment, exists := valid[test]; exists && judgment.Worse != OtherAnswer {
					return nil, "the judge could not tell a real answer from none; try another --judge, or run it again " +
						"to test it on another answer"
				}
			}
			return valid.lacking(tests...), ""
		}
	}
	for slot, trial := range valid {
		if slot.Level == s.Today && trial.Passed && !s.IsJudged {
			return nil, ""
		}
	}
	if first := valid[s.slot(s.Today, 0)]; first.Reason+first.CheckSaid != "" {
		return nil, "today's level passed nothing (" + first.Task + ": " + first.Reason + first.CheckSaid + ")"
	}
	return nil, "today's level passed nothing"
}

// standingOf returns a level's standing, and the trials that it lacks up to its next look.
func (s Search) standingOf(level Level, valid evidence) (standing Standing, wanted []Slot) {
	standing = Standing{Level: level, Verdict: NotTried}
	for pair := 0; pair < min(nextLook(standing.Pairs), s.MostPairs()); pair++ {
		today, other := s.slot(s.Today, pair), s.slot(level, pair)
		missing := valid.lacking(today, other)
		var judgments []Trial
		if s.IsJudged && valid[today].Passed && valid[other].Passed {
			missing = valid.lacking(other.at(ShownFirst), other.at(ShownSecond))
			judgments = []Trial{valid[other.at(ShownFirst)], valid[other.at(ShownSecond)]}
		}
		if wanted = append(wanted, missing...); len(wanted) > 0 {
			continue
		}
		standing.add(Pair{Today: valid[today], Other: valid[other]}, judgments)
		if standing.Verdict != Undecided || standing.hasUnsteadyJudge() {
			break
		}
	}
	return standing, wanted
}

// Of returns the standing of a level.
func (f Finding) Of(level Level) Standing {
	if at := slices.IndexFunc(f.Standings, func(s Standing) bool { return s.Level == level }); at >= 0 {
		return f.Standings[at]
	}
	return Standing{Level: level, Verdict: IsToday}
}

// Best returns the cheapest level that holds, and reports whether one was measured to cost less than today's.
func (f Finding) Best() (best Standing, isFound bool) {
	lowestShare := 1 - 1e-9 // allow for rounding
	for _, standing := range f.Standings {
		if share := standing.Cost / standing.TodaysCost; standing.Verdict == Holds && share < lowestShare {
			best, isFound, lowestShare = standing, true, share
		}
	}
	return best, isFound
}

// IsThin reports whether there is neither a level to recommend, nor enough evidence to keep today's.
func (f Finding) IsThin() bool {
	_, isFound := f.Best()
	isUndecided := func(s Standing) bool { return s.Verdict == Undecided }
	return !isFound && (f.Flaw != "" || len(f.Wanted) > 0 || slices.ContainsFunc(f.Standings, isUndecided))
}
