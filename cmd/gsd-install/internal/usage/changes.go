package usage

import (
	"slices"
	"time"
)

// FewestSpawns is the number of spawns below which their mean cost says too little.
const FewestSpawns = 5

// A Change is a move of an agent's spawns from one setting to another, as the logs show it.
type Change struct {
	Spender
	// At is the time of the first spawn with the new setting.
	At            time.Time
	Before, After Sample
	// MayBeSavers reports whether the saver may be what has lowered the agent.
	MayBeSavers bool
}

// Saved returns what the later spawns would have cost at the earlier mean, less what they did cost. It is negative if
// the change has cost more, and nil if a price is missing.
func (c Change) Saved() *float64 {
	if c.Before.Each == nil || c.After.Each == nil {
		return nil
	}
	return new((*c.Before.Each - *c.After.Each) * float64(c.After.Spawns))
}

// HasTooFew reports whether either side has too few spawns to tell what the change has saved.
func (c Change) HasTooFew() bool { return min(c.Before.Spawns, c.After.Spawns) < FewestSpawns }

// A period is a stretch of time in which an agent had one setting.
type period struct {
	spawns []spawn
	// exceptions counts the spawns in that time that had another, such as a retry.
	exceptions int
}

func (p period) setting() Setting { return p.spawns[0].setting() }

// isSteady reports whether the period is long and even enough not to be chance.
func (p period) isSteady() bool {
	return len(p.spawns) >= FewestSpawns && p.exceptions*4 <= len(p.spawns)
}

// periodsOf divides spawns, which must be in order, into periods. A few spawns that have the same setting on both sides
// of them are exceptions, and the fewest are taken as such first.
func periodsOf(spawns []spawn) (periods []period) {
	for _, s := range spawns {
		if len(periods) == 0 || periods[len(periods)-1].setting() != s.setting() {
			periods = append(periods, period{})
		}
		last := &periods[len(periods)-1]
		last.spawns = append(last.spawns, s)
	}
	for most := 1; most < FewestSpawns; most++ {
		var merged []period
		for _, next := range periods {
			n := len(merged)
			if n < 2 || len(merged[n-1].spawns) > most || merged[n-2].setting() != next.setting() {
				merged = append(merged, next)
				continue
			}
			merged[n-2].exceptions += len(merged[n-1].spawns) + merged[n-1].exceptions + next.exceptions
			merged[n-2].spawns = append(merged[n-2].spawns, next.spawns...)
			merged = merged[:n-1]
		}
		periods = merged
	}
	return periods
}

// changesOf returns the changes among an agent's spawns, which must be in order. Two settings that are in use side by
// side, as in two projects, are no change. So the old one must end for good where the new one first appears, for the
// same file, or else both periods must be steady and have a project in common. The end of the saver is no change
// either.
func changesOf(spender Spender, spawns []spawn, periods []period, policyOf func(spawn) Policy) (changes []Change) {
	projectOf := func(s spawn) string { return policyOf(s).Project }
	fileOf := func(s spawn) string { return policyOf(s).AgentFile }
	first, last := map[Setting]int64{}, map[Setting]int64{}
	for _, s := range spawns {
		if _, isSeen := first[s.setting()]; !isSeen {
			first[s.setting()] = s.unixMilli
		}
		last[s.setting()] = s.unixMilli
	}
	for i := 1; i < len(periods); i++ {
		before, after := periods[i-1], periods[i]
		isForGood := last[before.setting()] < first[after.setting()] && haveInCommon(before, after, fileOf)
		isSteady := before.isSteady() && after.isSteady() && haveInCommon(before, after, projectOf)
		isSavers := func(p period) bool {
			return before.setting().Model == after.setting().Model && policyOf(p.spawns[0]).mayHaveSaved(p.setting().Effort)
		}
		if (isForGood || isSteady) && (i == 1 || !isSavers(before)) {
			at := time.UnixMilli(after.spawns[0].unixMilli)
			changes = append(changes, Change{spender, at, sampleOf(before.spawns), sampleOf(after.spawns), isSavers(after)})
		}
	}
	return changes
}

// haveInCommon reports whether a spawn of each period has the same value.
func haveInCommon(a, b period, valueOf func(spawn) string) bool {
	values := map[string]bool{}
	for _, s := range a.spawns {
		values[valueOf(s)] = true
	}
	return slices.ContainsFunc(b.spawns, func(s spawn) bool { return values[valueOf(s)] })
}
