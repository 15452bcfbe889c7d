package tune

// A Verdict is what the trials show about one level.
type Verdict string

// The verdicts.
const (
	IsToday   Verdict = "today"
	Holds     Verdict = "holds"
	Worse     Verdict = "worse"
	Undecided Verdict = "undecided"
	NotTried  Verdict = "not_tried"
)

// A pair is one task, run at today's level and at another. A level is looked at after MinPairs, and then after every
// pairsPerLook more.
const (
	MinPairs     = 20
	MaxPairs     = 40
	pairsPerLook = 10
	// worseWhenBehind is the lead of losses over wins at which a level is given up at once.
	worseWhenBehind = 5
)

// verdictAfter returns the verdict on a level that has lost so many more pairs than it has won. It may be behind by
// none at the first look, and by one more at each later look.
func verdictAfter(pairs, behind int) Verdict {
	isLook := pairs >= MinPairs && pairs%pairsPerLook == 0
	switch {
	case isLook && behind <= (pairs-MinPairs)/pairsPerLook:
		return Holds
	case behind >= worseWhenBehind || pairs >= MaxPairs:
		return Worse
	}
	return Undecided
}

// nextLook returns the number of pairs at which a level that is undecided after so many may next be found to hold.
func nextLook(pairs int) int { return max(MinPairs, (pairs/pairsPerLook+1)*pairsPerLook) }

// A Standing is how one level has done against today's. It counts the pairs in order, up to the one that decides.
type Standing struct {
	Level
	Verdict    Verdict
	Pairs, Won int
	// Lost has the pairs that the level lost.
	Lost []Pair
	// Contradicted counts the pairs in which the judge blamed whichever answer stood in one place.
	Contradicted int
	// Doubted counts the pairs in which it blamed this level in only one order, less those in which it so blamed today's.
	Doubted int
	// Cost and TodaysCost are what the pairs cost at each level.
	Cost, TodaysCost float64
}

// A Pair is the trials of one task at today's level and at another.
type Pair struct {
	Today, Other Trial
	// Reason is why the other level lost, if more is known than that its check failed.
	Reason string
}

// add counts a pair. judgments has the judge's two answers about it, or none.
func (s *Standing) add(pair Pair, judgments []Trial) {
	s.Pairs++
	s.Cost += pair.Other.Cost
	s.TodaysCost += pair.Today.Cost
	isLost := pair.Today.Passed && !pair.Other.Passed
	isWon := pair.Other.Passed && !pair.Today.Passed
	pair.Reason = pair.Other.Reason
	if len(judgments) == 2 {
		first, second := judgments[0].Worse, judgments[1].Worse
		isLost = first == ThisAnswer && second == ThisAnswer
		isWon = first == OtherAnswer && second == OtherAnswer
		pair.Reason = judgments[0].Reason
		switch {
		case first == second:
		case first != Neither && second != Neither:
			s.Contradicted++
		case first == ThisAnswer || second == ThisAnswer:
			s.Doubted++
		default:
			s.Doubted--
		}
	}
	if isLost {
		s.Lost = append(s.Lost, pair)
	}
	if isWon {
		s.Won++
	}
	s.Verdict = verdictAfter(s.Pairs, len(s.Lost)-s.Won)
}

// hasUnsteadyJudge reports whether the judge has contradicted itself, or doubted this level, in over a third of the
// pairs. It waits for enough pairs that one or two by chance do not count.
func (s Standing) hasUnsteadyJudge() bool {
	const enoughPairs = 6
	isOneSided := s.Doubted >= enoughPairs && 3*s.Doubted > s.Pairs
	return isOneSided || s.Pairs >= enoughPairs && 3*s.Contradicted > s.Pairs
}
