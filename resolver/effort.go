// Package resolver decides how an agent should run: its effort, fast mode and
// model, each with the source that decided it. It does no I/O.
package resolver

import (
	"slices"
	"strings"
)

// An Effort is a level of the universal ladder, or Inherit.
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

// A Ladder is a list of levels, lowest first.
type Ladder []Effort

// Levels gives the universal ladder.
func Levels() Ladder { return Ladder{Minimal, Low, Medium, High, XHigh, Max} }

// Efforts gives every valid effort: the levels, then Inherit.
func Efforts() []Effort { return append(Levels(), Inherit) }

// Span gives the levels from lowest to highest.
func Span(lowest, highest Effort) Ladder { return Levels()[lowest.Rank() : highest.Rank()+1] }

// Rank is the level's place on the universal ladder, from 0. It is -1 for Inherit.
func (e Effort) Rank() int { return slices.Index(Levels(), e) }

// Clamp gives the ladder's highest level at or below e, else its lowest.
// Inherit, and any level on an empty ladder, is unchanged.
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

// above gives the next level that the ladder tells apart from e.
func (l Ladder) above(e Effort) (Effort, bool) {
	if next := slices.Index(l, l.Clamp(e)) + 1; e != Inherit && next < len(l) {
		return l[next], true
	}
	return e, false
}

// ParseEffort reads an effort in any letter case. Its error names the valid ones.
func ParseEffort(text string) (Effort, error) { return ParseWord(text, Efforts()) }

// A Tier says how demanding an agent's work is. The zero value is no tier.
type Tier string

// The routing tiers.
const (
	Light    Tier = "light"
	Standard Tier = "standard"
	Heavy    Tier = "heavy"
)

// Tiers gives the routing tiers, lightest first.
func Tiers() []Tier { return []Tier{Light, Standard, Heavy} }

// A Runtime names what runs an agent: a host, "api", or a tool that we do not know.
type Runtime string

// API is the runtime of a caller that sends its own requests.
const API Runtime = "api"

// ParseRuntime accepts any name, trimmed and in lower case.
func ParseRuntime(text string) Runtime { return Runtime(fold(text)) }

func fold(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
