// Package resolver parses the config files, and works out from them how an agent should run: its effort, fast mode and
// model, each with the source that decided it. It does no I/O.
//
// Load makes a Config from up to three files: personal, project and home. A value is found through a cascade, which is
// a list of places to look, strongest first; the first place that has a value wins. Keys defines every config key.
package resolver

import (
	"slices"
	"strings"
)

// An Effort is a reasoning-effort level, or Inherit.
type Effort string

// The levels, lowest first, and the value that leaves the choice to the host's session.
const (
	Minimal Effort = "minimal"
	Low     Effort = "low"
	Medium  Effort = "medium"
	High    Effort = "high"
	XHigh   Effort = "xhigh"
	Max     Effort = "max"
	Inherit Effort = "inherit"
)

// Ultra is a word that one host has for its highest setting. It is valid only as an agent's own effort, where the
// cascade reads it as Max.
const Ultra Effort = "ultra"

// A Ladder is a list of levels, lowest first.
type Ladder []Effort

// Levels returns all the levels, lowest first. A host or a model may support only some of them.
func Levels() Ladder { return Ladder{Minimal, Low, Medium, High, XHigh, Max} }

// Efforts returns every valid effort: the levels, and then Inherit.
func Efforts() []Effort { return append(Levels(), Inherit) }

// Span returns the levels from lowest to highest, including both.
func Span(lowest, highest Effort) Ladder { return Levels()[lowest.Rank() : highest.Rank()+1] }

// Rank returns the index of the level in Levels. It returns -1 for Inherit, and for anything else that is not a level.
func (e Effort) Rank() int { return slices.Index(Levels(), e) }

// Clamp returns the ladder's highest level at or below e, or its lowest level if all are above e. It returns e
// unchanged if e is Inherit or the ladder is empty.
func (l Ladder) Clamp(e Effort) Effort {
	if e == Inherit || len(l) == 0 {
		return e
	}
	for _, level := range slices.Backward(l) {
		if level.Rank() <= e.Rank() {
			return level
		}
	}
	return l[0]
}

// above returns the level of the ladder that follows the one that e is clamped to. It returns e and false if there is
// none, or if e is Inherit.
func (l Ladder) above(e Effort) (Effort, bool) {
	next := slices.Index(l, l.Clamp(e)) + 1
	if e == Inherit || next >= len(l) {
		return e, false
	}
	return l[next], true
}

// ParseEffort parses an effort in any letter case. Its error lists the valid efforts.
func ParseEffort(text string) (Effort, error) { return ParseEnum(text, Efforts()) }

// ParseOwnEffort is like ParseEffort, but also accepts Ultra.
func ParseOwnEffort(text string) (Effort, error) {
	if fold(text) == string(Ultra) {
		return Ultra, nil
	}
	return ParseEffort(text)
}

// A Tier says how demanding an agent's work is. The zero value is no tier.
type Tier string

// The routing tiers.
const (
	Light    Tier = "light"
	Standard Tier = "standard"
	Heavy    Tier = "heavy"
)

// Tiers returns the routing tiers, lightest first.
func Tiers() []Tier { return []Tier{Light, Standard, Heavy} }

// A Runtime names what runs an agent: a host, "api", or a tool that we do not know.
type Runtime string

// API is the runtime of a caller that sends its own requests.
const API Runtime = "api"

// ParseRuntime returns text as a Runtime, trimmed and in lower case. Any name is accepted.
func ParseRuntime(text string) Runtime { return Runtime(fold(text)) }

// fold trims text and puts it in lower case, for comparison with a fixed name.
func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
