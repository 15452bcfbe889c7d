package host

import (
	"slices"
	"strings"
	"sync"

	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// Models describes what a host does with an effort, model by model.
//
// There are two steps. DefaultLadder and Accepts decide which level we write: any other is clamped first. Strict and
// Sends predict what the host then sends to the model, and never change what we write.
type Models struct {
	// DefaultLadder lists the levels that the host accepts when no rule of Accepts matches, or the agent names no model.
	// If it is nil, the levels are not known, and any level is written unchanged, with a note.
	DefaultLadder resolver.Ladder
	// Accepts has a rule for the models whose levels differ from DefaultLadder. The first rule that matches is used.
	Accepts []ModelRule
	// Listed returns the levels of a model that is in the host's own list, which wins over Accepts. It may be nil.
	Listed func(model resolver.Model) (levels resolver.Ladder, isListed bool)
	// ReadLevel returns what the host takes the effort in an agent's file for. If it is nil, letter case is ignored.
	ReadLevel func(written string) resolver.Effort
	// IgnoresOthers reports whether the host treats any other level in an agent's file as if there were no effort.
	IgnoresOthers bool

	// Strict is for a host that checks levels itself. It returns the level that the host sends when it is given level,
	// or "" if the host refuses the spawn. It may be nil.
	Strict func(level resolver.Effort, model resolver.Model) resolver.Effort
	// Sends has a rule for the models to which the host sends fewer levels than it accepts. The host clamps to the
	// rule's ladder, and sends no effort at all if that is empty. The first rule that matches is used.
	Sends []ModelRule

	// Unsafe has globs for the models on which an effort may make the host refuse the spawn. An effort is still written
	// for them, with a note, but our extension adds none.
	Unsafe []string
	// IsSafeOnlyIfListed reports whether our extension may add an effort only on a model that Listed has.
	IsSafeOnlyIfListed bool

	// Usual is the model of a session that chooses none. It is empty if that varies.
	Usual resolver.Model
	// Known lists the model names that the host is known to accept.
	Known ModelNames
	// Knows, if it is not nil, is asked in place of Known whether the host accepts a name.
	Knows func(name resolver.Model) bool
	// ID returns the model that a name stands for, such as the current model of an alias. It may be nil.
	ID func(name resolver.Model) resolver.Model

	// Only Settings.AdjustModels sets the rest, for one model.

	// Unknown is why nobody can tell from here which effort the model is sent, and what would settle it.
	Unknown string
	// Refusal is why the host cannot start an agent on the model at all.
	Refusal string
	// IsOnlyForFiles reports whether the host refuses the model in a spawning call, though an agent's file may name it.
	IsOnlyForFiles bool
	// Remedy is a clause, starting with a semicolon, on how to make the host send an effort to a model that gets none.
	Remedy string
}

// WithoutAlias returns the model that an alias stands for. It returns any other name as it is.
func (m Models) WithoutAlias(name resolver.Model) resolver.Model {
	if m.ID == nil || !name.IsAlias() {
		return name
	}
	return m.ID(name)
}

// A ModelRule assigns a ladder to a group of models.
type ModelRule struct {
	// Globs is a space-separated list of globs. The rule applies to a model whose ModelID matches any of them.
	Globs  string
	Ladder resolver.Ladder
}

// Rule returns the rule that assigns ladder to the models that match one of the space-separated globs.
func Rule(globs string, ladder resolver.Ladder) ModelRule { return ModelRule{globs, ladder} }

// matchLadder returns the ladder of the first rule that matches the model, and reports whether one does. No rule
// matches an empty model.
func matchLadder(rules []ModelRule, model resolver.Model) (resolver.Ladder, bool) {
	if model == "" || len(rules) == 0 {
		return nil, false
	}
	id := ModelID(model)
	for _, rule := range rules {
		if MatchesModel(strings.Fields(rule.Globs), id) {
			return rule.Ladder, true
		}
	}
	return nil, false
}

// MatchesModel reports whether the model's name, in any letter case, matches one of the lower-case globs.
func MatchesModel(globs []string, model resolver.Model) bool {
	id := strings.ToLower(string(model))
	return slices.ContainsFunc(globs, func(pattern string) bool { return glob.MatchName(pattern, id) })
}

// accepted returns the levels that the host accepts for a model, or nil if they are not known.
func (m Models) accepted(model resolver.Model) resolver.Ladder {
	if ladder, isListed := m.listed(model); isListed {
		return ladder
	}
	if ladder, found := matchLadder(m.Accepts, model); found {
		return ladder
	}
	return m.DefaultLadder
}

func (m Models) listed(model resolver.Model) (resolver.Ladder, bool) {
	if m.Listed == nil || model == "" {
		return nil, false
	}
	return m.Listed(model)
}

// NoLevel is what Models.ReadLevel returns for a number that the host takes in place of a level.
const NoLevel resolver.Effort = "no level"

// ReadLevel returns what the host takes the effort in an agent's file for. The result need not be a level.
func (h *Host) ReadLevel(written string) resolver.Effort {
	if h.Models.ReadLevel == nil {
		return resolver.Effort(strings.ToLower(written))
	}
	return h.Models.ReadLevel(written)
}

// SentLevels returns the levels that the host sends to the model unchanged.
func (m Models) SentLevels(model resolver.Model) resolver.Ladder {
	if ladder, isLimited := matchLadder(m.Sends, model); isLimited {
		return ladder
	}
	return m.accepted(model)
}

// LadderOf returns the levels among a host's own words for them, lowest first. The result is never nil.
func LadderOf(words []string) resolver.Ladder {
	return slices.DeleteFunc(resolver.Levels(), func(level resolver.Effort) bool {
		return !slices.Contains(words, string(level))
	})
}

// TakesEffortSafely reports whether a spawn on this model can be given an effort with no risk that the host refuses it.
func (h *Host) TakesEffortSafely(model resolver.Model) bool {
	if h.Models.IsSafeOnlyIfListed {
		ladder, _ := h.Models.listed(model)
		return len(ladder) > 0
	}
	return !h.Models.isUnsafe(model)
}

func (m Models) isUnsafe(model resolver.Model) bool {
	return len(m.Unsafe) > 0 && MatchesModel(m.Unsafe, ModelID(model))
}

// UsualModel returns the model of a session that chooses none, or "" if that varies.
func (h *Host) UsualModel() resolver.Model { return h.Models.Usual }

// Remember returns a function that gives the results of lookUp, and calls that once for each model. It is for a host's
// own list of models, which is large. The function is safe for concurrent use.
func Remember[T any](lookUp func(resolver.Model) (T, bool)) func(resolver.Model) (T, bool) {
	type result struct {
		value   T
		isFound bool
	}
	var mutex sync.Mutex
	results := map[resolver.Model]result{}
	return func(model resolver.Model) (T, bool) {
		mutex.Lock()
		defer mutex.Unlock()
		found, isKnown := results[model]
		if !isKnown {
			found.value, found.isFound = lookUp(model)
			results[model] = found
		}
		return found.value, found.isFound
	}
}
