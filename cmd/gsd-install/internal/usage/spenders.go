package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// A Spender is an agent, or a skill, on one host. Only one of Agent and Skill is set.
type Spender struct {
	Host         resolver.Runtime
	Agent, Skill string
}

// Name returns the agent's name, or the skill's with a slash before it.
func (s Spender) Name() string { return cmp.Or(s.Agent, logs.SkillAgentName(s.Skill)) }

// spenderOf returns who made a request. It returns false for the session itself, and for a job of the host's own.
func spenderOf(context *logs.Context) (Spender, bool) {
	if context.Skill != "" && (context.Agent == logs.Main || context.Agent == logs.SkillAgentName(context.Skill)) {
		return Spender{Host: context.Host, Skill: context.Skill}, true
	}
	return Spender{Host: context.Host, Agent: context.Agent}, !strings.HasPrefix(context.Agent, "(")
}

// A Setting is an effort on a model. The effort is empty if none was sent.
type Setting struct {
	Effort resolver.Effort
	Model  resolver.Model
}

// A spawn is one start of an agent, or one session's use of a skill. Its first request gives its context and its time.
type spawn struct {
	*logs.Context
	unixMilli  int64
	cost       float64
	isUnpriced bool
}

func (s spawn) setting() Setting { return Setting{s.Effort, modelOnHost(*s.Context)} }

// spawnsBySpender returns the spawns of each spender, the earliest first.
func spawnsBySpender(requests []Request, price Pricer) map[Spender][]spawn {
	type id struct {
		Spender
		spawn string
	}
	byID := map[id]*spawn{}
	var last *logs.Context
	var current *spawn
	for _, request := range requests {
		// Consecutive requests of one spawn share a context.
		if request.Context != last {
			last, current = request.Context, nil
			if spender, isOne := spenderOf(last); isOne {
				key := id{spender, last.Spawn}
				if byID[key] == nil {
					byID[key] = &spawn{Context: last, unixMilli: request.UnixMilli}
				}
				current = byID[key]
			}
		}
		if current == nil {
			continue
		}
		if request.UnixMilli < current.unixMilli {
			current.Context, current.unixMilli = request.Context, request.UnixMilli
		}
		cost := price(request)
		current.cost += cost.Dollars
		current.isUnpriced = current.isUnpriced || !cost.IsPriced
	}
	bySpender := map[Spender][]spawn{}
	for key, found := range byID {
		bySpender[key.Spender] = append(bySpender[key.Spender], *found)
	}
	for spawns := range maps.Values(bySpender) {
		slices.SortFunc(spawns, func(a, b spawn) int {
			return cmp.Or(cmp.Compare(a.unixMilli, b.unixMilli), strings.Compare(a.Spawn, b.Spawn))
		})
	}
	return bySpender
}

// A Sample sums up some spawns that had one setting.
type Sample struct {
	Setting
	Spawns int
	// Each is the mean cost of a spawn, in dollars. It is nil unless every request has a price.
	Each *float64
}

// sampleOf sums up spawns that have one setting. There must be at least one.
func sampleOf(spawns []spawn) Sample {
	sample := Sample{Setting: spawns[0].setting(), Spawns: len(spawns)}
	if !slices.ContainsFunc(spawns, func(s spawn) bool { return s.isUnpriced }) {
		sample.Each = new(costOf(spawns) / float64(len(spawns)))
	}
	return sample
}

func costOf(spawns []spawn) (total float64) {
	for _, s := range spawns {
		total += s.cost
	}
	return total
}

// filter returns a new slice of the spawns for which keep returns true.
func filter(spawns []spawn, keep func(spawn) bool) (kept []spawn) {
	for _, s := range spawns {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}
