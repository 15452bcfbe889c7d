package host

import (
	"slices"
	"strings"

	"gsd-install/internal/glob"
	"gsd-install/resolver"
)

// Models are what one host does with an effort, model by model.
type Models struct {
	// Ladder has the levels that the host accepts beside a model that no rule fits. Nil is any level.
	Ladder  resolver.Ladder
	Accepts []ModelRule
	// Sends has the models that get fewer levels than the host accepts, or none.
	Sends []ModelRule
	// IgnoresOthers says that a level off the ladder counts as no effort, where another host would refuse the spawn.
	IgnoresOthers bool
	// Usual is the session's model when nothing chooses one, if that is always the same.
	Usual resolver.Model

	// Strict gives what a host that checks levels itself sends for one, or "" if it refuses the spawn. It may be nil.
	Strict func(level resolver.Effort, model resolver.Model) resolver.Effort
	// Known has the names that the host is known to take. ID, which may be nil, gives the model that one stands for.
	Known ModelNames
	ID    func(name resolver.Model) resolver.Model
	// Safe has globs for the only models that a spawn may be given an effort for. Nil is all but the unsafe ones.
	Safe, Unsafe []string
}

// A ModelRule gives a ladder to the models that fit one of its space-separated globs.
type ModelRule struct {
	Globs  string
	Ladder resolver.Ladder
}

// ladderOf gives the ladder of the first rule that fits.
func ladderOf(rules []ModelRule, model resolver.Model) (resolver.Ladder, bool) {
	for _, rule := range rules {
		if model != "" && FitsModel(strings.Fields(rule.Globs), model) {
			return rule.Ladder, true
		}
	}
	return nil, false
}

// FitsModel says that one of the globs fits the model's name, in any letter case.
func FitsModel(globs []string, model resolver.Model) bool {
	id := strings.ToLower(string(model))
	return slices.ContainsFunc(globs, func(pattern string) bool { return glob.MatchName(pattern, id) })
}

func (f Models) accepted(model resolver.Model) resolver.Ladder {
	if ladder, fits := ladderOf(f.Accepts, model); fits {
		return ladder
	}
	return f.Ladder
}

// TakesEffortSafely says that giving a spawn on this model an effort cannot make the host refuse it.
func (h *Host) TakesEffortSafely(model resolver.Model) bool {
	if len(h.Models.Safe) > 0 {
		return FitsModel(h.Models.Safe, model)
	}
	return !FitsModel(h.Models.Unsafe, model)
}

// UsualModel gives the model of a session that chooses none, or "" if that varies.
func (h *Host) UsualModel() resolver.Model { return h.Models.Usual }

// Rule gives the ladder to the models that fit one of the space-separated globs.
func Rule(globs string, ladder resolver.Ladder) ModelRule { return ModelRule{globs, ladder} }
