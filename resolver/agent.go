package resolver

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"gsd-install/internal/glob"
)

// An Agent is what the resolver needs to know about one agent. Only Name is required.
type Agent struct {
	Name string
	// FileName is Name in the form that is used for the agent's file, without a suffix.
	FileName string
	// BareName is the name of a plugin's agent without the plugin's prefix.
	BareName string

	// Template is the path of the agent's template. For an agent that we did not install, it is the agent's own file.
	Template string
	// Effort, Tier and Model are the values in the template, if it has them.
	Effort Effort
	Tier   Tier
	Model  Model
	// Format is the host that the template was written for. The zero value is Claude Code.
	Format Runtime
}

// keyNames returns the names by which a config key can refer to the agent, the most exact first.
func (a Agent) keyNames() []string {
	names := []string{norm.NFC.String(a.Name)}
	for _, name := range []string{a.FileName, norm.NFC.String(a.BareName)} {
		if name != "" && name != names[0] {
			names = append(names, name)
		}
	}
	return names
}

// Matches reports whether the glob matches the agent's Name, FileName or BareName.
func (a Agent) Matches(pattern string) bool {
	return matchesAny(norm.NFC.String(pattern), a.keyNames())
}

func matchesAny(pattern string, names []string) bool {
	for _, name := range names {
		if glob.MatchName(pattern, name) {
			return true
		}
	}
	return false
}

// normalizeAgentKey returns an agent's name or glob in the form in which it is compared. Unicode is normalized because
// systems differ in how they compose an accented letter.
func normalizeAgentKey(written string) string { return norm.NFC.String(strings.TrimSpace(written)) }

// A byAgent is a table of values whose keys are agent names or globs.
type byAgent[T any] struct {
	values table[string, T]
	globs  glob.Index
}

func (b *byAgent[T]) set(key string, value Sourced[T]) { b.values.set(key, value) }

// indexGlobs must be called after the last call of set, and before the first call of lookup.
func (b *byAgent[T]) indexGlobs() {
	var patterns []string
	for key := range b.values {
		if glob.HasWildcard(key) {
			patterns = append(patterns, key)
		}
	}
	b.globs = glob.NewIndex(patterns)
}

// lookup returns the value for the agent. An exact name wins over a glob, and a longer glob over a shorter one. Among
// globs of one length the alphabetically first wins, so that the order of a file's keys never matters.
func (b *byAgent[T]) lookup(agent Agent) Sourced[T] {
	if len(b.values) == 0 {
		return Sourced[T]{}
	}
	names := agent.keyNames()
	for _, name := range names {
		if exact := b.values[name]; exact.IsSet() {
			return exact
		}
	}
	best := ""
	for _, pattern := range b.globs.Candidates(names...) {
		isBetter := len(pattern) > len(best) || (len(pattern) == len(best) && pattern < best)
		if isBetter && matchesAny(pattern, names) {
			best = pattern
		}
	}
	if best == "" {
		return Sourced[T]{}
	}
	return b.values[best]
}
